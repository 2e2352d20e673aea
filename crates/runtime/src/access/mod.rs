//! Who is calling, and what they have reached.

mod admission;
mod admitted;
mod caller;
mod permits;
mod served;
mod served_agent;

pub use admission::{Admission, Denied, OneApp};
pub use admitted::{Admitted, Changes};
pub use caller::Caller;
pub(crate) use permits::{MAX_CALLS_AT_ONCE, Permit};
pub use served::{Access, Served};
pub use served_agent::ServedAgent;
pub(crate) use served_agent::{AgentPart, Toolset};
