//! Several apps at one address.

use serde_json::json;

use crate::support::{
    Api, Client, Page, Server, Store, Visitor, assert_has, document, eventually, link_in, notes,
};

/// The apps `notes` and `my_notes`, each with its own API and shared credential.
async fn start() -> (Store, [Api; 2], Server, Client) {
    let apis = [
        Api::answering(json!({"from": 0})).await,
        Api::answering(json!({"from": 1})).await,
    ];
    let store = Store::with(&notes(), &apis[0]).await;
    store
        .import(
            "my_notes",
            &notes(),
            &[
                "--base-url",
                &apis[1].url,
                "--write",
                "allow",
                "--delete",
                "ask",
            ],
        )
        .await
        .done();
    for app in ["notes", "my_notes"] {
        store
            .set_credential(&[app], &format!("the-key-of-{app}"))
            .await;
    }
    store.ok("publish my_notes").await;
    let (server, ann) = store.serve().await;
    (store, apis, server, ann)
}

async fn status(client: &Client) -> u16 {
    Page::of(client.request("tools/list", "")).await.status
}

#[tokio::test]
async fn each_call_has_its_own_apps_policy_credential_and_members() {
    let (store, apis, server, ann) = start().await;
    store
        .ok("agent add both --app notes:get_note,create_note my_notes --delete ask --write allow")
        .await;
    let agent = server.app("agents/both", &ann.token);
    let note = json!({"title": "Milk"});
    assert_eq!(
        agent.tool_names().await.join(" "),
        "notes_create_note notes_get_note my-notes_list_notes my-notes_create_note \
         my-notes_get_note my-notes_delete_note run_script run_batch \
         request_capability"
    );
    for (at, (tool, app)) in [
        ("notes_get_note", "notes"),
        ("my-notes_get_note", "my_notes"),
    ]
    .into_iter()
    .enumerate()
    {
        assert_eq!(agent.call(tool, json!({"id": 1})).await.json()["from"], at);
        assert_eq!(
            apis[at].last().header("authorization"),
            Some(&*format!("Bearer the-key-of-{app}"))
        );
    }
    agent.call("my-notes_create_note", &note).await.text();
    let asked = agent.call("notes_create_note", &note).await;
    agent
        .approve("notes_create_note", &note, asked.ticket())
        .await
        .text();
    for tool in [
        "notes_list_notes",
        "notes_delete_note",
        "get_note",
        "run_action",
    ] {
        assert!(
            agent
                .call(tool, json!({"name": "notes_list_notes"}))
                .await
                .0["error"]
                .is_object(),
            "{tool}"
        );
    }
    assert_eq!(apis.each_ref().map(|api| api.received().len()), [2, 2]);

    store.ok("action notes get_note --rename read_note").await;
    store.ok("publish notes").await;
    store.ok("members my_notes --only").await;
    eventually(async || {
        agent.tool_names().await.join(" ")
            == "notes_create_note notes_read_note run_script run_batch request_capability"
    })
    .await;
    store.ok("unpublish notes").await;
    eventually(async || status(&agent).await == 403).await;
    assert_has(
        store.run("remove notes --yes").await.refusal(),
        "out of: both",
    );
    store.ok("agent remove both").await;
    store.ok("remove notes --yes").await;
    eventually(async || status(&agent).await == 404).await;
}

#[tokio::test]
async fn a_tighter_policy_asks_even_where_the_user_always_allows() {
    let (store, apis, server, ann) = start().await;
    store
        .ok("agent add careful --app notes --app my_notes --write ask --delete block")
        .await;
    let app = Client {
        can_ask: false,
        ..ann.clone()
    };
    let note = json!({"title": "Milk"});
    Visitor::invited(&store, &server, "ann")
        .await
        .answer(
            &link_in(app.call("create_note", &note).await.error()),
            "always",
        )
        .await
        .location();
    let agent = server.app("agents/careful", &ann.token);
    for tool in ["notes_create_note", "my-notes_create_note"] {
        agent.call(tool, json!({"title": "Tea"})).await.ticket();
    }
    assert!(!agent.tool_names().await.join(" ").contains("delete"));
    assert!(apis.iter().all(|api| api.received().is_empty()));

    store.ok("agent add loose --app notes --delete ask").await;
    assert!(
        !server
            .app("agents/loose", &ann.token)
            .tool_names()
            .await
            .join(" ")
            .contains("delete")
    );
    assert_has(
        store
            .run("agent add none --app notes:delete_note")
            .await
            .refusal(),
        "blocked",
    );

    let token = async |flags: &str| {
        store
            .ok(&format!("token create ann {flags}"))
            .await
            .trim()
            .to_owned()
    };
    let for_agent = token("--agent careful").await;
    let for_app = token("--app notes").await;
    for (path, token, expected) in [
        ("agents/careful", &for_agent, 200),
        ("notes", &for_agent, 403),
        ("agents/careful", &for_app, 403),
    ] {
        assert_eq!(status(&server.app(path, token)).await, expected, "{path}");
    }
}

