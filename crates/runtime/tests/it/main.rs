//! The call path on a real store, in front of an API on loopback.
#![allow(clippy::unwrap_used, clippy::indexing_slicing, clippy::panic)]

mod approvals;
mod calls;
mod support;
