//! Keeps the fields that some paths lead to, even while an answer is still being read.

use footbridge_api::Json;
use footbridge_api::json::{Fate, Sift};

use super::path::below;

/// Removes every field that no path leads to or through.
pub(crate) fn keep(value: &mut Json<'_>, paths: &[impl AsRef<str>]) {
    Sieve::new(paths, |_| false).sift(value);
}

/// The items of a list have the same fields in the same order, so each place remembers what became
/// of its field.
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
            Json::Array(items) => {
                for item in items {
                    self.sift(item);
                }
            }
            Json::Object(members) => {
                let mut place = 0;
                members.retain_mut(|(name, member)| {
                    let fate = self.fate(place, name);
                    place += 1;
                    match fate {
                        Fate::Sifted(inner) => inner.sift(member),
                        Fate::Whole => {}
                        Fate::Gone => return false,
                    }
                    true
                });
            }
            _ => {}
        }
    }
}
