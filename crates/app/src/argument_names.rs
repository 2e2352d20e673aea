//! Argument names that every client accepts, one for each input.

use footbridge_api::{Place, Schemas};
use lazy_regex::regex_replace_all;
use rustc_hash::{FxHashMap, FxHashSet};
use sha2::{Digest, Sha256};

use crate::inputs::{self, Input};
use crate::{Action, built_in_arguments};

const MAX_LENGTH: usize = 64;
/// What leaves room in a name for a hash, and for a number.
const HASHED_STEM_LENGTH: usize = 56;
const NUMBERED_STEM_LENGTH: usize = 54;

/// For telling `StartTime<` from `StartTime`. Longer signs come first.
const SIGNS: [(&str, &str); 10] = [
    ("<=", "_up_to"),
    (">=", "_from"),
    ("<", "_before"),
    (">", "_after"),
    ("!", "_not"),
    ("[]", "_list"),
    ("~", "_like"),
    ("$", "dollar_"),
    ("@", "at_"),
    ("*", "_any"),
];

pub fn is_valid_argument_name(name: &str) -> bool {
    (1..=MAX_LENGTH).contains(&name.len())
        && name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte))
}

fn cleaned(wire: &str) -> String {
    if is_valid_argument_name(wire) {
        return wire.to_owned();
    }
    let inner = regex_replace_all!(r"^[^A-Za-z0-9_.-]+|[^A-Za-z0-9_.-]+$", wire, "");
    regex_replace_all!(r"[^A-Za-z0-9_.-]+", &inner, "_").into_owned()
}

/// An input for which the owner has chosen no name.
pub struct Unnamed<'i> {
    pub input: &'i Input,
    /// Whether it says which page of a list is wanted.
    pub is_for_paging: bool,
}

/// One name for each of `unnamed`, in the same order. `taken` starts with the built-in names and
/// the owner's, and gains these.
pub fn name_arguments(unnamed: &[Unnamed<'_>], taken: &mut FxHashSet<String>) -> Vec<String> {
    let mut names = vec![String::new(); unnamed.len()];
    let mut waiting: Vec<_> = unnamed.iter().zip(&mut names).collect();
    // Inputs that page choose last. Within one place, a name that needs no cleaning keeps itself.
    waiting.sort_by_cached_key(|(unnamed, _)| {
        let needs_cleaning = !is_valid_argument_name(own_name(unnamed.input));
        (unnamed.is_for_paging, unnamed.input.place, needs_cleaning)
    });

    // Every input gets its own name first, so that a prefixed one never takes another input's.
    let mut places = FxHashMap::default();
    let mut clashing = Vec::new();
    for (&Unnamed { input, .. }, name) in waiting {
        let clean = cleaned(own_name(input));
        if is_valid_argument_name(&clean) && taken.insert(clean.clone()) {
            places.insert(clean.clone(), input.place);
            *name = clean;
        } else {
            clashing.push((input, name));
        }
    }
    for (input, name) in clashing {
        let is_free = |name: &String| is_valid_argument_name(name) && taken.insert(name.clone());
        *name = other_names(input, &places)
            .find(is_free)
            .unwrap_or_default();
    }
    names
}

fn own_name(input: &Input) -> &str {
    if input.is_whole_body() {
        "body"
    } else {
        &input.wire
    }
}

/// Names without end for an input that cannot have its own, the most readable first. `places` says
/// where the input that has each name is sent.
fn other_names(
    input: &Input,
    places: &FxHashMap<String, Place>,
) -> impl Iterator<Item = String> + use<> {
    let place = input.place.as_str();
    let clean = cleaned(own_name(input));
    let spelled = spelled_out(own_name(input));

    let mut names = Vec::new();
    if !spelled.is_empty() {
        let is_clash_of_places =
            is_valid_argument_name(&clean) && places.get(&clean) != Some(&input.place);
        if is_clash_of_places && input.is_whole_body() {
            names.push("request_body".to_owned());
        } else if is_clash_of_places {
            names.push(format!("{place}_{clean}"));
        }
        names.push(spelled.clone());
        names.push(format!("{place}_{spelled}"));
    }

    let stem = if spelled.is_empty() { place } else { &spelled };
    let hashed = format!("{stem:.HASHED_STEM_LENGTH$}_{}", short_hash(&input.key()));
    names.push(hashed.clone());
    let numbered = (2..).map(move |number| format!("{hashed:.NUMBERED_STEM_LENGTH$}_{number}"));
    names.into_iter().chain(numbered)
}

/// The name in ASCII, with words in place of its signs.
fn spelled_out(wire: &str) -> String {
    let mut name = deunicode::deunicode(wire);
    for (sign, word) in SIGNS {
        name = name.replace(sign, word);
    }
    cleaned(&name)
}

/// Six hexadecimal digits, which tell apart names that had to be cut or cleaned.
pub fn short_hash(text: &str) -> String {
    let digest = Sha256::digest(text);
    digest
        .iter()
        .take(3)
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

/// Every input with the name that it has, or would have, as an argument.
pub fn named_inputs(action: &Action, graph: &Schemas) -> Vec<(String, Input)> {
    let mut taken = built_in_arguments(action.settings.level);
    let mut named = Vec::new();
    for input in inputs::of(&action.operation, graph) {
        let settings = action.settings.inputs.get(&input.key());
        let name = settings.and_then(|settings| settings.name.clone());
        taken.extend(name.clone());
        named.push((name.unwrap_or_default(), input));
    }

    let mut blanks = Vec::new();
    let mut unnamed = Vec::new();
    for (name, input) in named.iter_mut().filter(|(name, _)| name.is_empty()) {
        blanks.push(name);
        unnamed.push(Unnamed {
            input,
            is_for_paging: false,
        });
    }
    for (blank, name) in blanks.into_iter().zip(name_arguments(&unnamed, &mut taken)) {
        *blank = name;
    }
    named
}
