//! An operation's path, parsed once.

/// A path such as `/repos/{owner}/{repo}.{format}?kind=full`.
///
/// Real sources put more than a path there: a fixed query string, a `#fragment` that only keeps
/// two keys apart, or RFC 6570's `{?a,b}`, which repeats the query parameters.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Template {
    /// What stands between the slashes. A trailing slash gives a last, empty segment.
    pub segments: Vec<Vec<Part>>,
    /// `None` for a key with no `=`.
    pub query: Vec<(String, Option<Vec<Part>>)>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Part {
    Text(String),
    /// `spans` is for `{+name}` and `{name*}`, whose value may hold slashes.
    Input {
        name: String,
        spans: bool,
    },
}

impl Template {
    pub fn parse(path: &str) -> Self {
        let path = path.trim().split('#').next().unwrap_or_default();
        let path = path.split("{?").next().unwrap_or_default();
        let (path, query) = split_outside_braces(path, '?').unwrap_or((path, ""));
        let mut segments = Vec::new();
        let mut rest = path.strip_prefix('/').unwrap_or(path);
        while let Some((segment, after)) = split_outside_braces(rest, '/') {
            segments.push(parts(segment));
            rest = after;
        }
        segments.push(parts(rest));
        let pair = |pair: &str| match pair.split_once('=') {
            Some((key, value)) => (key.to_owned(), Some(parts(value))),
            None => (pair.to_owned(), None),
        };
        Self {
            segments,
            query: query
                .split('&')
                .filter(|pair| !pair.is_empty())
                .map(pair)
                .collect(),
        }
    }

    /// The names of the placeholders between the slashes.
    pub fn path_inputs(&self) -> impl Iterator<Item = &str> {
        self.segments.iter().flatten().filter_map(Part::input)
    }

    /// The names of the placeholders in the query that is written after the path.
    pub fn query_inputs(&self) -> impl Iterator<Item = &str> {
        let values = self.query.iter().filter_map(|(_, value)| value.as_ref());
        values.flatten().filter_map(Part::input)
    }

    /// The fixed text of each segment that has any.
    pub fn fixed_text(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.segments.iter().flatten().filter_map(Part::text)
    }

    /// Whether the path ends by naming one item, as `/pets/{id}` and `/pets/{id}.json` do.
    pub fn ends_with_input(&self) -> bool {
        let last = self.segments.iter().rfind(|segment| !segment.is_empty());
        last.is_some_and(|segment| {
            let is_suffix =
                |text: &str| text.starts_with('.') || !text.contains(char::is_alphanumeric);
            // OData writes `/Pets({id})`.
            let is_in_brackets = segment
                .last()
                .and_then(Part::text)
                .is_some_and(|end| end.ends_with(')'))
                && segment.len() > 2;
            is_in_brackets
                || (segment.first().is_some_and(|part| part.input().is_some())
                    && segment.iter().filter_map(Part::text).all(is_suffix))
        })
    }
}

impl Part {
    pub fn input(&self) -> Option<&str> {
        if let Self::Input { name, .. } = self {
            Some(name)
        } else {
            None
        }
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self {
            Some(text)
        } else {
            None
        }
    }
}

fn split_outside_braces(text: &str, separator: char) -> Option<(&str, &str)> {
    let mut depth = 0_usize;
    let (at, _) = text.char_indices().find(|(_, character)| {
        match character {
            '{' => depth += 1,
            '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && *character == separator
    })?;
    Some((text.get(..at)?, text.get(at + 1..)?))
}

fn parts(mut text: &str) -> Vec<Part> {
    let mut parts = Vec::new();
    while let Some((before, inside, after)) = text.find('{').and_then(|at| {
        let (before, braced) = text.split_at(at);
        let (inside, after) = split_outside_braces(braced, '}')?;
        Some((before, inside.trim_matches(['{', '}']), after))
    }) {
        if !before.is_empty() {
            parts.push(Part::Text(before.to_owned()));
        }
        // Routers leak their syntax into sources: `{path:.*}`, `{*rest}`, `{name=shelves/*}`.
        let (marked, pattern) = inside.split_once([':', '=']).unwrap_or((inside, ""));
        let name = marked.trim_matches(['+', '*', '?', ' ']);
        let spans = marked.contains(['+', '*'])
            || matches!(pattern, ".*" | ".+" | "path" | "**")
            || pattern.contains("/*");
        parts.push(Part::Input {
            name: name.to_owned(),
            spans,
        });
        text = after;
    }
    if !text.is_empty() {
        parts.push(Part::Text(text.to_owned()));
    }
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    fn input(name: &str, spans: bool) -> Part {
        Part::Input {
            name: name.into(),
            spans,
        }
    }

    #[test]
    fn a_query_string_is_kept_and_a_fragment_dropped() {
        let template = Template::parse("/find?kind=book&q={term}&raw#second");
        assert_eq!(template.segments, [[Part::Text("find".into())]]);
        assert_eq!(
            template.query,
            [
                ("kind".into(), Some(vec![Part::Text("book".into())])),
                ("q".into(), Some(vec![input("term", false)])),
                ("raw".into(), None)
            ]
        );
    }

    #[test]
    fn router_syntax_is_read_as_a_placeholder() {
        for (path, expected) in [
            ("/{+name}", input("name", true)),
            ("/{name=shelves/*}", input("name", true)),
            ("/{name:.*}", input("name", true)),
            ("/{name:[0-9]{3}}", input("name", false)),
            ("/{{name}}", input("name", false)),
            ("/{name}{?page,size}", input("name", false)),
        ] {
            assert_eq!(Template::parse(path).segments, [[expected]], "{path}");
        }
    }
}
