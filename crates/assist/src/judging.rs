//! Puts tests to models, and judges what they pick. No call is made.

use footbridge_actions::{Eval, Level, REQUEST_CAPABILITY, Release};
use futures_util::future::join_all;
use futures_util::{StreamExt, stream};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{AT_ONCE, Answer, Message, ModelError, Progress, Speaker, ToolCall, prompts};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Passed,
    WrongAction,
    NothingPicked,
    /// An action, for a request that the app cannot do.
    ActionForImpossible,
    WrongInputs,
    /// The draft has changed so that no agent could pass.
    Unfit,
    NotChecked,
}

impl Outcome {
    pub fn is_mix_up(self) -> bool {
        matches!(
            self,
            Self::WrongAction | Self::NothingPicked | Self::ActionForImpossible
        )
    }

    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Passed | Self::NotChecked)
    }

    pub fn words(self) -> &'static str {
        match self {
            Self::Passed => "Passed",
            Self::WrongAction => "Wrong action",
            Self::NothingPicked => "Nothing picked",
            Self::ActionForImpossible => "An action for the impossible",
            Self::WrongInputs => "Wrong inputs",
            Self::Unfit => "No longer fits the draft",
            Self::NotChecked => "Not checked",
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Verdict {
    pub model: String,
    pub outcome: Outcome,
    pub picked: Option<String>,
    pub arguments: Option<Value>,
    /// The read that it called first, and got a made-up answer from.
    pub looked_up: Option<String>,
    pub wrong_inputs: Vec<String>,
    pub detail: Option<String>,
}

impl Verdict {
    /// What went on, besides the outcome.
    pub fn remarks(&self) -> String {
        let picked = self
            .picked
            .as_ref()
            .filter(|_| self.outcome.is_mix_up())
            .map(|name| format!("It picked {name}."));
        let looked_up = self
            .looked_up
            .as_ref()
            .map(|name| format!("It first looked up {name}."));
        [looked_up, picked, self.detail.clone()]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join(" ")
    }
}

/// One test on every model.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Trial {
    pub request: String,
    pub action: Option<String>,
    pub model_written: bool,
    pub results: Vec<Verdict>,
}

async fn put(
    speaker: &Speaker,
    release: &Release,
    test: &Eval,
    verdict: &mut Verdict,
) -> Result<Outcome, ModelError> {
    let test = match footbridge_actions::fitted(release, test.clone()) {
        Ok(test) => test,
        Err(why) => {
            verdict.detail = Some(why);
            return Ok(Outcome::Unfit);
        }
    };
    let (system, wanted) = (
        format!("{}\n\n{}", prompts::AGENT, release.instructions()),
        test.action.as_deref().and_then(|name| release.action(name)),
    );
    let mut messages = vec![Message::User(test.request.clone())];
    let mut answer = speaker.ask(&system, &messages, release.tools()).await?;
    // A client makes every call of an answer. Where no read is wanted, a change among them is the pick.
    let expects_read = wanted.is_some_and(|wanted| wanted.level() == Level::Read);
    let is_harmless = |call: &ToolCall| {
        call.name == REQUEST_CAPABILITY
            || release
                .action(&call.name)
                .is_some_and(|action| action.level() == Level::Read)
    };
    let keep_pick = |answer: &mut Answer| {
        answer
            .calls
            .sort_by_key(|call| !expects_read && is_harmless(call));
        answer.calls.truncate(1);
    };
    keep_pick(&mut answer);
    if let Some(call) = answer.calls.first().cloned().filter(|_| !expects_read)
        && let Some(read) = release
            .action(&call.name)
            .filter(|action| action.level() == Level::Read)
    {
        verdict.looked_up = Some(call.name.clone());
        messages.extend([
            Message::Model(answer),
            Message::Results(vec![(
                call,
                footbridge_actions::made_up_answer(read, &test).to_text(),
            )]),
        ]);
        answer = speaker.ask(&system, &messages, release.tools()).await?;
        keep_pick(&mut answer);
    }
    let call = answer.calls.into_iter().next();
    verdict.picked = call.as_ref().map(|call| format!("{:.80}", call.name));
    verdict.arguments = call
        .as_ref()
        .and_then(|call| serde_json::from_str(&call.arguments).ok());
    Ok(
        match (wanted, call.filter(|call| call.name != REQUEST_CAPABILITY)) {
            (None, None) => Outcome::Passed,
            (None, Some(_)) => Outcome::ActionForImpossible,
            (Some(_), None) => Outcome::NothingPicked,
            (Some(wanted), Some(call)) if call.name != wanted.name() => Outcome::WrongAction,
            (Some(wanted), Some(call)) => {
                match footbridge_actions::passes(wanted, &test, &call.arguments) {
                    Ok(()) => Outcome::Passed,
                    Err(refusal) => {
                        (verdict.detail, verdict.wrong_inputs) =
                            (Some(refusal.message), refusal.arguments);
                        Outcome::WrongInputs
                    }
                }
            }
        },
    )
}

async fn verdict(speaker: &Speaker, release: &Release, test: &Eval) -> Verdict {
    let mut verdict = Verdict {
        model: speaker.name.clone(),
        outcome: Outcome::NotChecked,
        picked: None,
        arguments: None,
        looked_up: None,
        wrong_inputs: Vec::new(),
        detail: None,
    };
    match put(speaker, release, test, &mut verdict).await {
        Ok(outcome) => verdict.outcome = outcome,
        Err(error) => verdict.detail = Some(error.to_string()),
    }
    verdict
}

async fn trial(speakers: &[Speaker], release: &Release, test: &Eval) -> Trial {
    let results = join_all(
        speakers
            .iter()
            .map(|speaker| verdict(speaker, release, test)),
    )
    .await;
    Trial {
        request: test.request.clone(),
        action: test.action.clone(),
        model_written: test.model_written,
        results,
    }
}

/// `release` must list every action, as [`Release::listed`] does.
pub async fn judge(
    speakers: &[Speaker],
    release: &Release,
    tests: &[Eval],
    progress: Progress<'_>,
) -> Vec<Trial> {
    let questions: Vec<_> = tests
        .iter()
        .map(|test| trial(speakers, release, test))
        .collect();
    let (mut answers, mut trials) = (stream::iter(questions).buffered(AT_ONCE), Vec::new());
    while let Some(trial) = answers.next().await {
        trials.push(trial);
        progress(format!("Ran {} of {} tests", trials.len(), tests.len()));
    }
    trials
}
