//! What has changed for each action.

mod answer;
mod endpoint;
mod finder;
mod inputs;
mod sign_in;

pub(super) use endpoint::Scope;
