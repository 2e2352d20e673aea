//! Takes HTML and Markdown out of the docs' prose, and leaves their text.

use footbridge_api::words::is_in;
use lazy_regex::regex_replace_all;
use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd};

use super::links::KEEP;
use super::shorten::with_stop;

/// Anything else in angle brackets, such as `<owner>`, is a placeholder and stays.
const INLINE_TAGS: &str = "a abbr b big button center cite code del em font i img input ins kbd \
    mark q s samp small span strike strong sub sup svg path tt u var iframe script style nobr";
/// Tags that end a paragraph.
const BLOCK_TAGS: &str = "aside blockquote br dd details div dl dt h1 h2 h3 h4 h5 h6 hr li ol p \
    pre section summary table tbody td tfoot th thead tr ul";

/// Markdown with the same text. Tags are found by a pattern, since a tokenizer would take
/// placeholders and comparisons for tags too.
pub(super) fn without_html(written: &str) -> String {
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
        |whole: &str, name: &str, attributes: &str| in_place_of(whole, name, attributes, &text)
    );
    text.into_owned()
}

/// What stands for `whole`, which is a span of code if it has no `name`, and else looks like a tag
/// in `text`.
fn in_place_of(whole: &str, name: &str, attributes: &str, text: &str) -> String {
    let name = name.to_ascii_lowercase();
    let is_surely_tag =
        whole.starts_with("</") || whole.ends_with("/>") || attributes.contains('=');
    let is_bare_inline_tag = || is_in(INLINE_TAGS, &name) && attributes.trim().is_empty();
    let is_closed = || text.contains(&format!("</{}>", whole.trim_matches(['<', '>'])));
    let placeholder = || format!("\\{whole}");
    match name.as_str() {
        "" => whole.to_owned(),
        "code" | "tt" if text.contains("</code>") || text.contains("</tt>") => "`".to_owned(),
        "code" | "tt" => placeholder(),
        "td" | "th" => " ".to_owned(),
        _ if is_in(BLOCK_TAGS, &name) => "\n\n".to_owned(),
        "path" | "input" | "var" if !is_surely_tag => placeholder(),
        _ if is_surely_tag || is_bare_inline_tag() || is_closed() => String::new(),
        _ => placeholder(),
    }
}

pub(super) fn without_markdown(written: &str) -> String {
    let mut text = String::with_capacity(written.len());
    let mut in_image = false;
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH;
    for (event, range) in Parser::new_ext(written, options).into_offset_iter() {
        // In `a*b*c` the stars are wildcards or multiplication.
        let is_inside_word = || {
            let before = written.get(..range.start).unwrap_or_default();
            before.ends_with(|last: char| last.is_ascii_alphanumeric())
        };
        match event {
            Event::Start(Tag::Image { .. }) => in_image = true,
            Event::End(TagEnd::Image) => in_image = false,
            _ if in_image => {}
            Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis) if is_inside_word() => {
                text.push('*');
            }
            Event::Start(Tag::Link {
                link_type: LinkType::Autolink,
                ..
            }) => text.push(' '),
            Event::Code(code) if code.starts_with("http") => {
                text.push(KEEP);
                text.push_str(&code);
            }
            Event::Text(piece)
            | Event::Code(piece)
            | Event::InlineHtml(piece)
            | Event::Html(piece) => text.push_str(&piece),
            Event::SoftBreak | Event::HardBreak | Event::Start(Tag::List(_)) => text.push(' '),
            Event::End(TagEnd::TableCell) => text.push_str(", "),
            Event::End(tag) if ends_sentence(tag) => {
                text.truncate(text.trim_end().trim_end_matches(',').len());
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

fn ends_sentence(tag: TagEnd) -> bool {
    matches!(
        tag,
        TagEnd::Paragraph
            | TagEnd::Heading(_)
            | TagEnd::Item
            | TagEnd::CodeBlock
            | TagEnd::TableRow
            | TagEnd::TableHead
    )
}
