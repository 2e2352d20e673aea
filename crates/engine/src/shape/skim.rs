//! Guesses from the head of a long list what of it will be shown, so that no more is read into the tree.
//!
//! The usual steps then run on that tree. Their result counts only if they bear the guess out.

use std::ops::Range;

use footbridge_api::Json;
use footbridge_api::json::{Head, Wanted};
use footbridge_redact as redact;

use super::result::ROOM;
use super::shaper::{Shaper, Taken};
use super::{brief, fit};
use crate::fields::{self, Selection, Sieve};

/// Below this, nearly all of an answer is shown.
const WORTH_SKIMMING: usize = 16_000;

pub(super) struct Guess {
    path: String,
    /// Where only these fields were read.
    main: Option<Vec<String>>,
    items: Range<usize>,
}

impl Guess {
    pub fn covers(&self, taken: &Taken) -> bool {
        self.path == taken.path
            && (self.main.is_none() || self.main == taken.main)
            && self.items.start <= taken.items.start
            && taken.items.end <= self.items.end
    }
}

impl Shaper<'_> {
    /// With no guess, the tree is whole.
    pub(super) fn skim<'t>(&self, text: &'t str) -> Option<(Json<'t>, Option<Guess>)> {
        let takes_all = self
            .exchange
            .arguments
            .selection
            .as_ref()
            .is_none_or(Selection::is_everything);
        if text.len() < WORTH_SKIMMING || !takes_all || !self.is_read() {
            return None;
        }
        let mut made = None;
        let tree = Json::skim(text, brief::SAMPLE, |head| {
            let guess = made.insert(self.guess(&head, text.len())?);
            let sieve = guess
                .main
                .as_ref()
                .map(|main| Sieve::new(main, redact::sways_neighbours));
            Some(Wanted {
                items: guess.items.clone(),
                sieve,
            })
        })?;
        Some((tree, made))
    }

    fn guess(&self, Head { path, items, bytes }: &Head<'_, '_>, size: usize) -> Option<Guess> {
        if bytes * 3 > size
            || !items.iter().all(Json::is_object)
            || path.split('.').any(redact::sways_neighbours)
        {
            return None;
        }
        let around = |inner, name: &str| Json::Object(vec![(name.to_owned().into(), inner)]);
        let mut answer = path
            .rsplit('.')
            .filter(|name| !name.is_empty())
            .fold(Json::Array(items.to_vec()), around);
        self.compiled
            .redactor(self.exchange.credential)
            .redact_by_name(&mut answer, self.compiled.hiding.is_about_secrets);
        let list = fields::at_mut(&mut answer, path)?;
        let main = self.main_fields(list, *bytes).map(|(main, _)| main);
        main.iter().for_each(|main| fields::keep(list, main));
        let (skip, fitting) = (
            self.exchange.bookmark.skip,
            ROOM * items.len() / fit::rough_size(list),
        );
        Some(Guess {
            path: (*path).to_owned(),
            main: main.filter(|main| {
                !main
                    .iter()
                    .flat_map(|path| path.split('.'))
                    .any(|name| redact::heeds_any_neighbour(name) || name.contains('*'))
            }),
            // Later items may be smaller.
            items: skip..skip + fitting + fitting / 4 + 2,
        })
    }
}
