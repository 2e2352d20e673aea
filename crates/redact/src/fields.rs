//! Naming the fields of an answer that an owner hides or shows.

/// The way down to a field. Arrays add no step.
#[derive(Clone, Copy)]
pub struct Trail<'t> {
    pub name: &'t str,
    pub parent: Option<&'t Trail<'t>>,
}

impl Trail<'_> {
    /// Gives `work` the trail of a dotted path below `parent`.
    pub fn along<T>(
        path: &str,
        parent: Option<&Trail<'_>>,
        work: impl FnOnce(Option<&Trail<'_>>) -> T,
    ) -> T {
        if path.is_empty() {
            return work(parent);
        }
        let (name, rest) = path.split_once('.').unwrap_or((path, ""));
        Trail::along(rest, Some(&Trail { name, parent }), work)
    }
}

/// Before a path, says that it starts at the top of the answer.
pub const ANCHOR: char = '^';

/// Fields by the end of their path, in any case: `email` is every field of that name,
/// `author.email` only those directly in an `author`, and `^email` only the one at the top.
#[derive(Debug, Default)]
pub struct FieldSet(Vec<FieldPath>);

#[derive(Debug)]
struct FieldPath {
    path: String,
    is_anchored: bool,
}

impl FieldSet {
    pub fn new<'a>(paths: impl IntoIterator<Item = &'a String>) -> Self {
        let read = |written: &String| FieldPath {
            path: without_array_marks(without_anchor(written)),
            is_anchored: written.trim_start().starts_with(ANCHOR),
        };
        Self(
            paths
                .into_iter()
                .map(read)
                .filter(|own| !own.path.is_empty())
                .collect(),
        )
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, trail: &Trail<'_>) -> bool {
        self.0
            .iter()
            .any(|own| ends(&own.path, trail, own.is_anchored))
    }

    /// Whether the set names this very field, by its path from the top.
    pub fn has_anchored(&self, trail: &Trail<'_>) -> bool {
        self.0
            .iter()
            .any(|own| own.is_anchored && ends(&own.path, trail, true))
    }

    /// As `has`, for a document whose top is not known.
    pub fn has_anywhere(&self, trail: &Trail<'_>) -> bool {
        self.0.iter().any(|own| ends(&own.path, trail, false))
    }

    pub fn has_path(&self, path: &str) -> bool {
        Trail::along(path, None, |trail| {
            trail.is_some_and(|trail| self.has(trail))
        })
    }

    /// Whether any of the fields has this name, wherever it is.
    pub fn has_name(&self, name: &str) -> bool {
        self.names().any(|own| before(name, own).is_some())
    }

    /// Whether the text could name one of the fields.
    pub fn may_be_named_in(&self, text: &str) -> bool {
        if self.is_empty() {
            return false;
        }
        let text = text.to_ascii_lowercase();
        self.names()
            .any(|name| text.contains(&name.to_ascii_lowercase()))
    }

    /// Whether any of the fields is inside one of this name.
    pub fn is_under(&self, name: &str) -> bool {
        self.paths().any(|path| {
            path.rsplit('.')
                .skip(1)
                .any(|own| own.eq_ignore_ascii_case(name))
        })
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|own| own.path.as_str())
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.paths().map(last_step)
    }
}

pub fn last_step(path: &str) -> &str {
    path.rsplit_once('.').map_or(path, |(_, last)| last)
}

pub fn without_anchor(path: &str) -> &str {
    path.trim().trim_start_matches(ANCHOR)
}

/// The fields in an entry such as `email, login`.
pub fn split_list(entry: &str) -> impl Iterator<Item = &str> {
    entry
        .split([',', ';', '\n'])
        .map(str::trim)
        .filter(|field| !field.is_empty())
}

/// The steps of `path` that stand before `end`, where its last steps are `end`.
fn before<'p>(path: &'p str, end: &str) -> Option<&'p str> {
    let (rest, last) = path.split_at_checked(path.len().checked_sub(end.len())?)?;
    let rest = if rest.is_empty() {
        rest
    } else {
        rest.strip_suffix('.')?
    };
    last.eq_ignore_ascii_case(end).then_some(rest)
}

/// A name with dots in it, as the heading of a column has, counts as that many steps.
fn ends(path: &str, trail: &Trail<'_>, is_anchored: bool) -> bool {
    match before(path, trail.name) {
        Some("") => !is_anchored || trail.parent.is_none(),
        Some(rest) => trail
            .parent
            .is_some_and(|parent| ends(rest, parent, is_anchored)),
        None => !is_anchored && before(trail.name, path).is_some(),
    }
}

/// People write `items[].id`, `items[*].id` and `$.items.id` for the same field.
pub fn without_array_marks(path: &str) -> String {
    path.trim()
        .replace("[]", "")
        .replace("[*]", "")
        .trim_start_matches("$.")
        .trim_start_matches('.')
        .to_owned()
}
