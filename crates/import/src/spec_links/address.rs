//! From a link as it is written to the address to fetch.

use lazy_regex::regex_captures;
use url::Url;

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

/// `None` for what is no web address, or has a part that a script would fill in.
pub(super) fn resolved(base: &Url, written: &str) -> Option<Url> {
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
