//! The ways in which a person is asked about a call, and answers.
//!
//! A client that can show a form gets the question with a sealed ticket (`tickets`). For any other,
//! the question waits on a page: in the console (`posted` puts it there, and `stored` answers it),
//! or in the user's own browser (`local`).

mod answer;
mod fate;
mod local;
mod posted;
mod request;
mod stored;
mod subject;
mod text;
mod tickets;

pub use answer::Answer;
pub use fate::{Fate, Linked, PastApproval};
pub use local::LocalApprovals;
pub(crate) use posted::Posted;
pub use request::{ApprovalRequest, AskedCall, Group};
pub(crate) use request::{LIFETIME, PreviewPrint};
pub use stored::{Approvals, StandingApproval, WaitingApproval};
pub(crate) use subject::{Subject, standing_key};
pub(crate) use tickets::FormTickets;
