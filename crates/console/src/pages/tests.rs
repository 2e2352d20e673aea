//! "Test with AI": an app's tests, running them, and having a model reword the draft.

use footbridge_gateway::actions::{Release, Test};
use footbridge_gateway::api::Json;
use maud::{Markup, html};

use super::action::typed;
use super::test_results;
use crate::layout::app_page;
use crate::reply::{Failure, Outcome, Reply};
use crate::visit::Visit;
use crate::widgets::{Field, badge, card, check, field, folded, progress, table, text, time};

/// No action can have this name.
const NOTHING: &str = "-";

pub fn reword_button(visit: &Visit, action: &str) -> Markup {
    visit
        .form(visit.in_app("/reword"))
        .shown_in("progress")
        .button("Propose wording", &[("action", action)])
}

pub fn right_action(release: &Release) -> Field {
    let actions = release
        .callable()
        .map(|(_, action)| (&*action.settings.name, &*action.settings.name));
    field("The right action", "action", "")
        .required(true)
        .choices(
            [("", "Choose…"), (NOTHING, "Nothing: the app cannot do it")]
                .into_iter()
                .chain(actions),
        )
}

pub async fn page(visit: Visit) -> Outcome {
    let (draft, models) = (
        visit.workspace.draft(visit.part("app")).await?,
        visit.workspace.models().await?,
    );
    let (record, release, testers) = (draft.record, Release::new(draft.app), models.testers());
    let (tests, results) = (
        visit.workspace.tests(&record, &release).await?,
        visit.workspace.results(&record).await?,
    );
    let row = |test: &Test| {
        [
            html! { (test.request) @if test.model_written { " " (badge("", "Model-written")) } },
            html! { (text(test.action.as_deref().unwrap_or("Nothing"))) @for (name, value) in &test.inputs { br; code { (name) "=" (typed(value)) } } },
            results
                .latest
                .iter()
                .flat_map(|run| &run.tests)
                .find(|trial| trial.request == test.request)
                .map_or(html! { span.muted { "Not run" } }, test_results::verdicts),
            visit
                .form(visit.in_app("/tests"))
                .button("Remove", &[("remove", &test.request)]),
        ]
    };
    app_page(
        &record,
        "Test with AI",
        html! {
            (card("Do models pick the right action?", html! {
                p.muted { "Each test goes to each model, with the saved draft as clients would see it. Nothing reaches the API, and no member's data reaches a model." }
                @if models.models.is_empty() { p.note { "Testing needs a model. " a href="/models" { "Add one" } } } @else {
                    (visit.form(visit.in_app("/tests/run")).shown_in("progress").of(html! {
                        div.row { @for model in &models.models { (check(&model.name, "model", &model.name, testers.contains(&model.name))) } }
                        div.row {
                            button.primary { @if tests.is_empty() { "Write tests and run them" } @else { "Run the tests" } }
                            @if !tests.is_empty() { button name="write" value="yes" { "Write more" } }
                            @if let Some(run) = &results.latest { span.muted { "Last run " (time(&run.ran_at)) } }
                        }
                    }))
                }
                (progress())
                @if results.is_stale(&record) { p.note.warn { "The draft has changed since these results." } }
            }))
            @if !models.models.is_empty() { (card("Try it in a chat", html! {
                p.muted { "Talk to the draft before you publish it, and save any wrong pick as a test. Unlike testing, chat calls the real API and sends its answers to the model." }
                (visit.form("/chat").button("Chat with the draft", &[("subject", &record.name)]))
            })) }
            @for proposal in visit.workspace.proposals(&record).await? { (test_results::proposal(&visit, &proposal)) }
            @if let Some(run) = &results.latest { (test_results::summary(&visit, run)) }
            (card("Every test", table(["Request", "Needs", "Results", ""], tests.iter().map(row), "There are no tests yet.")))
            (folded("Add a test", visit.form(visit.in_app("/tests")).guarded().of(html! {
                (field("Request", "request", "").required(true).hint("As a person would type it. It replaces a test with the same request."))
                div.columns { (right_action(&release)) (field("Inputs", "inputs", "").rows(2).hint("NAME=VALUE on each line. * means any value, and inputs that you leave out are not checked.")) }
                button { "Save the test" }
            })))
        },
    )
}

async fn is_saved(visit: &Visit) -> Result<bool, Failure> {
    let draft = visit.workspace.draft(visit.part("app")).await?;
    Ok(visit
        .workspace
        .tests(&draft.record, &Release::new(draft.app))
        .await?
        .iter()
        .any(|test| test.request == visit.field("request").trim()))
}

pub async fn change(visit: Visit) -> Outcome {
    if let Some(request) = visit.given("remove") {
        visit
            .workspace
            .remove_test(visit.part("app"), request)
            .await?;
    } else {
        let pair = |line: &String| {
            line.split_once('=').map(|(name, value)| {
                (
                    name.trim().to_owned(),
                    Json::string(value.trim().to_owned()),
                )
            })
        };
        let inputs = visit
            .lines("inputs")
            .iter()
            .map(pair)
            .collect::<Option<_>>()
            .ok_or_else(|| Failure::invalid("each line of the inputs is NAME=VALUE"))?;
        if visit.given("inputs").is_none() && is_saved(&visit).await? {
            return Err(Failure::invalid(
                "a saved test has this request already. Change it under Test with AI",
            ));
        }
        visit
            .workspace
            .add_tests(
                visit.part("app"),
                vec![Test {
                    request: visit.field("request").trim().into(),
                    action: Some(visit.field("action").to_owned())
                        .filter(|action| action != NOTHING),
                    inputs,
                    model_written: false,
                }],
            )
            .await?;
    }
    Reply::done(visit.then(&visit.in_app("/tests")), "The tests are saved.")
}

pub async fn run(visit: Visit) -> Outcome {
    Reply::steps(async move |reporter| {
        let (name, progress) = (visit.part("app"), reporter.progress());
        if visit.given("write").is_some() {
            visit.workspace.write_tests(name, None, &progress).await?;
        }
        let run = visit
            .workspace
            .run_tests(name, None, &visit.all("model"), &progress)
            .await?;
        match run
            .verdicts()
            .find_map(|(_, verdict)| verdict.detail.as_ref())
            .filter(|_| !run.has_checked())
        {
            Some(why) => Err(Failure::invalid(format!("no test could be checked: {why}"))),
            None => Reply::done(visit.in_app("/tests"), "The tests have run."),
        }
    })
}

pub async fn reword(visit: Visit) -> Outcome {
    if let Some(answer) = visit.given("answer") {
        visit
            .workspace
            .settle_proposal(visit.part("app"), visit.field("action"), answer == "accept")
            .await?;
        return Reply::done(
            visit.in_app("/tests"),
            if answer == "accept" {
                "Saved in the draft."
            } else {
                "Discarded."
            },
        );
    }
    Reply::steps(async move |reporter| {
        visit
            .workspace
            .propose(
                visit.part("app"),
                visit.field("action"),
                None,
                &reporter.progress(),
            )
            .await?;
        Reply::done(visit.in_app("/tests"), "New wording is proposed.")
    })
}

pub async fn redraft(visit: Visit) -> Outcome {
    Reply::steps(async move |reporter| {
        let (report, _) = visit
            .workspace
            .redraft(
                visit.part("app"),
                visit.filled("model").as_deref(),
                visit.given("pick").is_some(),
                &reporter.progress(),
            )
            .await?;
        Reply::done(visit.in_app("/publish"), report.message)
    })
}
