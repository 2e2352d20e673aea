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
    let effect = match standing.policy {
        Decision::Allow => "they run",
        Decision::Ask => "they ask",
        Decision::Block => "blocked",
    };
    Some(match change.kind {
        ChangeKind::SignIn => "send the credential in another way".into(),
        ChangeKind::Moved => format!("have moved to other endpoints ({level}, {effect})"),
        ChangeKind::NewUnusual => format!("that the rules leave off are new ({level}, {effect})"),
        ChangeKind::NewAction => format!("are new ({level}, {effect})"),
        ChangeKind::ActionRemoved => format!("are no longer on ({level})"),
        ChangeKind::Listing => "change their mark as listed".into(),
        ChangeKind::Renamed => "or their inputs are renamed".into(),
        ChangeKind::Tightened => "allow or show less".into(),
        ChangeKind::Request => "have other inputs, docs, paging or previews".into(),
        ChangeKind::Wording => format!("are reworded ({level}, {effect})"),
        ChangeKind::Phrases => "have other phrases for search".into(),
        _ => return None,
    })
}

/// What an edit's message says after its action's name. Paging and phrases change in hundreds of
/// actions at once, each in its own way, so those count as one edit.
fn edit_words(change: &Change) -> Option<String> {
    let after_name = change.message.strip_prefix(change.action.as_deref()?)?;
    let words = match change.kind {
        ChangeKind::Request => "the paging, order or preview changes",
        ChangeKind::Phrases => "the phrases for search change",
        _ => after_name.trim_start_matches(": "),
    };
    Some(words.to_owned())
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
