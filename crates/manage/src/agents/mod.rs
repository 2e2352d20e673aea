//! Agents: named sets of apps.

mod agent_app;
mod error;
#[cfg(test)]
pub(crate) mod fixture;
mod request;
mod service;
#[cfg(test)]
mod tests;

pub use error::AgentError;
pub use request::{AppChoice, PolicyChoice, Replace, SaveAgent};
pub use service::Agents;
