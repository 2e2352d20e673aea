//! Reads the assignment that a line begins with, whose value may take further lines.

use lazy_regex::regex_is_match;

use super::reader::Reader;
use crate::syntax::assignment::Assignment;
use crate::syntax::escaping::{Escaping, is_encoded};
use crate::syntax::mentions::Form;
use crate::syntax::node::Node;
use crate::syntax::quoted::Read;

/// The longest run of keywords, dashes or comment signs before a line's first name.
const MAX_PREFIX: usize = 24;

impl<'t> Reader<'t, '_> {
    pub fn begins_line(&self, assignment: &Assignment<'_>) -> bool {
        let prefix = self.line.content..assignment.name_start.max(self.line.content);
        // PHP prints an array's entries as `[name] => value`.
        if assignment.form == Form::Spaced && self.slice(prefix.clone()) == "[" {
            return !self.line.has_own_assignment;
        }
        !self.line.has_own_assignment
            && prefix.len() <= MAX_PREFIX
            && regex_is_match!(
                r#"^(?:[#;<>*+/]+ *)?(?:(?i-u:export|set|env|arg) +)?["']?$"#,
                self.slice(prefix)
            )
            && self.line.quote.is_none()
    }

    /// The assignment that a line begins with, which makes a member of the block around the line.
    pub fn own_assignment(&mut self, assignment: Assignment<'t>, is_suspect: bool) {
        let start = assignment.value_start;
        let rest = self.rest_of_line(start).trim_end();
        let is_block = regex_is_match!(r"^(?:![^ ]* )?[|>][-+0-9]{0,2}$", rest)
            && assignment.form == Form::Colon;
        if rest.is_empty() && assignment.form != Form::Tight {
            return self.outline.open(self.level(), Some(assignment.name));
        }
        let value = if is_block {
            let end = self.end_of_deeper_lines();
            let first = end
                - self
                    .slice(self.line.end..end)
                    .trim_start_matches(['\r', '\n'])
                    .len();
            Read {
                node: Node::string(self.text, first..end, Escaping::None),
                end,
            }
        } else if let Some(value) = self
            .delimited(start)
            .filter(|value| !self.runs_on(value.end, &assignment))
        {
            value
        } else {
            self.own_bare_value(&assignment, rest, is_suspect)
        };
        self.at = value.end;
        let node = value.node.with(|scalar| scalar.is_setting = true);
        let after = self.rest_of_line(value.end.max(node.span.end));
        if regex_is_match!(r#"^[&;, ]+["']?[A-Za-z_]"#, after) {
            self.line.members.push((assignment.name, node));
        } else {
            self.outline.add(assignment.name, node);
        }
    }

    /// Whether a variable's value goes on after what looked like its end, as in `KEY=["a"]b`.
    fn runs_on(&self, end: usize, assignment: &Assignment<'_>) -> bool {
        let is_variable =
            assignment.form == Form::Tight && !assignment.name.contains(char::is_lowercase);
        is_variable && regex_is_match!(r"^[^\s;,&)]", self.rest_of_line(end))
    }

    fn own_bare_value(
        &mut self,
        assignment: &Assignment<'t>,
        rest: &str,
        is_suspect: bool,
    ) -> Read<'t> {
        let start = assignment.value_start;
        let is_only_line = self.line.start == 0 && self.line.end + 1 >= self.text.len();
        let mut extent = assignment.extent_on_own_line(rest, is_suspect, is_only_line);
        extent.mention = extent
            .mention
            .or_else(|| self.mention_in_context(assignment));
        let mut end = start + extent.length;
        let may_go_on = is_suspect && extent.mention.is_none() && extent.length == rest.len();
        if may_go_on && rest.ends_with('\\') {
            while end < self.text.len()
                && self
                    .slice(start..end)
                    .trim_end_matches('\r')
                    .ends_with('\\')
            {
                end = self.end_of_line(self.end_of_line(end) + 1);
            }
        } else if may_go_on && assignment.form == Form::Colon {
            end = self.end_of_deeper_lines().max(end);
            end = start + self.slice(start..end).trim_end().len();
        }
        let is_encoded = is_encoded(rest);
        let is_skipped = is_encoded || end > self.line.end;
        let escaping = if is_encoded {
            Escaping::Percent
        } else {
            Escaping::None
        };
        let node = Node::bare(self.text, start..end, escaping).with_mention(extent.mention);
        let node = node.with(|scalar| scalar.needs_search = is_skipped);
        Read {
            node,
            end: if is_skipped { end } else { start },
        }
    }

    /// The end of the last line below this one that is indented further.
    fn end_of_deeper_lines(&self) -> usize {
        let column = self.line.content - self.line.start;
        let mut end = self.line.end;
        let mut at = end;
        for line in self.slice(end + 1..self.text.len()).split('\n') {
            at += line.len() + 1;
            let words = line.trim_start();
            if !words.is_empty() {
                if line.len() - words.len() <= column {
                    break;
                }
                end = at.min(self.text.len());
            }
        }
        end
    }
}
