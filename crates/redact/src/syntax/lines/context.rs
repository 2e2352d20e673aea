//! Judges an unquoted value by what stands around its assignment.

use super::reader::Reader;
use crate::syntax::assignment::Assignment;
use crate::syntax::mentions::{Form, MAX_LENGTH, Mention};
use crate::syntax::program;
use crate::syntax::prose::{self, Surroundings};

impl<'t> Reader<'t, '_> {
    /// Whether the colon at `sign` ends the head of a block, and so gives no name a value.
    pub fn opens_block(&self, sign: usize) -> bool {
        let start = self.line.content.max(sign.saturating_sub(MAX_LENGTH));
        let before = self.slice(self.text.ceil_char_boundary(start)..sign);
        self.line.quote.is_none() && program::opens_block(before, self.near(sign + 1))
    }

    /// What the value is in its place, where its own spelling did not show it to be a mention.
    pub fn mention_in_context(&mut self, assignment: &Assignment<'_>) -> Option<Mention> {
        let rest = self.near(assignment.value_start).trim_end();
        let before = self.before_name(assignment);
        if self.line.quote.is_none()
            && let Some(mention) =
                program::mention(rest, assignment.form, before.ends_with(['(', ',']))
            && self.is_in_program()
        {
            return Some(mention);
        }
        let words = match self.line.quote {
            Some(quote) => rest.split(quote).next().unwrap_or_default(),
            None => rest,
        };
        if assignment.form == Form::Tight
            || !(self.is_suspect)(&assignment.name)
            || !prose::are_plain(words)
        {
            return None;
        }
        let surroundings = if self.is_in_program() {
            Surroundings::Program
        } else if assignment.form == Form::Spaced
            || prose::is_among_settings(self.text, assignment.value_start)
        {
            Surroundings::Settings
        } else if before.ends_with(char::is_alphanumeric) {
            Surroundings::Sentence
        } else {
            Surroundings::Title
        };
        prose::is_remark(&assignment.name, words, surroundings).then_some(Mention::Prose)
    }

    fn before_name(&self, assignment: &Assignment<'_>) -> &'t str {
        self.slice(self.line.start..assignment.name_start)
            .trim_end()
    }
}
