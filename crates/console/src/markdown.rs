//! A model's text as HTML that runs nothing and loads nothing.

use maud::{Markup, PreEscaped};
use pulldown_cmark::{Alignment, CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag, TagEnd};
use url::Url;

/// The higher levels are the page's own.
const HEADING_LEVEL: HeadingLevel = HeadingLevel::H3;

pub fn markdown(text: &str) -> Markup {
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH;
    let mut filter = Filter::default();
    let events = Parser::new_ext(text, options).filter_map(|event| filter.harmless(event));
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    PreEscaped(html)
}

#[derive(Default)]
struct Filter {
    /// For each link that is open, whether its start was kept.
    open_links: Vec<bool>,
}

impl Filter {
    fn harmless<'t>(&mut self, event: Event<'t>) -> Option<Event<'t>> {
        match event {
            Event::Html(html) | Event::InlineHtml(html) => Some(Event::Text(html)),
            Event::Start(tag) => self.start(tag).map(Event::Start),
            Event::End(tag) => self.end(tag).map(Event::End),
            other => Some(other),
        }
    }

    fn start<'t>(&mut self, tag: Tag<'t>) -> Option<Tag<'t>> {
        match tag {
            // An image becomes a link to it. The title shows where any link leads.
            Tag::Link {
                link_type,
                dest_url,
                id,
                ..
            }
            | Tag::Image {
                link_type,
                dest_url,
                id,
                ..
            } => {
                let is_kept = is_web_address(&dest_url);
                self.open_links.push(is_kept);
                is_kept.then_some(Tag::Link {
                    link_type,
                    title: dest_url.clone(),
                    dest_url,
                    id,
                })
            }
            Tag::Heading { .. } => Some(Tag::Heading {
                level: HEADING_LEVEL,
                id: None,
                classes: Vec::new(),
                attrs: Vec::new(),
            }),
            // Alignment would be an inline style, and a code block's language a class.
            Tag::Table(columns) => Some(Tag::Table(vec![Alignment::None; columns.len()])),
            Tag::CodeBlock(_) => Some(Tag::CodeBlock(CodeBlockKind::Indented)),
            other => Some(other),
        }
    }

    fn end(&mut self, tag: TagEnd) -> Option<TagEnd> {
        match tag {
            TagEnd::Link | TagEnd::Image => {
                let was_kept = self.open_links.pop()?;
                was_kept.then_some(TagEnd::Link)
            }
            TagEnd::Heading(_) => Some(TagEnd::Heading(HEADING_LEVEL)),
            other => Some(other),
        }
    }
}

fn is_web_address(address: &str) -> bool {
    Url::parse(address).is_ok_and(|url| matches!(url.scheme(), "http" | "https"))
}

#[cfg(test)]
mod tests {
    use super::markdown;

    #[test]
    fn only_formatting_and_web_links_come_through() {
        for (text, html) in [
            (
                "**Hi** <img src=x onerror=alert(1)>",
                "<p><strong>Hi</strong> &lt;img src=x onerror=alert(1)&gt;</p>\n",
            ),
            (
                "<script>alert(1)</script>",
                "&lt;script&gt;alert(1)&lt;/script&gt;",
            ),
            (
                "[a](JavaScript:alert(1)) [b](/sign-out) ![c](data:image/png;base64,AA)",
                "<p>a b c</p>\n",
            ),
            (
                "![c](https://example.com/c)",
                "<p><a href=\"https://example.com/c\" title=\"https://example.com/c\">c</a></p>\n",
            ),
        ] {
            assert_eq!(markdown(text).0, html);
        }
    }
}
