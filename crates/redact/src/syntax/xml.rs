//! Reads an element of XML or HTML from the middle of a text.
//!
//! An element is a record of its attributes, its children and its own text, or only that text where
//! it has nothing else. A run of children with one name is a list.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;

use lazy_regex::{regex, regex_is_match};
use quick_xml::events::{BytesStart, Event};

use super::escaping::Escaping;
use super::node::{Node, Value};
use super::quoted::Read;
use super::source::MAX_DEPTH;
use crate::tree::{Member, OWN_TEXT, Tree};

/// The elements of HTML whose content is not markup.
const RAW_TEXT: [&str; 2] = ["script", "style"];

/// The elements of HTML that have no end tag. In XML, an element of such a name has one.
const VOID: [&str; 7] = ["br", "hr", "img", "input", "link", "meta", "source"];

/// Where the last end tag of each name stands. A `<token>` with none after it is a placeholder.
pub(super) struct EndTags<'t>(HashMap<&'t str, usize>);

impl<'t> EndTags<'t> {
    pub fn of(text: &'t str) -> Self {
        let tags = regex!(r"</[^\s<>]+").find_iter(text);
        Self(
            tags.map(|tag| (tag.as_str().trim_start_matches("</"), tag.start()))
                .collect(),
        )
    }

    fn has_after(&self, name: &str, at: usize) -> bool {
        self.0.get(name).is_some_and(|last| *last >= at)
    }
}

struct Element<'t> {
    name: &'t str,
    members: Vec<Member<'t, Node<'t>>>,
}

struct Reader<'r, 't> {
    text: &'t str,
    end_tags: &'r EndTags<'t>,
    at: usize,
    /// The first stands for what is around the element that is read.
    open: Vec<Element<'t>>,
}

/// Reads the element that opens at `start`, if one does, as a record with that one member.
pub(super) fn read<'t>(text: &'t str, start: usize, end_tags: &EndTags<'t>) -> Option<Read<'t>> {
    let around = Element {
        name: "",
        members: Vec::new(),
    };
    let mut reader = Reader {
        text,
        end_tags,
        at: start,
        open: vec![around],
    };
    reader.start_tag()?;
    while reader.open.len() > 1 && reader.step().is_some() {}
    reader.close_down_to(1);
    Some(Read {
        node: Node::record(reader.open.pop()?.members),
        end: reader.at,
    })
}

impl<'t> Reader<'_, 't> {
    fn rest(&self) -> &'t str {
        self.text.get(self.at..).unwrap_or_default()
    }

    /// Gives `None` at the end of the text, or where it stops being markup.
    fn step(&mut self) -> Option<()> {
        let rest = self.rest();
        if rest.starts_with("<![CDATA[") {
            let content = self.section("<![CDATA[", "]]>");
            self.add(OWN_TEXT, Node::bare(self.text, content, Escaping::None));
        } else if rest.starts_with("<!--") {
            let content = self.section("<!--", "-->");
            self.add("", Node::string(self.text, content, Escaping::None));
        } else if let Some(tag) = regex!(r"^</[^\s<>]+\s*>").find(rest) {
            let name = tag.as_str().trim_matches(['<', '/', '>']).trim_end();
            self.at += tag.len();
            if let Some(depth) = self.open.iter().rposition(|element| element.name == name) {
                self.close_down_to(depth.max(1));
            }
        } else if rest.starts_with("</") || self.open.len() == MAX_DEPTH {
            return None;
        } else if self.start_tag().is_none() {
            // A `<` that begins no tag is a part of the text.
            let first = rest.chars().next()?.len_utf8();
            let next_tag =
                regex!(r"<(?:[A-Za-z_/]|[^\x00-\x7f]|!\[CDATA\[|!--)").find_at(rest, first);
            self.own_text(
                next_tag.map_or(rest.len(), |tag| tag.start()),
                Escaping::Entities,
            );
        }
        Some(())
    }

    /// Moves past a section, and gives the place of its content.
    fn section(&mut self, open: &str, close: &str) -> Range<usize> {
        self.at += open.len();
        let content = self.at..self.at + self.rest().find(close).unwrap_or(self.rest().len());
        self.at = self.text.len().min(content.end + close.len());
        content
    }

    fn own_text(&mut self, length: usize, escaping: Escaping) {
        let padded = self.rest().get(..length).unwrap_or_default();
        let start = self.at + padded.len() - padded.trim_start().len();
        let span = start..start + padded.trim().len();
        self.at += length;
        if !span.is_empty() {
            self.add(OWN_TEXT, Node::bare(self.text, span, escaping));
        }
    }

    fn start_tag(&mut self) -> Option<()> {
        // The parser would take all that follows a stray `<` for a tag, so it gets only whole ones.
        let whole_tag = regex!(
            r#"(?x) ^ < [^\s<>/!?0-9="'(] [^\s<>/="']*
            (?: \s+ [^\s<>/="']+ (?: \s*=\s* (?: "[^"<]*" | '[^'<]*' | [^\s<>"']+ ) )? )* \s* /? >"#
        );
        let tag = whole_tag.find(self.rest())?.as_str();
        let (start, is_empty) = match quick_xml::Reader::from_str(tag).read_event().ok()? {
            Event::Start(start) => (start, false),
            Event::Empty(start) => (start, true),
            _ => return None,
        };
        let name = tag.get(1..=start.name().0.len())?;
        let members = self.attributes(&start);
        let begins_line = self
            .text
            .get(..self.at)?
            .chars()
            .next_back()
            .is_none_or(|before| before == '\n');
        self.at += tag.len();
        let has_content = !is_empty && self.has_content(name, begins_line);
        self.open.push(Element { name, members });
        if !has_content {
            self.close_down_to(self.open.len() - 1);
        } else if RAW_TEXT.contains(&name) && !self.rest().trim_start().starts_with('<') {
            let length = self
                .rest()
                .find(&format!("</{name}"))
                .unwrap_or(self.rest().len());
            self.own_text(length, Escaping::None);
        }
        Some(())
    }

    /// Tells an element, also one whose end was cut off, from a placeholder.
    fn has_content(&self, name: &str, begins_line: bool) -> bool {
        if self.end_tags.has_after(name, self.at) {
            return true;
        }
        let is_inside = self.open.len() > 1;
        let rest = self.rest();
        if VOID.contains(&name) {
            false
        } else if rest.trim_start().starts_with('<') {
            is_inside || begins_line || rest.starts_with('<')
        } else if is_inside {
            // Only the start of the end tag, or nothing, is left.
            regex_is_match!(r"^[^<]*(?:</?[^\s<>]*)?$", rest)
        } else {
            regex_is_match!(r"^[A-Za-z0-9][^\s<]*(?:</?[^\s<>]*)?$", rest)
        }
    }

    fn attributes(&self, tag: &BytesStart<'_>) -> Vec<Member<'t, Node<'t>>> {
        // The parser borrows from the text, so each piece's address gives its place.
        let span_of = |piece: &str| {
            let start = piece
                .as_ptr()
                .addr()
                .wrapping_sub(self.text.as_ptr().addr());
            start..start.wrapping_add(piece.len())
        };
        let mut members = Vec::new();
        for attribute in tag.html_attributes().with_checks(false).flatten() {
            let Some(name) = self.text.get(span_of(attribute.key.0)) else {
                continue;
            };
            let span = span_of(&attribute.value);
            if !name.starts_with("xmlns") && self.text.get(span.clone()).is_some() {
                members.push((
                    local(name).into(),
                    Node::bare(self.text, span, Escaping::Entities),
                ));
            }
        }
        members
    }

    fn add(&mut self, name: &'t str, node: Node<'t>) {
        if let Some(parent) = self.open.last_mut() {
            parent.members.push((name.into(), node));
        }
    }

    fn close_down_to(&mut self, depth: usize) {
        while self.open.len() > depth
            && let Some(element) = self.open.pop()
        {
            let name = local(element.name);
            self.add(name, element.into_node());
        }
    }
}

