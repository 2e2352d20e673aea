//! Which of a page's ordinary links may lead to a description, by their address and wording.

use lazy_regex::{Regex, regex, regex_is_match};
use url::Url;

use super::{SpecLinks, file_behind};

/// A label this long is a sentence, which may mention docs without leading to them.
const SENTENCE_BYTES: usize = 40;

pub(super) struct Anchor {
    pub link: Url,
    pub label: String,
}

/// What a link seems to lead to, the most promising first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Target {
    Description,
    ApiDocs,
    OtherDocs,
}

impl SpecLinks {
    pub(super) fn read_anchors(&mut self, anchors: Vec<Anchor>, page: &Url) {
        let mut ranked = Vec::new();
        for Anchor { link, label } in anchors {
            if link == *page {
                continue;
            }
            match likely_target(&link, &label) {
                Some(Target::Description) => {
                    self.descriptions.insert(file_behind(&link).unwrap_or(link));
                }
                Some(target) => {
                    let is_elsewhere = link.origin() != page.origin();
                    ranked.push(((is_elsewhere, target), link));
                }
                None => {}
            }
        }
        ranked.sort_by(|(one, _), (other, _)| one.cmp(other));
        self.pages.extend(ranked.into_iter().map(|(_, link)| link));
    }
}

fn likely_target(link: &Url, label: &str) -> Option<Target> {
    let path = link.path().to_lowercase();
    let label = label.trim().to_lowercase();
    let says = |words: &Regex| {
        words.is_match(&path) || (label.len() < SENTENCE_BYTES && words.is_match(&label))
    };
    let description_words = regex!(r"openapi|swagger|postman|api-docs|\bspec");
    let api_docs_words = regex!(r"swagger|redoc|openapi|api[ _/-]?(doc|ref)|docs?/api");
    let docs_words = regex!(r"\b(docs|documentation|developers?|reference)\b");
    let is_data_file = regex_is_match!(r"\.(json|ya?ml)$|api-docs$", &path);
    // An import must not call the API itself.
    let is_endpoint = regex_is_match!(r"/api/v?[0-9]", &path);
    if is_data_file && says(description_words) {
        Some(Target::Description)
    } else if says(api_docs_words) || label == "api" {
        Some(Target::ApiDocs)
    } else if says(docs_words) && !is_endpoint {
        Some(Target::OtherDocs)
    } else {
        None
    }
}
