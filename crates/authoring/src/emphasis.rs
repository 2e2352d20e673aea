//! Which actions an owner is told of one by one, and how the others are named.

use footbridge_app::{Action, App, MAX_LISTED, ToolMode};

/// A summary names this many actions, so that fewer are not worth summing up.
pub(crate) const NAMED_ACTIONS: usize = 4;

/// Tells the listed actions of an app from the searchable ones.
#[derive(Clone, Copy)]
pub(crate) struct Emphasis<'a> {
    app: &'a App,
    /// Where more actions are marked as listed than a list holds, the mark sets none apart.
    has_list: bool,
}

impl<'a> Emphasis<'a> {
    pub fn of(app: &'a App) -> Self {
        let has_list = app.settings.tools == ToolMode::List || app.count_listed() <= MAX_LISTED;
        Self { app, has_list }
    }

    pub fn is_listed(self, action: &Action) -> bool {
        self.has_list && self.app.is_prominent(action)
    }
}

/// Such as "a, b, c, d and 7 more".
pub fn first_names(names: &[impl AsRef<str>]) -> String {
    let first: Vec<_> = names
        .iter()
        .take(NAMED_ACTIONS)
        .map(AsRef::as_ref)
        .collect();
    match names.len() - first.len() {
        0 => first.join(", "),
        more => format!("{} and {more} more", first.join(", ")),
    }
}
