//! Takes out the addresses that point to further reading, which an agent cannot follow.

use lazy_regex::{regex, regex_is_match, regex_replace_all};

use super::shorten::{is_rule, sentences};

/// Stands before an address that is a value. It is a control character, so it goes with the others
/// at the end.
pub(super) const KEEP: char = '\u{1}';
/// Stands where an address was, until the words that led to it are gone. Patterns call it `\x02`.
const GAP: char = '\u{2}';
/// A sentence with a link and fewer bytes than this said nothing besides.
const SHORTEST_STATEMENT: usize = 20;

/// An address that is an example value stays; one that points to further reading goes, and with it
/// a sentence that only pointed there.
pub(super) fn without_links(text: &str) -> String {
    if !text.contains("http") {
        return text.to_owned();
    }
    let sentences: Vec<_> = sentences(text).map(sentence_without_links).collect();
    sentences.join(" ")
}

fn sentence_without_links(sentence: &str) -> String {
    let gapped = with_gaps(sentence);
    let gapped = regex_replace_all!(r" ?\([^()]{0,30}\x02[^()]{0,3}\)", &gapped, "");
    if only_points(&gapped) {
        return String::new();
    }
    regex_replace_all!(r"(?i-u)[,;:]? ?(\b(see|at)\b:? )?\x02", &gapped, "").into_owned()
}

/// The sentence with a [`GAP`] for each address that is no value.
fn with_gaps(sentence: &str) -> String {
    let mut kept = String::new();
    let mut done = 0;
    for link in regex!(r#"https?://[^ \t\n<>"]*[^ \t\n<>".,;:!?)\]'。]"#).find_iter(sentence) {
        let before = sentence.get(done..link.start()).unwrap_or_default();
        kept.push_str(before);
        if link.as_str().contains("example.") || announces_value(before) {
            kept.push_str(link.as_str());
        } else {
            kept.push(GAP);
        }
        done = link.end();
    }
    kept + sentence.get(done..).unwrap_or_default()
}

fn announces_value(before: &str) -> bool {
    before.ends_with([KEEP, '"', '\'', '='])
        || regex_is_match!(
            r"(?ix-u) ( e\.g\.? | example | such\ as | like | format | form | defaults?\ (to|is)
                | (start|begin)s?\ with | (must|should)\ be | set\ to ) [\ ,:(]* $",
            before
        )
}

fn only_points(sentence: &str) -> bool {
    if !sentence.contains(GAP) || is_rule(sentence) {
        return false;
    }
    sentence.len() < SHORTEST_STATEMENT
        || regex_is_match!(
            r"(?i-u)\b(see|more|refer|visit|doc(s|umentation)|details|read)\b",
            sentence
        )
}
