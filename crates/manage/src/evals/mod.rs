//! Evals, which people know as an app's tests: requests that are put to models, to see whether they
//! pick the right action. The drafts and the wording that models write are here too.

mod drafting;
mod error;
mod mistakes;
mod proposals;
mod renames;
mod results;
mod run;
mod running;
mod saved;
mod service;
#[cfg(test)]
mod tests;
mod writing;

pub use drafting::{AiDraft, Drafting, Redrafted};
pub use error::EvalsError;
pub use proposals::{Proposal, Rewording};
pub use results::Results;
pub use run::{Run, Score};
pub use running::{RunRequest, Selection};
pub use saved::Overview;
pub(crate) use saved::restored;
pub use service::Evals;
