//! Tests that a model writes. Only those that fit the actions are kept.

use footbridge_actions::{CompiledAction, Eval, Release};
use footbridge_api::Json;
use futures_util::{StreamExt, stream};
use serde::Deserialize;
use serde_json::Value;

use crate::{AT_ONCE, ModelError, Progress, Speaker, prompts};

/// Neighbours in a source are alike, so those in one question make near misses.
const ACTIONS_AT_A_TIME: usize = 5;
const MOST_ACTIONS: usize = 20;
const PLAIN: usize = 16;
const OUT_OF_REACH: usize = 4;
const NOTHING: &str = "nothing";

#[derive(Deserialize)]
struct Written {
    tests: Vec<Value>,
}

fn read(written: &Value) -> Option<Eval> {
    let value = |value: &Value| {
        Json::parse(&value.to_string())
            .map(|json| json.to_static())
            .ok()
    };
    let named = |input: &Value| {
        Some((
            input.get("name")?.as_str()?.to_owned(),
            value(input.get("value")?)?,
        ))
    };
    Some(Eval {
        request: written.get("request")?.as_str()?.trim().to_owned(),
        action: written
            .get("action")?
            .as_str()
            .filter(|name| *name != NOTHING)
            .map(str::to_owned),
        inputs: written
            .get("inputs")
            .and_then(Value::as_array)
            .into_iter()
            .flatten()
            .map(named)
            .collect::<Option<_>>()?,
        model_written: true,
    })
}

fn described(action: &CompiledAction) -> String {
    let mut inputs = action.input_outline();
    inputs.retain(|input| input.is_editable && input.settings.pinned.is_none());
    inputs.sort_by_key(|input| !input.required);
    let inputs: String = inputs
        .iter()
        .take(8)
        .map(|input| {
            format!(
                "  - {}{}: {:.80}\n",
                input.name,
                if input.required { " (required)" } else { "" },
                input.description
            )
        })
        .collect();
    format!(
        "{}: {:.300}\n{inputs}",
        action.name(),
        action.action().settings.description
    )
}

async fn ask(
    speaker: &Speaker,
    question: String,
    names: Vec<&str>,
    count: usize,
) -> Result<Vec<Eval>, ModelError> {
    let inputs = prompts::list(
        prompts::object(&[("name", prompts::text()), ("value", prompts::text())]),
        8,
    );
    let test = prompts::object(&[
        ("request", prompts::text()),
        ("action", prompts::one_of(names.iter().copied())),
        ("inputs", inputs),
    ]);
    let Written { tests } = speaker
        .ask_for(
            prompts::WRITE_TESTS,
            question,
            prompts::object(&[("tests", prompts::list(test, count))]),
        )
        .await?;
    Ok(tests
        .iter()
        .filter_map(read)
        .filter(|test| names.contains(&test.action.as_deref().unwrap_or(NOTHING)))
        .take(count)
        .collect())
}

/// About 24, none of which repeats a `known` request. Actions with the fewest tests come first.
pub async fn write_tests(
    speaker: &Speaker,
    release: &Release,
    known: &[Eval],
    progress: Progress<'_>,
) -> Result<Vec<Eval>, ModelError> {
    let mut chosen: Vec<_> = release.callable().collect();
    chosen.sort_by_key(|(_, action)| {
        known
            .iter()
            .filter(|test| test.action.as_ref() == Some(&action.settings.name))
            .count()
    });
    chosen.truncate(MOST_ACTIONS);
    chosen.sort_by_key(|(at, _)| *at);
    let actions: Vec<_> = chosen
        .iter()
        .filter_map(|(at, _)| release.compiled(*at))
        .collect();
    let about = format!(
        "API: {}. {:.300}",
        release.app().settings.name,
        release.app().settings.description
    );
    let mut questions = Vec::new();
    for some in actions.chunks(ACTIONS_AT_A_TIME) {
        let (plain, near) = ((PLAIN * some.len()).div_ceil(actions.len()), some.len() / 3);
        let question = format!(
            "{about}\n\n{}\nWrite {plain} plain tests, spread over these actions. Then write {near} near misses: requests that sound like one of these actions, but need another of them.",
            some.iter()
                .map(|action| described(action))
                .collect::<String>()
        );
        questions.push(ask(
            speaker,
            question,
            some.iter().map(|action| action.name()).collect(),
            plain + near,
        ));
    }
    let names: Vec<_> = release
        .callable()
        .map(|(_, action)| action.settings.name.as_str())
        .take(200)
        .collect();
    let question = format!(
        "{about}\nIts only actions: {}\n\nWrite {OUT_OF_REACH} tests that a user of this API might type, and that none of these actions can do. Their action is {NOTHING}, with no inputs.",
        names.join(", ")
    );
    questions.push(ask(speaker, question, vec![NOTHING], OUT_OF_REACH));

    let (mut answers, mut tests, mut failure) = (
        stream::iter(questions).buffered(AT_ONCE),
        Vec::<Eval>::new(),
        None,
    );
    while let Some(answer) = answers.next().await {
        for test in answer
            .map_err(|error| failure = Some(error))
            .unwrap_or_default()
        {
            let is_new = !known
                .iter()
                .chain(&tests)
                .any(|other| other.request.eq_ignore_ascii_case(&test.request));
            tests.extend(
                footbridge_actions::fitted(release, test)
                    .ok()
                    .filter(|test| {
                        is_new
                            && test.states_only_what_it_asks()
                            && !footbridge_actions::lacks_a_number(release, test)
                    }),
            );
        }
        progress(format!("Wrote {} tests", tests.len()));
    }
    if tests.is_empty() {
        Err(failure.unwrap_or(ModelError::Failed(
            "it wrote no new test that fits the actions".into(),
        )))
    } else {
        Ok(tests)
    }
}
