//! A model's picks and words for a draft.

use footbridge_actions::{App, CompiledAction, Level, Release, Suggestion};
use futures_util::{StreamExt, stream};
use serde_json::Value;

use crate::{AT_ONCE, ModelError, Progress, Speaker, picking, prompts};

const SHOWN_INPUTS: usize = 25;
/// With the question, the answer must fit a small context.
const WORDED_INPUTS: usize = 10;
const EXAMPLES: usize = 6;
/// For an app whose owner has switched on more.
const MOST_WORDED: usize = 60;

pub struct Drafted {
    pub app: App,
    pub worded: usize,
    /// Why some actions keep their wording.
    pub failure: Option<ModelError>,
}

/// What agents get wrong with an action. It holds no value that a member gave.
#[derive(Debug, Default)]
pub struct Problem {
    /// Test requests, each with the action that was wanted and the one that was picked.
    pub mix_ups: Vec<(String, Option<String>, Option<String>)>,
    /// Inputs' names, each with a kind of error.
    pub wrong_inputs: Vec<(String, &'static str)>,
}

/// With the schema for the model's wording of its inputs.
fn brief(release: &Release, action: &CompiledAction) -> (String, Value) {
    let (operation, settings, tool) = (
        &action.action().operation,
        &action.action().settings,
        action.tool(),
    );
    let mut inputs = action.input_outline();
    inputs.retain(|input| input.is_editable && input.settings.pinned.is_none());
    inputs.sort_by_key(|input| !input.required);
    inputs.truncate(SHOWN_INPUTS);
    let line = |input: &footbridge_actions::InputOutline| {
        let said = |key: &str| {
            tool.input_schema
                .get("properties")
                .and_then(|all| all.get(&input.name)?.get(key)?.as_str())
                .unwrap_or_default()
        };
        format!(
            "- {} ({}{}): {:.200}\n",
            input.name,
            said("type"),
            if input.required { ", required" } else { "" },
            said("description")
        )
    };
    let others: Vec<_> = release
        .app()
        .actions_on()
        .map(|other| other.settings.name.as_str())
        .filter(|name| *name != settings.name)
        .take(30)
        .collect();
    let brief = format!(
        "API: {}\nOther actions: {}\n\nAction: {}\nEndpoint: {:.300}\nLevel: {}\nDocs: {:.1500}\nInputs:\n{}",
        release.app().settings.name,
        others.join(", "),
        settings.name,
        operation.endpoint(),
        settings.level,
        settings.description,
        inputs.iter().map(line).collect::<String>()
    );
    let wording = prompts::object(&[
        (
            "name",
            prompts::one_of(inputs.iter().map(|input| input.name.as_str())),
        ),
        ("description", prompts::text()),
    ]);
    (
        brief,
        prompts::list(wording, inputs.len().clamp(1, WORDED_INPUTS)),
    )
}

async fn word(
    speaker: &Speaker,
    release: &Release,
    action: &CompiledAction,
) -> (String, Result<Suggestion, ModelError>) {
    let (brief, inputs) = brief(release, action);
    let keys = [
        ("name", prompts::text()),
        ("description", prompts::text()),
        ("level", prompts::one_of(Level::ALL.map(Level::as_str))),
        ("example", prompts::text()),
        ("inputs", inputs),
    ];
    (
        action.name().to_owned(),
        speaker
            .ask_for(prompts::WORD, brief, prompts::object(&keys))
            .await,
    )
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
        footbridge_actions::take_picks(&mut app, &picked);
    }
    let release = Release::new(app.clone());
    let on = (0..)
        .zip(&app.actions)
        .filter(|(_, action)| action.settings.is_on())
        .filter_map(|(at, _)| release.compiled(at));
    let questions: Vec<_> = on
        .take(MOST_WORDED)
        .map(|action| word(speaker, &release, action))
        .collect();
    let (all, mut worded, mut failure, mut examples) = (questions.len(), 0, None, Vec::new());
    let mut answers = stream::iter(questions).buffered(AT_ONCE).enumerate();
    while let Some((done, (name, answer))) = answers.next().await {
        progress(format!("Worded {} of {all} actions", done + 1));
        match answer {
            Ok(suggestion) => {
                examples.extend(
                    suggestion
                        .example()
                        .filter(|_| release.action(&name).is_some()),
                );
                worded += usize::from(footbridge_actions::take_suggestion(
                    &mut app,
                    &name,
                    &suggestion,
                ));
            }
            Err(error) => failure = Some(error),
        }
    }
    if worded == 0 && !may_pick {
        return Err(failure.unwrap_or(ModelError::Failed(
            "it gave no wording that could be used".into(),
        )));
    }
    footbridge_actions::follow_renames(&mut app, release.app());
    if app.settings.examples.is_empty() {
        app.settings.examples = examples
            .iter()
            .step_by((examples.len() / EXAMPLES).max(1))
            .take(EXAMPLES)
            .cloned()
            .collect();
    }
    Ok(Drafted {
        app,
        worded,
        failure,
    })
}

/// Words alone: the suggestion has no name and no level.
pub async fn reword(
    speaker: &Speaker,
    release: &Release,
    action: &CompiledAction,
    problem: &Problem,
) -> Result<Suggestion, ModelError> {
    let (mut question, inputs) = brief(release, action);
    let described =
        |name: &Option<String>| match name.as_deref().and_then(|name| release.action(name)) {
            Some(action) => format!(
                "{} ({:.200})",
                action.name(),
                action.action().settings.description
            ),
            None => "no action".into(),
        };
    question += "\nMistakes:\n";
    for (request, wanted, picked) in problem.mix_ups.iter().take(5) {
        question += &format!(
            "- The request {:?} needs {}, and got {}\n",
            format!("{request:.200}"),
            described(wanted),
            described(picked)
        );
    }
    for (input, kind) in problem.wrong_inputs.iter().take(10) {
        question += &format!("- The input {input} {kind}\n");
    }
    let Suggestion {
        description,
        inputs,
        ..
    } = speaker
        .ask_for(
            prompts::REWORD,
            question,
            prompts::object(&[("description", prompts::text()), ("inputs", inputs)]),
        )
        .await?;
    Ok(Suggestion {
        description,
        inputs,
        ..Suggestion::default()
    })
}
