//! Lists: one page of them, with the main fields of each item when they are large.

use footbridge_api::Json;
use indexmap::IndexSet;

use super::skim::Taken;
use super::{ROOM, Shaper, brief, fit};
use crate::compiled::{PAGE_TOKEN, RESPONSE_FIELDS};
use crate::paging::{Bookmark, Page, PageEnd, find_list, make_list};
use crate::{check, fields};

/// Below this many bytes a list is given whole: asking again would cost more than it saves.
const LARGE: usize = 4_000;
/// Items smaller than this on average are brief already.
const SMALL_ITEM: usize = 200;
const ENVELOPE_ROOM: usize = 6_000;

impl Shaper<'_> {
    /// `None`, with `answer` untouched, where the answer is no list or needs no treatment as one.
    pub(super) fn list(&mut self, answer: &mut Json<'_>, written: &str) -> Result<Option<String>, Bookmark> {
        let (exchange, paging) = (self.exchange, self.compiled.action().settings.paging.as_ref());
        let has_link = self.answer.links().any(|links| links.contains("next"));
        let is_paged = paging.is_some() || has_link || exchange.bookmark.last_page.is_some();
        if !is_paged && written.len() <= LARGE && exchange.arguments.selection.is_none() {
            return Ok(None);
        }
        let declared = paging.and_then(|paging| paging.items.clone());
        let declared = declared
            .filter(|path| fields::at(answer, path).is_some_and(|list| list.is_array() || list.is_null()));
        let Some(path) = declared
            .or_else(|| find_list(answer, 2))
            .or_else(|| paging.and_then(|_| make_list(answer)))
            .filter(|path| is_paged || self.is_the_answer(answer, path))
        else {
            return Ok(None);
        };
        let end = if is_paged { self.page_end(answer, &path) } else { PageEnd::default() };
        if let Some(next) = end.next.clone().filter(|_| end.repeats) {
            return Err(next);
        }
        if is_paged {
            end.used
                .iter()
                .filter(|used| !used.is_empty() && **used != path)
                .for_each(|used| drop(fields::take(answer, used)));
        }
        // Only the items that are shown need a look at their text, unless a whole item could go and shift the others.
        let has_records =
            fields::at(answer, &path).is_some_and(|list| list.items().iter().all(Json::is_object));
        self.remover.by_name(answer, self.compiled.hiding.is_about_secrets);
        if !has_records {
            self.remover.by_look(answer, "", written);
        }
        let mut list = fields::at(answer, &path)
            .filter(|list| list.is_array() && !end.repeats)
            .map(|_| Json::Null)
            .unwrap_or(Json::Array(Vec::new()));
        if let Some(slot) = fields::at_mut(answer, &path).filter(|_| list.is_null()) {
            std::mem::swap(slot, &mut list);
        }
        if let (Json::Array(items), true) = (&mut list, end.overlaps) {
            items.drain(..items.len().min(1));
        }
        let (main, count) = (self.narrow(&mut list, &path, written.len()), list.items().len());
        self.mark_untrusted(&list);
        let Json::Array(items) = list else { return Ok(None) };
        let (shift, repeats) = (usize::from(end.overlaps), end.repeats);
        let (text, upto) = self.page(items, answer, &path, is_paged.then_some(end), main.is_some());
        let items = exchange.bookmark.skip + shift..count.min(upto + 1) + shift;
        self.taken = (has_records && !repeats).then_some(Taken { path, main, items });
        Ok(Some(text))
    }

    /// Whether an answer that is not paged is a list in an envelope, and not a record that has one.
    fn is_the_answer(&self, answer: &Json<'_>, path: &str) -> bool {
        let Some(selection) =
            self.exchange.arguments.selection.as_ref().filter(|selection| !selection.is_everything())
        else {
            return path.is_empty()
                || fields::at(answer, path)
                    .is_some_and(|list| fit::rough_size(list) * 4 > fit::rough_size(answer) * 3);
        };
        let is_inside =
            |field: &String| !fields::exists(answer, field) || fields::below(field, path).is_some();
        path.is_empty() || selection.0.iter().all(is_inside)
    }

    fn page_end(&self, answer: &Json<'_>, path: &str) -> PageEnd {
        let exchange = self.exchange;
        let items = fields::at(answer, path).map(Json::items).unwrap_or_default();
        let page = Page {
            compiled: self.compiled,
            arguments: exchange.arguments,
            request: exchange.request,
            answer: self.answer,
            bookmark: exchange.bookmark,
            items,
            envelope: answer,
        };
        page.end()
    }

    /// Applies the agent's choice of fields, or else the main ones, which it then gives.
    fn narrow(&mut self, list: &mut Json<'_>, path: &str, size: usize) -> Option<Vec<String>> {
        if let Some(selection) = &self.exchange.arguments.selection {
            self.select(list, selection, path);
        }
        let (main, left_out) = self.main_fields(list, size)?;
        fields::keep(list, &main);
        self.notes.push(format!(
        "Each item has only its main fields. Left out, in whole or part: {:.900}. Name any in {RESPONSE_FIELDS}, or give [\"*\"] for all.",
        check::listed(left_out)
    ));
        Some(main)
    }

    /// The fields to keep and the names of the others, where a list of `size` bytes is to be made brief.
    pub(super) fn main_fields(&self, list: &Json<'_>, size: usize) -> Option<(Vec<String>, Vec<String>)> {
        let count = list.items().len();
        let is_large = size > LARGE && count > 1 && size / count > SMALL_ITEM;
        if self.exchange.arguments.selection.is_some() || !(is_large || self.exchange.bookmark.is_brief) {
            return None;
        }
        let main = brief::main_fields(
            &list.items().iter().take(brief::SAMPLE).collect::<Vec<_>>(),
            self.exchange.needed,
            2,
        );
        let left_out: Vec<_> = self.field_names(list).filter(|name| !main.contains(name)).collect();
        (!main.is_empty() && !left_out.is_empty()).then_some((main, left_out))
    }

    /// `envelope` has null where the list stood. `end` is `None` for a list that the API does not page.
    /// Gives the position after the last item shown, too.
    fn page<'j>(
        &mut self,
        mut items: Vec<Json<'j>>,
        envelope: &mut Json<'j>,
        path: &str,
        end: Option<PageEnd>,
        is_brief: bool,
    ) -> (String, usize) {
        let (bookmark, count) = (self.exchange.bookmark, items.len());
        self.safe_text(envelope, "");
        let mut cut = fit::trim(envelope, ENVELOPE_ROOM);
        let onward = end
            .as_ref()
            .and_then(|end| end.next.clone())
            .map(|next| (self.exchange.seal)(&Bookmark { is_brief, ..next }));
        let within = |skip| (self.exchange.seal)(&Bookmark { skip, is_brief, ..bookmark.clone() });
        let token_room =
            onward.as_ref().map_or(0, String::len).max(if count > 1 { within(count).len() } else { 0 });
        let room = ROOM.saturating_sub(fit::size(envelope) + token_room + 100).max(1_000);
        items.drain(..bookmark.skip.min(count));
        let (shown, length) = self.first_items(items, path, room, &mut cut);
        self.note_cut(&cut);
        let upto = bookmark.skip + length;
        if end.is_none() && length == count {
            return (with_list(envelope, path, shown), upto);
        }
        let end = end.unwrap_or(PageEnd { total: Some(count as u64), ..PageEnd::default() });
        let token = if upto < count { Some(within(upto)) } else { onward };
        if token.is_some() {
            self.notes.push(format!(
                "There may be more: repeat this call with {PAGE_TOKEN} set to next_page_token."
            ));
        } else if end.is_stuck {
            self.notes.push("The API says that there are more items, but gives no usable way to reach them. Narrow the request.".into());
        }
        let mut page = vec![("items".into(), Json::Null)];
        page.extend(token.map(|token| ("next_page_token".into(), Json::string(token))));
        page.extend(end.total.map(|total| ("total".into(), Json::count(total))));
        fields::take(envelope, path);
        if let Json::Object(others) = std::mem::take(envelope) {
            let is_ours = |name: &str| matches!(name, "items" | "next_page_token" | "total");
            page.extend(others.into_iter().map(|(name, value)| {
                (if is_ours(&name) { format!("api_{name}").into() } else { name }, value)
            }));
        }
        (with_list(&Json::Object(page), "items", shown), upto)
    }

    /// As many as fit, as a JSON array with no secret in it, and their number. Nothing is cut before it is searched.
    fn first_items(
        &mut self,
        mut items: Vec<Json<'_>>,
        path: &str,
        room: usize,
        cut: &mut IndexSet<String>,
    ) -> (String, usize) {
        let (text, fits) = fit::leading(&mut items, room);
        let mut list = Json::Array(items);
        if !self.remover.by_look(&mut list, path, &text) && fits {
            return (text, list.items().len());
        }
        if let Json::Array(items) = &mut list {
            cut.extend(fit::window(items, room));
        }
        (list.to_text(), list.items().len())
    }
}

/// The envelope's text, with `list` at `path`.
fn with_list(envelope: &Json<'_>, path: &str, list: String) -> String {
    if path.is_empty() {
        return list;
    }
    let (mut text, mut list) = (String::with_capacity(list.len() + 1_000), Some(list));
    for (name, member) in envelope.members() {
        text.push(if text.is_empty() { '{' } else { ',' });
        Json::string(&**name).write(&mut text);
        text.push(':');
        let rest = fields::below(path, name).filter(|rest| fields::at(member, rest).is_some());
        match rest.and_then(|rest| Some((rest, list.take()?))) {
            Some((rest, list)) => text += &with_list(member, rest, list),
            None => member.write(&mut text),
        }
    }
    if text.is_empty() { envelope.to_text() } else { text + "}" }
}
