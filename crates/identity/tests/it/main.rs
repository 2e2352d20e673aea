//! The identity services, on a real SQLite store.

#![allow(clippy::unwrap_used, clippy::expect_used)]

mod oauth_server;
mod people;
mod permissions;
mod sessions;
mod site;
mod support;
mod tokens;
