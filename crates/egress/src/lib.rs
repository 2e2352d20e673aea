//! Footbridge's only HTTP client.
//!
//! Nothing can be sent without a [`Destination`], and only the guard makes one. The guard checks the
//! addresses that are really dialled, so a name that changes its answer between a check and a call
//! gains nothing.

mod guard;
mod network;
pub mod oauth;
mod pause;
mod ranges;
mod send;

pub use guard::{Destination, Grants, Refused, origin_of};
pub use network::Network;
pub use pause::asked_pause;
pub use send::{Limits, Outgoing, Reply, SendError, root_cause};
