//! Finds actions from a request in plain words, with no model: BM25 over weighted fields.

use footbridge_api::words;
use footbridge_app::inputs::SharedBodies;
use footbridge_app::{Action, App, Level, text};
use rustc_hash::FxHashMap;

use crate::route::{Kind, Route, Suppliers};
use crate::terms::{self, Terms};
use crate::weights::{Candidate, Weights};

pub const DEFAULT_RESULTS: usize = 5;
pub const MAX_RESULTS: usize = 20;

/// For the name, the path, the summary, the rest of the description, and the inputs and tags.
const FIELD_WEIGHTS: [f64; 5] = [2.0, 1.5, 2.5, 1.0, 0.4];
/// Among more inputs than this, one more name says nothing about what the action does.
const MAX_INDEXED_INPUTS: usize = 100;
const K1: f64 = 1.6;
const B: f64 = 0.6;
const SYNONYM_WEIGHT: f64 = 0.6;

struct Entry {
    /// The action's position in the app.
    at: usize,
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
    /// For each term, the entries that have it and how strongly.
    postings: FxHashMap<String, Vec<(usize, f64)>>,
    terms: Terms,
}

impl Index {
    /// `callable` holds the actions that can be found, each with its position in the app.
    pub fn new(app: &App, callable: &[(usize, &Action)], bodies: &SharedBodies) -> Self {
        let (graph, terms) = (&app.schemas, Terms::default());
        let routes: Vec<_> = callable
            .iter()
            .copied()
            .map(|(_, action)| Route::read(&action.operation, graph))
            .collect();
        let reads = callable
            .iter()
            .copied()
            .enumerate()
            .filter(|(_, (_, action))| action.settings.level == Level::Read);
        let suppliers = Suppliers::new(&routes, reads.map(|(entry, _)| entry));
        let inputs: Vec<_> = callable
            .iter()
            .copied()
            .map(|(_, action)| bodies.inputs(&action.operation, graph))
            .collect();
        let candidates = callable.iter().copied().zip(&routes).zip(&inputs);
        let candidates: Vec<_> = candidates
            .map(|(((at, action), route), inputs)| Candidate {
                at,
                action,
                route,
                inputs,
            })
            .collect();
        let weights = Weights::new(&candidates, graph, &app.settings.description);
        let mut entries = Vec::new();
        let mut documents = Vec::new();
        for Candidate {
            at,
            action,
            route,
            inputs,
        } in candidates
        {
            let description = &action.settings.description;
            let summary = text::sentences(description).next().unwrap_or_default();
            let indexed = inputs.iter().take(MAX_INDEXED_INPUTS);
            let choices = indexed.clone().flat_map(|input| {
                input
                    .schema(graph)
                    .choices()
                    .unwrap_or_default()
                    .into_iter()
                    .take(12)
            });
            let minor = indexed
                .map(|input| input.wire.as_str())
                .chain(choices.filter_map(|choice| choice.as_str()))
                .chain(action.operation.tags.iter().map(String::as_str));
            let path = format!(
                "{} {}",
                route.path_words.join(" "),
                if route.is_mine { "my" } else { "" }
            );
            let fields = [
                &action.settings.name,
                &path,
                summary,
                description.get(summary.len()..).unwrap_or_default(),
                &minor.collect::<Vec<_>>().join(" "),
            ];
            documents.push(fields.map(|field| terms.of(field)));
            let suppliers = suppliers.of(entries.len(), inputs);
            entries.push(Entry {
                at,
                kind: route.kind,
                thing: terms.of(&route.thing()),
                suppliers,
                is_mine: route.is_mine,
                prominence: 0.97_f64.powi(route.steps.len().min(20) as i32)
                    * (weights.of(&route.thing()) / weights.heaviest).powf(0.15),
            });
        }
        Self {
            postings: postings(&documents),
            entries,
            terms,
        }
    }

