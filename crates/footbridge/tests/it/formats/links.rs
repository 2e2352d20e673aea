use axum::http::StatusCode;
use axum::response::{Html, IntoResponse};

use crate::support::{Api, Output, assert_has, footbridge, json_text, notes};

/// Serves these pages and the description at `/spec/notes.json`, and inspects `/docs/`.
async fn visit(pages: &[(&'static str, &str)]) -> (Api, Output) {
    let pages: Vec<_> = pages
        .iter()
        .map(|(path, page)| (*path, page.replace("SPEC", &notes().to_string())))
        .collect();
    let site =
        Api::start(
            move |received| match pages.iter().find(|(path, _)| *path == received.path) {
                Some((_, page)) if page.starts_with("->") => {
                    (StatusCode::FOUND, [("location", page[2..].to_owned())]).into_response()
                }
                Some((_, page)) => Html(page.clone()).into_response(),
                None if received.path == "/spec/notes.json" => json_text(notes().to_string()),
                None => StatusCode::NOT_FOUND.into_response(),
            },
        )
        .await;
    let output = footbridge(&["inspect", &format!("{}/docs/", site.url), "--json"])
        .run()
        .await;
    (site, output)
}

#[tokio::test]
async fn each_kind_of_docs_page_leads_to_its_description() {
    let initializer = r#"SwaggerUIBundle({
        url: "https://petstore.swagger.io/v2/swagger.json",
        "configUrl": "/config"
    })"#;
    for pages in [
        &[(
            "/docs/",
            r#"<script>SwaggerUIBundle({url: '../spec/notes.json'})</script>"#,
        )][..],
        &[
            (
                "/docs/",
                r#"<script src="./swagger-initializer.js"></script>"#,
            ),
            ("/docs/swagger-initializer.js", initializer),
            ("/config", r#"{"url": "/spec/notes.json"}"#),
        ],
        &[
            ("/docs/", r#"<script src="swagger-ui-init.js"></script>"#),
            (
                "/docs/swagger-ui-init.js",
                r#"var options = {"swaggerDoc": SPEC};"#,
            ),
        ],
        &[("/docs/", r#"<redoc spec-url="/spec/notes.json"></redoc>"#)],
        &[(
            "/docs/",
            r#"<script id="api-reference" data-url="/spec/notes.json"></script>"#,
        )],
        &[(
            "/docs/",
            r#"<script>Scalar.createApiReference('#app', {url: '/spec/notes.json'})</script>"#,
        )],
        &[(
            "/docs/",
            r#"<elements-api apiDescriptionUrl="/spec/notes.json"/>"#,
        )],
        &[(
            "/docs/",
            r#"<rapi-doc spec-url=/spec/notes.json></rapi-doc>"#,
        )],
        &[(
            "/docs/",
            r#"<link rel="service-desc" href="/spec/notes.json">"#,
        )],
        &[
            (
                "/docs/",
                r#"<a href="/shop">Shop</a><a href="/ref">API reference</a>"#,
            ),
            ("/ref", r#"<redoc spec-url="/spec/notes.json">"#),
        ],
        &[("/docs/", "->/spec/notes.json")],
    ] {
        let (site, output) = visit(pages).await;
        assert_eq!(
            output.json()["actions"][0]["name"],
            "list_notes",
            "{pages:?}"
        );
        let is_named =
            |path: &str| path == "/spec/notes.json" || pages.iter().any(|(own, _)| *own == path);
        assert!(
            site.received()
                .iter()
                .all(|received| is_named(&received.path)),
            "{pages:?}"
        );
    }
}

#[tokio::test]
async fn what_leads_nowhere_is_named_and_nothing_is_guessed() {
    let elsewhere = Api::answering(notes()).await;
    let redirect = format!("->{}/a.json", elsewhere.url);
    let viewer = format!("<redoc spec-url={}/a.json>", elsewhere.url);
    for (pages, cause) in [
        (
            &[(
                "/docs/",
                r#"<script>
                    SwaggerUIBundle({urls: [{url: "/v1.json"}, {url: "/v2.json"}]})
                </script>"#,
            )][..],
            "/v2.json",
        ),
        (
            &[("/docs/", r#"<form><input type="password"></form>"#)],
            "login page",
        ),
        (&[("/docs/", "<p>Welcome</p>")], "no line such as GET /path"),
        (&[("/docs/", "->/b"), ("/b", "->/spec/notes.json")], "302"),
        (&[("/docs/", &redirect)], "not a public HTTPS address"),
        (&[("/docs/", &viewer)], "--allow-private"),
    ] {
        let (site, output) = visit(pages).await;
        assert_has(output.refusal(), cause);
        assert_eq!(
            (site.received().len(), elsewhere.received().len()),
            (pages.len(), 0)
        );
    }
}

#[tokio::test]
async fn endless_links_meet_the_bounds() {
    let links = |path: &str| {
        (0..50)
            .map(|at| format!("<a href='{path}docs{at}/'>API docs</a>"))
            .collect::<String>()
    };
    let site = Api::start(move |received| Html(links(&received.path))).await;
    footbridge(&["inspect", &site.url]).run().await.refusal();
    assert_eq!(site.received().len(), 20);
}
