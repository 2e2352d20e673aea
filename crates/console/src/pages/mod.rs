//! A module for each page, with the forms that it holds.

pub mod access;
pub mod account;
pub mod action;
pub mod action_edits;
pub mod actions;
pub mod activity;
pub mod approvals;
pub mod apps;
pub mod assets;
pub mod changes;
pub mod connect;
pub mod consent;
pub mod import;
pub mod models;
pub mod people;
pub mod publish;
pub mod review;
pub mod settings;
pub mod setup;
pub mod sign_in;
pub mod test_results;
pub mod tests;
pub mod trying;
