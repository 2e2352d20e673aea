//! Argument names that every client accepts, one for each input.

use footbridge_api::Schemas;
use lazy_regex::regex_replace_all;
use rustc_hash::FxHashSet;
use sha2::{Digest, Sha256};

use crate::Action;
use crate::compiled::built_in_arguments;
use crate::inputs::{self, Input};
use crate::slot::{Role, Slot};

const MAX_LENGTH: usize = 64;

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

pub(crate) fn is_valid_argument_name(name: &str) -> bool {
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

/// Names each argument that the owner has not named. `taken` starts with the built-in names.
pub(crate) fn name_arguments(slots: &mut [Slot], taken: &mut FxHashSet<String>) {
    taken.extend(slots.iter().filter_map(Slot::argument).map(str::to_owned));
    let wire = |slot: &Slot| {
        if slot.input.is_whole_body() {
            "body".to_owned()
        } else {
            slot.input.wire.clone()
        }
    };
    let mut unnamed: Vec<_> = slots
        .iter_mut()
        .filter(|slot| slot.argument() == Some(""))
        .collect();
    // Inputs that page choose last. Within one place, a name that needs no cleaning keeps itself.
    unnamed.sort_by_cached_key(|slot| {
        (
            slot.paging.is_some(),
            slot.input.place,
            !is_valid_argument_name(&wire(slot)),
        )
    });
    let mut places = rustc_hash::FxHashMap::default();
    // Every input gets its own name first, so that a prefixed one never takes another input's.
    unnamed.retain_mut(|slot| {
        let name = cleaned(&wire(slot));
        let is_free = is_valid_argument_name(&name) && taken.insert(name.clone());
        if is_free {
            places.insert(name.clone(), slot.input.place);
            slot.role = Role::Argument(name);
        }
        !is_free
    });
    for slot in unnamed {
        let (wire, place) = (wire(slot), slot.input.place);
        let clean = cleaned(&wire);
        let is_clash_of_places =
            is_valid_argument_name(&clean) && places.get(&clean) != Some(&place);
        let prefixed = if slot.input.is_whole_body() {
            "request_body".into()
        } else {
            format!("{}_{clean}", place.as_str())
        };
        let in_words = SIGNS
            .iter()
            .fold(deunicode::deunicode(&wire), |name, (sign, word)| {
                name.replace(sign, word)
            });
        let in_words = cleaned(&in_words);
        let hash: String = Sha256::digest(slot.input.key())
            .iter()
            .take(3)
            .map(|byte| format!("{byte:02x}"))
            .collect();
        let hashed = format!(
            "{:.56}_{hash}",
            if in_words.is_empty() {
                place.as_str()
            } else {
                &in_words
            }
        );
        let readable = [
            is_clash_of_places.then_some(prefixed),
            Some(in_words.clone()),
            Some(format!("{}_{in_words}", place.as_str())),
        ];
        let numbered = (2..).map(|number| format!("{hashed:.54}_{number}"));
        let mut candidates = readable
            .into_iter()
            .flatten()
            .filter(|_| !in_words.is_empty())
            .chain([hashed.clone()])
            .chain(numbered);
        let name =
            candidates.find(|name| is_valid_argument_name(name) && taken.insert(name.clone()));
        slot.role = Role::Argument(name.unwrap_or_default());
    }
}

/// Every input with the name that it has, or would have, as an argument.
pub(crate) fn named_inputs(action: &Action, graph: &Schemas) -> Vec<(String, Input)> {
    let slot = |input: Input| {
        let name = action
            .settings
            .inputs
            .get(&input.key())
            .and_then(|own| own.name.clone());
        Slot::new(input, Role::Argument(name.unwrap_or_default()))
    };
    let mut slots: Vec<_> = inputs::of(&action.operation, graph)
        .into_iter()
        .map(slot)
        .collect();
    name_arguments(&mut slots, &mut built_in_arguments(action.settings.level));
    slots
        .into_iter()
        .map(|slot| (slot.name().to_owned(), slot.input))
        .collect()
}
