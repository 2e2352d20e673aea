//! Naming fields of an answer: the owner's sets of them, and an agent's selection.

use footbridge_api::Json;
use footbridge_api::json::{Fate, Sift};

/// The way down to a field. Arrays add no step.
#[derive(Clone, Copy)]
pub(crate) struct Trail<'t> {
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
pub(crate) const ANCHOR: char = '^';

/// Fields by the end of their path, in any case: `email` is every field of that name, `author.email`
/// only those directly in an `author`, and `^email` only the one at the top of the answer.
#[derive(Debug, Default)]
pub struct FieldSet(Vec<FieldPath>);

#[derive(Debug)]
struct FieldPath {
    path: String,
    is_anchored: bool,
}

impl FieldSet {
    pub(crate) fn new<'a>(paths: impl IntoIterator<Item = &'a String>) -> Self {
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

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn has(&self, trail: &Trail<'_>) -> bool {
        self.0
            .iter()
            .any(|own| ends(&own.path, trail, own.is_anchored))
    }

    /// Whether the set names this very field, by its path from the top.
    pub(crate) fn has_anchored(&self, trail: &Trail<'_>) -> bool {
        self.0
            .iter()
            .any(|own| own.is_anchored && ends(&own.path, trail, true))
    }

    /// As `has`, for a document whose top is not known.
    pub(crate) fn has_anywhere(&self, trail: &Trail<'_>) -> bool {
        self.0.iter().any(|own| ends(&own.path, trail, false))
    }

    pub(crate) fn has_path(&self, path: &str) -> bool {
        Trail::along(path, None, |trail| {
            trail.is_some_and(|trail| self.has(trail))
        })
    }

    /// Whether any of the fields has this name, wherever it is.
    pub(crate) fn has_name(&self, name: &str) -> bool {
        self.names().any(|own| before(name, own).is_some())
    }

    /// Whether the text could name one of the fields.
    pub(crate) fn may_be_named_in(&self, text: &str) -> bool {
        if self.is_empty() {
            return false;
        }
        let text = text.to_ascii_lowercase();
        self.names()
            .any(|name| text.contains(&name.to_ascii_lowercase()))
    }

    /// Whether any of the fields is inside one of this name.
    pub(crate) fn is_under(&self, name: &str) -> bool {
        self.paths().any(|path| {
            path.rsplit('.')
                .skip(1)
                .any(|own| own.eq_ignore_ascii_case(name))
        })
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|own| own.path.as_str())
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.paths().map(last_step)
    }
}

pub(crate) fn last_step(path: &str) -> &str {
    path.rsplit_once('.').map_or(path, |(_, last)| last)
}

pub(crate) fn without_anchor(path: &str) -> &str {
    path.trim().trim_start_matches(ANCHOR)
}

/// The fields in an entry such as `email, login`.
pub(crate) fn split_list(entry: &str) -> impl Iterator<Item = &str> {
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
fn without_array_marks(path: &str) -> String {
    path.trim()
        .replace("[]", "")
        .replace("[*]", "")
        .trim_start_matches("$.")
        .trim_start_matches('.')
        .to_owned()
}

/// The fields that an agent asked for, as dotted paths from the answer or from each item of a list.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Selection(pub Vec<String>);

impl Selection {
    const MAX_FIELDS: usize = 200;

    /// Also takes the list as JSON text or with commas between, as some clients send it.
    pub fn read(value: &Json<'_>) -> Result<Option<Self>, &'static str> {
        const WANTED: &str =
            "must be a list of at most 200 field names, such as [\"id\", \"author.name\"]";
        let names: Vec<&str> = match value {
            Json::Null => return Ok(None),
            Json::String(text) if text.starts_with('[') => {
                return Self::read(&Json::parse(text).map_err(|_| WANTED)?);
            }
            Json::String(text) => text.split(',').collect(),
            Json::Array(items) => items
                .iter()
                .map(Json::as_str)
                .collect::<Option<_>>()
                .ok_or(WANTED)?,
            _ => return Err(WANTED),
        };
        if names.len() > Self::MAX_FIELDS || names.iter().any(|name| name.len() > 300) {
            return Err(WANTED);
        }
        let paths = names
            .into_iter()
            .map(without_array_marks)
            .filter(|path| !path.is_empty());
        Ok(Some(Self(paths.collect())).filter(|selection| !selection.0.is_empty()))
    }

    pub fn is_everything(&self) -> bool {
        self.0.iter().any(|path| path == "*")
    }
}

/// What is left of `path` below the field `name`: empty where the path ends there.
pub(crate) fn below<'p>(path: &'p str, name: &str) -> Option<&'p str> {
    let rest = path.strip_prefix(name).or_else(|| path.strip_prefix('*'))?;
    if rest.is_empty() {
        Some(rest)
    } else {
        rest.strip_prefix('.')
    }
}

