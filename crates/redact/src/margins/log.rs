//! Finds the prefix of each line of a log, a quotation or a numbered listing.

use lazy_regex::{Lazy, Regex, lazy_regex, regex};

use super::view::{View, lines};

/// No logger's name is longer, and no more of two lines is compared.
const MAX_SHARED: usize = 120;

/// What differs from line to line, and so must be known by its form. Each part takes one space
/// after it: any more are the indentation of the text.
static STAMP: Lazy<Regex> = lazy_regex!(
    r"(?x-u) ^ (?:
        \ * [0-9]+ (?: \t | :\  | \ ?\|\  )                             # a line's number
        | [\w./-]+ \. [a-z]+ [:-] [0-9]+ [:-]                           # a search's file and line
        | (?: >\ ? )+                                                   # a quotation
        | (?:
            (?: [0-9]{4}[-/][0-9]{2}[-/][0-9]{2}[T\ ]
                | [A-Z][a-z]{2}\ +[0-9]+\  | [IWEF][0-9]{4}\ )?
            [0-9]{2}:[0-9]{2} [0-9:.,]* (?: Z | \ ?[+-][0-9:]{4,5} )?   # a time
            | \ * (?: TRACE|DEBUG|INFO|NOTICE|WARN|WARNING|ERROR|FATAL|CRITICAL ) :?
            | \[ [\w\ :.,/+-]+ \] :?                                    # a tag
            | [\w.-]+ \ + \|                                            # a container's name
            | std(?:out|err) \ [FP]
        ) [\ \t]
    )+"
);

/// The text without the prefixes of its lines, if it has several lines and any has one.
pub(crate) fn without_log_prefixes(text: &str) -> Option<View> {
    if !text.trim_end().contains('\n') {
        return None;
    }
    let mut stamps = Vec::new();
    let mut messages = Vec::new();
    for (_, line) in lines(text) {
        let stamp = STAMP.find(line).map_or(0, |stamp| stamp.len());
        stamps.push(stamp);
        messages.push(line.get(stamp..).unwrap_or_default());
    }
    let mut view = View::default();
    for (position, ((start, line), stamp)) in lines(text).zip(stamps).enumerate() {
        let message = line.get(stamp..).unwrap_or_default();
        let beside = [position.wrapping_sub(1), position + 1];
        let others = beside.into_iter().filter_map(|other| messages.get(other));
        let source = others.map(|other| shared_source(message, other)).max();
        view.push(start, line, stamp + source.unwrap_or(0));
    }
    (view.text.len() < text.len()).then_some(view)
}

/// The length of the logger's name, such as `host app[12]: `, with which both messages begin.
fn shared_source(message: &str, other: &str) -> usize {
    let is_alike =
        |(own, other): &(u8, u8)| own == other || (own.is_ascii_digit() && other.is_ascii_digit());
    let pairs = message.bytes().zip(other.bytes()).take(MAX_SHARED);
    let length = pairs.take_while(is_alike).count();
    let shared = message
        .get(..message.floor_char_boundary(length))
        .unwrap_or_default();
    // A message that begins with spaces, or with a dash and a key, is the text itself.
    let source = regex!(
        r"(?x-u) ^ (?: [\w\[(] [\w\ .$/@:()\[\]-]*? (?: [:\])|>] | \ - ) \x20
        | (?: -\ [\w.]+\ )+ -\x20 )+"
    );
    source.find(shared).map_or(0, |source| source.len())
}
