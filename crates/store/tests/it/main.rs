//! The store through its public functions, on SQLite in a temporary folder.
#![cfg(test)]

mod audit;
mod expiring;
mod keys;
mod support;
mod upgrade;
