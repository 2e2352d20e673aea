//! A model's new words for an action that agents get wrong.

use footbridge_authoring::Suggestion;
use footbridge_engine::{CompiledAction, Release};

use crate::briefing::Briefing;
use crate::error::ModelError;
use crate::speaker::Speaker;
use crate::{prompts, schema};

// The mistakes must fit a small context, together with the briefing.
const SHOWN_MIX_UPS: usize = 5;
const SHOWN_WRONG_INPUTS: usize = 10;
const REQUEST_CHARS: usize = 200;
const DESCRIPTION_CHARS: usize = 200;

/// What agents get wrong with an action. It holds no value that a member gave.
#[derive(Debug, Default)]
pub struct Problem {
    pub mix_ups: Vec<MixUp>,
    pub wrong_inputs: Vec<WrongInput>,
}

impl Problem {
    pub fn is_empty(&self) -> bool {
        self.mix_ups.is_empty() && self.wrong_inputs.is_empty()
    }
}

/// An eval for which a model picked the wrong action. `None` stands for no action.
#[derive(Debug)]
pub struct MixUp {
    pub request: String,
    pub wanted: Option<String>,
    pub picked: Option<String>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct WrongInput {
    name: String,
    mistake: InputMistake,
}

impl WrongInput {
    pub fn new(name: &str, mistake: InputMistake) -> Self {
        Self {
            name: name.to_owned(),
            mistake,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum InputMistake {
    WrongValue,
    LeftOut,
    /// The action has no such input.
    Unknown,
    WrongOrLeftOut,
}

impl InputMistake {
    /// The words that follow an input's name.
    fn words(self) -> &'static str {
        match self {
            Self::WrongValue => "is given a wrong value",
            Self::LeftOut => "is left out",
            Self::Unknown => "is sent, but does not exist",
            Self::WrongOrLeftOut => "is wrong or left out",
        }
    }
}

/// Gives words alone: the suggestion has no name and no level.
pub async fn reword(
    speaker: &Speaker,
    release: &Release,
    action: &CompiledAction,
    problem: &Problem,
) -> Result<Suggestion, ModelError> {
    let briefing = Briefing::new(release, action);
    let mistakes = list_mistakes(release, problem);
    let question = format!("{}\nMistakes:\n{mistakes}", briefing.text);
    let shape = schema::object(&[
        ("description", schema::text()),
        ("inputs", briefing.inputs_schema),
    ]);
    let suggestion: Suggestion = speaker.ask_for(prompts::REWORD, question, shape).await?;
    Ok(Suggestion {
        description: suggestion.description,
        inputs: suggestion.inputs,
        ..Suggestion::default()
    })
}

fn list_mistakes(release: &Release, problem: &Problem) -> String {
    let mut list = String::new();
    for mix_up in problem.mix_ups.iter().take(SHOWN_MIX_UPS) {
        let request = format!("{:.REQUEST_CHARS$}", mix_up.request);
        let wanted = describe(release, mix_up.wanted.as_deref());
        let picked = describe(release, mix_up.picked.as_deref());
        list += &format!("- The request {request:?} needs {wanted}, and got {picked}\n");
    }
    for input in problem.wrong_inputs.iter().take(SHOWN_WRONG_INPUTS) {
        list += &format!("- The input {} {}\n", input.name, input.mistake.words());
    }
    list
}

fn describe(release: &Release, name: Option<&str>) -> String {
    let Some(action) = name.and_then(|name| release.action(name)) else {
        return "no action".into();
    };
    let description = &action.action().settings.description;
    format!("{} ({description:.DESCRIPTION_CHARS$})", action.name())
}
