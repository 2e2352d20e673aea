//! A model's picks and words for a draft.

use footbridge_app::{App, Level};
use footbridge_authoring::{Suggestion, follow_renames, take_picks, take_suggestion};
use footbridge_engine::{CompiledAction, Release};
use futures_util::StreamExt;

use crate::briefing::Briefing;
use crate::error::ModelError;
use crate::progress::{Progress, answers_to};
use crate::speaker::Speaker;
use crate::{picking, prompts, schema};

/// How many example requests an app gets.
const EXAMPLES: usize = 6;
/// Each action takes a question, so this bounds the cost for an app that has many switched on.
const MAX_WORDED: usize = 60;

pub struct Drafted {
    pub app: App,
    /// How many actions have the model's wording.
    pub worded: usize,
    /// Why some actions keep the wording that they had.
    pub failure: Option<ModelError>,
}

/// Fails only where the model gave nothing usable. Without `may_pick`, the same actions stay on.
pub async fn draft(
    speaker: &Speaker,
    mut app: App,
    may_pick: bool,
    progress: Progress<'_>,
) -> Result<Drafted, ModelError> {
    if may_pick {
        let picked = picking::pick(speaker, &app, progress).await?;
        take_picks(&mut app, &picked);
    }
    let before = Release::new(app.clone());
    let actions = actions_to_word(&before);
    let answers = word_all(speaker, &before, &actions, progress).await;

    let mut worded = 0;
    let mut failure = None;
    let mut examples = Vec::new();
    for (action, answer) in actions.iter().zip(answers) {
        let suggestion = match answer {
            Ok(suggestion) => suggestion,
            Err(error) => {
                failure = Some(error);
                continue;
            }
        };
        // An example must be something that agents can do, and policy can block an action.
        if before.action(action.name()).is_some() {
            examples.extend(suggestion.example());
        }
        if take_suggestion(&mut app, action.name(), &suggestion) {
            worded += 1;
        }
    }
    if worded == 0 && !may_pick {
        return Err(failure.unwrap_or(ModelError::NoWording));
    }
    follow_renames(&mut app, before.app());
    if app.settings.examples.is_empty() {
        app.settings.examples = spread_out(examples);
    }
    Ok(Drafted {
        app,
        worded,
        failure,
    })
}

fn actions_to_word(release: &Release) -> Vec<&CompiledAction> {
    let actions = release.app().actions.iter().enumerate();
    actions
        .filter(|(_, action)| release.app().is_prominent(action))
        .filter_map(|(position, _)| release.compiled(position))
        .take(MAX_WORDED)
        .collect()
}

/// An answer for each action, in their order.
async fn word_all(
    speaker: &Speaker,
    release: &Release,
    actions: &[&CompiledAction],
    progress: Progress<'_>,
) -> Vec<Result<Suggestion, ModelError>> {
    let questions = actions.iter().map(|action| word(speaker, release, action));
    let mut arriving = answers_to(questions.collect());
    let mut answers = Vec::new();
    while let Some(answer) = arriving.next().await {
        answers.push(answer);
        let done = answers.len();
        progress(format!("Worded {done} of {} actions", actions.len()));
    }
    answers
}

async fn word(
    speaker: &Speaker,
    release: &Release,
    action: &CompiledAction,
) -> Result<Suggestion, ModelError> {
    let briefing = Briefing::new(release, action);
    let shape = schema::object(&[
        ("name", schema::text()),
        ("description", schema::text()),
        ("level", schema::one_of(Level::ALL.map(Level::as_str))),
        ("example", schema::text()),
        ("inputs", briefing.inputs_schema),
    ]);
    speaker.ask_for(prompts::WORD, briefing.text, shape).await
}

/// Takes examples from all over the list, since neighbours are alike.
fn spread_out(examples: Vec<String>) -> Vec<String> {
    let step = (examples.len() / EXAMPLES).max(1);
    examples.into_iter().step_by(step).take(EXAMPLES).collect()
}
