//! Whole drafts of small APIs, so that a change to any rule shows all that it moves.

use footbridge_app::{Action, App};
use serde_json::json;

use crate::sample::{app, app_of};

/// A line for each action: its endpoint, name and level, and whether it is picked.
fn outline(app: &App) -> String {
    let lines: Vec<_> = app.actions.iter().map(line).collect();
    lines.join("\n")
}

fn line(action: &Action) -> String {
    let endpoint = action.operation.endpoint();
    let name = &action.settings.name;
    let level = action.settings.level.to_string();
    let choice = match &action.settings.left_out {
        None if action.settings.listed => "picked".to_owned(),
        None => "searchable".to_owned(),
        Some(left_out) => format!("{:?}: {}", left_out.reason, left_out.detail),
    };
    format!("{endpoint:<38} {name:<26} {level:<12} {choice}")
}

#[test]
fn a_shop_with_operation_ids() {
    let shop = app_of(&[
        "GET /products listProducts List products | category",
        "POST /products createProduct Create a product",
        "POST /products/search searchProducts Search products | text",
        "GET /products/{id} getProduct Get a product",
        "PATCH /products/{id} updateProduct Update a product",
        "DELETE /products/{id} deleteProduct Delete a product",
        "GET /orders listOrders List orders",
        "POST /orders/{id}/cancel cancelOrder Cancel an order",
        "POST /orders/{id}/refunds refundOrder Refund an order",
        "POST /login login Sign in | username password",
        "POST /webhooks createWebhook Create a webhook",
        "GET /admin/users adminListUsers List all users",
        "GET /health getHealth Health check",
    ]);
    insta::assert_snapshot!(outline(&shop));
}

#[test]
fn a_library_with_only_methods_and_paths() {
    let library = app_of(&[
        "GET /api/v2/books",
        "POST /api/v2/books",
        "GET /api/v2/books/{id}",
        "PUT /api/v2/books/{id}",
        "DELETE /api/v2/books/{id}",
        "GET /api/v2/books/{id}/reviews",
        "POST /api/v2/loans/{id}/renew",
        "GET /api/v2/loans/{id}/delete",
        "GET /api/v2/me",
        "POST /api/v2/oauth/token",
    ]);
    insta::assert_snapshot!(outline(&library));
}

#[test]
fn an_album_with_an_upload_and_a_deprecated_endpoint() {
    let upload = json!({
        "type": "object",
        "required": ["file"],
        "properties": {"file": {"type": "string", "format": "binary"}},
    });
    let album = app(json!({
        "/photos": {
            "get": {"summary": "List photos"},
            "post": {
                "summary": "Upload a photo",
                "requestBody": {
                    "required": true,
                    "content": {"multipart/form-data": {"schema": upload}},
                },
            },
        },
        "/pictures": {"get": {"summary": "List pictures", "deprecated": true}},
    }));
    insta::assert_snapshot!(outline(&album));
}
