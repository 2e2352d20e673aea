//! What a docs page, or a script that it loads, names as the place of its API's description.

mod address;
mod anchors;
mod found;
mod markup;
mod script;

use lazy_regex::regex;
use url::Url;

use crate::text::decode;
use crate::written;
pub use address::file_behind;
use address::resolved;
pub use found::SpecLinks;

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

pub fn is_page(bytes: &[u8]) -> bool {
    written::is_html(&decode(bytes).lossy())
}
