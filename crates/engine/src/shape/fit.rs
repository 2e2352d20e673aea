//! Makes a large answer fit one result: a window on its largest part, or as a last resort cuts.

use footbridge_api::Json;
use footbridge_app::PAGE_TOKEN;
use footbridge_check as check;
use footbridge_redact::Trail;
use indexmap::IndexSet;

use super::result::ROOM;
use super::shaper::Shaper;
use crate::fields;

/// Characters as JavaScript counts them, which is never fewer than any other client does.
fn length(text: &str) -> usize {
    if text.is_ascii() {
        text.len()
    } else {
        text.encode_utf16().count()
    }
}

pub(super) fn size(value: &Json<'_>) -> usize {
    length(&value.to_text())
}

/// About its size, with nothing written.
pub(super) fn rough_size(value: &Json<'_>) -> usize {
    match value {
        Json::Array(items) => 1 + items.iter().map(|item| rough_size(item) + 1).sum::<usize>(),
        Json::Object(members) => {
            1 + members
                .iter()
                .map(|(name, member)| name.len() + 4 + rough_size(member))
                .sum::<usize>()
        }
        Json::String(text) => text.len() + 2,
        other => other.scalar_text().map_or(4, str::len),
    }
}

/// Leaves as many leading items as fit, and never none. Gives them as a JSON array, and whether that fits.
pub(super) fn leading(items: &mut Vec<Json<'_>>, room: usize) -> (String, bool) {
    let (mut text, mut count) = (String::with_capacity(room.min(items.len() * 256)), 0);
    // The text is measured only once its bytes pass the room, since it has no more characters than bytes.
    let (mut measured, mut spare) = (0, 0);
    text.push('[');
    let is_over = items.iter().any(|item| {
        let start = text.len();
        text.extend((count > 0).then_some(','));
        item.write(&mut text);
        if text.len() - spare > room {
            let new = text.get(measured..).unwrap_or_default();
            (measured, spare) = (text.len(), spare + new.len() - length(new));
        }
        let is_over = text.len() - spare > room;
        if is_over && count > 0 {
            text.truncate(start);
        }
        count += usize::from(!is_over);
        is_over
    });
    items.truncate(count.max(1));
    (text + "]", count > 0 || !is_over)
}

/// As `leading`, but a first item that is too large alone is cut. Gives the paths that were.
pub(super) fn window(items: &mut Vec<Json<'_>>, room: usize) -> IndexSet<String> {
    match (leading(items, room).1, items.first_mut()) {
        (false, Some(first)) => trim(first, room),
        _ => IndexSet::new(),
    }
}

/// Shortens the longest strings and lists until the value fits, and gives their paths.
pub(super) fn trim(value: &mut Json<'_>, room: usize) -> IndexSet<String> {
    let mut cut = IndexSet::new();
    let mut most = room;
    while most > 0 && size(value) > room {
        most = most * 3 / 4;
        cap(value, most, None, &mut cut);
    }
    cut
}

/// Cuts each string to `most` bytes, and each list and object to what would take about as many.
fn cap(value: &mut Json<'_>, most: usize, trail: Option<&Trail<'_>>, cut: &mut IndexSet<String>) {
    const BYTES_AN_ITEM: usize = 64;
    const BYTES_A_FIELD: usize = 4;
    const MAX_PATHS: usize = 20;

    let is_cut = match value {
        Json::String(text) | Json::Number(text) if text.len() > most => {
            let start = text
                .get(..text.floor_char_boundary(most))
                .unwrap_or_default();
            *value = Json::string(format!("{start}…"));
            true
        }
        Json::Array(items) => {
            let length = items.len();
            items.truncate((most / BYTES_AN_ITEM).max(1));
            for item in items.iter_mut() {
                cap(item, most, trail, cut);
            }
            items.len() < length
        }
        Json::Object(members) => {
            let length = members.len();
            members.truncate(most / BYTES_A_FIELD);
            members.retain(|(name, _)| name.len() <= most);
            for (name, member) in members.iter_mut() {
                cap(
                    member,
                    most,
                    Some(&Trail {
                        name,
                        parent: trail,
                    }),
                    cut,
                );
            }
            members.len() < length
        }
        _ => false,
    };
    if is_cut && cut.len() < MAX_PATHS {
        cut.insert(trail.map_or_else(|| "the top level".into(), short_path));
    }
}

/// For a note, which has no room for long names.
fn short_path(trail: &Trail<'_>) -> String {
    let names = std::iter::successors(Some(trail), |trail| trail.parent);
    let mut names: Vec<_> = names.map(|trail| format!("{:.40}", trail.name)).collect();
    names.reverse();
    names.join(".")
}

/// Joins notes within `room` characters. The longest give way first, and page tokens are short.
pub(super) fn join_notes(mut notes: Vec<String>, room: usize) -> Option<String> {
    while notes.iter().map(|note| length(note) + 1).sum::<usize>() > room {
        let longest = notes.iter_mut().max_by_key(|note| note.len())?;
        longest.truncate(longest.floor_char_boundary(longest.len() * 3 / 4));
        longest.push('…');
    }
    (!notes.is_empty()).then(|| notes.join("\n"))
}

