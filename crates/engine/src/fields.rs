//! Dotted paths into an answer, and an agent's selection of fields.

use footbridge_api::Json;
use footbridge_api::json::{Fate, Sift};
use footbridge_redact::without_array_marks;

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
