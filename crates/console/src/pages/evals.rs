//! "Test with AI": an app's evals, running them, and having a model reword the draft.

use footbridge_api::Json;
use footbridge_assist::Picks;
use footbridge_authoring::Eval;
use footbridge_engine::Release;
use footbridge_manage::evals::{Drafting, Overview, Rewording, Run, RunRequest, Selection};
use footbridge_manage::models::ModelSettings;
use maud::{Markup, html};
use serde::Deserialize;

use super::action::typed;
use super::eval_results;
pub use super::eval_results::reword_button;
use crate::context::RequestContext;
use crate::layout::app_page;
use crate::reply::{Failure, Outcome, Reply};
use crate::widgets::{Field, badge, card, check, field, folded, progress, table, time};

/// The choice for a request that the app cannot do. No action can have this name.
const NOTHING: &str = "-";

pub async fn page(context: RequestContext) -> Outcome {
    let actor = context.actor()?;
    let evals = context.services.evals();
    let overview = evals.overview(&actor, context.part("app")).await?;
    let proposals = evals.proposals(&actor, &overview.app).await?;
    let settings = context.services.models().settings(&actor).await?;
    let body = html! {
        (run_card(&context, &overview, &settings))
        @if !settings.models.is_empty() {
            (chat_card(&context, &overview.app.name))
        }
        @for proposal in &proposals {
            (eval_results::proposal(&context, proposal))
        }
        @if let Some(run) = &overview.results.latest {
            (eval_results::summary(&context, run))
        }
        (card("Every test", eval_table(&context, &overview)))
        (folded("Add a test", add_form(&context, &overview.actions)))
    };
    app_page(&overview.app, "Test with AI", body)
}

fn run_card(context: &RequestContext, overview: &Overview, settings: &ModelSettings) -> Markup {
    let body = html! {
        p.muted {
            "Each test goes to each model, with the saved draft as clients would see it. "
            "Nothing reaches the API, and no member's data reaches a model."
        }
        @if settings.models.is_empty() {
            p.note {
                "Testing needs a model. "
                a href="/models" { "Add one" }
            }
        } @else {
            (run_form(context, overview, settings))
        }
        (progress())
        @if overview.results.is_stale(&overview.app) {
            p.note.warn { "The draft has changed since these results." }
        }
    };
    card("Do models pick the right action?", body)
}

fn run_form(context: &RequestContext, overview: &Overview, settings: &ModelSettings) -> Markup {
    let ticked = settings.models_for_evals();
    let controls = html! {
        div.row {
            @for model in &settings.models {
                (check(&model.name, "model", &model.name, ticked.contains(&model.name)))
            }
        }
        div.row {
            @if overview.evals.is_empty() {
                button.primary { "Write tests and run them" }
            } @else {
                button.primary { "Run the tests" }
                button name="write" value="yes" { "Write more" }
            }
            @if let Some(run) = &overview.results.latest {
                span.muted { "Last run " (time(&run.ran_at)) }
            }
        }
    };
    let form = context.form(context.in_app("/tests/run"));
    form.shown_in("progress").of(controls)
}

fn chat_card(context: &RequestContext, app: &str) -> Markup {
    let body = html! {
        p.muted {
            "Talk to the draft before you publish it, and save any wrong pick as a test. "
            "Unlike testing, chat calls the real API and sends its answers to the model."
        }
        (context.form("/chat").button("Chat with the draft", &[("subject", app)]))
    };
    card("Try it in a chat", body)
}

fn eval_table(context: &RequestContext, overview: &Overview) -> Markup {
    let latest = overview.results.latest.as_ref();
    let evals = overview.evals.iter();
    let rows = evals.map(|eval| eval_row(context, eval, latest));
    let head = ["Request", "Needs", "Results", ""];
    table(head, rows, "There are no tests yet.")
}

fn eval_row(context: &RequestContext, eval: &Eval, latest: Option<&Run>) -> [Markup; 4] {
    let request = html! {
        (eval.request)
        @if eval.model_written {
            " " (badge("", "Model-written"))
        }
    };
    let needs = html! {
        (eval_results::needed_action(eval.action.as_deref()))
        @for (name, value) in &eval.inputs {
            br;
            code { (name) "=" (typed(value)) }
        }
    };
    let trial = latest.and_then(|run| run.trials.iter().find(|t| t.request == eval.request));
    let results = match trial {
        Some(trial) => eval_results::verdicts(trial),
        None => html! { span.muted { "Not run" } },
    };
    let form = context.form(context.in_app("/tests"));
    let remove = form.button("Remove", &[("remove", &eval.request)]);
    [request, needs, results, remove]
}

fn add_form(context: &RequestContext, actions: &[String]) -> Markup {
    let request = field("Request", "request", "")
        .required(true)
        .hint("As a person would type it. It replaces a test with the same request.");
    let inputs = field("Inputs", "inputs", "").rows(2).hint(
        "NAME=VALUE on each line. * means any value, and inputs that you leave out are not \
         checked.",
    );
    let controls = html! {
        (request)
        div.columns {
            (action_field(actions.iter()))
            (inputs)
        }
        button { "Save the test" }
    };
    let form = context.form(context.in_app("/tests"));
    form.guarded().of(controls)
}

