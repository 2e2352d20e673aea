//! The model's choice of actions. A list that is too long for one question is narrowed down in rounds.

use footbridge_actions::{Action, App, MAX_PICKED};
use futures_util::{StreamExt, TryStreamExt, stream};
use serde::Deserialize;

use crate::{AT_ONCE, ModelError, Progress, Speaker, prompts};

/// Actions in one question.
const AT_A_TIME: usize = 70;

#[derive(Deserialize)]
struct Picked {
    actions: Vec<String>,
}

async fn among<'a>(
    speaker: &Speaker,
    app: &App,
    actions: &[&'a Action],
) -> Result<Vec<&'a Action>, ModelError> {
    let line = |Action { settings, .. }: &&Action| {
        format!(
            "{}: {:.90}\n",
            settings.name,
            settings.description.replace('\n', " ")
        )
    };
    let question = format!(
        "API: {}. {:.300}\n\nPick up to {MAX_PICKED} of these:\n{}",
        app.settings.name,
        app.settings.description,
        actions.iter().map(line).collect::<String>()
    );
    let names = prompts::one_of(actions.iter().map(|action| action.settings.name.as_str()));
    let Picked { actions: names } = speaker
        .ask_for(
            prompts::PICK,
            question,
            prompts::object(&[("actions", prompts::list(names, MAX_PICKED))]),
        )
        .await?;
    let mut left = actions.to_vec();
    Ok(names
        .iter()
        .filter_map(|name| {
            Some(
                left.remove(
                    left.iter()
                        .position(|action| action.settings.name == *name)?,
                ),
            )
        })
        .take(MAX_PICKED)
        .collect())
}

/// The names of those to switch on.
pub(crate) async fn pick(
    speaker: &Speaker,
    app: &App,
    progress: Progress<'_>,
) -> Result<Vec<String>, ModelError> {
    // What the rules picked goes straight to the last round.
    let (favoured, mut others): (Vec<_>, Vec<_>) = app
        .actions
        .iter()
        .filter(|action| action.settings.may_be_picked())
        .partition(|action| action.settings.is_on());
    let (favoured, surplus) = favoured.split_at(favoured.len().min(MAX_PICKED));
    others.extend(surplus);
    while favoured.len() + others.len() > AT_A_TIME {
        progress(format!("Choosing among {} actions", others.len()));
        let questions: Vec<_> = others
            .chunks(AT_A_TIME)
            .map(|some| among(speaker, app, some))
            .collect();
        others = stream::iter(questions)
            .buffered(AT_ONCE)
            .try_concat()
            .await?;
    }
    progress("Picking the actions".into());
    let picked = among(speaker, app, &[favoured, &others].concat()).await?;
    if picked.is_empty() {
        return Err(ModelError::Failed("it picked none of the actions".into()));
    }
    Ok(picked
        .iter()
        .map(|action| action.settings.name.clone())
        .collect())
}
