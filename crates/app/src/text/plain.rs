//! Markdown and HTML to one line of plain text.

use footbridge_api::words::is_in;
use lazy_regex::{regex, regex_is_match, regex_replace_all};
use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd};

use super::with_stop;

/// Nobody reads further, and a source could repeat megabytes of it for every input.
const MAX_BYTES: usize = 12_000;

/// Anything else in angle brackets, such as `<owner>`, is a placeholder and stays.
const INLINE_TAGS: &str = "a abbr b big button center cite code del em font i img input ins kbd mark q s samp small span \
    strike strong sub sup svg path tt u var iframe script style nobr";
const BLOCK_TAGS: &str = "aside blockquote br dd details div dl dt h1 h2 h3 h4 h5 h6 hr li ol p pre section summary \
    table tbody td tfoot th thead tr ul";

pub fn plain(written: &str) -> String {
    let written = written
        .get(..written.floor_char_boundary(MAX_BYTES))
        .unwrap_or_default();
    let has_marks =
        written.contains(['`', '*', '_', '[', '<', '>', '#', '&', '|', '\\', '\n', '~']);
    let text = if has_marks {
        without_markdown(&without_html(written))
    } else {
        written.to_owned()
    };
    let text = without_quotes(&without_links(&text));
    let is_visible = |letter: &char| {
        !letter.is_control()
            && !matches!(letter, '\u{200b}' | '\u{feff}' | '\u{e0000}'..='\u{e007f}')
    };
    let words = || {
        text.split_whitespace()
            .map(|word| word.chars().filter(is_visible).collect::<String>())
    };
    let is_tidy = text.bytes().all(|byte| matches!(byte, b' '..=b'~')) && !text.contains("  ");
    let text = if is_tidy {
        text.trim().to_owned()
    } else {
        words().collect::<Vec<_>>().join(" ")
    };
    if !text.contains(" .") && !text.contains(" ,") {
        return text;
    }
    text.replace(" .", "\0")
        .replace("\0 ", ". ")
        .trim_end_matches('\0')
        .replace('\0', " .")
        .replace(" ,", ",")
}

fn without_html(written: &str) -> String {
    // Docs that come from code comments are indented, which Markdown would read as one code block.
    let lines: Vec<_> = written.lines().map(str::trim_start).collect();
    let text = lines.join("\n");
    if !text.contains('<') {
        return text;
    }
    let text = regex_replace_all!(
        r"(?is)<!--.*?-->|<script\b.*?</script>|<style\b.*?</style>",
        &text,
        " "
    );
    let text = regex_replace_all!(
        r"`[^`\n]*`|</?([A-Za-z][A-Za-z0-9]*)([ \n][^<>]*)?/?>",
        &text,
        |whole: &str, name: &str, rest: &str| {
            let name = name.to_ascii_lowercase();
            let is_surely_tag =
                whole.starts_with("</") || whole.ends_with("/>") || rest.contains('=');
            match name.as_str() {
                "" => whole.to_owned(),
                "code" | "tt" if !text.contains("</code>") && !text.contains("</tt>") => {
                    format!("\\{whole}")
                }
                "code" | "tt" => "`".to_owned(),
                "td" | "th" => " ".to_owned(),
                _ if is_in(BLOCK_TAGS, &name) => "\n\n".to_owned(),
                "path" | "input" | "var" if !is_surely_tag => format!("\\{whole}"),
                _ if is_surely_tag
                    || (is_in(INLINE_TAGS, &name) && rest.trim().is_empty())
                    || text.contains(&format!("</{}>", whole.trim_matches(['<', '>']))) =>
                {
                    String::new()
                }
                _ => format!("\\{whole}"),
            }
        }
    );
    text.into_owned()
}

