//! Markdown and HTML to one line of plain text.

use lazy_regex::{Captures, regex};

use super::links::without_links;
use super::markup::{without_html, without_markdown};
use super::shorten::first_bytes;

/// Nobody reads further, and a source could repeat megabytes of it for every input.
const MAX_BYTES: usize = 12_000;

/// A text with none of these holds no markup.
const MARKS: [char; 12] = ['`', '*', '_', '[', '<', '>', '#', '&', '|', '\\', '\n', '~'];

pub fn plain(written: &str) -> String {
    let written = first_bytes(written, MAX_BYTES);
    let text = if written.contains(MARKS) {
        without_markdown(&without_html(written))
    } else {
        written.to_owned()
    };
    let text = without_links(&text);
    let text = without_quotes(&text);
    without_spaces_before_stops(on_one_line(&text))
}

/// The text with single spaces between its words, and without characters that cannot be seen.
fn on_one_line(text: &str) -> String {
    let is_tidy = text.bytes().all(|byte| matches!(byte, b' '..=b'~')) && !text.contains("  ");
    if is_tidy {
        return text.trim().to_owned();
    }
    let words: Vec<String> = text
        .split_whitespace()
        .map(|word| word.replace(is_invisible, ""))
        .collect();
    words.join(" ")
}

/// Control characters, spaces of no width, and the tag characters that can hide a text.
fn is_invisible(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{200b}' | '\u{feff}' | '\u{e0000}'..='\u{e007f}')
}

/// Closes the gap that a removed link leaves. A dot that starts a word, as in `.json`, keeps its
/// space.
fn without_spaces_before_stops(text: String) -> String {
    /// Stands for a space and a dot. No control character is left in the text.
    const LOOSE_DOT: &str = "\0";
    if !text.contains(" .") && !text.contains(" ,") {
        return text;
    }
    let marked = text.replace(" .", LOOSE_DOT);
    let closed = marked.replace(&format!("{LOOSE_DOT} "), ". ");
    let restored = closed.trim_end_matches(LOOSE_DOT).replace(LOOSE_DOT, " .");
    restored.replace(" ,", ",")
}

/// Apostrophes stay, and so do the quotes of a JSON or query example, which would be wrong without
/// them.
fn without_quotes(text: &str) -> String {
    if !text.contains(['"', '\'', '“', '”', '‘', '’', '„']) {
        return text.to_owned();
    }
    let text = text.replace("\"\"", "an empty string");
    let quotes = regex!(
        r#"(?x)
        [{\[] [^{}\[\]]* " [^{}\[\]]* [}\]]            # a JSON example
        | [=~] \ ? " [^"\ ]+ \  [^"]{1,60} "           # a query's value with a space in it
        | ["“”„]                                       # any other double quote
        | (^|[\ (\[=:/|,]) ['‘] ([^'‘’]{1,80}) ['’]    # a text in single quotes
        "#
    );
    let unquoted = quotes.replace_all(&text, |found: &Captures<'_>| {
        let group = |number| found.get(number).map_or("", |group| group.as_str());
        let whole = group(0);
        let before = group(1);
        let inside = group(2);
        let is_example = whole.starts_with(['{', '[', '=', '~']) && inside.is_empty();
        if is_example {
            whole.to_owned()
        } else {
            format!("{before}{inside}")
        }
    });
    unquoted.into_owned()
}

#[cfg(test)]
mod tests {
    use super::plain;

    #[test]
    fn marks_go_and_their_text_stays() {
        for (written, expected) in [
            (
                "The **unique** [id](https://docs.test/ids) of a `Pet`.",
                "The unique id of a Pet.",
            ),
            (
                "<p>Lists <em>all</em> pets &amp; owners</p><p>Sorted by <code>name</code>.</p>",
                "Lists all pets & owners. Sorted by name.",
            ),
            (
                "One of \"open\" or 'closed'; the user's choice",
                "One of open or closed; the user's choice",
            ),
            ("States:\n- open\n- closed", "States: open. closed"),
            (
                "Lists pets. See https://docs.test/pets for more.",
                "Lists pets.",
            ),
            ("Safe<script>alert(1)</script> text", "Safe text"),
        ] {
            assert_eq!(plain(written), expected);
        }
    }

    #[test]
    fn values_that_look_like_marks_stay() {
        for written in [
            "Given as <owner>/<repo>",
            "A pattern such as a*b*c or snake_case_name",
            "Where to post, e.g. https://hooks.test/in",
            "A filter like {\"state\": \"open\"}",
            "Files ending in .json",
            "Must satisfy a<b and c>d.",
            "Scope must be https://scopes.test/drive or empty.",
            "Such as status = \"In Progress\"",
            "获取订单列表。最多 90 天。",
        ] {
            assert_eq!(plain(written), written);
        }
    }
}
