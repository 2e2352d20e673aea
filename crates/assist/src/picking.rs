//! A model's choice of actions. A list that is too long for one question is narrowed in rounds.

use footbridge_app::{Action, App, Reach};
use footbridge_authoring::MAX_PICKED;
use futures_util::TryStreamExt;
use serde::Deserialize;

use crate::briefing::about_app;
use crate::error::ModelError;
use crate::progress::{Progress, answers_to};
use crate::speaker::Speaker;
use crate::{prompts, schema};

// This many actions, with this much of each description, fit a small context.
const ACTIONS_IN_A_QUESTION: usize = 70;
const DESCRIPTION_CHARS: usize = 90;

#[derive(Deserialize)]
struct Picked {
    actions: Vec<String>,
}

/// The names of the actions to list, among those that are on.
pub async fn pick(
    speaker: &Speaker,
    app: &App,
    progress: Progress<'_>,
) -> Result<Vec<String>, ModelError> {
    // What the rules picked goes straight to the last round.
    let mut finalists = Vec::new();
    let mut others = Vec::new();
    for action in app.actions_on() {
        if action.settings.reach() == Reach::Listed {
            finalists.push(action);
        } else {
            others.push(action);
        }
    }
    if finalists.len() > MAX_PICKED {
        others.extend(finalists.split_off(MAX_PICKED));
    }

    while finalists.len() + others.len() > ACTIONS_IN_A_QUESTION {
        progress(format!("Choosing among {} actions", others.len()));
        let groups = others.chunks(ACTIONS_IN_A_QUESTION);
        let questions = groups.map(|group| pick_among(speaker, app, group));
        others = answers_to(questions.collect()).try_concat().await?;
    }
    finalists.extend(others);

    progress("Picking the actions".into());
    let picked = pick_among(speaker, app, &finalists).await?;
    if picked.is_empty() {
        return Err(ModelError::NoPicks);
    }
    let names = picked.iter().map(|action| action.settings.name.clone());
    Ok(names.collect())
}

/// The model's picks in its own order, without names that it made up or repeated.
async fn pick_among<'a>(
    speaker: &Speaker,
    app: &App,
    actions: &[&'a Action],
) -> Result<Vec<&'a Action>, ModelError> {
    let names = schema::one_of(actions.iter().map(|action| action.settings.name.as_str()));
    let shape = schema::object(&[("actions", schema::list(names, MAX_PICKED))]);
    let question = question(app, actions);
    let answer: Picked = speaker.ask_for(prompts::PICK, question, shape).await?;

    let mut left = actions.to_vec();
    let mut picked = Vec::new();
    for name in answer.actions {
        if let Some(position) = left.iter().position(|action| action.settings.name == name) {
            picked.push(left.remove(position));
        }
    }
    picked.truncate(MAX_PICKED);
    Ok(picked)
}

fn question(app: &App, actions: &[&Action]) -> String {
    let mut question = format!("{}\n\nPick up to {MAX_PICKED} of these:\n", about_app(app));
    for action in actions {
        let name = &action.settings.name;
        let description = action.settings.description.replace('\n', " ");
        question += &format!("{name}: {description:.DESCRIPTION_CHARS$}\n");
    }
    question
}
