//! Which actions are listed, where an API has more than fit.

use footbridge_app::{App, Reach};
use footbridge_authoring::MAX_PICKED;

use crate::sample::app_of;

/// Things that mean nothing to the rules, and have enough actions to fill a list by themselves.
const FILLERS: [&str; 8] = [
    "widgets",
    "gadgets",
    "gizmos",
    "sprockets",
    "flanges",
    "grommets",
    "spindles",
    "levers",
];

fn usual_actions(path: &str) -> Vec<String> {
    vec![
        format!("GET {path}"),
        format!("POST {path}"),
        format!("GET {path}/{{id}}"),
        format!("PATCH {path}/{{id}}"),
        format!("DELETE {path}/{{id}}"),
    ]
}

/// The usual actions on each of `things` and on the fillers, and then `others`.
fn crowded(things: &[&str], others: &[&str]) -> Vec<String> {
    let fillers = FILLERS.map(|filler| format!("/{filler}"));
    let paths = fillers.iter().map(String::as_str).chain(things.to_vec());
    let mut lines: Vec<String> = paths.flat_map(usual_actions).collect();
    lines.extend(others.iter().map(|line| (*line).to_owned()));
    lines
}

fn draft(lines: &[String]) -> App {
    app_of(&lines.iter().map(String::as_str).collect::<Vec<_>>())
}

fn listed(lines: &[String]) -> Vec<String> {
    let app = draft(lines);
    let actions = app.actions.iter();
    let mut endpoints: Vec<_> = actions
        .filter(|action| action.settings.reach() == Reach::Listed)
        .map(|action| action.operation.endpoint())
        .collect();
    endpoints.sort();
    endpoints
}

#[track_caller]
fn assert_picks(lines: &[String], wanted: &[&str], unwanted: &[&str]) {
    let listed = listed(lines);
    let is_listed = |endpoint: &&&str| listed.iter().any(|one| one == **endpoint);
    let missing: Vec<_> = wanted.iter().filter(|one| !is_listed(one)).collect();
    let extra: Vec<_> = unwanted.iter().filter(is_listed).collect();
    assert!(missing.is_empty(), "{missing:?} are not in {listed:#?}");
    assert!(extra.is_empty(), "{extra:?} are in {listed:#?}");
}

#[test]
fn twenty_actions_are_all_listed_and_one_more_ends_the_listing_of_deletions() {
    let paths = ["/notes", "/tags", "/themes", "/quotas"];
    let mut lines: Vec<_> = paths.into_iter().flat_map(usual_actions).collect();
    lines.push("GET /admin/users".to_owned());
    assert_eq!(listed(&lines).len(), MAX_PICKED);

    lines.push("GET /colors".to_owned());
    let listed = listed(&lines);
    assert_eq!(listed.len(), 17);
    assert!(!listed.iter().any(|one| one.starts_with("DELETE")));
}

#[test]
fn an_everyday_verb_beats_getting_a_minor_thing_by_its_id() {
    let verbs = ["POST /invoices/{id}/send", "POST /invoices/{id}/refund"];
    let lines = crowded(&["/invoices"], &verbs);
    assert_picks(&lines, &verbs, &["GET /widgets/{id}"]);
}

#[test]
fn one_essential_endpoint_beats_a_large_family_of_configuration() {
    let family = [
        "/templates",
        "/templates/{template}/versions",
        "/templates/{template}/parts",
        "/templates/{template}/layouts",
    ];
    let lines = crowded(&family, &["POST /messages"]);
    assert_picks(&lines, &["POST /messages"], &["POST /templates"]);
}

#[test]
fn comments_are_listed_under_the_thing_that_people_work_on() {
    let things = [
        "/orders",
        "/invoices",
        "/customers",
        "/tickets",
        "/tickets/{ticket}/comments",
        "/levers/{lever}/comments",
    ];
    assert_picks(
        &crowded(&things, &[]),
        &[
            "GET /tickets/{ticket}/comments",
            "POST /tickets/{ticket}/comments",
        ],
        &["GET /levers/{lever}/comments"],
    );
}

#[test]
fn a_verb_comes_with_the_one_that_undoes_it() {
    let verbs = ["POST /jobs/{id}/pause", "POST /jobs/{id}/unpause"];
    let unpaired = "POST /jobs/{id}/unlock";
    let things = ["/jobs", "/orders", "/invoices", "/customers"];
    let others = [
        verbs[0],
        verbs[1],
        unpaired,
        "POST /orders/{id}/cancel",
        "POST /orders/{id}/refund",
        "POST /invoices/{id}/send",
    ];
    let lines = crowded(&things, &others);
    assert_picks(&lines, &verbs, &[unpaired]);
}

#[test]
fn a_verb_comes_with_the_list_of_its_choices() {
    let transitions = [
        "GET /orders/{id}/transitions",
        "POST /orders/{id}/transitions",
    ];
    assert_picks(&crowded(&["/orders"], &transitions), &transitions, &[]);
}

#[test]
fn a_create_comes_with_the_look_ups_for_its_ids() {
    let others = ["POST /tickets | title desk_id", "GET /desks", "GET /stands"];
    assert_picks(
        &crowded(&[], &others),
        &["POST /tickets", "GET /desks"],
        &["GET /stands"],
    );

    let others = ["POST /regions/{region}/orders | a b c d", "GET /regions"];
    let wanted = ["POST /regions/{region}/orders", "GET /regions"];
    assert_picks(&crowded(&[], &others), &wanted, &[]);
}

#[test]
fn searching_everything_and_who_am_i_are_always_listed() {
    let things = ["/orders", "/invoices", "/customers", "/products", "/tasks"];
    let others = ["GET /search | q", "GET /myself", "GET /user | accountId"];
    assert_picks(
        &crowded(&things, &others),
        &["GET /search", "GET /myself"],
        &["GET /user"],
    );
}

#[test]
fn a_second_way_to_do_the_same_is_left_to_search() {
    let lines = crowded(&["/orders"], &["PUT /orders/{id}"]);
    assert_picks(&lines, &["PATCH /orders/{id}"], &["PUT /orders/{id}"]);
}

#[test]
fn the_choice_between_equal_look_ups_does_not_depend_on_order() {
    let others = [
        "POST /desks/{desk}/tickets | a b c d",
        "GET /east/desks",
        "GET /west/desks",
    ];
    let mut lines = crowded(&[], &others);
    let first = listed(&lines);
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..5 {
        rng.shuffle(&mut lines);
        assert_eq!(listed(&lines), first);
    }
}
