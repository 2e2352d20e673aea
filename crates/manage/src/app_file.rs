//! Forwards to [`crate::apps::file`].

use footbridge_actions::{App, Eval};

pub use crate::apps::file::{read, read_tests};

pub fn write(name: &str, app: &App, tests: &[Eval]) -> Result<String, crate::Error> {
    Ok(crate::apps::file::write(name, app, tests)?)
}
