//! A model's picks and words for a draft.

use footbridge_app::{App, Level};
use footbridge_authoring::{
    Suggestion, Switch, follow_renames, switch, take_picks, take_suggestion,
};
use footbridge_engine::{CompiledAction, Release};
use futures_util::StreamExt;

use crate::briefing::Briefing;
use crate::error::ModelError;
use crate::phrasing::{Phrased, add_phrases};
use crate::progress::{Progress, answers_to};
use crate::speaker::Speaker;
use crate::{picking, prompts, schema};

/// How many example requests an app gets.
const EXAMPLES: usize = 6;
/// Each action takes a question, so this bounds the cost for an app that has many switched on.
const MAX_WORDED: usize = 60;

/// Whether a model chooses among the actions that are on. It never switches one on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Picks {
    /// The same actions stay listed.
    Kept,
    /// Its picks are listed, and the others searchable.
    Listed,
    /// Its picks are listed, and the others off.
    Only,
}

impl Picks {
    /// For a front end with a switch that lets the model pick.
    pub fn listed_if(may_pick: bool) -> Self {
        if may_pick { Self::Listed } else { Self::Kept }
    }
}

pub struct Drafted {
    pub app: App,
    /// How many actions have the model's wording.
    pub worded: usize,
    /// Why some actions keep the wording that they had.
    pub failure: Option<ModelError>,
    pub phrased: Phrased,
}

/// Fails only where the model gave nothing usable.
pub async fn draft(
    speaker: &Speaker,
    mut app: App,
    picks: Picks,
    progress: Progress<'_>,
) -> Result<Drafted, ModelError> {
    if picks != Picks::Kept {
        let picked = picking::pick(speaker, &app, progress).await?;
        take_picks(&mut app, &picked);
    }
    if picks == Picks::Only {
        switch(&mut app, Switch::Listed);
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
    let has_failed = worded == 0 && !actions.is_empty();
    if has_failed && picks == Picks::Kept {
        return Err(failure.unwrap_or(ModelError::NoWording));
    }
    follow_renames(&mut app, before.app());
    if app.settings.examples.is_empty() {
        app.settings.examples = spread_out(examples);
    }
    let phrased = add_phrases(speaker, &mut app, progress).await;
    if worded + phrased.written == 0 && picks == Picks::Kept {
        return Err(phrased.failure.unwrap_or(ModelError::NoWording));
    }
    Ok(Drafted {
        app,
        worded,
        failure,
        phrased,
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
