//! A test of what a model picks: whether any agent could pass it, and whether a call does.

mod case;
mod fitting;
mod grading;
mod made_up;

pub use case::Eval;
pub(crate) use case::or_none;
pub use fitting::{InputProblem, UnfitEval, fitted, lacks_a_number};
pub use grading::passes;
pub use made_up::made_up_answer;
