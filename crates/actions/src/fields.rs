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
    pub fn along<T>(path: &str, parent: Option<&Trail<'_>>, work: impl FnOnce(Option<&Trail<'_>>) -> T) -> T {
        if path.is_empty() {
            return work(parent);
        }
        let (name, rest) = path.split_once('.').unwrap_or((path, ""));
        Trail::along(rest, Some(&Trail { name, parent }), work)
    }
}

/// Fields by the end of their path, in any case: `email` is every field of that name, and
/// `author.email` only those directly in an `author`.
#[derive(Debug, Default)]
pub struct FieldSet(Vec<String>);

impl FieldSet {
    pub(crate) fn new<'a>(paths: impl IntoIterator<Item = &'a String>) -> Self {
        Self(paths.into_iter().map(|path| without_array_marks(path)).collect())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn has(&self, trail: &Trail<'_>) -> bool {
        self.0.iter().any(|path| ends(path, trail))
    }

    /// Whether a field of this name is in the set under some parent.
    pub(crate) fn may_have(&self, name: &str) -> bool {
        self.0.iter().any(|path| before(path, name).is_some())
    }

    pub(crate) fn has_path(&self, path: &str) -> bool {
        let ends_with = |own: &String| {
            path.strip_suffix(own.as_str()).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
        };
        self.0.iter().any(ends_with)
    }

    /// Whether any of the fields has this name, wherever it is.
    pub(crate) fn has_name(&self, name: &str) -> bool {
        self.0.iter().any(|path| {
            path.eq_ignore_ascii_case(name)
                || path.rsplit('.').next().is_some_and(|own| own.eq_ignore_ascii_case(name))
        })
    }

    /// Whether any of the fields is inside one of this name.
    pub(crate) fn is_under(&self, name: &str) -> bool {
        self.0.iter().any(|path| path.rsplit('.').skip(1).any(|own| own.eq_ignore_ascii_case(name)))
    }
}

/// What stands before `name` where the path ends with it. A name with a dot in it matches too.
fn before<'p>(path: &'p str, name: &str) -> Option<&'p str> {
    let (rest, last) = path.split_at_checked(path.len().checked_sub(name.len())?)?;
    last.eq_ignore_ascii_case(name).then_some(rest)
}

fn ends(path: &str, trail: &Trail<'_>) -> bool {
    before(path, trail.name).is_some_and(|rest| {
        rest.is_empty()
            || rest.strip_suffix('.').zip(trail.parent).is_some_and(|(rest, parent)| ends(rest, parent))
    })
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
        const WANTED: &str = "must be a list of at most 200 field names, such as [\"id\", \"author.name\"]";
        let names: Vec<&str> = match value {
            Json::Null => return Ok(None),
            Json::String(text) if text.starts_with('[') => {
                return Self::read(&Json::parse(text).map_err(|_| WANTED)?);
            }
            Json::String(text) => text.split(',').collect(),
            Json::Array(items) => items.iter().map(Json::as_str).collect::<Option<_>>().ok_or(WANTED)?,
            _ => return Err(WANTED),
        };
        if names.len() > Self::MAX_FIELDS || names.iter().any(|name| name.len() > 300) {
            return Err(WANTED);
        }
        let paths = names.into_iter().map(without_array_marks).filter(|path| !path.is_empty());
        Ok(Some(Self(paths.collect())).filter(|selection| !selection.0.is_empty()))
    }

    pub fn is_everything(&self) -> bool {
        self.0.iter().any(|path| path == "*")
    }
}

/// What is left of `path` below the field `name`: empty where the path ends there.
pub(crate) fn below<'p>(path: &'p str, name: &str) -> Option<&'p str> {
    let rest = path.strip_prefix(name).or_else(|| path.strip_prefix('*'))?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('.') }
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
    paths: Vec<String>,
    /// For fields that stay although no path leads to them.
    spares: fn(&str) -> bool,
    places: Vec<(String, Fate<Sieve>)>,
}

impl Sift for Sieve {
    #[inline]
    fn fate(&mut self, place: usize, name: &str) -> Fate<&mut Self> {
        if self.places.get(place).is_none_or(|(known, _)| known != name) {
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
        Self {
            paths: paths.iter().map(|path| path.as_ref().to_owned()).collect(),
            spares,
            places: Vec::new(),
        }
    }

    fn decide(&mut self, place: usize, name: &str) {
        let rests: Vec<_> = self.paths.iter().filter_map(|path| below(path, name)).collect();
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
    value.members().iter().find_map(|(name, member)| at(member, below(path, name)?))
}

/// Removes the value at a dotted path, and any object that this leaves empty.
pub(crate) fn take<'j>(value: &mut Json<'j>, path: &str) -> Option<Json<'j>> {
    if path.is_empty() {
        return Some(std::mem::replace(value, Json::Object(Vec::new())));
    }
    let Json::Object(members) = value else { return None };
    let (place, taken) = members
        .iter_mut()
        .enumerate()
        .find_map(|(place, (name, member))| Some((place, take(member, below(path, name)?)?)))?;
    if members.get(place).is_some_and(|(_, left)| left.members().is_empty()) {
        members.remove(place);
    }
    Some(taken)
}

pub(crate) fn at_mut<'v, 'j>(value: &'v mut Json<'j>, path: &str) -> Option<&'v mut Json<'j>> {
    match value {
        _ if path.is_empty() => Some(value),
        Json::Object(members) => {
            members.iter_mut().find_map(|(name, member)| at_mut(member, below(path, name)?))
        }
        _ => None,
    }
}
