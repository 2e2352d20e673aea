//! What a docs page, or a script that it loads, names as the place of its API's description.

mod anchors;
mod markup;
mod script;

use indexmap::IndexSet;
use lazy_regex::{regex, regex_captures};
use url::Url;

use crate::text::decode;
use crate::written;

#[derive(Debug, Default)]
pub struct SpecLinks {
    /// A description that stands in the page itself.
    pub inline: Option<String>,
    pub descriptions: IndexSet<Url>,
    /// Scripts and settings that name the descriptions. What they name is relative to the page.
    pub settings: IndexSet<Url>,
    /// Links that look as if they led to API docs, the likeliest first.
    pub pages: IndexSet<Url>,
}

impl SpecLinks {
    /// `headers` are the values of the answer's `Link` headers.
    pub fn of_page<'h>(bytes: &[u8], page: &Url, headers: impl Iterator<Item = &'h str>) -> Self {
        let mut links = Self::default();
        for header in headers {
            links.read_link_header(header, page);
        }
        let html = decode(bytes).lossy();
        let anchors = markup::read(&html, page, &mut links);
        // A page that says where its description is needs no guess from the wording of its links.
        if links.descriptions.is_empty() && links.settings.is_empty() {
            links.read_anchors(anchors, page);
        }
        links
    }

    /// `service-desc` is the relation that RFC 8631 gives to an API's description.
    fn read_link_header(&mut self, header: &str, page: &Url) {
        for found in regex!(r"<([^<>]+)>[^<]*service-desc").captures_iter(header) {
            let (_, [target]) = found.extract();
            self.descriptions.extend(resolved(page, target));
        }
    }
}

/// The file that a page on GitHub shows.
pub fn file_behind(link: &Url) -> Option<Url> {
    let is_github = matches!(link.host_str(), Some("github.com" | "www.github.com"));
    if !is_github || link.scheme() != "https" {
        return None;
    }
    let (_, repository, rest) = regex_captures!(r"^(/[^/]+/[^/]+)/(?:blob|raw)(/.+)", link.path())?;
    let raw = format!("https://raw.githubusercontent.com{repository}{rest}");
    Url::parse(&raw).ok()
}

pub fn is_page(bytes: &[u8]) -> bool {
    written::is_html(&decode(bytes).lossy())
}

/// `None` for what is no web address, or has a part that a script would fill in.
fn resolved(base: &Url, written: &str) -> Option<Url> {
    let mut link = base.join(written.trim()).ok()?;
    if !matches!(link.scheme(), "http" | "https") || written.contains("${") {
        return None;
    }
    link.set_fragment(None);
    Some(link)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_github_page_means_its_file() {
        let behind = |link: &str| file_behind(&link.parse().unwrap()).map(String::from);
        assert_eq!(
            behind("https://github.com/o/r/blob/main/api/spec.yaml#L3").unwrap(),
            "https://raw.githubusercontent.com/o/r/main/api/spec.yaml"
        );
        assert_eq!(
            behind("https://github.com/o/r/issues/1")
                .or(behind("https://example.com/o/r/blob/main/a")),
            None
        );
    }
}
