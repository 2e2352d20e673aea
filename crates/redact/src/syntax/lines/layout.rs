//! Goes from line to line, and finds the place of each in the outline.

use lazy_regex::{regex, regex_is_match};

use super::reader::{Line, Reader};
use crate::names;
use crate::syntax::escaping::Escaping;
use crate::syntax::mentions::{self, Form, Mention};
use crate::syntax::node::Node;
use crate::syntax::outline::Level;
use crate::syntax::source::{IsSuspect, Source};
use crate::syntax::{aligned, multipart, table};
use crate::tree::OWN_TEXT;

pub(crate) fn read<'t>(source: Source<'t>, is_suspect: IsSuspect<'_>) -> Node<'t> {
    let mut reader = Reader::new(source, is_suspect);
    let mut is_first = true;
    while reader.at < source.text.len() {
        is_first &= !reader.read_line(is_first);
    }
    reader.outline.finish()
}

impl<'t> Reader<'t, '_> {
    /// Reads a line, with any further lines that a value on it takes. Says whether it had text.
    fn read_line(&mut self, is_first: bool) -> bool {
        let start = self.at;
        let end = self.end_of_line(start);
        let words = self.slice(start..end).trim_start();
        if words.is_empty() {
            self.at = end + 1;
            return false;
        }
        self.line = Line {
            start,
            content: end - words.len(),
            end,
            ..Line::default()
        };
        if self.read_block(is_first) {
            return true;
        }
        self.place_line();
        self.at = self.line.content;
        while self.at < self.line.end {
            self.step();
            if self.at > self.line.end {
                self.line.end = self.end_of_line(self.at);
            }
        }
        let members = std::mem::take(&mut self.line.members);
        if !members.is_empty() {
            self.outline.add("".into(), Node::record(members));
        }
        if !self.line.has_own_assignment {
            self.outline.open(self.level(), Some("".into()));
        }
        if let Some(label) = self.block_label(words) {
            self.outline.add("name".into(), label);
        }
        self.at = self.line.end + 1;
        true
    }

    /// Reads the table or the part of a form that begins on this line, and says whether one does.
    fn read_block(&mut self, is_first: bool) -> bool {
        let line = self.line.start..self.line.end;
        let written = self.slice(line.clone()).trim_end();
        if regex_is_match!(r"^--\S{1,80}$", written) {
            self.boundary = Some(written);
        }
        if let Some(part) = multipart::read(self.text, line.start, self.boundary) {
            self.outline.return_to(self.level());
            self.outline.add("".into(), part.headers);
            self.outline.add(part.name.into(), part.content.node);
            self.at = part.content.end;
            return true;
        }
        let table = table::read(self.source, line.clone(), is_first, self.is_suspect)
            .filter(|table| table.end > line.start)
            .or_else(|| aligned::read(self.text, line, self.is_suspect));
        let Some(table) = table else {
            return false;
        };
        self.outline.return_to(self.level());
        self.outline.add("".into(), table.node);
        self.at = table.end;
        true
    }

    /// Finds the line's place in the outline, and takes the values that need no sign.
    fn place_line(&mut self) {
        let words = self.rest_of_line(self.line.content).trim_end();
        if self.line.content == self.line.start
            && regex_is_match!(r"^(?:\[\[?[^\[\]{}\x22',]+\]\]?|---)$", words)
        {
            self.outline.return_to(Level::SECTION);
            self.outline.open(
                Level::SECTION,
                Some(words.trim_matches(['[', ']', '-']).into()),
            );
            self.line.has_own_assignment = true;
            return;
        }
        let is_keyed = |words| regex_is_match!(r#"^["']?[^\s"':=]+["']?:(?:\s|$)"#, words);
        if let Some(dash) = regex!(r"^- +").find(words) {
            let level = Level::of_dash(self.line.content - self.line.start);
            self.outline.return_to(level);
            self.line.content += dash.len();
            if is_keyed(self.rest_of_line(self.line.content)) {
                self.outline.open(level, None);
            } else {
                let item = self.whole_line_value("");
                self.outline.add_item(item);
            }
            return;
        }
        self.outline.return_to(self.level());
        if let Some(name) = self
            .outline
            .waiting_name()
            .filter(|_| !is_keyed(words) && !words.starts_with('#'))
        {
            let value = self.whole_line_value(name);
            self.outline.add(OWN_TEXT.into(), value);
        }
        if names::has_hint(words) {
            self.spaced_setting(words);
            self.directives(words);
        }
        // A block on one line has its settings in that line.
        if let Some(label) = self.block_label(words) {
            self.line.members.push(("name".into(), label));
        }
    }

    /// The line's words as one value. The reader still looks inside it.
    fn whole_line_value(&self, name: &str) -> Node<'t> {
        let words = self.rest_of_line(self.line.content).trim_end();
        let quotes = usize::from(regex_is_match!(r#"^(?:".*"|'.*')$"#, words));
        let span = self.line.content + quotes..self.line.content + words.len() - quotes;
        let is_statement = regex_is_match!(
            r"(?x) ^[A-Za-z_.]+(?:\ =\ |\()|^
            (?:return|raise|pass|if|for)\b",
            words
        );
        let mention = if is_statement {
            Some(Mention::Code)
        } else {
            mentions::find(name, words, Form::Colon)
        };
        Node::bare(self.text, span, Escaping::None)
            .with_mention(mention)
            .with(|own| own.needs_search = false)
    }
}
