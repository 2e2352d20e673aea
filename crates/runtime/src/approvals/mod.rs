//! The ways in which a person is asked about a call, and answers.
//!
//! A client that can show a form gets the question with a sealed ticket (`tickets`). For any other,
//! the question waits on a page: in the console (`stored`), or in the user's own browser (`local`).

mod local;
mod request;
mod stored;
mod tickets;

pub use local::LocalApprovals;
pub use request::ApprovalRequest;
pub(crate) use request::{LIFETIME, standing_key};
pub use stored::{Answer, Approvals, StandingApproval, WaitingApproval};
pub(crate) use tickets::{FormTickets, PreviewPrint};
