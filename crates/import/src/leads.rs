//! What a docs page, or a script that it loads, names as the place of its API's description.

use footbridge_api::Json;
use html5gum::Token;
use indexmap::IndexSet;
use lazy_regex::{regex, regex_is_match};
use serde_json::value::RawValue;
use url::Url;

use crate::written;

#[derive(Debug, Default)]
pub struct Leads {
    /// A description that stands in the page itself.
    pub inline: Option<String>,
    pub descriptions: IndexSet<Url>,
    /// Scripts and settings that name the descriptions. What they name is relative to the page.
    pub settings: IndexSet<Url>,
    /// Links that look as if they led to API docs, the likeliest first.
    pub pages: IndexSet<Url>,
}

/// The file that a page on GitHub shows.
pub fn file_behind(link: &Url) -> Option<Url> {
    let (_, repository, rest) =
        lazy_regex::regex_captures!(r"^(/[^/]+/[^/]+)/(?:blob|raw)(/.+)", link.path())?;
    let is_github = matches!(link.host_str(), Some("github.com" | "www.github.com"))
        && link.scheme() == "https";
    is_github.then(|| {
        Url::parse(&format!(
            "https://raw.githubusercontent.com{repository}{rest}"
        ))
        .ok()
    })?
}

pub fn is_page(bytes: &[u8]) -> bool {
    written::is_html(&encoding_rs::UTF_8.decode(bytes).0)
}

/// Whether a script is, by its name, the one that tells Swagger UI which description to show.
fn is_viewer_settings(script: &Url) -> bool {
    regex_is_match!(
        r"(swagger[\w-]*(init\w*|config)|initializer|^[^.]*swagger[^.]*/index)\.js$",
        script.path()
    )
}

/// Where a refresh such as `0; url=/docs` sends the browser.
fn refresh_target(base: &Url, content: &str) -> Option<Url> {
    let (_, target) = content.split_once('=')?;
    resolved(base, target)
}