    /// Entries with their scores, best first.
    fn ranked(&self, request: &str) -> Vec<(usize, f64)> {
        let request = &terms::rephrased(request);
        let mut asked = self.terms.of(request);
        asked.sort();
        asked.dedup();
        let mut scores = vec![0.0_f64; self.entries.len()];
        let mut all_terms = Vec::new();
        for term in &asked {
            let synonyms = self
                .terms
                .synonyms(term)
                .into_iter()
                .filter(|other| !asked.contains(other));
            let variants: Vec<_> = synonyms
                .map(|other| (other, SYNONYM_WEIGHT))
                .chain([(term.clone(), 1.0)])
                .collect();
            // A word counts once for each action, by whichever of its variants fits best.
            let mut best = FxHashMap::<usize, f64>::default();
            for (variant, weight) in &variants {
                for (entry, strength) in self.postings.get(variant).into_iter().flatten() {
                    let known = best.entry(*entry).or_default();
                    *known = known.max(strength * weight);
                }
            }
            best.into_iter().for_each(|(entry, score)| {
                scores
                    .get_mut(entry)
                    .into_iter()
                    .for_each(|sum| *sum += score)
            });
            all_terms.extend(variants.into_iter().map(|(variant, _)| variant));
        }
        let intents = terms::intents(request);
        let says_mine = request
            .split(' ')
            .any(|word| words::is_in("my mine myself", word));
        for (score, entry) in scores.iter_mut().zip(&self.entries) {
            let is_named =
                !entry.thing.is_empty() && entry.thing.iter().all(|term| all_terms.contains(term));
            *score *= if intents.contains(&entry.kind) {
                1.25
            } else {
                1.0
            } * if is_named { 1.2 } else { 1.0 }
                * if says_mine && entry.is_mine {
                    1.15
                } else {
                    1.0
                }
                * entry.prominence;
        }
        let mut ranked: Vec<_> = scores
            .into_iter()
            .enumerate()
            .filter(|(_, score)| *score > 0.0)
            .collect();
        ranked.sort_by(|one, other| other.1.total_cmp(&one.1));
        ranked
    }

    /// Positions in the app. Look-ups that supply the best matches' ids take up to a third of the places.
    /// Each place has a score that compares across apps.
    pub fn find(
        &self,
        request: &str,
        limit: usize,
        is_offered: &dyn Fn(usize) -> bool,
    ) -> Vec<(usize, f64)> {
        let is_offered = |entry: &usize| {
            self.entries
                .get(*entry)
                .is_some_and(|entry| is_offered(entry.at))
        };
        let (ranked, scores): (Vec<_>, Vec<_>) = self
            .ranked(request)
            .into_iter()
            .filter(|(entry, _)| is_offered(entry))
            .unzip();
        let mut found: Vec<usize> = Vec::new();
        let mut spare = limit / 3;
        for entry in &ranked {
            if !found.contains(entry) {
                found.push(*entry);
            }
            for supplier in self
                .entries
                .get(*entry)
                .into_iter()
                .flat_map(|entry| &entry.suppliers)
            {
                if spare > 0 && is_offered(supplier) && !found.contains(supplier) {
                    spare -= usize::from(
                        !ranked
                            .iter()
                            .take(limit - limit / 3)
                            .any(|own| own == supplier),
                    );
                    found.push(*supplier);
                }
            }
            if found.len() >= limit {
                break;
            }
        }
        // A word is rarer among more actions, which alone would raise a large app's scores.
        let scores = scores
            .into_iter()
            .map(|score| score / (2.0 + self.entries.len() as f64).ln())
            .chain(std::iter::repeat(0.0));
        found
            .into_iter()
            .take(limit)
            .filter_map(|entry| Some(self.entries.get(entry)?.at))
            .zip(scores)
            .collect()
    }
}

fn postings(documents: &[[Vec<String>; 5]]) -> FxHashMap<String, Vec<(usize, f64)>> {
    let count = documents.len() as f64;
    let mut averages = [0.0; 5];
    for fields in documents {
        averages
            .iter_mut()
            .zip(fields)
            .for_each(|(average, field)| *average += field.len() as f64 / count);
    }
    let mut postings = FxHashMap::<String, Vec<(usize, f64)>>::default();
    for (entry, fields) in documents.iter().enumerate() {
        let mut frequencies = FxHashMap::<&str, f64>::default();
        for ((field, weight), average) in fields.iter().zip(FIELD_WEIGHTS).zip(averages) {
            let each = weight / (1.0 - B + B * field.len() as f64 / average.max(1.0));
            field
                .iter()
                .for_each(|term| *frequencies.entry(term).or_default() += each);
        }
        for (term, frequency) in frequencies {
            postings
                .entry(term.to_owned())
                .or_default()
                .push((entry, frequency / (K1 + frequency)));
        }
    }
    for entries in postings.values_mut() {
        let having = entries.len() as f64;
        let rarity = (1.0 + (count - having + 0.5) / (having + 0.5)).ln();
        entries
            .iter_mut()
            .for_each(|(_, strength)| *strength *= rarity);
    }
    postings
}