/// Whether a dotted path leads to a field anywhere in the value.
pub(crate) fn exists(value: &Json<'_>, path: &str) -> bool {
    let leads = |(name, member): &(std::borrow::Cow<'_, str>, Json<'_>)| {
        below(path, name).is_some_and(|rest| rest.is_empty() || exists(member, rest))
    };
    value.members().iter().any(leads) || value.items().iter().any(|item| exists(item, path))
}

/// Removes every field that no path leads to or through.
pub(crate) fn keep(value: &mut Json<'_>, paths: &[impl AsRef<str>]) {
    Sieve::new(paths, |_| false).sift(value);
}

/// The items of a list have the same fields in the same order, so each place remembers what became of its field.
pub(crate) struct Sieve {
    /// In order, so that those with one beginning are found by halving.
    paths: Vec<String>,
    /// For fields that stay although no path leads to them.
    spares: fn(&str) -> bool,
    places: Vec<(String, Fate<Sieve>)>,
}

impl Sift for Sieve {
    #[inline]
    fn fate(&mut self, place: usize, name: &str) -> Fate<&mut Self> {
        if self
            .places
            .get(place)
            .is_none_or(|(known, _)| known != name)
        {
            self.decide(place, name);
        }
        match self.places.get_mut(place) {
            Some((_, Fate::Sifted(inner))) => Fate::Sifted(inner),
            Some((_, Fate::Whole)) => Fate::Whole,
            _ => Fate::Gone,
        }
    }
}

impl Sieve {
    pub fn new(paths: &[impl AsRef<str>], spares: fn(&str) -> bool) -> Self {
        let mut paths: Vec<_> = paths.iter().map(|path| path.as_ref().to_owned()).collect();
        paths.sort_unstable();
        Self {
            paths,
            spares,
            places: Vec::new(),
        }
    }

    /// What is left of each path that leads to or through a field of this name.
    fn rests_below(&self, name: &str) -> Vec<&str> {
        let from = |start: &str| {
            let first = self.paths.partition_point(|path| path.as_str() < start);
            self.paths.get(first..).unwrap_or_default()
        };
        let step = format!("{name}.");
        let to_it = from(name).first().filter(|path| *path == name).into_iter();
        let through_it = from(&step)
            .iter()
            .take_while(|path| path.starts_with(&step));
        let through_any = from("*").iter().take_while(|path| path.starts_with('*'));
        to_it
            .chain(through_it)
            .chain(through_any)
            .filter_map(|path| below(path, name))
            .collect()
    }

    fn decide(&mut self, place: usize, name: &str) {
        let rests = self.rests_below(name);
        let fate = match rests.as_slice() {
            _ if rests.contains(&"") || (self.spares)(name) => Fate::Whole,
            [] => Fate::Gone,
            _ => Fate::Sifted(Sieve::new(&rests, self.spares)),
        };
        match self.places.get_mut(place) {
            Some(known) => *known = (name.to_owned(), fate),
            None => self.places.push((name.to_owned(), fate)),
        }
    }

    fn sift(&mut self, value: &mut Json<'_>) {
        match value {
            Json::Array(items) => items.iter_mut().for_each(|item| self.sift(item)),
            Json::Object(members) => {
                let mut places = 0..;
                members.retain_mut(|(name, member)| {
                    match self.fate(places.next().unwrap_or_default(), name) {
                        Fate::Sifted(inner) => {
                            inner.sift(member);
                            true
                        }
                        fate => matches!(fate, Fate::Whole),
                    }
                });
            }
            _ => {}
        }
    }
}

/// The value at a dotted path through objects; the empty path is the value itself.
pub(crate) fn at<'v, 'j>(value: &'v Json<'j>, path: &str) -> Option<&'v Json<'j>> {
    if path.is_empty() {
        return Some(value);
    }
    value
        .members()
        .iter()
        .find_map(|(name, member)| at(member, below(path, name)?))
}

/// Removes the value at a dotted path, and any object that this leaves empty.
pub(crate) fn take<'j>(value: &mut Json<'j>, path: &str) -> Option<Json<'j>> {
    if path.is_empty() {
        return Some(std::mem::replace(value, Json::Object(Vec::new())));
    }
    let Json::Object(members) = value else {
        return None;
    };
    let (place, taken) = members
        .iter_mut()
        .enumerate()
        .find_map(|(place, (name, member))| Some((place, take(member, below(path, name)?)?)))?;
    if members
        .get(place)
        .is_some_and(|(_, left)| left.members().is_empty())
    {
        members.remove(place);
    }
    Some(taken)
}

pub(crate) fn at_mut<'v, 'j>(value: &'v mut Json<'j>, path: &str) -> Option<&'v mut Json<'j>> {
    match value {
        _ if path.is_empty() => Some(value),
        Json::Object(members) => members
            .iter_mut()
            .find_map(|(name, member)| at_mut(member, below(path, name)?)),
        _ => None,
    }
}
