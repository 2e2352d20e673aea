//! What stands around a page.

mod app;
mod frame;

pub use app::{app_page, status};
pub use frame::{Frame, SignedIn};