/// The name without the prefix of its namespace.
fn local(name: &str) -> &str {
    name.rsplit_once(':').map_or(name, |(_, local)| local)
}

impl<'t> Element<'t> {
    fn into_node(mut self) -> Node<'t> {
        if matches!(self.members.as_slice(), [(name, _)] if name == OWN_TEXT)
            && let Some((_, text)) = self.members.pop()
        {
            return text;
        }
        if self.name == "dict" {
            return Node::record(keyed(self.members));
        }
        if matches!(self.name, "tr" | "table" | "thead" | "tbody") {
            return Node::list(table_parts(self.name, self.members));
        }
        Node::record(grouped(self.members))
    }
}

/// In a property list, each `<key>` names the element after it.
fn keyed<'t>(children: Vec<Member<'t, Node<'t>>>) -> Vec<Member<'t, Node<'t>>> {
    let mut members = Vec::new();
    let mut key: Option<Cow<'t, str>> = None;
    for (name, child) in children {
        match child.text() {
            Some(text) if name == "key" => key = Some(text.to_owned().into()),
            _ if name.is_empty() => members.push((name, child)),
            _ => members.push((key.take().unwrap_or(name), child)),
        }
    }
    members
}

/// The cells of a row of HTML, or the rows of a table through its head and body.
fn table_parts<'t>(parent: &str, children: Vec<Member<'t, Node<'t>>>) -> Vec<Node<'t>> {
    let mut parts = Vec::new();
    let mut others = Vec::new();
    for (name, child) in children {
        match child.value {
            Value::List(rows) if parent == "table" && name != "tr" => parts.extend(rows),
            _ if matches!(&*name, "tr" | "td" | "th") => parts.push(child),
            _ => others.push((name, child)),
        }
    }
    if !others.is_empty() {
        parts.push(Node::record(others));
    }
    parts
}

fn grouped<'t>(children: Vec<Member<'t, Node<'t>>>) -> Vec<Member<'t, Node<'t>>> {
    let mut members = Vec::new();
    let mut children = children.into_iter().peekable();
    while let Some((name, first)) = children.next() {
        let mut run = vec![first];
        while let Some((_, next)) = children.next_if(|(next, _)| *next == name && name != OWN_TEXT)
        {
            run.push(next);
        }
        if run.len() > 1 {
            members.push((name, Node::list(run)));
        } else {
            members.extend(run.pop().map(|only| (name, only)));
        }
    }
    members
}
