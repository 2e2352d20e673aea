//! Remedies in texts that no front end gets to word: the server's log, and what an agent is told to
//! pass on. Both are read by whoever runs the program, so the program says once how to word them.

use std::sync::OnceLock;

use crate::remedy::Remedy;

/// Words a remedy, for the stored app with the given name if there is one.
pub type Wording = fn(&Remedy, Option<&str>) -> String;

static WORDING: OnceLock<Wording> = OnceLock::new();

/// Only the first call counts.
pub fn set_operator_wording(wording: Wording) {
    WORDING.get_or_init(|| wording);
}

/// `message`, and after it the remedy as the operator would apply it.
pub fn for_operator(message: &str, remedy: Option<&Remedy>, app: Option<&str>) -> String {
    match remedy.map(|remedy| remedy.for_operator(app)) {
        Some(remedy) if !remedy.is_empty() => format!("{message}. {remedy}"),
        _ => message.to_owned(),
    }
}

impl Remedy {
    /// It is empty in a program that has set no wording.
    pub fn for_operator(&self, app: Option<&str>) -> String {
        WORDING
            .get()
            .map(|wording| wording(self, app))
            .unwrap_or_default()
    }
}
