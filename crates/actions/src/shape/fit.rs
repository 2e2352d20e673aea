//! Makes a large answer fit one result: a window on its largest part, or as a last resort cuts.

use footbridge_api::Json;
use indexmap::IndexSet;

use super::{ROOM, Shaper};
use crate::check;
use crate::compiled::PAGE_TOKEN;
use crate::paging::Bookmark;

/// Characters as JavaScript counts them, which is never fewer than any other client does.
fn length(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.encode_utf16().count() }
}

pub(super) fn size(value: &Json<'_>) -> usize {
    length(&value.to_text())
}

/// About its size, with nothing written.
pub(super) fn rough_size(value: &Json<'_>) -> usize {
    match value {
        Json::Array(items) => 1 + items.iter().map(|item| rough_size(item) + 1).sum::<usize>(),
        Json::Object(members) => {
            1 + members.iter().map(|(name, member)| name.len() + 4 + rough_size(member)).sum::<usize>()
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
    fn cap(value: &mut Json<'_>, most: usize, path: &str, cut: &mut IndexSet<String>) {
        let entries = (most / 64).max(1);
        let is_cut = match value {
            Json::String(text) | Json::Number(text) if text.len() > most => {
                *value = Json::string(format!(
                    "{}…",
                    text.get(..text.floor_char_boundary(most)).unwrap_or_default()
                ));
                true
            }
            Json::Array(items) => {
                let is_long = items.len() > entries;
                items.truncate(entries);
                items.iter_mut().for_each(|item| cap(item, most, path, cut));
                is_long
            }
            Json::Object(members) => {
                let before = members.len();
                members.truncate(most / 4);
                members.retain(|(name, _)| name.len() <= most);
                let is_long = members.len() < before;
                for (name, member) in members {
                    cap(member, most, format!("{path}.{name}").trim_start_matches('.'), cut);
                }
                is_long
            }
            _ => false,
        };
        if is_cut && cut.len() < 20 {
            cut.insert(if path.is_empty() { "the top level".into() } else { path.to_owned() });
        }
    }
    let mut cut = IndexSet::new();
    let mut most = room;
    while most > 0 && size(value) > room {
        most = most * 3 / 4;
        cap(value, most, "", &mut cut);
    }
    cut
}

/// The start of `text` that fits, ending at a line where one is near.
fn text_window(text: &str, room: usize, weight: fn(char) -> usize) -> &str {
    let mut used = 0;
    let over = text.char_indices().find(|(_, letter)| {
        used += weight(*letter);
        used > room
    });
    let Some(head) = over.and_then(|(at, _)| text.get(..at)) else { return text };
    head.rfind('\n').filter(|at| *at > head.len() * 9 / 10).and_then(|at| head.get(..=at)).unwrap_or(head)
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
    let sizes: Vec<_> = value.members().iter().map(|(_, member)| size(member)).collect();
    let all: usize = sizes.iter().sum();
    let largest = value.members().iter().zip(sizes).find(|(_, size)| size * 2 > all && all - size < ROOM / 2);
    largest
        .map(|((name, member), _)| format!("{name}.{}", bulk(member)).trim_end_matches('.').to_owned())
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
        let part = crate::fields::at_mut(&mut value, &path).unwrap_or(&mut nothing);
        let room = ROOM.saturating_sub(length(&text).saturating_sub(size(part))).max(ROOM / 4);
        let (unit, all, shown, mut cut) = match std::mem::take(part) {
            Json::String(text) => {
                let shown = text_window(text.get(skip..).unwrap_or_default(), room - 2, weight_in_json);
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
                let mut shown =
                    members.into_iter().skip(skip).map(|member| Json::Object(vec![member])).collect();
                let cut = window(&mut shown, room);
                *part = Json::Object(shown.iter().flat_map(|one| one.members().iter().cloned()).collect());
                ("fields", all, shown.len(), cut)
            }
            other => {
                *part = other;
                ("values", 1, 1, IndexSet::new())
            }
        };
        cut.extend(trim(&mut value, ROOM));
        self.note_window(if path.is_empty() { "The answer" } else { &path }, unit, shown, all);
        self.note_cut(&cut);
        value.to_text()
    }

    pub(super) fn fit_text(&mut self, text: String) -> String {
        if text.len() <= ROOM || length(&text) <= ROOM {
            return text;
        }
        let shown =
            text_window(text.get(self.exchange.bookmark.skip..).unwrap_or_default(), ROOM, char::len_utf16);
        self.note_window("The text", "bytes", shown.len(), text.len());
        shown.to_owned()
    }

    fn note_window(&mut self, what: &str, unit: &str, shown: usize, all: usize) {
        let bookmark = self.exchange.bookmark;
        let upto = bookmark.skip + shown;
        let rest = match upto < all {
            true if self.is_read() => {
                let token = (self.exchange.seal)(&Bookmark { skip: upto, ..bookmark.clone() });
                format!("For the next part, repeat this call with {PAGE_TOKEN} set to {token}")
            }
            true => self.how_to_narrow(),
            false => "This is the last part.".into(),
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
