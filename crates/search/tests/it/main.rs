//! Search and topics, against small apps.
#![allow(clippy::unwrap_used, clippy::indexing_slicing)]

mod finding;
mod sample;
mod topics;
