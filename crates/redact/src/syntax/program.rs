//! Recognises the lines of a program, where a value is only what stands in quotes.
//!
//! `token = key` is a secret in a file of settings, and a variable in Python. The line cannot tell
//! which, but the statements around it can.

use lazy_regex::{Lazy, Regex, lazy_regex, regex, regex_is_match};

use super::mentions::{Form, Mention};
use crate::{names, telltales};

/// How many bytes from a statement a line still belongs to its program. A log or a message may
/// quote a few statements, and go on to other things.
const REACH: usize = 2_000;

/// A shorter number is an index or a count, and no PIN.
const SHORTEST_PIN: usize = 4;

/// Lines that no file of settings has. The sign of a diff may stand before them.
static STATEMENT: Lazy<Regex> = lazy_regex!(
    r#"(?xmR-u) ^ [+-]? [\ \t]* (?: (?:async|pub|export|static)\ )* (?:
        import\ [\w.]+ (?: \ as\ \w+ | (?:,\ [\w.]+)* ) ;? $
        | import\ [\w\ ,{}*]+\ from\ ["'] | from\ [\w.]+\ import\x20
        | (?:def|fn|func|function)\ \w* [(<]
        | class\ \w+ (?: [(:] | \ \{ | \ extends\ ) | type\ \w+\ struct\ \{
        | (?:const|let|var)\ [\w\ ,:{}]+ =\x20
        | for\ \w+ (?:,\ \w+)* \ in\ [\w.]+ [:(\[]
        | (?:if|elif|while)\ (?:not\ )? [\w.]+ (?: [:(\[] | \ [=!<>]=\  | \ is\ (?:not\ )?None )
        | return\ [\w.]+ (?: [(\[] | ;?$ ) | raise\ [A-Z]\w+
        | (?:return\ |await\ )? [a-z_][\w.]* \( (?u:.*[)(,])? ;? $
        | [\w.]+ (?:,\ [\w.]+)* \ :?=\ (?:await\ |new\ )? [A-Za-z_][\w.]* \( (?u:.*[)(,])? ;? $
        | [\w.]+\ =\ [\w.]+\ if\ (?u:.+)\ else\x20
        | [a-z_]+ (?:\ "[\w.-]+")+ \ \{
    )"#
);

/// Where a text may change its language: at a fence, a section or a here-document.
static BORDER: Lazy<Regex> =
    lazy_regex!(r#"(?mR-u)^[ \t]*(?:```|~~~)|^\[[\w .-]+\]$|<<[-~]? ?["']?[A-Z]+["']?(?: |$)"#);

/// The places of a text's statements, and of the borders between its parts.
pub(super) struct Statements {
    starts: Vec<usize>,
    borders: Vec<usize>,
}

impl Statements {
    pub fn of(text: &str) -> Self {
        let starts_of = |pattern: &Regex| pattern.find_iter(text).map(|own| own.start()).collect();
        Self {
            starts: starts_of(&STATEMENT),
            borders: starts_of(&BORDER),
        }
    }

    /// Whether the line that begins at `line` is a part of a program.
    pub fn surround(&self, line: usize) -> bool {
        let part_of = |at: usize| self.borders.partition_point(|border| *border < at);
        let next = self.starts.partition_point(|start| *start < line);
        let nearest = [next.wrapping_sub(1), next];
        let mut starts = nearest
            .into_iter()
            .filter_map(|position| self.starts.get(position));
        starts.any(|start| start.abs_diff(line) <= REACH && part_of(*start) == part_of(line))
    }
}

/// Whether the colon between `before` and `after` opens a block, as in `if token: use(token)`.
pub(super) fn opens_block(before: &str, after: &str) -> bool {
    if regex_is_match!(r"(?-u)\blambda [\w ,*]*$", before) {
        return true;
    }
    let has_keyword = regex_is_match!(
        r"^[+-]?\s*(?:async )?(?:if|elif|while|for|with|except|case|class|def) ",
        before
    );
    // Inside brackets, a colon gives a parameter its type or a key its value.
    let is_outside_brackets =
        || before.matches(['(', '[', '{']).count() == before.matches([')', ']', '}']).count();
    let has_statement = || {
        regex_is_match!(
            r"(?x-u) ^ \s* (?: $ | \#\x20
            | (?:return|raise|pass|continue|break|yield|del|await|assert) (?:$|[\s;])
            | [A-Za-z_][\w.]* (?: \( (?u:.*) [)(,] | \[ (?u:.*) \] | \ [-+|]?=\  ) )",
            after
        )
    };
    has_keyword && is_outside_brackets() && has_statement()
}

/// What an unquoted value in a program is, unless it is data even there. `rest` is the value with
/// what follows it on its line, and `is_in_call` says that a bracket or a comma is before its name.
pub(super) fn mention(rest: &str, form: Form, is_in_call: bool) -> Option<Mention> {
    let operand = regex!(r"(?-u)^[=(\[{*&!$@-]*(\w+)((?u:.*))");
    let (_, [first, after]) = operand.captures(rest)?.extract();
    let is_expression = match form {
        Form::Spaced => regex_is_match!(r"^(?:$|[\s.,;:()\[\]}*/+?-]|!\()", after),
        // Alone on its line or in a command, `name=word` is a setting of the shell.
        Form::Tight if is_in_call => regex_is_match!(r"^(?:[.,)(\[]| [-+*/%a-z])", after),
        Form::Tight => regex_is_match!(r"^(?:[.(\[].*)?[,)]\s*(?:#.*)?$", after),
        Form::Colon => {
            regex_is_match!(r"^(?:[,;()\[\]}<]|\.[a-z_]+[(,;)]| [=|}])", after)
                || (first.starts_with(char::is_uppercase) && names::has_hint(first))
        }
    };
    let is_flag = first.eq_ignore_ascii_case("true") || first.eq_ignore_ascii_case("false");
    if !is_expression || is_flag {
        None
    } else if first.starts_with(|letter: char| letter.is_ascii_digit()) {
        // A number stays hidden where the owner hides its name, and code would not.
        let is_count = first.len() < SHORTEST_PIN && first.parse::<u16>().is_ok();
        is_count.then_some(Mention::Prose)
    } else {
        is_identifier(first, after).then_some(Mention::Code)
    }
}

/// `hunter2` could be a variable, but is more likely a password that someone forgot to quote.
fn is_identifier(word: &str, after: &str) -> bool {
    if !word.contains(|letter: char| letter.is_ascii_digit()) {
        return true;
    }
    let is_used = regex_is_match!(r"^(?:[(\[]|\.[a-z_]+\()", after);
    let is_numbered = regex_is_match!(r"^[a-z]+[0-9]$", word) && names::is_secret(word);
    let is_type = word.starts_with(char::is_uppercase) && after.starts_with(" | ");
    is_type || ((is_used || is_numbered || word.contains('_')) && !telltales::looks_random(word))
}

/// Whether a quoted text only joins other values, as `f"{user}:{key}"` and `"Bearer " + key` do.
pub(super) fn is_template(text: &str, is_formatted: bool, after: &str) -> bool {
    let has_only_fields = regex_is_match!(
        r"^(?:(?i-u:bearer|basic|token) )?(?:(?:\{[^{}]*\}|%s)[ :.,/_-]*)+$",
        text
    );
    let is_formatted = is_formatted || regex_is_match!(r"^(?: % |\.format\()", after);
    let is_glue = regex_is_match!(r"^(?:(?i-u:bearer|basic|token) |[ :.,/_-]+)$", text);
    (is_formatted && has_only_fields) || (is_glue && regex_is_match!(r"^(?: ?\+|\.join\()", after))
}
