//! Making, editing and removing apps.

mod editing;
mod error;
mod listing;
mod name;
mod service;

pub use editing::{Edit, Edited};
pub(crate) use editing::{add_grants, edit_audit};
pub use error::AppError;
pub use listing::AppListing;
pub use name::{NameError, check_name};
pub use service::Apps;
