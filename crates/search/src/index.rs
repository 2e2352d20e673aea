//! Finds actions from a request in plain words, with no model.

use footbridge_api::Schemas;
use footbridge_app::inputs::SharedBodies;
use footbridge_app::{Action, App, Level, text};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use crate::bm25::{self, Document, Postings};
use crate::evidence::Candidate;
use crate::route::{Kind, Route, Suppliers};
use crate::terms::{self, Terms};
use crate::weights::Weights;

pub const DEFAULT_RESULTS: usize = 5;
pub const MAX_RESULTS: usize = 20;

/// Among more inputs than this, one more name says nothing about what the action does.
const MAX_INDEXED_INPUTS: usize = 100;
/// A longer list of choices is one of countries or currencies, and says nothing either.
const MAX_INDEXED_CHOICES: usize = 12;
/// A synonym counts for less than the word that was said.
const SYNONYM_WEIGHT: f64 = 0.6;

// Between actions that match the same words, these decide. None outweighs a further word.
/// The action does what the request's verb asks for.
const KIND_BOOST: f64 = 1.25;
/// The request names all of the thing that the action acts on.
const THING_BOOST: f64 = 1.2;
/// Both are about the signed-in user.
const MINE_BOOST: f64 = 1.15;
/// Of two paths, the shorter is the more general.
const PER_STEP_FACTOR: f64 = 0.97;
const MAX_COUNTED_STEPS: usize = 20;
/// Flattens the things' weights, so that a minor thing is still found by its name.
const WEIGHT_EXPONENT: f64 = 0.15;

/// One in this many results may be a look-up that would not have been among them.
const SUPPLIERS_TAKE_ONE_IN: usize = 3;

struct Entry {
    /// The action's position in the app.
    position: usize,
    kind: Kind,
    /// The terms of the thing that it acts on.
    thing: Vec<String>,
    /// Positions among the entries.
    suppliers: Vec<usize>,
    is_mine: bool,
    /// Up to 1, for a short path to one of the API's main things.
    prominence: f64,
}

pub struct Index {
    entries: Vec<Entry>,
    postings: Postings,
    terms: Terms,
}

impl Index {
    /// `callable` holds the actions that can be found, each with its position in the app.
    pub fn new(app: &App, callable: &[(usize, &Action)], bodies: &SharedBodies) -> Self {
        let graph = &app.schemas;
        let mut routes = Vec::new();
        let mut inputs = Vec::new();
        let mut reads = Vec::new();
        for (entry, (_, action)) in callable.iter().enumerate() {
            routes.push(Route::read(&action.operation, graph));
            inputs.push(bodies.inputs(&action.operation, graph));
            if action.settings.level == Level::Read {
                reads.push(entry);
            }
        }
        let mut candidates = Vec::new();
        for ((&(at, action), route), inputs) in callable.iter().zip(&routes).zip(&inputs) {
            candidates.push(Candidate {
                at,
                action,
                route,
                inputs,
            });
        }

        let suppliers = Suppliers::new(&routes, reads.into_iter());
        let weights = Weights::new(&candidates, graph, &app.settings.description);
        let terms = Terms::default();
        let mut entries = Vec::new();
        let mut documents = Vec::new();
        for (entry, candidate) in candidates.iter().enumerate() {
            let route = candidate.route;
            documents.push(document(candidate, graph, &terms));
            entries.push(Entry {
                position: candidate.at,
                kind: route.kind,
                thing: terms.of(&route.thing()),
                suppliers: suppliers.of(entry, candidate.inputs),
                is_mine: route.is_mine,
                prominence: prominence(route, &weights),
            });
        }
        Self {
            postings: bm25::postings(&documents),
            entries,
            terms,
        }
    }

    /// The positions in the app of the best matches, each followed by the look-ups that supply its
    /// ids. Each place in the list has a score that compares across apps.
    pub fn find(
        &self,
        request: &str,
        limit: usize,
        is_offered: &dyn Fn(usize) -> bool,
    ) -> Vec<(usize, f64)> {
        let is_offered = |entry: usize| {
            let entry = self.entries.get(entry);
            entry.is_some_and(|entry| is_offered(entry.position))
        };
        let mut ranked = self.ranked(request);
        ranked.retain(|(entry, _)| is_offered(*entry));

        // A word is rarer among more actions, which alone would raise a large app's scores.
        let size_of_app = (2.0 + self.entries.len() as f64).ln();
        let mut found = Vec::new();
        for entry in self.with_suppliers(&ranked, limit, is_offered) {
            let score = ranked.get(found.len()).map_or(0.0, |(_, score)| *score);
            if let Some(entry) = self.entries.get(entry) {
                found.push((entry.position, score / size_of_app));
            }
        }
        found
    }

