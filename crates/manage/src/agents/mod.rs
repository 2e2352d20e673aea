//! Agents: named sets of apps.

mod agent_app;
mod error;
mod request;
mod service;

pub use error::AgentError;
pub use request::{AppChoice, PolicyChoice, Replace, SaveAgent};
pub use service::Agents;
