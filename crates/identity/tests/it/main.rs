//! The identity services, on a real SQLite store.

#![allow(clippy::unwrap_used, clippy::expect_used)]

mod people;
mod sessions;
mod site;
mod support;
