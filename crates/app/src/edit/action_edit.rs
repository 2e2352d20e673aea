//! What an owner can change in one action.

use crate::level::Level;
use crate::paging::Paging;
use crate::reach::Reach;

/// One edit to one action.
#[derive(Debug, Clone)]
pub enum ActionEdit {
    /// Lists the action if the list has room, and otherwise makes it searchable.
    SwitchOn,
    Reach(Reach),
    /// Makes a listed action searchable. One that is off stays off.
    Unlist,
    Rename(String),
    Describe(String),
    /// Replaces the phrases for search. Blank ones are passed over.
    Phrases(Vec<String>),
    Level(Level),
    /// This and the next two take one field, or several with commas between.
    Hide(String),
    Show(String),
    /// A field, and whether other people write it.
    Untrusted(String, bool),
    /// Each of these names an input as agents see it, as the API does, or by its key. `None` undoes
    /// the edit.
    RenameInput(String, Option<String>),
    DescribeInput(String, Option<String>),
    Pin(String, Option<String>),
    Span(String, bool),
    AnyValue(String, bool),
    Optional(String, bool),
    Paging(Option<Paging>),
    /// Inputs with their values, as text.
    Order(Vec<(String, String)>),
    /// A read action's name, and the fields of its answer to show.
    Preview(Option<(String, Vec<String>)>),
}

impl ActionEdit {
    /// Whether the edit makes sense for one action only.
    pub(super) fn is_wording(&self) -> bool {
        matches!(self, Self::Rename(_) | Self::Describe(_) | Self::Phrases(_))
    }

    /// The entries that these edits hide.
    pub fn hidden_by(edits: &[Self]) -> Vec<String> {
        let mut entries = Vec::new();
        for edit in edits {
            if let Self::Hide(entry) = edit {
                entries.push(entry.clone());
            }
        }
        entries
    }
}
