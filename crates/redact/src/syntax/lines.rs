//! Reads any text line by line, in one pass: settings, forms, logs, commands, programs and prose.

use std::borrow::Cow;
use std::ops::Range;

use lazy_regex::{regex, regex_is_match};

use super::assignment::{Assignment, Extent};
use super::escaping::Escaping;
use super::mentions::{self, Form, Mention};
use super::outline::{Level, Outline};
use super::pairs::{self, Pair};
use super::quoted::{self, Read};
use super::xml::EndTags;
use super::{IsSuspect, Node, OWN_TEXT, Source, json, table, xml};
use crate::names;
use crate::tree::Member;

/// The longest run of keywords, dashes or comment signs before a line's first name.
const MAX_PREFIX: usize = 24;

struct Reader<'t, 'f> {
    source: Source<'t>,
    text: &'t str,
    is_suspect: IsSuspect<'f>,
    end_tags: Option<EndTags<'t>>,
    outline: Outline<'t>,
    at: usize,
    line: Line<'t>,
}

#[derive(Default)]
struct Line<'t> {
    start: usize,
    /// Where its words begin, after indentation and dashes.
    content: usize,
    end: usize,
    /// The quote of the string that the reader is in.
    quote: Option<char>,
    has_own_assignment: bool,
    /// What stands inside the line. Together they make one record, as the fields of a form do.
    members: Vec<Member<'t, Node<'t>>>,
}

pub(super) fn read<'t>(source: Source<'t>, is_suspect: IsSuspect<'_>) -> Node<'t> {
    let text = source.text;
    let at = text.len() - text.trim_start_matches('\u{feff}').len();
    let outline = Outline::new();
    let mut reader = Reader {
        source,
        text,
        is_suspect,
        end_tags: None,
        outline,
        at,
        line: Line::default(),
    };
    let mut is_first = true;
    while reader.at < text.len() {
        is_first &= !reader.read_line(is_first);
    }
    reader.outline.finish()
}

impl<'t> Reader<'t, '_> {
    fn slice(&self, span: Range<usize>) -> &'t str {
        self.text.get(span).unwrap_or_default()
    }

    fn end_of_line(&self, at: usize) -> usize {
        self.slice(at..self.text.len())
            .find('\n')
            .map_or(self.text.len(), |length| at + length)
    }

    fn rest_of_line(&self, at: usize) -> &'t str {
        self.slice(at..self.line.end)
    }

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
        if let Some(table) = table::read(self.source, start..end, is_first, self.is_suspect)
            .filter(|table| table.end > start)
        {
            self.outline.return_to(self.level());
            self.outline.add("".into(), table.node);
            self.at = table.end;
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
        self.at = self.line.end + 1;
        true
    }

    fn level(&self) -> Level {
        Level::of_line(self.line.content - self.line.start)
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
        self.spaced_setting(words);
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

    /// `requirepass abc1` and `ENV DB_PASSWORD abc`: some files of settings have no sign at all.
    fn spaced_setting(&mut self, words: &'t str) {
        let setting = regex!(
            r#"(?x) ^(ENV\ |machine\ \S+\ login\ \S+\ )?(
                [A-Za-z_.-]+)[\ \t]+["']?([^\s=:"'\\][^\s"']*)["']?$"#
        );
        let Some(groups) = names::has_hint(words)
            .then(|| setting.captures(words))
            .flatten()
        else {
            return;
        };
        let (Some(name), Some(value)) = (groups.get(2), groups.get(3)) else {
            return;
        };
        let is_word = regex_is_match!(r"^[A-Za-z_.,;:!?()*&\[\]{}<>-]+$", value.as_str());
        if groups.get(1).is_some() || (!is_word && !name.as_str().starts_with(char::is_uppercase)) {
            let span = self.line.content + value.start()..self.line.content + value.end();
            let node =
                Node::bare(self.text, span, Escaping::None).with(|own| own.needs_search = false);
            self.line.members.push((name.as_str().into(), node));
        }
    }

    /// Moves past one character, or past the value that begins with it.
    fn step(&mut self) {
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

    fn take(&mut self, name: Cow<'t, str>, read: Read<'t>) {
        self.line.members.push((name, read.node));
        self.at = self.at.max(read.end);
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
    fn delimited(&self, start: usize) -> Option<Read<'t>> {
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
        quoted::read(self.text, start + prefix).or_else(|| json::read(self.text, start))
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
            let extent = assignment.extent_in_line(rest, self.line.quote);
            self.take_bare(assignment.name, start, &extent);
        }
    }

    fn begins_line(&self, assignment: &Assignment<'_>) -> bool {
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

    /// The assignment that a line begins with, which makes a member of the block around the line.
    fn own_assignment(&mut self, assignment: Assignment<'t>, is_suspect: bool) {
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
        &self,
        assignment: &Assignment<'t>,
        rest: &str,
        is_suspect: bool,
    ) -> Read<'t> {
        let start = assignment.value_start;
        let is_only_line = self.line.start == 0 && self.line.end + 1 >= self.text.len();
        let extent = assignment.extent_on_own_line(rest, is_suspect, is_only_line);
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

/// Whether the value that begins the text is encoded as in a form.
fn is_encoded(text: &str) -> bool {
    regex_is_match!(r"^[A-Za-z0-9_.~*+-]*%[0-9A-Fa-f]{2}", text)
}

/// Whether the text begins with a string that holds JSON or XML with its quotes escaped.
fn is_escaped_document(text: &str) -> bool {
    regex_is_match!(r#"^"(?:[{\[][{\[ ]*\\|<[^"\n]*\\")"#, text)
}
