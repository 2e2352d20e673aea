//! Levels, names, and what is picked or left out.

use footbridge_app::{Level, Reason, Settings};
use serde_json::json;

use crate::sample::app_of;

fn settings(line: &str) -> Settings {
    app_of(&[line]).actions.remove(0).settings
}

fn assert_level(level: Level, lines: &[&str]) {
    let wrong: Vec<_> = lines
        .iter()
        .map(|line| (line, settings(line).level))
        .filter(|(_, own)| *own != level)
        .collect();
    assert!(wrong.is_empty(), "not {level}: {wrong:?}");
}

#[test]
fn a_look_up_is_a_read() {
    assert_level(
        Level::Read,
        &[
            "POST /orders/search",
            "POST /points/count countPoints | filter",
            "GET /payments listPayments",
            "GET /tokens listTokens",
            "GET /transfer/history - Transfer history",
            "GET /updates - Updates",
            "GET /deleted-notes",
            "GET /move move_list",
            "GET /reset-requests listResetRequests",
            "GET /orders - 查询已删除的订单列表",
            "POST /issues/list listIssues List a repository's issues",
            "GET /settings/sendAs settings.sendAs.list",
        ],
    );
}

#[test]
fn a_doubtful_read_is_a_write() {
    assert_level(
        Level::Write,
        &[
            "POST /saved-searches - Save a search",
            "POST /query - Run a SQL query",
            "POST /graphql",
            "POST /reports getReport",
            "POST /inventory/count countInventory",
            "POST /search/reindex",
            "GET /jobs/{id}/restart",
            "GET /newsletter/subscribe",
            "GET /views.publish",
            "GET /j/{id}/kill",
            "GET /queue/pop",
            "GET /relay/{id} - Turn relay on or off",
            "POST /items/list listItem List an item for sale",
            "POST /db/query runQuery Run query | query",
            "POST /emails - Send an email",
            "PUT /playlists/{id}/order - Reorder the tracks",
            "POST /mail/{id}/untrash - Removes the mail from the trash",
            "POST /coupons | amount_off applies_to",
        ],
    );
}

#[test]
fn money_cancelling_and_account_protection_ask_first() {
    assert_level(
        Level::Confirm,
        &[
            "POST /payments",
            "POST /orders",
            "POST /charges/{id}/refund",
            "POST /payouts/{id}/reverse",
            "POST /checkout/sessions",
            "GET /gettoken",
            "POST /ach | amount routing_number",
            "POST /private/AddOrder | pair",
            "POST /cards/{id}/pin - Set PIN",
            "PUT /user/phone",
            "POST /wallet/send | amount to",
            "POST /bookings/{id}/cancel",
            "PUT /me/email",
            "PATCH /users/{id} | email",
            "POST /account/password",
            "POST /me/2fa/disable",
            "POST /api-keys/{id}/rotate",
            "GET /auth/token - Issue a token",
        ],
    );
}

#[test]
fn a_removal_is_a_deletion_under_any_method() {
    assert_level(
        Level::Delete,
        &[
            "DELETE /notes/{id}",
            "POST /notes/{id}/delete",
            "POST /chat.delete",
            "POST /notes:batchDelete",
            "POST /tidy purgeOldNotes",
            "PUT /members/{id} - Remove a member",
            "GET /notes/{id}/remove",
            "GET /index.php?action=delete",
            "GET /?Action=TerminateInstances GET_TerminateInstances",
            "GET /items | delete",
            "GET /user/del",
            "GET /user/x - 删除用户",
            "GET /kunden/{id}/löschen",
            "POST /deletion-requests",
        ],
    );
}

#[test]
fn names_are_those_that_a_person_would_choose() {
    for (line, name) in [
        ("GET /notes listNotes", "list_notes"),
        ("GET /api/v2/notes", "list_notes"),
        ("GET /notes/{id}", "get_note"),
        ("POST /notes/{id}/comments", "create_note_comment"),
        (
            "POST /repos/{repo}/pulls repoCreatePullRequest",
            "create_pull_request",
        ),
        (
            "GET /items/{item_id} read_item_items__item_id__get",
            "read_item",
        ),
        ("GET /pets/{id} getPetUsingGET_1", "get_pet"),
        ("GET /notes NotesController_findAll", "list_notes"),
        ("PATCH /notes/{id} 5f2b9c0e7a1d4c3b8e6f", "update_note"),
        (
            "GET /me/playlists get-a-list-of-current-users-playlists",
            "list_my_playlists",
        ),
        ("GET /user userGetCurrent", "get_current_user"),
        ("POST /channels.archive channels_archive", "archive_channel"),
        ("GET /portfolio", "get_portfolio"),
        ("GET /", "get_root"),
        ("GET /Customers({id})", "get_customer"),
        ("POST /search searchAndReplace", "search_and_replace"),
        ("GET /?Action=DeleteQueue GET_DeleteQueue", "delete_queue"),
        (
            "GET /invoices App\\Http\\InvoiceController::index",
            "list_invoices",
        ),
    ] {
        assert_eq!(settings(line).name, name, "{line}");
    }
}

