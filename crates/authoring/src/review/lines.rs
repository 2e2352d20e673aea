//! Changes as a person reads them: what is the same for many actions is said once.

use footbridge_app::Decision;
use indexmap::{IndexMap, IndexSet};

use super::change::{Change, ChangeKind};
use crate::emphasis::{NAMED_ACTIONS, first_names};

/// One change, or a summary of many.
#[derive(Debug)]
pub struct Line<'c> {
    pub risk: bool,
    pub message: String,
    /// The changes that it sums up. It is empty for a line that is one change.
    pub summed_up: Vec<&'c Change>,
}

/// The lines of a review. Only the routine changes of searchable actions are summed up.
pub fn review_lines(changes: &[Change]) -> Vec<Line<'_>> {
    lines(changes, routine_words, |words, names| {
        let count = names.len();
        format!("{count} searchable actions {words}: {}", first_names(names))
    })
}

/// The lines for an owner's edits, in which the same edit to many actions is summed up.
pub fn edit_lines(changes: &[Change]) -> Vec<Line<'_>> {
    lines(changes, edit_words, |words, names| {
        format!("{}: {words}", first_names(names))
    })
}

/// What a review says of the searchable actions that have such a change. `None` for a change that
/// keeps its own line.
fn routine_words(change: &Change) -> Option<String> {
    let standing = change.searchable?;
    let level = standing.level;
    let words = match change.kind {
        ChangeKind::ActionRemoved => return Some(format!("are no longer on ({level})")),
        ChangeKind::SignIn => "send the credential in another way",
        ChangeKind::Moved => "have moved to other endpoints",
        ChangeKind::NewAction => "are new",
        ChangeKind::Listing => "change their mark as listed",
        ChangeKind::Renamed => "or their inputs are renamed",
        ChangeKind::Tightened => "allow or show less",
        ChangeKind::Request => "have other inputs, docs, paging or previews",
        ChangeKind::Wording => "are reworded",
        ChangeKind::Phrases => "have other phrases for search",
        _ => return None,
    };
    let effect = match standing.policy {
        Decision::Allow => "they run",
        Decision::Ask => "they ask",
        Decision::Block => "blocked",
    };
    Some(format!("{words} ({level}, {effect})"))
}

/// What an edit's message says after its action's name. A model writes phrases for hundreds of
/// actions at once, so those count as the same edit.
fn edit_words(change: &Change) -> Option<String> {
    if change.kind == ChangeKind::Phrases {
        return Some("the phrases for search change".into());
    }
    let after_name = change.message.strip_prefix(change.action.as_deref()?)?;
    Some(after_name.trim_start_matches(": ").to_owned())
}

/// Sums up the changes that have the same words, where the first of them stands.
fn lines(
    changes: &[Change],
    words_of: fn(&Change) -> Option<String>,
    summary: fn(&str, &[&str]) -> String,
) -> Vec<Line<'_>> {
    #[derive(PartialEq, Eq, Hash)]
    enum Group {
        Alone(usize),
        Saying(String),
    }
    let mut groups = IndexMap::<_, Vec<_>>::new();
    for (position, change) in changes.iter().enumerate() {
        let group = words_of(change).map_or(Group::Alone(position), Group::Saying);
        groups.entry(group).or_default().push(change);
    }

    let mut lines = Vec::new();
    for (group, members) in groups {
        let names = action_names(&members);
        match group {
            Group::Saying(words) if names.len() > NAMED_ACTIONS => lines.push(Line {
                risk: members.iter().any(|change| change.risk),
                message: summary(&words, &names),
                summed_up: members,
            }),
            _ => lines.extend(members.into_iter().map(own_line)),
        }
    }
    lines
}

fn action_names<'c>(changes: &[&'c Change]) -> Vec<&'c str> {
    let names = changes.iter().filter_map(|change| change.action.as_deref());
    names.collect::<IndexSet<_>>().into_iter().collect()
}

fn own_line(change: &Change) -> Line<'_> {
    Line {
        risk: change.risk,
        message: change.message.clone(),
        summed_up: Vec::new(),
    }
}
