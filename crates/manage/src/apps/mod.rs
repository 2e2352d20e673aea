//! Making, editing and removing apps.

mod actions;
mod address;
mod editing;
mod error;
mod exporting;
pub mod file;
mod importing;
mod listing;
mod name;
mod options;
mod replacing;
mod service;
mod settings;
mod staging;

pub use actions::{ActionChange, NewAction, action_version, find_action};
pub use address::{AddressError, parse_address};
pub use editing::{Edit, Edited, Saved};
pub use error::AppError;
pub use exporting::{Applied, Apply};
pub use importing::{Import, Imported, NewDraft};
pub use listing::AppListing;
pub use name::{NameError, check_name};
pub use options::Options;
pub use service::Apps;
pub use settings::{SettingsChange, settings_version};
pub use staging::{Accepted, ReviewChoices, StagedImport};

#[cfg(test)]
pub(crate) mod tests;
