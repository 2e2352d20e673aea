//! Where the reader of lines stands, and what it has gathered.

use std::borrow::Cow;
use std::ops::Range;

use crate::syntax::mentions::MAX_LENGTH;
use crate::syntax::node::Node;
use crate::syntax::outline::{Level, Outline};
use crate::syntax::program::Statements;
use crate::syntax::quoted::Read;
use crate::syntax::source::{IsSuspect, Source};
use crate::syntax::xml::EndTags;
use crate::tree::Member;

pub(super) struct Reader<'t, 'f> {
    pub source: Source<'t>,
    pub text: &'t str,
    pub is_suspect: IsSuspect<'f>,
    pub end_tags: Option<EndTags<'t>>,
    statements: Option<Statements>,
    pub outline: Outline<'t>,
    /// The last line that could be the boundary of a multipart body.
    pub boundary: Option<&'t str>,
    pub at: usize,
    pub line: Line<'t>,
}

#[derive(Default)]
pub(super) struct Line<'t> {
    pub start: usize,
    /// Where its words begin, after indentation and dashes.
    pub content: usize,
    pub end: usize,
    /// The quote of the string that the reader is in.
    pub quote: Option<char>,
    pub has_own_assignment: bool,
    /// What stands inside the line. Together they make one record, as the fields of a form do.
    pub members: Vec<Member<'t, Node<'t>>>,
}

impl<'t, 'f> Reader<'t, 'f> {
    pub fn new(source: Source<'t>, is_suspect: IsSuspect<'f>) -> Self {
        let text = source.text;
        Self {
            source,
            text,
            is_suspect,
            end_tags: None,
            statements: None,
            boundary: None,
            outline: Outline::new(),
            at: text.len() - text.trim_start_matches('\u{feff}').len(),
            line: Line::default(),
        }
    }

    pub fn slice(&self, span: Range<usize>) -> &'t str {
        self.text.get(span).unwrap_or_default()
    }

    pub fn end_of_line(&self, at: usize) -> usize {
        self.slice(at..self.text.len())
            .find('\n')
            .map_or(self.text.len(), |length| at + length)
    }

    pub fn rest_of_line(&self, at: usize) -> &'t str {
        self.slice(at..self.line.end)
    }

    /// As much of the line from `at` on as a guess may look at.
    pub fn near(&self, at: usize) -> &'t str {
        let rest = self.rest_of_line(at);
        rest.get(..rest.floor_char_boundary(MAX_LENGTH))
            .unwrap_or_default()
    }

    pub fn is_in_program(&mut self) -> bool {
        let statements = self
            .statements
            .get_or_insert_with(|| Statements::of(self.text));
        statements.surround(self.line.start)
    }

    pub fn level(&self) -> Level {
        Level::of_line(self.line.content - self.line.start)
    }

    pub fn take(&mut self, name: Cow<'t, str>, read: Read<'t>) {
        self.line.members.push((name, read.node));
        self.at = self.at.max(read.end);
    }
}
