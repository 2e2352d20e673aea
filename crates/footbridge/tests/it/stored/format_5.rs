//! What a release stored in database format 5, and exported in format 1, opens whole and works.
//!
//! The files under `data/format-5` are never made anew: they stand for what users have stored.
//! `e2e/stored_fixture` says what is in them, and how it got there.

mod approvals;
mod apps;
mod credentials;
mod fixture;
mod history;
mod people;
mod stand_in;