    fn with_suppliers(
        &self,
        ranked: &[(usize, f64)],
        limit: usize,
        is_offered: impl Fn(usize) -> bool,
    ) -> IndexSet<usize> {
        let mut spare_places = limit / SUPPLIERS_TAKE_ONE_IN;
        let sure_places = limit - spare_places;
        let has_own_place = |supplier| {
            let mut best = ranked.iter().take(sure_places);
            best.any(|(entry, _)| *entry == supplier)
        };
        let mut found = IndexSet::new();
        for &(entry, _) in ranked {
            found.insert(entry);
            let suppliers = self
                .entries
                .get(entry)
                .map_or(&[][..], |entry| &entry.suppliers);
            for &supplier in suppliers {
                let is_added = spare_places > 0 && is_offered(supplier) && found.insert(supplier);
                if is_added && !has_own_place(supplier) {
                    spare_places -= 1;
                }
            }
            if found.len() >= limit {
                break;
            }
        }
        found.truncate(limit);
        found
    }

    /// The entries that match, with their scores, best first.
    fn ranked(&self, request: &str) -> Vec<(usize, f64)> {
        let request = terms::rephrased(request);
        let mut asked = self.terms.of(&request);
        asked.sort();
        asked.dedup();

        let mut scores = vec![0.0_f64; self.entries.len()];
        let mut meant = Vec::new();
        for term in &asked {
            let variants = self.variants(term, &asked);
            self.add_matches(&variants, &mut scores);
            meant.extend(variants.into_iter().map(|(variant, _)| variant));
        }

        let kinds = terms::intents(&request);
        let says_mine = terms::says_mine(&request);
        let mut ranked = Vec::new();
        for (position, (score, entry)) in scores.into_iter().zip(&self.entries).enumerate() {
            let mut boost = 1.0;
            if kinds.contains(&entry.kind) {
                boost *= KIND_BOOST;
            }
            if !entry.thing.is_empty() && entry.thing.iter().all(|term| meant.contains(term)) {
                boost *= THING_BOOST;
            }
            if says_mine && entry.is_mine {
                boost *= MINE_BOOST;
            }
            let score = score * (boost * entry.prominence);
            if score > 0.0 {
                ranked.push((position, score));
            }
        }
        ranked.sort_by(|(_, one), (_, other)| other.total_cmp(one));
        ranked
    }

    /// A term and those of its synonyms that were not `asked` for themselves, each with its weight.
    fn variants(&self, term: &str, asked: &[String]) -> Vec<(String, f64)> {
        let mut variants = vec![(term.to_owned(), 1.0)];
        for synonym in self.terms.synonyms(term) {
            if !asked.contains(&synonym) {
                variants.push((synonym, SYNONYM_WEIGHT));
            }
        }
        variants
    }

    /// A word counts once for each action, by whichever of its variants fits best.
    fn add_matches(&self, variants: &[(String, f64)], scores: &mut [f64]) {
        let mut best = FxHashMap::<usize, f64>::default();
        for (variant, weight) in variants {
            let Some(matches) = self.postings.get(variant) else {
                continue;
            };
            for (entry, strength) in matches {
                let known = best.entry(*entry).or_default();
                *known = known.max(strength * weight);
            }
        }
        for (entry, strength) in best {
            if let Some(score) = scores.get_mut(entry) {
                *score += strength;
            }
        }
    }
}

fn prominence(route: &Route, weights: &Weights) -> f64 {
    let steps = route.steps.len().min(MAX_COUNTED_STEPS);
    let relative_weight = weights.of(&route.thing()) / weights.heaviest;
    PER_STEP_FACTOR.powi(steps as i32) * relative_weight.powf(WEIGHT_EXPONENT)
}

fn document(candidate: &Candidate<'_>, graph: &Schemas, terms: &Terms) -> Document {
    let settings = &candidate.action.settings;
    let mut path = candidate.route.path_words.join(" ");
    if candidate.route.is_mine {
        path.push_str(" my");
    }
    let summary = text::sentences(&settings.description)
        .next()
        .unwrap_or_default();
    let details = settings
        .description
        .get(summary.len()..)
        .unwrap_or_default();

    let mut minor: Vec<&str> = Vec::new();
    for input in candidate.inputs.iter().take(MAX_INDEXED_INPUTS) {
        minor.push(&input.wire);
        let choices = input.schema(graph).choices().unwrap_or_default();
        let indexed = choices.into_iter().take(MAX_INDEXED_CHOICES);
        minor.extend(indexed.filter_map(|choice| choice.as_str()));
    }
    minor.extend(candidate.action.operation.tags.iter().map(String::as_str));

    [&settings.name, &path, summary, details, &minor.join(" ")].map(|field| terms.of(field))
}
