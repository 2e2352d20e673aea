//! "Test with AI": an app's tests, running them, and having a model reword the draft.

use footbridge_manage::actions::{Eval, Release};
use footbridge_manage::api::Json;
use maud::{Markup, html};

use super::action::typed;
use super::test_results;
use crate::context::RequestContext;
use crate::layout::app_page;
use crate::reply::{Failure, Outcome, Reply};
use crate::widgets::{Field, badge, card, check, field, folded, progress, table, text, time};

/// No action can have this name.
const NOTHING: &str = "-";

pub fn reword_button(context: &RequestContext, action: &str) -> Markup {
    context
        .form(context.in_app("/reword"))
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

pub async fn page(context: RequestContext) -> Outcome {
    let (draft, models) = (
        context.workspace.draft(context.part("app")).await?,
        context.workspace.models().await?,
    );
    let (record, release, testers) = (draft.record, Release::new(draft.app), models.testers());
    let (tests, results) = (
        context.workspace.tests(&record, &release).await?,
        context.workspace.results(&record).await?,
    );
    let row = |test: &Eval| {
        [
            html! { (test.request) @if test.model_written { " " (badge("", "Model-written")) } },
            html! { (text(test.action.as_deref().unwrap_or("Nothing"))) @for (name, value) in &test.inputs { br; code { (name) "=" (typed(value)) } } },
            results
                .latest
                .iter()
                .flat_map(|run| &run.tests)
                .find(|trial| trial.request == test.request)
                .map_or(html! { span.muted { "Not run" } }, test_results::verdicts),
            context
                .form(context.in_app("/tests"))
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
                    (context.form(context.in_app("/tests/run")).shown_in("progress").of(html! {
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
                (context.form("/chat").button("Chat with the draft", &[("subject", &record.name)]))
            })) }
            @for proposal in context.workspace.proposals(&record).await? { (test_results::proposal(&context, &proposal)) }
            @if let Some(run) = &results.latest { (test_results::summary(&context, run)) }
            (card("Every test", table(["Request", "Needs", "Results", ""], tests.iter().map(row), "There are no tests yet.")))
            (folded("Add a test", context.form(context.in_app("/tests")).guarded().of(html! {
                (field("Request", "request", "").required(true).hint("As a person would type it. It replaces a test with the same request."))
                div.columns { (right_action(&release)) (field("Inputs", "inputs", "").rows(2).hint("NAME=VALUE on each line. * means any value, and inputs that you leave out are not checked.")) }
                button { "Save the test" }
            })))
        },
    )
}

async fn is_saved(context: &RequestContext) -> Result<bool, Failure> {
    let draft = context.workspace.draft(context.part("app")).await?;
    Ok(context
        .workspace
        .tests(&draft.record, &Release::new(draft.app))
        .await?
        .iter()
        .any(|test| test.request == context.field("request").trim()))
}

pub async fn change(context: RequestContext) -> Outcome {
    if let Some(request) = context.given("remove") {
        context
            .workspace
            .remove_test(context.part("app"), request)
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
        let inputs = context
            .lines("inputs")
            .iter()
            .map(pair)
            .collect::<Option<_>>()
            .ok_or_else(|| Failure::invalid("each line of the inputs is NAME=VALUE"))?;
        if context.given("inputs").is_none() && is_saved(&context).await? {
            return Err(Failure::invalid(
                "a saved test has this request already. Change it under Test with AI",
            ));
        }
        context
            .workspace
            .add_tests(
                context.part("app"),
                vec![Eval {
                    request: context.field("request").trim().into(),
                    action: Some(context.field("action").to_owned())
                        .filter(|action| action != NOTHING),
                    inputs,
                    model_written: false,
                }],
            )
            .await?;
    }
    Reply::done(
        context.then(&context.in_app("/tests")),
        "The tests are saved.",
    )
}

pub async fn run(context: RequestContext) -> Outcome {
    Reply::steps(async move |reporter| {
        let (name, progress) = (context.part("app"), reporter.progress());
        if context.given("write").is_some() {
            context.workspace.write_tests(name, None, &progress).await?;
        }
        let run = context
            .workspace
            .run_tests(name, None, &context.all("model"), &progress)
            .await?;
        match run
            .verdicts()
            .find_map(|(_, verdict)| verdict.detail.as_ref())
            .filter(|_| !run.has_checked())
        {
            Some(why) => Err(Failure::invalid(format!("no test could be checked: {why}"))),
            None => Reply::done(context.in_app("/tests"), "The tests have run."),
        }
    })
}

pub async fn reword(context: RequestContext) -> Outcome {
    if let Some(answer) = context.given("answer") {
        context
            .workspace
            .settle_proposal(
                context.part("app"),
                context.field("action"),
                answer == "accept",
            )
            .await?;
        return Reply::done(
            context.in_app("/tests"),
            if answer == "accept" {
                "Saved in the draft."
            } else {
                "Discarded."
            },
        );
    }
    Reply::steps(async move |reporter| {
        context
            .workspace
            .propose(
                context.part("app"),
                context.field("action"),
                None,
                &reporter.progress(),
            )
            .await?;
        Reply::done(context.in_app("/tests"), "New wording is proposed.")
    })
}

pub async fn redraft(context: RequestContext) -> Outcome {
    Reply::steps(async move |reporter| {
        let (report, _) = context
            .workspace
            .redraft(
                context.part("app"),
                context.filled("model").as_deref(),
                context.given("pick").is_some(),
                &reporter.progress(),
            )
            .await?;
        Reply::done(context.in_app("/publish"), report.message)
    })
}
