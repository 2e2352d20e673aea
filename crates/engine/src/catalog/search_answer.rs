//! Writes what a search found, within a number of characters.

use footbridge_app::{Level, text};
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::entry::Entry;
use crate::shape::ToolResult;
use crate::tool::{Tool, size};

/// Kept free for the sentence which says that schemas were shortened or left out.
const ROOM_FOR_NOTE: usize = 150;
/// The best match is the likeliest to be run, so it gets this many shares of the room.
const SHARES_OF_BEST: usize = 2;
/// What is left of a description where not even the shortest schema has room.
const LEAST_DESCRIPTION: usize = 200;

#[derive(Serialize)]
struct WithSchema {
    name: String,
    description: String,
    level: Level,
    input_schema: Map<String, Value>,
    #[serde(skip_serializing_if = "footbridge_api::is_default")]
    shortened: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    warning: Option<String>,
}

#[derive(Serialize)]
struct Named {
    name: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    summary: String,
    #[serde(skip_serializing_if = "footbridge_api::is_default")]
    blocked: bool,
}

#[derive(Serialize)]
struct Blocked {
    name: String,
    summary: String,
    why: String,
}

#[derive(Default, Serialize)]
pub(super) struct SearchAnswer {
    /// First, so that an agent learns of them before it settles for another action.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    blocked: Vec<Blocked>,
    #[serde(skip_serializing_if = "Option::is_none")]
    actions: Option<Vec<WithSchema>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    more: Option<Vec<Named>>,
    #[serde(skip)]
    sentences: Vec<String>,
    #[serde(skip)]
    room: usize,
}

impl SearchAnswer {
    pub fn within(room: usize) -> Self {
        Self {
            room,
            ..Self::default()
        }
    }

    pub fn say(&mut self, sentence: String) {
        self.sentences.push(sentence);
    }

    /// Passes over the entries that are not blocked.
    pub fn add_blocked<'e>(&mut self, entries: impl Iterator<Item = &'e Entry<'e>>) {
        for entry in entries {
            if let Some(why) = entry.why_blocked() {
                self.blocked.push(Blocked {
                    name: entry.name(),
                    summary: entry.summary(),
                    why,
                });
            }
        }
    }

    pub fn add_more<'e>(&mut self, entries: impl Iterator<Item = &'e Entry<'e>>) {
        let named = |entry: &Entry<'_>| Named {
            name: entry.name(),
            summary: entry.summary(),
            blocked: entry.is_blocked(),
        };
        self.more = Some(entries.map(named).collect());
    }

    /// Where the names have no room, they give up their summaries, and then the last are left out.
    pub fn without_schemas(mut self) -> ToolResult {
        if self.room_left() == 0 {
            for named in self.more.iter_mut().flatten() {
                named.summary.clear();
            }
        }
        let mut all = self.more.take().unwrap_or_default();
        let count = all.len();
        let mut room = self.room_left();
        all.retain(|named| {
            room = room.saturating_sub(size(named) + 1);
            room > 0
        });
        if all.len() < count {
            let shown = all.len();
            self.say(format!(
                "Only {shown} of {count} fit in one result. Add a query to find the others."
            ));
        }
        self.more = Some(all);
        self.finish()
    }

    /// Gives the entries that have room, and names the others.
    pub fn with_whole_schemas(mut self, entries: &[Entry<'_>]) -> ToolResult {
        let mut room = self.room_left();
        let mut actions = Vec::new();
        for action in entries.iter().filter_map(whole) {
            let Some(left) = room.checked_sub(size(&action) + 1) else {
                break;
            };
            room = left;
            actions.push(action);
        }
        if let Some(first_left_out) = entries.get(actions.len()) {
            self.say(format!(
                "There was no room for {} and the names after it. Ask for them again.",
                first_left_out.name()
            ));
        }
        self.actions = Some(actions);
        self.finish()
    }

    /// Gives every entry, in its order. Each has a share of the room, and what a small schema does
    /// not need goes to the larger ones.
    pub fn with_fitted_schemas(mut self, entries: &[Entry<'_>]) -> ToolResult {
        let mut room = self.room_left();
        let shares_of = |place: usize| if place == 0 { SHARES_OF_BEST } else { 1 };
        let mut actions = Vec::new();
        for (place, entry) in entries.iter().enumerate() {
            actions.extend(whole(entry).map(|action| (place, entry, action)));
        }
        actions.sort_by_cached_key(|(place, _, action)| size(action) / shares_of(*place));

        let mut shares: usize = actions.iter().map(|(place, ..)| shares_of(*place)).sum();
        for (place, entry, action) in &mut actions {
            let own_room = room * shares_of(*place) / shares;
            if size(action) >= own_room {
                shorten(action, entry, own_room);
            }
            room = room.saturating_sub(size(action) + 1);
            shares -= shares_of(*place);
        }

        if actions.iter().any(|(.., action)| action.shortened) {
            self.say("Where a schema is shortened, ask for the whole with names.".into());
        }
        actions.sort_by_key(|(place, ..)| *place);
        self.actions = Some(actions.into_iter().map(|(.., action)| action).collect());
        self.finish()
    }

    fn room_left(&self) -> usize {
        let note: usize = self.sentences.iter().map(|one| one.len() + 1).sum();
        self.room.saturating_sub(size(self) + note + ROOM_FOR_NOTE)
    }

    fn finish(self) -> ToolResult {
        let mut result = ToolResult::text(serde_json::to_string(&self).unwrap_or_default());
        result.note = Some(self.sentences.join(" ")).filter(|note| !note.is_empty());
        result
    }
}

fn whole(entry: &Entry<'_>) -> Option<WithSchema> {
    let compiled = entry.compiled()?;
    let tool = entry.shown(compiled.tool());
    Some(WithSchema {
        name: tool.name,
        description: tool.description,
        level: compiled.level(),
        input_schema: tool.input_schema,
        shortened: false,
        warning: entry.release.scope_warning(entry.action),
    })
}

/// Makes `action` smaller than `room`.
fn shorten(action: &mut WithSchema, entry: &Entry<'_>, room: usize) {
    let Some(compiled) = entry.compiled() else {
        return;
    };
    action.shortened = true;
    let Tool {
        description,
        input_schema,
        ..
    } = entry.shown(compiled.tool_within(room));
    action.description = description;
    action.input_schema = input_schema;
    if size(action) >= room {
        action.description = format!("{:.LEAST_DESCRIPTION$}", first_sentence(action));
    }
    if size(action) >= room {
        action.input_schema = Map::from_iter([("type".to_owned(), json!("object"))]);
    }
}

fn first_sentence(action: &WithSchema) -> &str {
    let mut sentences = text::sentences(&action.description);
    sentences.next().unwrap_or_default()
}
