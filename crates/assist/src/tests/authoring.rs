//! Drafting, rewording, and writing and judging evals.

use axum::response::Response;
use footbridge_authoring::Eval;
use footbridge_engine::Release;
use serde_json::{Value, json};

use super::stand_in::{StandIn, calls, fails, notes, says};
use crate::{
    InputMistake, ModelError, Outcome, Picks, Problem, Verdict, WrongInput, draft, judge, reword,
    write_evals,
};

type Script = fn(&str) -> Response;

fn eval(eval: Value) -> Eval {
    serde_json::from_str(&eval.to_string()).unwrap()
}

/// An eval that needs `action` on note 7.
fn needing(action: &str) -> Eval {
    eval(json!({"request": "Note 7", "action": action, "inputs": {"id": 7}}))
}

async fn verdict(eval: Eval, script: Script) -> Verdict {
    let speakers = [StandIn::start(script).await.speaker];
    let mut trials = judge(&speakers, &Release::new(notes()), &[eval], &drop).await;
    trials.remove(0).results.remove(0)
}

#[tokio::test]
async fn each_kind_of_pick_has_its_outcome() {
    let cases: [(Script, Outcome); 6] = [
        (|_| calls(&[("get_note", r#"{"id":7}"#)]), Outcome::Passed),
        (|_| calls(&[("get_note", "{}")]), Outcome::WrongInputs),
        (|_| calls(&[("get_note", "{id")]), Outcome::WrongInputs),
        (|_| calls(&[("list_notes", "{}")]), Outcome::WrongAction),
        (|_| says("No."), Outcome::NothingPicked),
        (|_| fails(401, "0"), Outcome::NotChecked),
    ];
    for (script, outcome) in cases {
        assert_eq!(verdict(needing("get_note"), script).await.outcome, outcome);
    }
    let unfit = verdict(needing("burn_note"), |_| says("No.")).await;
    assert_eq!(unfit.outcome, Outcome::Unfit);
}

#[tokio::test]
async fn a_model_may_look_something_up_before_a_change() {
    let verdict = verdict(needing("update_note"), |request| {
        if request.contains("tool_call_id") {
            return calls(&[("update_note", r#"{"id":7}"#)]);
        }
        calls(&[("list_notes", "{}")])
    })
    .await;
    assert_eq!(verdict.outcome, Outcome::Passed);
    assert_eq!(verdict.remarks(), "It first looked up list_notes.");
}

#[tokio::test]
async fn a_change_counts_even_behind_a_read() {
    let impossible = eval(json!({"request": "Fly", "action": null}));
    let script: Script = |_| calls(&[("list_notes", "{}"), ("update_note", r#"{"id":7}"#)]);
    let verdict = verdict(impossible, script).await;
    assert_eq!(verdict.outcome, Outcome::ActionForImpossible);
    assert_eq!(verdict.remarks(), "It picked update_note.");
}

#[tokio::test]
async fn only_new_evals_that_an_agent_could_pass_are_kept() {
    let model = StandIn::start(|_| {
        let on_note_7 = |request: &str, action: &str| {
            let inputs = json!([{"name": "id", "value": "7"}]);
            json!({"request": request, "action": action, "inputs": inputs})
        };
        says(json!({"tests": [
            on_note_7("Show note 7", "get_note"),
            on_note_7("SHOW NOTE 7", "get_note"),
            on_note_7("note 7", "get_note"),
            on_note_7("Show note 8", "get_note"),
            on_note_7("Burn note 7", "burn_note"),
            {"action": "list_notes"},
            {"request": "Book a flight", "action": "nothing"},
        ]}))
    })
    .await;
    let release = Release::new(notes());
    let known = [needing("get_note")];
    let written = write_evals(&model.speaker, &release, &known, &drop).await;
    let requests: Vec<_> = written.unwrap().into_iter().map(|e| e.request).collect();
    assert_eq!(requests, ["Show note 7", "Book a flight"]);
}

#[tokio::test]
async fn a_draft_keeps_the_real_picks_and_the_wording_that_came() {
    let model = StandIn::start(|request| {
        if request.contains("Pick up to") {
            says(json!({"actions": ["get_note", "made_up", "list_notes", "get_note"]}))
        } else if request.contains("Action: get_note") {
            says(json!({"description": "Shows one note.", "example": "Show my note"}))
        } else {
            says("I cannot help with that.")
        }
    })
    .await;
    let drafted = draft(&model.speaker, notes(), Picks::Listed, &drop)
        .await
        .unwrap();
    let all = drafted.app.actions_on().map(|action| &action.settings);
    let on: Vec<_> = all.filter(|settings| settings.listed).collect();
    let names: Vec<_> = on.iter().map(|settings| &settings.name).collect();
    assert_eq!(names, ["list_notes", "get_note"]);
    assert_eq!(on[1].description, "Shows one note.");
    assert_eq!(drafted.app.settings.examples, ["Show my note"]);
    assert_eq!(drafted.worded, 1);
    assert_eq!(drafted.failure, Some(ModelError::WrongForm));
}

#[tokio::test]
async fn rewording_tells_of_the_mistakes_and_takes_only_words() {
    let model = StandIn::start(|_| {
        says(json!({"name": "other", "level": "delete", "description": "Shows one note."}))
    })
    .await;
    let release = Release::new(notes());
    let action = release.action("get_note").unwrap();
    let problem = Problem {
        mix_ups: Vec::new(),
        wrong_inputs: vec![WrongInput::new("id", InputMistake::LeftOut)],
    };
    let suggestion = reword(&model.speaker, &release, action, &problem).await;
    let suggestion = suggestion.unwrap();
    assert!(model.requests()[0].contains("The input id is left out"));
    assert_eq!(suggestion.description, "Shows one note.");
    assert_eq!([suggestion.name, suggestion.level], [None, None]);
}