#[test]
fn each_kind_of_exclusion_has_its_reason() {
    for (line, reason) in [
        ("GET /admin/users", Some(Reason::Admin)),
        ("POST /auth/login", Some(Reason::SignIn)),
        ("POST /webhooks", Some(Reason::Webhook)),
        ("GET /internal/flags", Some(Reason::Internal)),
        ("GET /old - Deprecated. Use notes", Some(Reason::Deprecated)),
        ("GET /authors", None),
        ("GET /internal-transfers", None),
        ("POST /admin/api/2024-01/products.json", None),
    ] {
        let app = app_of(&[line, "GET /notes"]);
        assert_eq!(
            app.actions[0]
                .settings
                .left_out
                .as_ref()
                .map(|left_out| left_out.reason),
            reason,
            "{line}"
        );
    }
    let all_admin = app_of(&["GET /admin/users", "POST /admin/users"]);
    assert_eq!(
        all_admin
            .actions_on()
            .map(|action| &action.operation.method)
            .collect::<Vec<_>>(),
        ["GET"]
    );
}

#[test]
fn the_pick_works_together_and_does_not_depend_on_order() {
    let minor =
        "themes locales flags quotas templates roles exports widgets regions plans".split(' ');
    let things = minor.map(|thing| format!("/{thing}"));
    let things = things.chain(
        [
            "/desks",
            "/desks/{desk}/tickets",
            "/desks/{desk}/tickets/{n}/comments",
        ]
        .map(Into::into),
    );
    let usual = |path: String| {
        [
            format!("GET {path}"),
            format!("POST {path}"),
            format!("GET {path}/{{id}}"),
            format!("DELETE {path}/{{id}}"),
        ]
    };
    let lines: Vec<_> = things.flat_map(usual).collect();
    let picked = |lines: Vec<&str>| {
        let mut names: Vec<_> = app_of(&lines)
            .actions_on()
            .filter(|action| action.settings.listed)
            .map(|action| action.settings.name.clone())
            .collect();
        names.sort();
        names
    };
    let names = picked(lines.iter().map(String::as_str).collect());
    assert_eq!(
        names,
        picked(lines.iter().rev().map(String::as_str).collect())
    );
    assert!(names.len() == 20 && names.iter().all(|name| !name.starts_with("delete")));
    for needed in [
        "list_desks",
        "list_desk_tickets",
        "create_desk_ticket",
        "create_ticket_comment",
    ] {
        assert!(
            names.iter().any(|name| name == needed),
            "{needed} is not in {names:?}"
        );
    }
}

#[test]
fn operations_that_share_a_wide_record_are_each_judged_by_all_their_inputs() {
    let wide = |last: &str| {
        let names = (0..150)
            .map(|at| format!("field_{at}"))
            .chain([last.to_owned()]);
        json!({
            "properties": names.map(|name| (name, json!({}))).collect::<serde_json::Map<_,
            _>>(),
        })
    };
    let post = |record: &str, own: &str| {
        let shared = json!({"$ref": format!("#/components/schemas/{record}")});
        let schema = json!({"allOf": [shared, {"properties": {own: {}}}]});
        json!({"post": {"requestBody": {"content": {"application/json": {"schema": schema}}}}})
    };
    let app = footbridge_authoring::draft(crate::sample::read(&json!({
        "openapi": "3.1.0",
        "components": {"schemas": {"Priced": wide("amount"), "Locked": wide("password")}},
        "paths": {
            "/notes": post("Priced", "title"),
            "/gifts": post("Priced", "recipient"),
            "/memos": post("Priced", "field_7"),
            "/boxes": post("Locked", "title"),
        },
    })));
    let levels: Vec<_> = app
        .actions
        .iter()
        .map(|action| action.settings.level.to_string())
        .collect();
    assert_eq!(levels, ["write", "confirm", "write", "write"]);
    let takes_password: Vec<_> = app
        .actions
        .iter()
        .map(|action| action.settings.inputs.contains_key("body.password"))
        .collect();
    assert_eq!(takes_password, [false, false, false, true]);
}
