//! What a page's tags name: a viewer's description or settings, and links to other pages.

use std::borrow::Cow;

use html5gum::{StartTag, Token};
use lazy_regex::regex_is_match;
use url::Url;

use super::anchors::Anchor;
use super::{SpecLinks, resolved};
use crate::written;

/// With these, Redoc, RapiDoc and Stoplight Elements are told where the description is.
const DESCRIPTION_ATTRIBUTES: [&str; 2] = ["spec-url", "apidescriptionurl"];
/// These have other uses too, so they count only on a tag whose id names a viewer.
const VIEWER_ATTRIBUTES: [&str; 2] = ["data-url", "data-source"];
/// A page that only sends the browser on is followed as if it had a link with this label.
const REFRESH_LABEL: &str = "api docs";

type Tag = StartTag<usize>;

struct PageReader<'l> {
    links: &'l mut SpecLinks,
    /// What relative links start from: the page, until a `base` tag says otherwise.
    base: Url,
    anchors: Vec<Anchor>,
    is_in_anchor: bool,
    is_in_script: bool,
}

/// Adds to `links` what the page names outright, and gives its links to other pages.
pub(super) fn read(html: &str, page: &Url, links: &mut SpecLinks) -> Vec<Anchor> {
    let mut reader = PageReader {
        links,
        base: page.clone(),
        anchors: Vec::new(),
        is_in_anchor: false,
        is_in_script: false,
    };
    for token in written::tokens(html) {
        match token {
            Token::StartTag(tag) => {
                reader.read_viewer_attributes(&tag);
                reader.read_tag(&tag);
            }
            Token::String(text) => reader.read_text(&text.value),
            Token::EndTag(tag) => {
                reader.is_in_anchor &= &**tag.name != b"a";
                reader.is_in_script = false;
            }
            _ => {}
        }
    }
    reader.anchors
}

impl PageReader<'_> {
    /// A viewer can be set up on a tag of any name.
    fn read_viewer_attributes(&mut self, tag: &Tag) {
        for name in DESCRIPTION_ATTRIBUTES {
            self.links.descriptions.extend(self.link_in(tag, name));
        }
        let id = attribute(tag, "id").unwrap_or_default();
        if regex_is_match!(r"swagger|api-reference|scalar|redoc", &id) {
            for name in VIEWER_ATTRIBUTES {
                self.links.descriptions.extend(self.link_in(tag, name));
            }
        }
        if let Some(settings) = attribute(tag, "data-configuration") {
            self.links.read_settings(&settings, &self.base);
        }
        if self.links.inline.is_none() {
            self.links.inline = attribute(tag, "apidescriptiondocument").map(Cow::into_owned);
        }
    }

    fn read_tag(&mut self, tag: &Tag) {
        self.is_in_script = &**tag.name == b"script";
        match &**tag.name {
            b"base" => {
                if let Some(base) = self.link_in(tag, "href") {
                    self.base = base;
                }
            }
            b"link" if attribute(tag, "rel").is_some_and(|rel| rel.contains("service-desc")) => {
                self.links.descriptions.extend(self.link_in(tag, "href"));
            }
            b"script" => {
                let script = self.link_in(tag, "src");
                self.links
                    .settings
                    .extend(script.filter(is_viewer_settings));
            }
            b"iframe" => self.add_anchor(self.link_in(tag, "src"), ""),
            b"meta" if attribute(tag, "http-equiv").is_some() => {
                self.add_anchor(self.refresh_target(tag), REFRESH_LABEL);
            }
            b"a" => {
                let link = self.link_in(tag, "href");
                self.is_in_anchor = link.is_some();
                self.add_anchor(link, "");
            }
            _ => {}
        }
    }

    fn read_text(&mut self, text: &[u8]) {
        let text = written::token_text(text);
        if self.is_in_script {
            self.links.read_script(&text, &self.base);
        } else if self.is_in_anchor
            && let Some(anchor) = self.anchors.last_mut()
        {
            anchor.label += &text;
        }
    }

    fn add_anchor(&mut self, link: Option<Url>, label: &str) {
        if let Some(link) = link {
            let label = label.to_owned();
            self.anchors.push(Anchor { link, label });
        }
    }

    fn link_in(&self, tag: &Tag, name: &str) -> Option<Url> {
        resolved(&self.base, &attribute(tag, name)?)
    }

    /// Where a refresh such as `0; url=/docs` sends the browser.
    fn refresh_target(&self, tag: &Tag) -> Option<Url> {
        let content = attribute(tag, "content")?;
        let (_, target) = content.split_once('=')?;
        resolved(&self.base, target)
    }
}

fn attribute<'t>(tag: &'t Tag, name: &str) -> Option<Cow<'t, str>> {
    let found = tag.attributes.get(name.as_bytes())?;
    Some(written::token_text(&found.value))
}

/// Whether a script is, by its name, the one that tells Swagger UI which description to show.
fn is_viewer_settings(script: &Url) -> bool {
    regex_is_match!(
        r"(swagger[\w-]*(init\w*|config)|initializer|^[^.]*swagger[^.]*/index)\.js$",
        script.path()
    )
}
