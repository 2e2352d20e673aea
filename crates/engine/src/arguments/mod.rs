//! An agent's arguments, checked against the action's full schema.

mod body;
mod check;
mod checked;
mod normalize;
mod refusal;
mod selectors;

pub use checked::CheckedArguments;
pub use refusal::Refusal;
