//! Standing approvals, and calls that waited.

use serde_json::json;

use super::fixture::{Fixture, client, held, signed_in};
use crate::support::assert_has;

const ASKS: &str = "needs the user's approval";

#[tokio::test]
async fn a_standing_approval_spares_its_owner_the_question_until_they_end_it() {
    let fixture = Fixture::new().await;
    // The draft has another name for the action that ann always allows.
    fixture.run("publish shop").await.done();
    let server = fixture.serve().await;
    let shop = client(&server, "shop", "ann");
    let wiki = client(&server, "wiki", "ann");
    let bowl = json!({"name": "Bowl"});
    let menu = json!({"title": "Menu"});

    shop.call("add_product", &bowl).await.text();
    wiki.call("create_page", &menu).await.text();
    assert_has(
        shop.call("update_product", json!({"id": 7, "price": 1}))
            .await
            .error(),
        ASKS,
    );
    assert_has(
        client(&server, "shop", "bob")
            .call("add_product", &bowl)
            .await
            .error(),
        ASKS,
    );

    let ann = signed_in(&server, "ann").await;
    for _ in ["shop", "wiki"] {
        let page = ann.get("/approvals").await;
        ann.post("/account/end", &[("habit", page.value("habit"))])
            .await
            .location();
    }
    assert_has(shop.call("add_product", &bowl).await.error(), ASKS);
    assert_has(wiki.call("create_page", &menu).await.error(), ASKS);
    assert_eq!(fixture.stand_in.changes("shop.test"), [bowl.to_string()]);
    assert_eq!(fixture.stand_in.changes("wiki.test"), [menu.to_string()]);
}

#[tokio::test]
async fn a_waiting_call_shows_its_preview_and_runs_once_it_is_allowed() {
    let fixture = Fixture::new().await;
    let server = fixture.serve().await;
    let ann = signed_in(&server, "ann").await;
    let link = held("waiting approval");
    assert_has(&ann.get("/approvals").await.text, &link);
    let page = ann.get(&link).await;
    assert_has(&page.text, "PATCH http://shop.test/v1/products/7");
    assert_has(&page.text, "<del>30</del>");

    ann.answer(&link, "allow").await.location();
    let shop = client(&server, "shop", "ann");
    shop.call("update_product", json!({"id": 7, "price": 35}))
        .await
        .text();
    assert_eq!(fixture.stand_in.changes("shop.test"), [r#"{"price":35}"#]);
}

#[tokio::test]
async fn answers_that_were_given_still_count_once() {
    let fixture = Fixture::new().await;
    let server = fixture.serve().await;
    let shop = client(&server, "shop", "ann");
    let allowed = json!({"id": 7, "price": 40});
    shop.call("update_product", &allowed).await.text();
    assert_has(shop.call("update_product", &allowed).await.error(), ASKS);
    assert_has(
        shop.call("delete_product", json!({"id": 7})).await.error(),
        "did not approve",
    );
    assert_eq!(fixture.stand_in.changes("shop.test"), [r#"{"price":40}"#]);
}

#[tokio::test]
async fn an_admin_answers_a_service_agents_waiting_call() {
    let fixture = Fixture::new().await;
    let server = fixture.serve().await;
    let link = held("service approval");
    assert_eq!(signed_in(&server, "ann").await.get(&link).await.status, 404);
    signed_in(&server, "root")
        .await
        .answer(&link, "allow")
        .await
        .location();

    let jug = json!({"name": "Jug"});
    client(&server, "agents/nightly", "nightly")
        .call("shop_create_product", &jug)
        .await
        .text();
    assert_eq!(fixture.stand_in.changes("shop.test"), [jug.to_string()]);
}