#[tokio::test]
async fn above_forty_actions_search_covers_every_app() {
    let (store, apis, server, ann) = start().await;
    let paths = (0..40).map(|at| {
        (
            format!("/shelf{at}"),
            json!({
                "get": {
                    "operationId": format!("listShelf{at}"),
                    "summary": "List the books on a shelf",
                },
            }),
        )
    });
    store
        .import(
            "run",
            &document(paths.collect()),
            &["--all", "--base-url", &apis[1].url],
        )
        .await
        .done();
    store.ok("publish run").await;
    store.ok("agent add many --app run notes:create_note").await;
    let agent = server.app("agents/many", &ann.token);
    assert_eq!(
        agent.tool_names().await,
        [
            "search_actions",
            "run_read_action",
            "run_action",
            "run_script",
            "run_batch",
            "request_capability"
        ]
    );
    let found = async |query: &str| {
        agent
            .call("search_actions", json!({"query": query}))
            .await
            .json()["actions"]
            .clone()
    };
    assert_eq!(found("add a note").await[0]["name"], "notes_create_note");
    assert!(!found("get a note").await.to_string().contains("get_note"));
    assert_eq!(
        agent
            .call(
                "run_read_action",
                json!({"name": found("books").await[0]["name"]})
            )
            .await
            .json()["from"],
        1
    );
    let change = json!({"name": "notes_create_note", "arguments": {"title": "Milk"}});
    assert_has(
        agent.call("run_read_action", &change).await.error(),
        "changes something",
    );
    agent
        .call("run_read_action", json!({"name": "notes_list_notes"}))
        .await
        .error();
    assert_eq!(
        agent.call_approving("run_action", &change).await.json()["from"],
        0
    );
    agent
        .call("request_capability", json!({"request": "Share a note"}))
        .await
        .text();
    eventually(async || store.ok("log notes").await.contains("Share a note")).await;
}

#[tokio::test]
async fn a_service_agent_has_its_own_tokens_and_waits_for_an_admin() {
    let (store, apis, server, ann) = start().await;
    store
        .ok("agent add nightly --service --app notes my_notes")
        .await;
    let agent = server.app(
        "agents/nightly",
        store.ok("token create nightly").await.trim(),
    );
    assert_eq!(
        [
            status(&server.app("agents/nightly", &ann.token)).await,
            status(&server.app("notes", &agent.token)).await
        ],
        [403, 403]
    );
    assert!(!store.ok("user list").await.contains("nightly"));
    store.run("user invite nightly").await.refusal();

    let note = json!({"title": "Milk"});
    let link = link_in(agent.call("notes_create_note", &note).await.error());
    let member = Visitor::invited(&store, &server, "ann").await;
    let admin = Visitor::admin(&store, &server).await;
    assert_eq!(
        [
            member.get(&link).await.status,
            member.get("/agents/nightly").await.status,
            member.post("/agents/nightly/token", &[]).await.status
        ],
        [404; 3]
    );
    assert_has(&admin.get("/approvals").await.text, &link);
    assert_eq!(admin.answer(&link, "always").await.status, 422);
    admin.answer(&link, "allow").await.location();
    agent.call("notes_create_note", &note).await.text();
    assert_eq!(apis[0].received().len(), 1);
    assert_has(
        &store.ok("audit").await,
        "allowed create_note in Test for nightly",
    );

    store.ok("set notes --credentials personal").await;
    store.ok("publish notes").await;
    eventually(async || agent.call("notes_list_notes", "{}").await.0["error"].is_object()).await;
    agent.call("my-notes_list_notes", "{}").await.text();
    assert_has(
        store
            .run("agent add other --service --app notes")
            .await
            .refusal(),
        "personal credentials",
    );
    store.ok("agent remove nightly").await;
    eventually(async || status(&agent).await == 401).await;
}
