//! The crates that turn an API into actions with no I/O, under one name.

pub use footbridge_api::words::nearest;
pub use footbridge_app::*;
pub use footbridge_authoring::*;
pub use footbridge_engine::*;
pub use footbridge_redact::FieldSet;
pub use footbridge_search::{DEFAULT_RESULTS, MAX_RESULTS};
