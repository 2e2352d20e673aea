//! The database, the secrets sealed in it, and the call log.
//!
//! The same SQL runs on SQLite and PostgreSQL. Each change is one transaction that starts by
//! raising a counter: that puts changes in one order, and tells running servers to look again.

mod agents;
mod allowance;
mod approvals;
mod apps;
mod audit;
mod calls;
mod clock;
mod connections;
mod conversations;
mod database;
mod error;
mod files;
mod health;
mod keys;
mod people;
mod sealing;
mod secrets;
mod tickets;
mod upgrade;
mod watches;

pub use agents::{Agent, AgentRecord};
pub use apps::{AppRecord, Draft, ReleaseRecord, Summary};
pub use audit::AuditEntry;
pub use calls::{Bucket, CallDetails, CallFilter, CallKey, CallRecord, Ending};
pub use clock::{DAY, is_valid, now};
pub use conversations::ConversationHead;
pub use database::{Location, SQLITE_FILE, Store};
pub use error::{Fault, StoreError};
pub use people::{Role, Scope, TokenRecord, User};
pub use sealing::SealedRows;
pub use secrets::Owner;
pub use tickets::Ticket;
pub use watches::{Tally, Watch};

type Result<T> = std::result::Result<T, StoreError>;

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

pub fn random<const N: usize>() -> Result<[u8; N]> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes)?;
    Ok(bytes)
}

fn new_id() -> Result<String> {
    Ok(hex(&random::<8>()?))
}
