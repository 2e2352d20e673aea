//! Reviewing, publishing and taking back.

mod error;
mod service;
mod views;

pub use error::ReleaseError;
pub use service::Releases;
pub use views::{Published, ReleaseListing, Review};

#[cfg(test)]
mod tests;