fn without_markdown(written: &str) -> String {
    let mut text = String::with_capacity(written.len());
    let mut in_image = false;
    let parser = Parser::new_ext(
        written,
        Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH,
    );
    for (event, range) in parser.into_offset_iter() {
        // In `a*b*c` the stars are wildcards or multiplication.
        let is_inside_word = || {
            written
                .get(..range.start)
                .is_some_and(|before| before.ends_with(|last: char| last.is_ascii_alphanumeric()))
        };
        match event {
            Event::Start(Tag::Image { .. }) => in_image = true,
            Event::End(TagEnd::Image) => in_image = false,
            _ if in_image => {}
            Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis) if is_inside_word() => {
                text.push('*')
            }
            Event::Start(Tag::Link {
                link_type: LinkType::Autolink,
                ..
            }) => text.push(' '),
            Event::Code(code) if code.starts_with("http") => text.extend([KEEP, &code]),
            Event::Text(piece)
            | Event::Code(piece)
            | Event::InlineHtml(piece)
            | Event::Html(piece) => text.push_str(&piece),
            Event::SoftBreak | Event::HardBreak => text.push(' '),
            Event::End(TagEnd::TableCell) => text.push_str(", "),
            Event::Start(Tag::List(_)) => text.push(' '),
            Event::End(
                TagEnd::Paragraph
                | TagEnd::Heading(_)
                | TagEnd::Item
                | TagEnd::CodeBlock
                | TagEnd::TableRow
                | TagEnd::TableHead,
            ) => {
                let ended = text.trim_end().trim_end_matches(',').len();
                text.truncate(ended);
                if range.end < written.trim_end().len() {
                    text = with_stop(text);
                }
                text.push(' ');
            }
            _ => {}
        }
    }
    text.replace('`', "")
}

/// Marks an address that is a value. It is a control character, so it goes with the others at the end.
const KEEP: &str = "\u{1}";

/// An address that is an example value stays; one that points to further reading goes, and with it
/// a sentence that only pointed there.
fn without_links(text: &str) -> String {
    if !text.contains("http") {
        return text.to_owned();
    }
    let sentence_without_links = |sentence: &str| {
        let mut kept = String::new();
        let mut done = 0;
        for link in regex!(r#"https?://[^ \t\n<>"]*[^ \t\n<>".,;:!?)\]'。]"#).find_iter(sentence) {
            let before = sentence.get(done..link.start()).unwrap_or_default();
            let is_value = before.ends_with([
                KEEP.chars().next().unwrap_or_default(),
                '"',
                '\'',
                '=',
            ]) || link.as_str().contains("example.")
                || regex_is_match!(
                    r"(?i-u)(e\.g\.?|example|such as|like|format|form|defaults? (to|is)|(start|begin)s? with|(must|should) be|set to)[ ,:(]*$",
                    before
                );
            kept.extend([before, if is_value { link.as_str() } else { "\u{2}" }]);
            done = link.end();
        }
        let kept = kept + sentence.get(done..).unwrap_or_default();
        let kept = regex_replace_all!(r" ?\([^()]{0,30}\x02[^()]{0,3}\)", &kept, "");
        let only_points = kept.contains('\u{2}')
            && !super::shorten::is_rule(&kept)
            && (kept.len() < 20
                || regex_is_match!(
                    r"(?i-u)\b(see|more|refer|visit|doc(s|umentation)|details|read)\b",
                    &kept
                ));
        let kept = regex_replace_all!(r"(?i-u)[,;:]? ?(\b(see|at)\b:? )?\x02", &kept, "");
        if only_points {
            String::new()
        } else {
            kept.into_owned()
        }
    };
    super::sentences(text)
        .map(sentence_without_links)
        .collect::<Vec<_>>()
        .join(" ")
}

/// Apostrophes stay, and so do the quotes of a JSON or query example, which would be wrong without them.
fn without_quotes(text: &str) -> String {
    if !text.contains(['"', '\'', '“', '”', '‘', '’', '„']) {
        return text.to_owned();
    }
    let text = text.replace("\"\"", "an empty string");
    let text = regex_replace_all!(
        r#"[{\[][^{}\[\]]*"[^{}\[\]]*[}\]]|[=~] ?"[^" ]+ [^"]{1,60}"|["“”„]|(^|[ (\[=:/|,])['‘]([^'‘’]{1,80})['’]"#,
        &text,
        |whole: &str, before: &str, inside: &str| {
            if whole.starts_with(['{', '[', '=', '~']) && inside.is_empty() {
                whole.to_owned()
            } else {
                format!("{before}{inside}")
            }
        }
    );
    text.into_owned()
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
