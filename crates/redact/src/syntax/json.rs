//! Reads JSON, or a literal of some language that is nearly JSON, from the middle of a text.
//!
//! A library's parser gives all or nothing. This one gives what it read up to a cut or a flaw, with
//! the place of each value, and never reads the same part twice.

use lazy_regex::{regex, regex_is_match};

use super::escaping::Escaping;
use super::mentions::{self, Form, Mention};
use super::node::{Node, Value};
use super::quoted::{self, Read};
use super::source::MAX_DEPTH;
use crate::names;
use crate::tree::{Member, Tree};

struct Reader<'t> {
    text: &'t str,
    at: usize,
    /// The reader met something that is no JSON, and `at` is where other readers go on.
    has_stopped: bool,
    comments: Vec<Member<'t, Node<'t>>>,
}

/// Reads the object or array that opens at `start`, if one does.
pub(super) fn read(text: &str, start: usize) -> Option<Read<'_>> {
    let opens = regex_is_match!(
        r#"(?x) ^ (?: \{ (?:\s|data:)* (?: ["'] | /[/*] | [A-Za-z_$][A-Za-z0-9_$]*\ ?: )
                   | \[ (?:\s|data:)* (?: ["'{\[(] | -?[0-9]+\s*[,\]] ) )"#,
        text.get(start..)?
    );
    if !opens {
        return None;
    }
    let mut reader = Reader {
        text,
        at: start,
        has_stopped: false,
        comments: Vec::new(),
    };
    let mut node = reader.value(0)?;
    if !reader.comments.is_empty() {
        let comments = Node::record(reader.comments);
        match &mut node.value {
            Value::Record(members) => members.push(("".into(), comments)),
            Value::List(items) => items.push(comments),
            Value::Scalar(_) => {}
        }
    }
    Some(Read {
        node,
        end: reader.at,
    })
}

impl<'t> Reader<'t> {
    fn rest(&self) -> &'t str {
        self.text.get(self.at..).unwrap_or_default()
    }

    fn value(&mut self, depth: usize) -> Option<Node<'t>> {
        match self.rest().bytes().next()? {
            b'{' | b'[' | b'(' if depth == MAX_DEPTH => None,
            b'{' => Some(self.object(depth)),
            b'[' | b'(' => Some(self.array(depth)),
            b'"' | b'\'' => self.string(),
            _ => self.word(),
        }
    }

    fn string(&mut self) -> Option<Node<'t>> {
        let string = quoted::read(self.text, self.at)?;
        self.at = string.end;
        Some(string.node)
    }

    fn word(&mut self) -> Option<Node<'t>> {
        let word = regex!(
            r"(?x) ^(?:[-+]?[0-9][0-9.eE+-]*|[Tt]rue|[Ff]alse
                |null|None|nil|undefined|NaN|-?Infinity)"
        );
        let length = word.find(self.rest())?.len();
        let after = self.rest().get(length..)?.trim_start_matches([' ', '\t']);
        if !after.is_empty() && !after.starts_with([',', '}', ']', ')', '/', '\r', '\n']) {
            return None;
        }
        let mut node = Node::bare(self.text, self.at..self.at + length, Escaping::None);
        node.needs_quotes = true;
        self.at += length;
        Some(node)
    }

    /// Stops before the line break too, so that a line which is no JSON is read from its start.
    fn stop_before(&mut self, flaw: usize) {
        self.at = self.text.get(..flaw).unwrap_or_default().trim_end().len();
        self.has_stopped = true;
    }

    fn array(&mut self, depth: usize) -> Node<'t> {
        let mut items = Vec::new();
        self.at += 1;
        while self.has_next() {
            match self.value(depth + 1) {
                Some(item) => items.push(item),
                None => self.stop_before(self.at),
            }
        }
        Node::list(items)
    }

    fn object(&mut self, depth: usize) -> Node<'t> {
        let start = self.at;
        let mut members = Vec::new();
        self.at += 1;
        while self.has_next() {
            let member_start = self.at;
            match self.member(depth) {
                Some(member) => members.push(member),
                None => self.stop_before(member_start),
            }
        }
        let mut object = Node::new(Value::Record(members), start..self.at);
        object.needs_quotes = true;
        object
    }

    fn member(&mut self, depth: usize) -> Option<Member<'t, Node<'t>>> {
        let name = regex!(
            r#"(?x) ^(?::?[A-Za-z0-9_$-]+|"
            (?:[^"\\\n]|\\.)*"|'[^'\n]*')"#
        )
        .find(self.rest())?;
        self.at += name.len();
        let name = Escaping::Backslash.decode(name.as_str().trim_matches(['"', '\'', ':']));
        self.at += regex!(r"^\s*(?::|=>)\s*").find(self.rest())?.len();
        let start = self.at;
        let Some(value) = self.value(depth + 1) else {
            let value = self.expression(&name)?;
            return Some((name, value));
        };
        // In a program, `"Bearer " + token` is an expression.
        let is_operand =
            value.text().is_some_and(|text| text.ends_with(' ')) && self.rest().starts_with(" +");
        if is_operand {
            return Some((name, value.with_mention(Some(Mention::Code))));
        }
        Some((name, self.string_with_quotes(start).unwrap_or(value)))
    }

    /// As much of the rest as a guess may look at.
    fn near(&self) -> &'t str {
        let rest = self.rest();
        rest.get(..rest.floor_char_boundary(mentions::MAX_LENGTH))
            .unwrap_or_default()
    }

    /// A value that is no JSON, such as `new Date(1)`. To stop at it would part a name before it
    /// from a value after it. A password may hold a comma, so it is left to the reader of lines.
    fn expression(&mut self, name: &str) -> Option<Node<'t>> {
        let expression = regex!(r#"^((?:[^,{}\[\]()"'\n]|\([^()\n]*\))+?)\s*[,}]"#);
        let (terminated, [written]) = expression.captures(self.near())?.extract();
        if names::is_secret(name) {
            return None;
        }
        let span = self.at..self.at + written.len();
        self.at = span.end;
        let is_call = regex_is_match!(r"^[a-z][a-z0-9]*[_.][A-Za-z0-9_.]+\(.*\)$", written);
        let mention = if is_call {
            Some(Mention::Code)
        } else {
            mentions::find(name, terminated, Form::Colon)
        };
        Some(Node::bare(self.text, span, Escaping::None).with_mention(mention))
    }

    /// The whole of the string at `start`, where the quote that was just read was not its last.
    fn string_with_quotes(&mut self, start: usize) -> Option<Node<'t>> {
        if !self.text.get(start..)?.starts_with('"') {
            return None;
        }
        let tail = regex!(r#"^( *[^\s,:{}\]"][^\n:{}]*?)"\s*(?:,\s*"|\})"#);
        let end = self.at + tail.captures(self.near())?.get(1)?.len();
        self.at = end + 1;
        Some(Node::string(self.text, start + 1..end, Escaping::Backslash))
    }

    /// Moves to the next member or item, and past the closing bracket if there is none.
    fn has_next(&mut self) -> bool {
        if self.has_stopped {
            return false;
        }
        loop {
            // An event stream may spread one value over several `data:` lines.
            let gap = regex!(r"^(?:\r?\ndata:[ \t]|[\s,])*").find(self.rest());
            self.at += gap.map_or(0, |gap| gap.len());
            let comment = regex!(r"^(?://[^\n]*|#[^\n]*|/\*(?s:.*?)(?:\*/|$))").find(self.rest());
            let Some(comment) = comment else { break };
            let span = self.at..self.at + comment.len();
            self.at = span.end;
            let inside = span.start
                + if comment.as_str().starts_with('#') {
                    1
                } else {
                    2
                };
            self.comments.push((
                "".into(),
                Node::string(self.text, inside..span.end, Escaping::None),
            ));
        }
        let is_closed = self.rest().starts_with(['}', ']', ')']);
        self.at += usize::from(is_closed);
        !is_closed && !self.rest().is_empty()
    }
}
