//! Finds the values inside a line: assignments, flags, and whatever another reader can take.

use std::borrow::Cow;

use lazy_regex::{regex, regex_is_match};

use super::reader::Reader;
use crate::names;
use crate::syntax::assignment::{Assignment, Extent};
use crate::syntax::escaping::{Escaping, is_encoded};
use crate::syntax::mentions::{self, Form, Mention};
use crate::syntax::node::Node;
use crate::syntax::pairs::{self, Pair};
use crate::syntax::quoted::{self, Read};
use crate::syntax::xml::EndTags;
use crate::syntax::{json, program, xml};
use crate::tree::Tree;

impl<'t> Reader<'t, '_> {
    /// Moves past one character, or past the value that begins with it.
    pub fn step(&mut self) {
        let at = self.at;
        self.at += 1;
        let Some(&byte) = self.text.as_bytes().get(at) else {
            return;
        };
        let before = at
            .checked_sub(1)
            .and_then(|before| self.text.as_bytes().get(before))
            .copied();
        match byte {
            b':' if self.opens_block(at) => {}
            b'=' | b':' if before != Some(b':') => self.assignment(at),
            b'{' | b'[' => self.take_unnamed(json::read(self.text, at)),
            b'(' if before.is_some_and(|before| before.is_ascii_alphanumeric()) => {
                self.take_pair(pairs::in_call(self.text, at));
            }
            b';' => self.take_pair(pairs::serialized(self.text, at)),
            b'<' => {
                let end_tags = self.end_tags.get_or_insert_with(|| EndTags::of(self.text));
                let element = xml::read(self.text, at, end_tags);
                self.take_unnamed(element);
            }
            b'-' if before.is_none_or(|before| b" \t\n\"'".contains(&before)) => self.flag(at),
            b'"' if is_escaped_document(self.rest_of_line(at)) => {
                self.take_unnamed(quoted::read(self.text, at));
            }
            b'"' | b'\'' | b'`' if before != Some(b'\\') => {
                let quote = char::from(byte);
                let is_apostrophe =
                    byte == b'\'' && before.is_some_and(|before| before.is_ascii_alphanumeric());
                if self.line.quote == Some(quote) {
                    self.line.quote = None;
                } else if self.line.quote.is_none() && !is_apostrophe {
                    self.line.quote = Some(quote);
                }
            }
            _ => {}
        }
    }

    fn take_unnamed(&mut self, read: Option<Read<'t>>) {
        if let Some(read) = read {
            self.take("".into(), read);
        }
    }

    fn take_pair(&mut self, pair: Option<Pair<'t>>) {
        if let Some(pair) = pair {
            self.take(pair.name.into(), pair.value);
        }
    }

    /// `--password abc`. With a sign, as in `--password=abc`, it is an assignment.
    fn flag(&mut self, at: usize) {
        // A backslash continues a command on the next line.
        let flag_and_gap = regex!(r"^(--?[A-Za-z0-9_.-]+) +(?:\\\r?\n[ \t]*)?");
        let Some(found) = flag_and_gap.captures(self.slice(at..self.text.len())) else {
            return;
        };
        let (whole, [flag]) = found.extract();
        let Some(name) = names::flag_name(flag).filter(|name| (self.is_suspect)(name)) else {
            return;
        };
        let start = at + whole.len();
        if start > self.line.end {
            self.line.end = self.end_of_line(start);
        }
        let rest = self.rest_of_line(start);
        if rest.starts_with('-') {
            return;
        }
        if let Some(value) = self.delimited(start) {
            return self.take(name.into(), value);
        }
        let word = rest
            .split(|letter: char| letter.is_whitespace() || Some(letter) == self.line.quote)
            .next();
        let word = word.unwrap_or_default();
        // A command's help has a placeholder or a sentence here.
        let is_help = regex_is_match!(r"^(?:[A-Z_]+|string|[|\\\[].*)$", word)
            || mentions::has_function_word(&format!("{word:.20} "));
        let extent = Extent {
            length: word.len(),
            mention: is_help.then_some(Mention::Prose),
        };
        self.take_bare(name.into(), start, &extent);
    }

    /// The quoted value or the JSON that begins at `start`.
    pub fn delimited(&self, start: usize) -> Option<Read<'t>> {
        let rest = self.rest_of_line(start);
        // In `ask("Password: ")` the quote ends the string that the name is in.
        let after_own_quote = self.line.quote.and_then(|quote| rest.strip_prefix(quote));
        if after_own_quote.is_some_and(|after| {
            after.is_empty() || after.starts_with([')', ',', ' ', ';', '+', '\r'])
        }) {
            return Some(Read {
                node: Node::string(self.text, start..start, Escaping::None),
                end: start,
            });
        }
        let prefix = usize::from(regex_is_match!(r#"^[bfru@]["']"#, rest));
        let Some(mut string) = quoted::read(self.text, start + prefix) else {
            return json::read(self.text, start);
        };
        let text = string.node.text().unwrap_or_default();
        if program::is_template(text, rest.starts_with('f'), self.rest_of_line(string.end)) {
            string.node = string.node.with_mention(Some(Mention::Code));
        }
        Some(string)
    }

    fn assignment(&mut self, sign: usize) {
        let Some(assignment) = Assignment::at(self.text, self.line.start, sign) else {
            return;
        };
        let start = assignment.value_start;
        self.at = start;
        let is_suspect = (self.is_suspect)(&assignment.name);
        if self.begins_line(&assignment) {
            self.line.has_own_assignment = true;
            return self.own_assignment(assignment, is_suspect);
        }
        if let Some(value) = self.delimited(start) {
            return self.take(assignment.name, value);
        }
        let rest = self.rest_of_line(start);
        // Such as `arn:aws:secret:name` and `token:read`.
        let is_chained = assignment.form == Form::Colon
            && start == sign + 1
            && !assignment.is_name_quoted
            && (assignment.lead == Some(':')
                || regex_is_match!(r"^[a-z*_]*(?:$|[\s,:\x22'])", rest));
        // The parts of a pair such as `name=DB_PASSWORD value=abc`.
        let may_pair = regex_is_match!(
            r"(?x) (?i-u)(?:name|key|value|type
                |secret|sensitive|masked)$",
            &assignment.name
        );
        if !is_chained && !assignment.is_declared && (is_suspect || may_pair || is_encoded(rest)) {
            let mut extent = assignment.extent_in_line(rest, self.line.quote);
            extent.mention = extent
                .mention
                .or_else(|| self.mention_in_context(&assignment));
            self.take_bare(assignment.name, start, &extent);
        }
    }

    /// Takes an unquoted value inside a line. A mention is read on, and any other value is skipped.
    fn take_bare(&mut self, name: Cow<'t, str>, start: usize, extent: &Extent) {
        let span = start..start + extent.length;
        let escaping = if is_encoded(self.slice(span.clone())) {
            Escaping::Percent
        } else {
            Escaping::None
        };
        let is_read_on = extent.mention.is_some() && extent.length <= mentions::MAX_LENGTH;
        let node = Node::bare(self.text, span.clone(), escaping).with_mention(extent.mention);
        let node = node.with(|scalar| scalar.needs_search = !is_read_on);
        self.take(
            name,
            Read {
                node,
                end: if is_read_on { start } else { span.end },
            },
        );
    }
}

/// Whether the text begins with a string that holds JSON or XML with its quotes escaped.
fn is_escaped_document(text: &str) -> bool {
    regex_is_match!(r#"^"(?:[{\[][{\[ ]*\\|<[^"\n]*\\")"#, text)
}
