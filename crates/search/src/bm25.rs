//! How strongly each term stands for each document: BM25, over fields of different weights.

use rustc_hash::FxHashMap;

use crate::terms::TermId;

/// BM25's k1: how slowly the repeats of a term stop adding to its strength. It is low, since a
/// name, a path and a summary mostly repeat one another.
const SATURATION: f64 = 0.8;
/// BM25's b: how far a text's length counts against each term in it.
const TEXT_LENGTH_PENALTY: f64 = 0.6;
/// The same for a list of names. An action with many inputs can really do many things.
const LIST_LENGTH_PENALTY: f64 = 0.25;
/// In judging how common a term is, a document that has it only in passing counts for this much. So
/// `label` stays telling although every answer has a field of that name.
const PASSING_MENTION: f64 = 0.3;

pub(crate) struct Field {
    terms: Vec<TermId>,
    /// It says what the document is about, and does not mention things in passing.
    is_central: bool,
    weight: f64,
    length_penalty: f64,
}

impl Field {
    /// A text that says what the document is about.
    pub fn statement(weight: f64, terms: Vec<TermId>) -> Self {
        Self {
            is_central: true,
            ..Self::prose(weight, terms)
        }
    }

    /// Any other text.
    pub fn prose(weight: f64, terms: Vec<TermId>) -> Self {
        Self {
            length_penalty: TEXT_LENGTH_PENALTY,
            ..Self::hint(weight, terms)
        }
    }

    /// A list of words that have to do with the document.
    pub fn hint(weight: f64, terms: Vec<TermId>) -> Self {
        Self {
            terms,
            is_central: false,
            weight,
            length_penalty: LIST_LENGTH_PENALTY,
        }
    }
}

/// All documents have the same fields in the same order.
pub(crate) type Document = Vec<Field>;

/// For each term, the positions of the documents that have it, and how strongly.
pub(crate) type Postings = FxHashMap<TermId, Vec<(usize, f64)>>;

#[derive(Default)]
struct Mentions {
    weighted_count: f64,
    is_central: bool,
}

pub(crate) fn postings(documents: &[Document]) -> Postings {
    let average_lengths = average_lengths(documents);
    let mut postings = Postings::default();
    let mut having = FxHashMap::<TermId, f64>::default();
    for (position, document) in documents.iter().enumerate() {
        for (term, mentions) in mentions(document, &average_lengths) {
            let strength = mentions.weighted_count / (SATURATION + mentions.weighted_count);
            postings.entry(term).or_default().push((position, strength));
            let share = if mentions.is_central {
                1.0
            } else {
                PASSING_MENTION
            };
            *having.entry(term).or_default() += share;
        }
    }

    for (term, having) in having {
        let rarity = inverse_document_frequency(having, documents.len() as f64);
        for (_, strength) in postings.entry(term).or_default() {
            *strength *= rarity;
        }
    }
    postings
}

/// Empty fields are left out, so that one which few documents have does not seem long in those.
fn average_lengths(documents: &[Document]) -> Vec<f64> {
    let fields = documents.first().map_or(0, Vec::len);
    let average = |position: usize| {
        let all = documents.iter().filter_map(|one| one.get(position));
        let lengths = all.map(|field| field.terms.len());
        let filled = lengths.clone().filter(|length| *length > 0).count();
        lengths.sum::<usize>().max(1) as f64 / filled.max(1) as f64
    };
    (0..fields).map(average).collect()
}

fn mentions(document: &Document, average_lengths: &[f64]) -> FxHashMap<TermId, Mentions> {
    let mut all = FxHashMap::<TermId, Mentions>::default();
    for (field, average) in document.iter().zip(average_lengths) {
        let penalty = field.length_penalty * field.terms.len() as f64 / average;
        let each = field.weight / (1.0 - field.length_penalty + penalty);
        for term in &field.terms {
            let mentions = all.entry(*term).or_default();
            mentions.weighted_count += each;
            mentions.is_central |= field.is_central;
        }
    }
    all
}

/// BM25's own formula, in the form that is never negative.
fn inverse_document_frequency(having: f64, all: f64) -> f64 {
    (1.0 + (all - having + 0.5) / (having + 0.5)).ln()
}