/// The start of `text` that fits, ending at a line where one is near.
fn text_window(text: &str, room: usize, weight: fn(char) -> usize) -> &str {
    let mut used = 0;
    let over = text.char_indices().find(|(_, letter)| {
        used += weight(*letter);
        used > room
    });
    let Some(head) = over.and_then(|(at, _)| text.get(..at)) else {
        return text;
    };
    head.rfind('\n')
        .filter(|at| *at > head.len() * 9 / 10)
        .and_then(|at| head.get(..=at))
        .unwrap_or(head)
}

fn weight_in_json(letter: char) -> usize {
    match letter {
        '"' | '\\' | '\n' | '\r' | '\t' => 2,
        '\0'..' ' => 6,
        _ => letter.len_utf16(),
    }
}

/// The part that makes a value large: down through objects for as long as one member is most of them.
fn bulk(value: &Json<'_>) -> String {
    let sizes: Vec<_> = value
        .members()
        .iter()
        .map(|(_, member)| size(member))
        .collect();
    let all: usize = sizes.iter().sum();
    let largest = value
        .members()
        .iter()
        .zip(sizes)
        .find(|(_, size)| size * 2 > all && all - size < ROOM / 2);
    largest
        .map(|((name, member), _)| {
            format!("{name}.{}", bulk(member))
                .trim_end_matches('.')
                .to_owned()
        })
        .unwrap_or_default()
}

impl Shaper<'_> {
    /// `text` is the value's.
    pub(super) fn fit(&mut self, mut value: Json<'_>, text: String) -> String {
        if text.len() <= ROOM || length(&text) <= ROOM {
            return text;
        }
        let (skip, path) = (self.exchange.bookmark.skip, bulk(&value));
        let mut nothing = Json::Null;
        let part = fields::at_mut(&mut value, &path).unwrap_or(&mut nothing);
        let room = ROOM
            .saturating_sub(length(&text).saturating_sub(size(part)))
            .max(ROOM / 4);
        let (unit, all, shown, mut cut) = match std::mem::take(part) {
            Json::String(text) => {
                let shown = text_window(
                    text.get(skip..).unwrap_or_default(),
                    room - 2,
                    weight_in_json,
                );
                *part = Json::string(shown.to_owned());
                ("bytes", text.len(), shown.len(), IndexSet::new())
            }
            Json::Array(items) => {
                let (all, mut shown) = (items.len(), items.into_iter().skip(skip).collect());
                let cut = window(&mut shown, room - 2);
                *part = Json::Array(shown);
                ("items", all, part.items().len(), cut)
            }
            Json::Object(members) => {
                let all = members.len();
                let mut shown = members
                    .into_iter()
                    .skip(skip)
                    .map(|member| Json::Object(vec![member]))
                    .collect();
                let cut = window(&mut shown, room);
                *part = Json::Object(
                    shown
                        .iter()
                        .flat_map(|one| one.members().iter().cloned())
                        .collect(),
                );
                ("fields", all, shown.len(), cut)
            }
            other => {
                *part = other;
                ("values", 1, 1, IndexSet::new())
            }
        };
        cut.extend(trim(&mut value, ROOM));
        self.note_window(
            if path.is_empty() { "The answer" } else { &path },
            unit,
            shown,
            all,
        );
        self.note_cut(&cut);
        value.to_text()
    }

    /// Gives the part of the text that this result shows, and whether the text ends with it.
    pub(super) fn fit_text(&mut self, text: String) -> (String, bool) {
        if text.len() <= ROOM || length(&text) <= ROOM {
            return (text, true);
        }
        let rest = text.get(self.exchange.bookmark.skip..).unwrap_or_default();
        let shown = text_window(rest, ROOM, char::len_utf16);
        self.note_window("The text", "bytes", shown.len(), text.len());
        (shown.to_owned(), shown.len() == rest.len())
    }

    fn note_window(&mut self, what: &str, unit: &str, shown: usize, all: usize) {
        let bookmark = self.exchange.bookmark;
        let upto = bookmark.skip + shown;
        let rest = if upto >= all && self.answer.cut.is_some() {
            "This is the last part that can be had.".into()
        } else if upto >= all {
            "This is the last part.".into()
        } else if self.is_read() {
            let token = (self.exchange.seal)(&bookmark.skipping(upto));
            format!("For the next part, repeat this call with {PAGE_TOKEN} set to {token}")
        } else {
            self.how_to_narrow()
        };
        self.notes.push(format!(
            "{what:.200} is too large for one result, so it is cut to {unit} {} to {upto} of {all}. {rest}",
            bookmark.skip + 1
        ));
    }

    pub(super) fn note_cut(&mut self, cut: &IndexSet<String>) {
        if !cut.is_empty() {
            self.notes.push(format!(
                "Cut short to fit one result: {:.400}. {}",
                check::listed(cut),
                self.how_to_narrow()
            ));
        }
    }
}
