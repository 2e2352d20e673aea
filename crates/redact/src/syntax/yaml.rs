//! Reads a text that is YAML from end to end.

use std::borrow::Cow;
use std::ops::Range;

use granit_parser::{Event, Parser, ScalarStyle};
use lazy_regex::{regex, regex_is_match};
use rustc_hash::FxHashMap;

use super::escaping::Escaping;
use super::mentions::{self, Form, Mention};
use super::node::{Node, Value};
use super::prose::{self, Surroundings};
use super::source::MAX_DEPTH;
use crate::names;
use crate::tree::Member;

/// How much of an anchored value each of its aliases is judged by.
const ALIAS_LENGTH: usize = 200;

/// A mapping or a sequence whose end has not come.
struct Open<'t> {
    node: Node<'t>,
    /// The key that waits for its value.
    key: Option<Cow<'t, str>>,
}

struct Reader<'t> {
    text: &'t str,
    open: Vec<Open<'t>>,
    /// The documents, and the comments in them.
    parts: Vec<Member<'t, Node<'t>>>,
    anchors: FxHashMap<usize, Range<usize>>,
    /// The end of the last scalar.
    done: usize,
}

pub(super) fn read(text: &str) -> Option<Node<'_>> {
    if !begins_like_yaml(text) {
        return None;
    }
    let mut reader = Reader {
        text,
        open: Vec::new(),
        parts: Vec::new(),
        anchors: FxHashMap::default(),
        done: 0,
    };
    for event in Parser::new_from_str(text) {
        let (event, span) = event.ok()?;
        reader.take(event, span.byte_range())?;
    }
    reader.take_comments(text.len());
    Some(Node::record(reader.parts))
}

