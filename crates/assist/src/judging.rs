//! Puts evals to models, and judges what they pick. No call is made.

use footbridge_app::{Level, REQUEST_CAPABILITY};
use footbridge_authoring::{Eval, fitted, made_up_answer, passes};
use footbridge_engine::{CompiledAction, Release};
use futures_util::StreamExt;
use futures_util::future::join_all;

use crate::conversation::{Answer, Message, ToolCall};
use crate::error::ModelError;
use crate::progress::{Progress, answers_to};
use crate::prompts;
use crate::speaker::Speaker;
use crate::verdict::{Outcome, Trial, Verdict};

/// A model can make up a name of any length.
const PICKED_NAME_CHARS: usize = 80;

/// Puts every eval to every model. `release` must list every action, as [`Release::listed`] does.
pub async fn judge(
    speakers: &[Speaker],
    release: &Release,
    evals: &[Eval],
    progress: Progress<'_>,
) -> Vec<Trial> {
    let questions = evals.iter().map(|eval| trial(speakers, release, eval));
    let mut answers = answers_to(questions.collect());
    let mut trials = Vec::new();
    while let Some(trial) = answers.next().await {
        trials.push(trial);
        progress(format!("Ran {} of {} tests", trials.len(), evals.len()));
    }
    trials
}

async fn trial(speakers: &[Speaker], release: &Release, eval: &Eval) -> Trial {
    let verdicts = speakers
        .iter()
        .map(|speaker| verdict(speaker, release, eval));
    Trial {
        request: eval.request.clone(),
        action: eval.action.clone(),
        model_written: eval.model_written,
        results: join_all(verdicts).await,
    }
}

async fn verdict(speaker: &Speaker, release: &Release, eval: &Eval) -> Verdict {
    let mut verdict = Verdict::not_checked(&speaker.name);
    let eval = match fitted(release, eval.clone()) {
        Ok(eval) => eval,
        Err(why) => {
            verdict.outcome = Outcome::Unfit;
            verdict.detail = Some(why.to_string());
            return verdict;
        }
    };
    let attempt = Attempt {
        speaker,
        release,
        wanted: eval.action.as_deref().and_then(|name| release.action(name)),
        eval: &eval,
    };
    match attempt.final_pick(&mut verdict).await {
        Ok(call) => attempt.grade(call, &mut verdict),
        Err(error) => verdict.detail = Some(error.to_string()),
    }
    verdict
}

/// One model's attempt at an eval that fits the release.
struct Attempt<'a> {
    speaker: &'a Speaker,
    release: &'a Release,
    eval: &'a Eval,
    /// `None` where the app cannot do what is asked.
    wanted: Option<&'a CompiledAction>,
}

impl Attempt<'_> {
    /// The call with which the model means to do what is asked. Where that is no read, the model
    /// may first look something up, as an agent would, and gets a made-up answer.
    async fn final_pick(&self, verdict: &mut Verdict) -> Result<Option<ToolCall>, ModelError> {
        let mut messages = vec![Message::User(self.eval.request.clone())];
        let mut answer = self.ask(&messages).await?;
        if !self.wants_read()
            && let Some(call) = answer.calls.first().cloned()
            && let Some(read) = self.read_named(&call.name)
        {
            verdict.looked_up = Some(call.name.clone());
            let result = made_up_answer(read, self.eval).to_text();
            messages.push(Message::Model(answer));
            messages.push(Message::Results(vec![(call, result)]));
            answer = self.ask(&messages).await?;
        }
        Ok(answer.calls.pop())
    }

    /// The model's answer, with only the call that counts as its pick.
    async fn ask(&self, messages: &[Message]) -> Result<Answer, ModelError> {
        let system = format!("{}\n\n{}", prompts::AGENT, self.release.instructions());
        let tools = self.release.tools();
        let mut answer = self.speaker.ask(&system, messages, tools).await?;
        // A client makes every call of an answer, so where no read is wanted, a change among them
        // is the pick.
        if !self.wants_read() {
            answer.calls.sort_by_key(|call| self.is_harmless(call));
        }
        answer.calls.truncate(1);
        Ok(answer)
    }

    fn grade(&self, call: Option<ToolCall>, verdict: &mut Verdict) {
        if let Some(call) = &call {
            verdict.picked = Some(format!("{:.PICKED_NAME_CHARS$}", call.name));
            verdict.arguments = serde_json::from_str(&call.arguments).ok();
        }
        // To ask for a capability is to say that no action fits.
        let call = call.filter(|call| call.name != REQUEST_CAPABILITY);
        verdict.outcome = match (self.wanted, call) {
            (None, None) => Outcome::Passed,
            (None, Some(_)) => Outcome::ActionForImpossible,
            (Some(_), None) => Outcome::NothingPicked,
            (Some(wanted), Some(call)) if call.name != wanted.name() => Outcome::WrongAction,
            (Some(wanted), Some(call)) => match passes(wanted, self.eval, &call.arguments) {
                Ok(()) => Outcome::Passed,
                Err(refusal) => {
                    verdict.detail = Some(refusal.message);
                    verdict.wrong_inputs = refusal.arguments;
                    Outcome::WrongInputs
                }
            },
        };
    }

    fn wants_read(&self) -> bool {
        self.wanted
            .is_some_and(|wanted| wanted.level() == Level::Read)
    }

    fn is_harmless(&self, call: &ToolCall) -> bool {
        call.name == REQUEST_CAPABILITY || self.read_named(&call.name).is_some()
    }

    /// The action with this name, if it is a read.
    fn read_named(&self, name: &str) -> Option<&CompiledAction> {
        let action = self.release.action(name);
        action.filter(|action| action.level() == Level::Read)
    }
}
