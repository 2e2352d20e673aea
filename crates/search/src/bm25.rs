//! How strongly each term stands for each document: BM25, over fields of different weights.

use rustc_hash::FxHashMap;

/// For the name, the path, the summary, the rest of the description, and the inputs and tags. The
/// summary weighs most, since it is closest to how people ask.
const FIELD_WEIGHTS: [f64; 5] = [2.0, 1.5, 2.5, 1.0, 0.4];
/// BM25's k1: how slowly the repeats of a term stop adding to its strength.
const SATURATION: f64 = 1.6;
/// BM25's b: how far a field's length counts against each term in it.
const LENGTH_PENALTY: f64 = 0.6;

/// The terms of each field, in the order of the weights.
pub(crate) type Document = [Vec<String>; FIELD_WEIGHTS.len()];

/// For each term, the positions of the documents that have it, and how strongly.
pub(crate) type Postings = FxHashMap<String, Vec<(usize, f64)>>;

pub(crate) fn postings(documents: &[Document]) -> Postings {
    let count = documents.len() as f64;
    let mut average_lengths = [0.0; FIELD_WEIGHTS.len()];
    for document in documents {
        for (average, field) in average_lengths.iter_mut().zip(document) {
            *average += field.len() as f64 / count;
        }
    }

    let mut postings = Postings::default();
    for (position, document) in documents.iter().enumerate() {
        for (term, frequency) in weighted_frequencies(document, &average_lengths) {
            let strength = frequency / (SATURATION + frequency);
            postings
                .entry(term.to_owned())
                .or_default()
                .push((position, strength));
        }
    }

    for matches in postings.values_mut() {
        let rarity = inverse_document_frequency(matches.len() as f64, count);
        for (_, strength) in matches {
            *strength *= rarity;
        }
    }
    postings
}

fn weighted_frequencies<'d>(
    document: &'d Document,
    average_lengths: &[f64],
) -> FxHashMap<&'d str, f64> {
    let mut frequencies = FxHashMap::default();
    for ((field, weight), average) in document.iter().zip(FIELD_WEIGHTS).zip(average_lengths) {
        let penalty = LENGTH_PENALTY * field.len() as f64 / average.max(1.0);
        let each = weight / (1.0 - LENGTH_PENALTY + penalty);
        for term in field {
            *frequencies.entry(term.as_str()).or_default() += each;
        }
    }
    frequencies
}

/// BM25's own formula, in the form that is never negative.
fn inverse_document_frequency(having: f64, all: f64) -> f64 {
    (1.0 + (all - having + 0.5) / (having + 0.5)).ln()
}
