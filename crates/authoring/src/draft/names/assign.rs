//! Gives each operation the best of its candidates that no other has a better claim to.

use footbridge_app::is_valid_action_name;
use rustc_hash::FxHashSet;
use sha2::{Digest, Sha256};

use super::from_id::{self, has_echoed_inputs, is_echo};
use super::from_path::{self, Outline};
use super::noun::Words;
use crate::draft::subject::Subject;

/// An API's ids count as generated when at least this share of them only repeat their paths.
const GENERATED_PERCENT: usize = 70;
/// With fewer operations, or fewer ids that no person would write, that could be chance.
const LEAST_OPERATIONS: usize = 4;
const LEAST_MECHANICAL_IDS: usize = 2;

/// With an underscore and the hash, this fills the longest name that is allowed.
const MAX_HASHED_STEM: usize = 35;
const HASH_BYTES: usize = 2;

/// Where two operations want one name, it goes to the lesser claim: the one that was given the
/// name, then the one with the plainer path. The fields are compared in this order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Claim<'s> {
    is_reworded: bool,
    is_deprecated: bool,
    /// The number of steps, or none for a path without placeholders.
    steps_with_inputs: usize,
    steps: usize,
    path_length: usize,
    path: &'s str,
    method: &'s str,
    at: usize,
    from_id: Vec<Words>,
}

/// A name for each of `subjects`, none of which is among `taken`.
pub(in crate::draft) fn of(subjects: &[Subject<'_>], mut taken: FxHashSet<String>) -> Vec<String> {
    let are_generated = are_ids_generated(subjects);
    let mut claims: Vec<_> = subjects
        .iter()
        .enumerate()
        .map(|(at, subject)| claim(at, subject, are_generated))
        .collect();
    claims.sort();

    let outline = Outline::new(subjects);
    let mut names = vec![String::new(); subjects.len()];
    for Claim { at, from_id, .. } in claims {
        let (Some(subject), Some(name)) = (subjects.get(at), names.get_mut(at)) else {
            continue;
        };
        // Most operations get a name from their id, so the other candidates are made on demand.
        let from_path = std::iter::once_with(|| from_path::candidates(subject, &outline)).flatten();
        let worded = from_id
            .into_iter()
            .chain(from_path)
            .map(|words| words.join("_"));
        let hashed = (0..).map(|attempt| hashed(subject, attempt));
        for candidate in worded.chain(hashed) {
            if is_valid_action_name(&candidate) && taken.insert(candidate.clone()) {
                *name = candidate;
                break;
            }
        }
    }
    names
}

/// Whether a tool made the ids from the paths, so that the paths give better names.
fn are_ids_generated(subjects: &[Subject<'_>]) -> bool {
    let echoes: Vec<_> = subjects.iter().filter(|subject| is_echo(subject)).collect();
    // A person may write `getNotes`, but not `postNotes` or `getNotesNoteId`.
    let mechanical = echoes
        .iter()
        .filter(|echo| has_echoed_inputs(echo.route) || echo.operation.method == "POST");
    subjects.len() >= LEAST_OPERATIONS
        && echoes.len() * 100 >= subjects.len() * GENERATED_PERCENT
        && mechanical.count() >= LEAST_MECHANICAL_IDS
}

fn claim<'s>(at: usize, subject: &Subject<'s>, are_ids_generated: bool) -> Claim<'s> {
    let operation = subject.operation;
    let route = subject.route;
    let from_id = if are_ids_generated && is_echo(subject) {
        Vec::new()
    } else {
        from_id::candidates(subject)
    };
    let steps = route.steps.len();
    Claim {
        is_reworded: from_id.first() != Some(&route.id),
        is_deprecated: operation.deprecated,
        steps_with_inputs: if route.input_words.is_empty() {
            0
        } else {
            steps
        },
        steps,
        path_length: operation.path.len(),
        path: &operation.path,
        method: &operation.method,
        at,
        from_id,
    }
}

/// The last resort: as many of the name's words as fit, and a hash of the endpoint.
fn hashed(subject: &Subject<'_>, attempt: u32) -> String {
    let operation = subject.operation;
    let digest = Sha256::digest(format!("{} {} {attempt}", operation.method, operation.path));
    let hash: String = digest
        .iter()
        .take(HASH_BYTES)
        .map(|byte| format!("{byte:02x}"))
        .collect();

    let candidates = from_path::candidates(subject, &Outline::default());
    let mut stem = candidates
        .first()
        .map(|words| words.join("_"))
        .unwrap_or_default();
    stem.retain(|letter| letter.is_ascii_lowercase() || letter.is_ascii_digit() || letter == '_');
    if !stem.starts_with(|first: char| first.is_ascii_lowercase()) {
        stem.insert_str(0, "call_");
    }
    stem.truncate(MAX_HASHED_STEM);
    format!("{}_{hash}", stem.trim_end_matches('_'))
}