/// The choice of the action that an eval needs, among those of the draft.
pub fn right_action(draft: &Release) -> Field {
    action_field(draft.callable().map(|(_, action)| &action.settings.name))
}

fn action_field<'a>(names: impl Iterator<Item = &'a String>) -> Field {
    let mut choices = vec![("", "Choose…"), (NOTHING, "Nothing: the app cannot do it")];
    for name in names {
        choices.push((name, name));
    }
    field("The right action", "action", "")
        .required(true)
        .choices(choices)
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct EvalForm {
    /// The request of an eval to remove. The other fields are those of an eval to add.
    remove: Option<String>,
    request: String,
    action: String,
    /// Only the form in a chat has no such field, and there the saved evals are not shown.
    #[serde(deserialize_with = "even_if_empty")]
    inputs: Option<String>,
}

/// Tells a field that is empty from one that is absent.
fn even_if_empty<'de, D: serde::Deserializer<'de>>(field: D) -> Result<Option<String>, D::Error> {
    String::deserialize(field).map(Some)
}

impl EvalForm {
    fn eval(&self) -> Result<Eval, Failure> {
        let mut eval = Eval {
            request: self.request.trim().to_owned(),
            action: Some(self.action.clone()).filter(|action| action != NOTHING),
            inputs: Default::default(),
            model_written: false,
        };
        for line in self.inputs.as_deref().unwrap_or_default().lines() {
            if line.trim().is_empty() {
                continue;
            }
            let Some((name, value)) = line.split_once('=') else {
                return Err(Failure::invalid("each line of the inputs is NAME=VALUE"));
            };
            let value = Json::string(value.trim().to_owned());
            eval.inputs.insert(name.trim().to_owned(), value);
        }
        Ok(eval)
    }
}

/// Adds or removes an eval.
pub async fn change(context: RequestContext) -> Outcome {
    let form: EvalForm = context.submitted().await?;
    let actor = context.actor()?;
    let evals = context.services.evals();
    let app = context.part("app");
    if let Some(request) = &form.remove {
        evals.remove(&actor, app, request).await?;
    } else if form.inputs.is_some() {
        evals.add(&actor, app, vec![form.eval()?]).await?;
    } else {
        evals.add_new(&actor, app, form.eval()?).await?;
    }
    let next_page = context.then(&context.in_app("/tests"));
    Reply::done(next_page, "The tests are saved.")
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct RunForm {
    #[serde(rename = "model")]
    models: Vec<String>,
    /// The button that has a model write more evals first.
    write: Option<String>,
}

pub async fn run(context: RequestContext) -> Outcome {
    let form: RunForm = context.submitted().await?;
    let actor = context.actor()?;
    Reply::steps(async move |reporter| {
        let request = RunRequest {
            app: context.part("app"),
            evals: match form.write {
                Some(_) => Selection::SavedAndMore,
                None => Selection::Saved,
            },
            models: &form.models,
        };
        let evals = context.services.evals();
        let run = evals.run(&actor, request, &reporter.progress()).await?;
        run.require_checked()?;
        Reply::done(context.in_app("/tests"), "The tests have run.")
    })
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct RewordForm {
    action: String,
    /// Without an answer, the form asks for a proposal.
    answer: Option<Answer>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Answer {
    Accept,
    Discard,
}

pub async fn reword(context: RequestContext) -> Outcome {
    let form: RewordForm = context.submitted().await?;
    let actor = context.actor()?;
    let evals = context.services.evals();
    let app = context.part("app");
    match form.answer {
        Some(Answer::Accept) => {
            evals.accept_proposal(&actor, app, &form.action).await?;
            Reply::done(context.in_app("/tests"), "Saved in the draft.")
        }
        Some(Answer::Discard) => {
            evals.discard_proposal(&actor, app, &form.action).await?;
            Reply::done(context.in_app("/tests"), "Discarded.")
        }
        None => Reply::steps(async move |reporter| {
            let request = Rewording {
                app: context.part("app"),
                action: &form.action,
                model: None,
            };
            evals.propose(&actor, request, &reporter.progress()).await?;
            Reply::done(context.in_app("/tests"), "New wording is proposed.")
        }),
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct RedraftForm {
    model: Option<String>,
    /// The box that lets the model choose which actions are on.
    pick: Option<String>,
}

pub async fn redraft(context: RequestContext) -> Outcome {
    let form: RedraftForm = context.submitted().await?;
    let actor = context.actor()?;
    Reply::steps(async move |reporter| {
        let drafting = Drafting {
            model: form.model.as_deref(),
            picks: Picks::listed_if(form.pick.is_some()),
        };
        let evals = context.services.evals();
        let redrafted = evals
            .redraft(&actor, context.part("app"), drafting, &reporter.progress())
            .await?;
        Reply::done(context.in_app("/publish"), redrafted.report.message)
    })
}
