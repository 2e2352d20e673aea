//! Tells an agent what was wrong with its call, so that it can correct it in one step.

use footbridge_api::{Place, words};
use footbridge_app::{Level, PAGE_TOKEN, RESPONSE_FIELDS};
use footbridge_check::{MAX_PROBLEMS, Problem, Step, listed};
use footbridge_error::Cause;

use crate::compiled::CompiledAction;
use crate::slot::Slot;

/// A problem can quote the agent's own text, which could be as long as the whole call.
const MAX_SENTENCE_LENGTH: usize = 1_500;
const MAX_NAME_LENGTH: usize = 64;

/// Why a call was not made.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Refusal {
    pub message: String,
    /// The arguments that were wrong, missing or unknown.
    pub arguments: Vec<String>,
}

impl Cause for Refusal {}

impl CompiledAction {
    pub(crate) fn refusal(&self, mut problems: Vec<Problem>) -> Refusal {
        problems.dedup();
        let mut lines = vec![format!(
            "{} was not run. Correct this and call it again:",
            self.name()
        )];
        for problem in problems.iter().take(MAX_PROBLEMS) {
            lines.push(format!("- {:.MAX_SENTENCE_LENGTH$}.", problem.sentence()));
        }
        if problems.len() > MAX_PROBLEMS {
            lines.push("- There are more problems than these.".into());
        }
        let is_unknown_argument = |problem: &Problem| problem.is_guess && problem.path.len() == 1;
        if problems.iter().any(is_unknown_argument) {
            lines.push(self.list_of_arguments());
        }

        let mut arguments: Vec<_> = problems
            .iter()
            .filter_map(Problem::argument)
            .map(|name| format!("{name:.MAX_NAME_LENGTH$}"))
            .collect();
        arguments.dedup();
        arguments.truncate(MAX_PROBLEMS);
        Refusal {
            message: lines.join("\n"),
            arguments,
        }
    }

    pub(super) fn unknown_argument(&self, name: &str) -> Problem {
        let same_on_wire = self.slots.iter().find(|slot| slot.input.wire == name);
        let renamed = same_on_wire.and_then(Slot::argument);
        let message = match renamed.or_else(|| words::nearest(name, self.argument_names())) {
            Some(meant) => format!("is not an argument (did you mean {meant}?)"),
            None => "is not an argument".into(),
        };
        Problem {
            is_guess: true,
            ..Problem::about(name, message)
        }
    }

    /// Turns a problem with a body's property into one with the argument that stands for it.
    pub(crate) fn in_agents_words(&self, mut problem: Problem) -> Problem {
        if let Some(whole) = self.slots.iter().find(|slot| slot.input.is_whole_body()) {
            problem.path.insert(0, Step::Field(whole.name().to_owned()));
        } else if let Some(Step::Field(name)) = problem.path.first_mut()
            && let Some(slot) = self
                .slots_in(Place::Body)
                .find(|slot| slot.input.wire == *name)
        {
            *name = slot.name().to_owned();
        }
        problem
    }

    fn list_of_arguments(&self) -> String {
        let mut names = Vec::new();
        for name in self.argument_names() {
            if self.slot_named(name).is_some_and(Slot::is_required) {
                names.push(format!("{name} (required)"));
            } else {
                names.push(name.to_owned());
            }
        }
        if names.is_empty() {
            return "It takes no arguments.".into();
        }
        format!("Its arguments are: {}.", listed(names))
    }

    fn argument_names(&self) -> Vec<&str> {
        let mut names: Vec<_> = self.listed_slots().map(Slot::name).collect();
        names.extend(self.further_argument());
        if self.paging().is_some() {
            names.push(PAGE_TOKEN);
        }
        if self.level() == Level::Read {
            names.push(RESPONSE_FIELDS);
        }
        names
    }
}