/// Nearly any text is YAML in some way, so it must begin as a file of several lines does.
fn begins_like_yaml(text: &str) -> bool {
    let begins = regex_is_match!(
        r#"(?x) ^ \x{feff}? (?: \s* (?: \#[^\n]* | ---\ * | %YAML[^\n]* ) \r?\n )*
        \s* (?: -\ + )* ["']? [A-Za-z0-9_$./-]+ ["']? : \s"#,
        text
    );
    let is_event_stream = regex_is_match!(r#"(?m)^data: ?[{\[]"#, text);
    // A password that begins so would be taken for a tag, a key, an anchor or a comment.
    let has_lone_property = || {
        regex_is_match!(
            r"(?m): +(?:[!#]\S+|\{[^\s:{}]+\}|&\S*[^\sA-Za-z_-]\S*) *\r?$",
            text
        )
    };
    begins && text.trim_end().contains('\n') && !is_event_stream && !has_lone_property()
}

impl<'t> Reader<'t> {
    /// Gives `None` where the text is better read line by line.
    fn take(&mut self, event: Event<'t>, span: Option<Range<usize>>) -> Option<()> {
        match event {
            Event::MappingStart { .. } | Event::SequenceStart { .. }
                if self.open.len() == MAX_DEPTH =>
            {
                return None;
            }
            Event::MappingStart { .. } => {
                let start = span?.start;
                let node = Node::new(Value::Record(Vec::new()), start..start);
                self.open.push(Open { node, key: None });
            }
            Event::SequenceStart { .. } => self.open.push(Open {
                node: Node::list(Vec::new()),
                key: None,
            }),
            Event::MappingEnd { .. } | Event::SequenceEnd { .. } => {
                let mut node = self.open.pop()?.node;
                if matches!(node.value, Value::Record(_)) {
                    let is_flow = self.text.get(node.span.start..)?.starts_with('{');
                    node.span.end = if is_flow {
                        span?.end
                    } else {
                        self.done.max(node.span.start)
                    };
                }
                self.add(node)?;
            }
            Event::Scalar {
                value,
                style,
                anchor_id,
                ..
            } => self.scalar(value, style, anchor_id, span?)?,
            Event::Alias { anchor_id, .. } => self.alias(anchor_id)?,
            _ => {}
        }
        Some(())
    }

    fn scalar(
        &mut self,
        value: Cow<'t, str>,
        style: ScalarStyle,
        anchor: usize,
        span: Range<usize>,
    ) -> Option<()> {
        let written = self.text.get(span.clone())?;
        let is_plain = matches!(style, ScalarStyle::Plain { .. });
        // The parser spells a missing value as `~`.
        let is_missing = is_plain && value == "~" && written != "~";
        if !is_missing {
            self.take_comments(span.start);
            self.done = span.start + written.trim_end().len();
        }
        let parent = self.open.last_mut()?;
        if matches!(parent.node.value, Value::Record(_)) && parent.key.is_none() {
            // A key that is a phrase belongs to prose or a log, whose lines have their own rules.
            let is_phrase = is_plain && value.contains([' ', '=']);
            parent.key = Some(value);
            return (!is_phrase).then_some(());
        }
        let inside_quotes = span.start + 1..self.done.saturating_sub(1);
        let node = match style {
            _ if is_missing => Node::string(self.text, 0..0, Escaping::None),
            ScalarStyle::SingleQuoted { .. } => {
                Node::string(self.text, inside_quotes, Escaping::Doubled('\''))
            }
            ScalarStyle::DoubleQuoted { .. } => {
                Node::string(self.text, inside_quotes, Escaping::Backslash)
            }
            ScalarStyle::Plain { .. } => {
                let name = parent.key.as_deref().unwrap_or_default();
                let mention = mention(self.text, span.start, name, &value);
                Node::bare(self.text, span.start..self.done, Escaping::None).with_mention(mention)
            }
            _ => Node::string(
                self.text,
                block_content(self.text, span.start..self.done),
                Escaping::None,
            ),
        };
        if anchor != 0 {
            self.anchors.insert(anchor, node.span.clone());
        }
        self.add(node.with(|scalar| scalar.is_setting = true))
    }

    /// An alias under a secret's name makes a secret of the value at its anchor.
    fn alias(&mut self, anchor: usize) -> Option<()> {
        let span = self.anchors.get(&anchor).cloned().unwrap_or_default();
        let start = span.start
            ..self
                .text
                .floor_char_boundary(span.end.min(span.start + ALIAS_LENGTH));
        let mut node =
            Node::bare(self.text, start, Escaping::None).with(|scalar| scalar.needs_search = false);
        node.span = span;
        self.add(node)
    }

    fn add(&mut self, node: Node<'t>) -> Option<()> {
        let Some(parent) = self.open.last_mut() else {
            self.parts.push(("".into(), node));
            return Some(());
        };
        match &mut parent.node.value {
            Value::Record(members) => members.push((parent.key.take()?, node)),
            Value::List(items) => items.push(node),
            Value::Scalar(_) => return None,
        }
        Some(())
    }

    /// A setting that was commented out is as secret as one in use.
    fn take_comments(&mut self, end: usize) {
        let gap = self.text.get(self.done..end).unwrap_or_default();
        if let Some(comments) = regex!(r"#(?s:.*)").find(gap) {
            let span = self.done + comments.start()..end;
            self.parts
                .push(("".into(), Node::string(self.text, span, Escaping::None)));
        }
    }
}

/// A few lines of prose can be YAML too. Their names are written as titles.
fn mention(text: &str, at: usize, name: &str, value: &str) -> Option<Mention> {
    let by_spelling = mentions::find(name, value, Form::Colon);
    if by_spelling.is_some() || !names::has_hint(name) {
        return by_spelling;
    }
    let is_title = name.starts_with(char::is_uppercase) && !prose::is_among_settings(text, at);
    let surroundings = if is_title {
        Surroundings::Title
    } else {
        Surroundings::Settings
    };
    prose::is_remark(name, value, surroundings).then_some(Mention::Prose)
}

/// A block's lines with the indentation of the first, so that they keep their structure.
fn block_content(text: &str, span: Range<usize>) -> Range<usize> {
    let before = text.get(..span.start).unwrap_or_default();
    let is_one_line = !text.get(span.clone()).unwrap_or_default().contains('\n');
    if is_one_line {
        span
    } else {
        before.trim_end_matches(' ').len()..span.end
    }
}
