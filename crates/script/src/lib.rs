//! Runs an agent's JavaScript, which no one has checked, where it can do no harm.
//!
//! The engine cannot be interrupted inside its own functions, and a flaw in it must not reach a
//! credential. So each script gets a process: this same program, started with [`WORKER_ARGUMENT`],
//! no environment and two pipes. [`run`] is the parent's side, and [`work`] the child's. All that a
//! script can do is to ask the parent for something, and the parent trusts nothing that it says.

mod confine;
mod limits;
mod message;
mod parent;
mod worker;

pub use limits::{MAX_CODE_BYTES, TIME};
pub use message::{Request, RequestKind};
pub use parent::{Finished, Refusal, ScriptError, WORKER_ARGUMENT, run};
pub use worker::work;