impl Leads {
    /// `links` are the answer's `Link` headers.
    pub fn of_page<'l>(bytes: &[u8], page: &Url, links: impl Iterator<Item = &'l str>) -> Self {
        let mut leads = Self::default();
        let mut base = page.clone();
        let html = encoding_rs::UTF_8.decode(bytes).0;
        for link in
            links.flat_map(|links| regex!(r"<([^<>]+)>[^<]*service-desc").captures_iter(links))
        {
            leads
                .descriptions
                .extend(resolved(page, link.extract::<1>().1.concat().as_str()));
        }
        let mut anchors = Vec::<(Url, String)>::new();
        let mut open_anchor = false;
        let mut in_script = false;
        for token in written::tokens(&html) {
            match token {
                Token::StartTag(tag) => {
                    let attribute = |name: &str| {
                        tag.attributes
                            .get(name.as_bytes())
                            .map(|value| String::from_utf8_lossy(&value.value).into_owned())
                    };
                    let link = |name: &str| resolved(&base, &attribute(name)?);
                    let is_viewer = regex_is_match!(
                        r"swagger|api-reference|scalar|redoc",
                        &attribute("id").unwrap_or_default()
                    );
                    let named = ["spec-url", "apidescriptionurl"].into_iter().chain(
                        ["data-url", "data-source"]
                            .into_iter()
                            .filter(|_| is_viewer),
                    );
                    leads.descriptions.extend(named.filter_map(link));
                    if let Some(settings) = attribute("data-configuration") {
                        leads.read_script(&settings, &base, true);
                    }
                    leads.inline = leads.inline.take().or(attribute("apidescriptiondocument"));
                    in_script = &**tag.name == b"script";
                    match &**tag.name {
                        b"base" => base = link("href").unwrap_or(base),
                        b"link"
                            if attribute("rel").is_some_and(|rel| rel.contains("service-desc")) =>
                        {
                            leads.descriptions.extend(link("href"))
                        }
                        b"script" => leads
                            .settings
                            .extend(link("src").filter(is_viewer_settings)),
                        b"iframe" => anchors.extend(link("src").map(|src| (src, String::new()))),
                        b"meta" if attribute("http-equiv").is_some() => {
                            let target = attribute("content")
                                .and_then(|content| refresh_target(&base, &content));
                            anchors.extend(target.map(|target| (target, "api docs".into())));
                        }
                        b"a" => {
                            open_anchor = link("href").is_some();
                            anchors.extend(link("href").map(|href| (href, String::new())));
                        }
                        _ => {}
                    }
                }
                Token::String(text) if in_script => {
                    leads.read_script(&String::from_utf8_lossy(&text.value), &base, false)
                }
                Token::String(text) if open_anchor => {
                    if let Some((_, label)) = anchors.last_mut() {
                        *label += &String::from_utf8_lossy(&text.value);
                    }
                }
                Token::EndTag(tag) => {
                    open_anchor &= &**tag.name != b"a";
                    in_script = false;
                }
                _ => {}
            }
        }
        leads.read_anchors(anchors, page);
        leads
    }

    fn read_anchors(&mut self, anchors: Vec<(Url, String)>, page: &Url) {
        let mut ranked = Vec::new();
        let has_viewer = !self.descriptions.is_empty() || !self.settings.is_empty();
        for (link, label) in anchors
            .into_iter()
            .filter(|(link, _)| link != page && !has_viewer)
        {
            let path = link.path().to_lowercase();
            let label = label.trim().to_lowercase();
            let says = |test: fn(&str) -> bool| test(&path) || (label.len() < 40 && test(&label));
            if regex_is_match!(r"\.(json|ya?ml)$|api-docs$", &path)
                && says(|text| regex_is_match!(r"openapi|swagger|postman|api-docs|\bspec", text))
            {
                self.descriptions.insert(file_behind(&link).unwrap_or(link));
            } else if says(|text| {
                regex_is_match!(r"swagger|redoc|openapi|api[ _/-]?(doc|ref)|docs?/api", text)
            }) || label == "api"
            {
                ranked.push((link.origin() != page.origin(), 0, link));
            } else if says(|text| {
                regex_is_match!(r"\b(docs|documentation|developers?|reference)\b", text)
            }) && !regex_is_match!(r"/api/v?[0-9]", &path)
            {
                ranked.push((link.origin() != page.origin(), 1, link));
            }
        }
        ranked.sort_by_key(|(is_elsewhere, rank, _)| (*is_elsewhere, *rank));
        self.pages.extend(ranked.into_iter().map(|(.., link)| link));
    }

    /// Any script may have a `url`, so unless `is_for_docs` it must name a viewer too.
    pub fn read_script(&mut self, script: &str, page: &Url, is_for_docs: bool) {
        let starts = regex!(r#"(?:^|(?:swaggerDoc|spec|data|content)["']?\s*[:=])\s*(\{)\s*""#)
            .captures_iter(script)
            .filter_map(|found| found.get(1));
        let object_at = |start: lazy_regex::regex::Match<'_>| {
            let object = serde_json::Deserializer::from_str(script.get(start.start()..)?)
                .into_iter::<&RawValue>()
                .next()?
                .ok()?
                .get();
            Json::parse(object)
                .ok()
                .filter(|tree| {
                    tree.get("paths").is_some()
                        && tree.get("openapi").or(tree.get("swagger")).is_some()
                })
                .map(|_| object.to_owned())
        };
        self.inline = self
            .inline
            .take()
            .or_else(|| starts.take(10).find_map(object_at));
        if self.inline.is_some()
            || !(is_for_docs
                || regex_is_match!(r"(?i-u)swagger|redoc|scalar|createApiReference", script))
        {
            return;
        }
        let named = regex!(
            "(?:\\b(url|configUrl|specUrl|spec_url)[\"']?\\s*[:=]|(Redoc)\\.init\\()\\s*[\"'`]\
             ([^\"'`\\s]+)[\"'`]"
        );
        for found in named.captures_iter(&script.replace("\\\"", "\"").replace("\\/", "/")) {
            let link = found.get(3).and_then(|link| resolved(page, link.as_str()));
            // Swagger UI ships with its sample's address, which a site's own settings override.
            let link = link.filter(|link| {
                link.host_str() != Some("petstore.swagger.io") || page.host_str() == link.host_str()
            });
            if found.get(1).is_some_and(|key| key.as_str() == "configUrl") {
                self.settings.extend(link)
            } else {
                self.descriptions.extend(link)
            }
        }
    }
}

fn resolved(base: &Url, written: &str) -> Option<Url> {
    let mut link = base
        .join(written.trim())
        .ok()
        .filter(|link| matches!(link.scheme(), "http" | "https") && !written.contains("${"))?;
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
