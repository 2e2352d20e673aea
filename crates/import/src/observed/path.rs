//! Addresses as people write them, and the values in their paths.

use footbridge_api::words;
use lazy_regex::{regex_captures, regex_is_match, regex_replace_all};
use percent_encoding::percent_decode_str;
use url::Url;

/// A written URL, which may have placeholders anywhere.
#[derive(Debug, Clone, Default)]
pub(crate) struct Address {
    /// As written, up to the path.
    pub start: String,
    pub segments: Vec<String>,
    pub query: Vec<(String, String)>,
}

impl Address {
    pub fn split(written: &str) -> Self {
        let written = written.trim().split('#').next().unwrap_or_default();
        let (rest, query) = written.split_once('?').unwrap_or((written, ""));
        let after_scheme = rest.find("://").map_or(0, |at| at + 3);
        let (start, path) = rest.split_at(
            rest.get(after_scheme..)
                .and_then(|tail| tail.find('/'))
                .map_or(rest.len(), |at| after_scheme + at),
        );
        Self {
            start: start.to_owned(),
            segments: path.split('/').skip(1).map(str::to_owned).collect(),
            query: form_pairs(query),
        }
    }

    /// With no name or password. `None` where the start is missing, or is a placeholder.
    pub fn origin(&self) -> Option<String> {
        let start = self
            .start
            .rsplit_once('@')
            .map_or(self.start.clone(), |(before, host)| {
                before
                    .split_inclusive("://")
                    .next()
                    .filter(|scheme| scheme.ends_with('/'))
                    .unwrap_or_default()
                    .to_owned()
                    + host
            });
        let is_local = regex_is_match!(r"^(localhost|[0-9.]+)(:|$)", &start);
        let url = Url::parse(&if start.contains("://") {
            start.clone()
        } else {
            format!("{}://{start}", if is_local { "http" } else { "https" })
        })
        .ok()?;
        (matches!(url.scheme(), "http" | "https") && !start.contains(['{', '<', '$', '[']))
            .then(|| url.origin().ascii_serialization())
    }
}

pub(crate) fn form_pairs(text: &str) -> Vec<(String, String)> {
    url::form_urlencoded::parse(text.as_bytes())
        .into_owned()
        .collect()
}

/// Whether the text can only be a value: a number, a date, an address, or something random.
pub(crate) fn is_identifier(text: &str) -> bool {
    let digits = text.bytes().filter(u8::is_ascii_digit).count();
    let is_lower = |letter: char| letter.is_ascii_lowercase();
    let changes_of_case = text
        .chars()
        .zip(text.chars().skip(1))
        .filter(|(one, next)| is_lower(*one) && next.is_ascii_uppercase())
        .count();
    regex_is_match!(
        r"^[-+]?[0-9][0-9.,:_T+Z-]*$|.@.|^[A-Z]{2,10}-[0-9]+$|^[0-9a-f]{20,}$",
        text
    ) || (digits >= 3
        && regex_is_match!(r"[0-9]{4}|[0-9][A-Za-z]+[0-9]+[A-Za-z]", text)
        && !regex_is_match!(r"(?i-u)^(iso|rfc|v)[-_]?[0-9]", text))
        || (text.len() >= 16 && changes_of_case * 4 + digits * 3 >= text.len())
        || (text.len() >= 32 && !text.contains(['-', '_']) && digits > 0)
}

/// A path in which each placeholder, however it is written, and each value is `{name}`. `is_value`
/// knows values that do not look like one, given the segments so far.
pub(crate) fn template(segments: &[String], is_value: &dyn Fn(&[String], &str) -> bool) -> String {
    let mut done: Vec<String> = Vec::new();
    let mut thing = String::new();
    for (at, written) in segments.iter().enumerate() {
        let marked = with_braces(written);
        let decoded = percent_decode_str(written).decode_utf8_lossy();
        let (stem, ending) = regex_captures!(
            r"^(.+?)(\.(?:json|xml|csv|ya?ml)|:[a-z][A-Za-z]+)$",
            &decoded
        )
        .map_or((&*decoded, ""), |(_, stem, ending)| (stem, ending));
        // `/2010-04-01/`, `/1/` and `/api/2.0/` come before any thing, and are versions.
        let is_version = thing.is_empty()
            && at + 1 < segments.len()
            && regex_is_match!(
                r"^([0-9]{1,2}(\.[0-9]+)*|[0-9]{4}-[0-9]{2}(-[0-9]{2})?)$",
                stem
            )
            || (done.last().is_some_and(|last| last == "api")
                && regex_is_match!(r"^[0-9][0-9.-]*$", stem));
        if marked.contains('{') {
            done.push(marked.into_owned());
        } else if !is_version && (is_identifier(stem) || is_value(&done, stem)) {
            done.push(unused_placeholder(&thing, &done, segments) + ending);
        } else {
            if !is_version && !regex_is_match!(r"^(api|rest|v[0-9].*)$", stem) {
                let mut words = words::split(stem);
                if let Some(last) = words.last_mut() {
                    *last = words::singular(last);
                }
                thing = words.join("_");
            }
            done.push(written.clone());
        }
    }
    done.iter().map(|segment| format!("/{segment}")).collect()
}

/// Writes each placeholder, such as `:id`, `<id>` or `{{id}}`, as `{id}`.
fn with_braces(written: &str) -> std::borrow::Cow<'_, str> {
    regex_replace_all!(
        "\\{\\{\\s*\\$?([^{}]+?)\\s*\\}\\}|\\$\\{(\\w+)\\}|<(?:\\w+:)?([\\w-]+)>|^\\[\
             ([\\w-]+)\\]|^[:$]([A-Za-z_][\\w-]*)|%7B(\\w+)%7D|^((?:YOUR_)[A-Z_]+|[A-Z_]+_ID)$",
        written,
        |_, a: &str, b: &str, c: &str, d: &str, e: &str, f: &str, g: &str| format!(
            "{{{}}}",
            [a, b, c, d, e, f, g]
                .concat()
                .replace([':', '=', '*', '+', '?', '/'], "_")
        )
    )
}

/// Names a value after the thing before it, with a number where the path has that name already.
fn unused_placeholder(thing: &str, done: &[String], segments: &[String]) -> String {
    let base = if thing.is_empty() {
        "id".to_owned()
    } else {
        format!("{thing}_id")
    };
    let is_taken = |name: &str| {
        done.iter()
            .chain(segments)
            .any(|other| other.contains(name))
    };
    let mut name = format!("{{{base}}}");
    let mut number = 1;
    while is_taken(&name) {
        number += 1;
        name = format!("{{{base}_{number}}}");
    }
    name
}
