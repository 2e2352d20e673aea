//! A model's text as HTML that runs nothing and loads nothing.

use maud::{Markup, PreEscaped};
use pulldown_cmark::{Alignment, Event, HeadingLevel, Options, Parser, Tag, TagEnd};

pub fn markdown(text: &str) -> Markup {
    let mut open_links = Vec::new();
    let harmless = |event| match event {
        Event::Html(html) | Event::InlineHtml(html) => Some(Event::Text(html)),
        // An image becomes a link to it. The title shows where any link leads.
        Event::Start(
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
            },
        ) => {
            let is_web = url::Url::parse(&dest_url)
                .is_ok_and(|url| matches!(url.scheme(), "http" | "https"));
            open_links.push(is_web);
            is_web.then(|| {
                Event::Start(Tag::Link {
                    link_type,
                    title: dest_url.clone(),
                    dest_url,
                    id,
                })
            })
        }
        Event::End(TagEnd::Link | TagEnd::Image) => open_links
            .pop()
            .unwrap_or(false)
            .then_some(Event::End(TagEnd::Link)),
        Event::Start(Tag::Heading { .. }) => Some(Event::Start(Tag::Heading {
            level: HeadingLevel::H3,
            id: None,
            classes: Vec::new(),
            attrs: Vec::new(),
        })),
        Event::End(TagEnd::Heading(_)) => Some(Event::End(TagEnd::Heading(HeadingLevel::H3))),
        // Alignment would be an inline style, and a code block's language a class.
        Event::Start(Tag::Table(columns)) => Some(Event::Start(Tag::Table(vec![
            Alignment::None;
            columns.len()
        ]))),
        Event::Start(Tag::CodeBlock(_)) => Some(Event::Start(Tag::CodeBlock(
            pulldown_cmark::CodeBlockKind::Indented,
        ))),
        other => Some(other),
    };
    let mut html = String::new();
    pulldown_cmark::html::push_html(
        &mut html,
        Parser::new_ext(text, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH)
            .filter_map(harmless),
    );
    PreEscaped(html)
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
