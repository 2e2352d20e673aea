//! Says which arguments a shortened schema has no property for.

use footbridge_api::Json;
use indexmap::IndexMap;

use super::defaults;
use super::families::Family;
use crate::slot::Slot;

#[derive(Default)]
pub(super) struct LeftOut<'a> {
    required: Vec<&'a str>,
    optional: Vec<String>,
    /// The stems that take each set of suffixes.
    variants: IndexMap<Vec<&'a str>, Vec<&'a str>>,
    example_of_variant: Option<&'a str>,
    unnamed: usize,
    unnamed_required: usize,
}

impl<'a> LeftOut<'a> {
    pub fn name(&mut self, slot: &'a Slot, default: Option<&Json<'_>>) {
        if slot.is_required() {
            self.required.push(slot.name());
        } else if let Some(default) = default {
            let default = defaults::in_short(default);
            self.optional
                .push(format!("{} (default {default})", slot.name()));
        } else {
            self.optional.push(slot.name().to_owned());
        }
    }

    pub fn count(&mut self, slot: &Slot) {
        self.unnamed += 1;
        self.unnamed_required += usize::from(slot.is_required());
    }

    pub fn name_variants(&mut self, family: &Family<'a>) {
        let Some(variant) = family.variants.first() else {
            return;
        };
        self.example_of_variant.get_or_insert(variant.name());
        let stems = self.variants.entry(family.suffixes()).or_default();
        stems.push(family.stem);
    }

    pub fn count_variants(&mut self, family: &Family<'_>) {
        self.unnamed += family.variants.len();
    }

    pub fn in_words(&self) -> String {
        let mut said = Vec::new();
        if !self.required.is_empty() {
            said.push(format!("Also required: {}.", self.required.join(", ")));
        }
        if !self.optional.is_empty() {
            said.push(format!("Also takes: {}.", self.optional.join(", ")));
        }
        if let Some(example) = self.example_of_variant {
            let mut sets = Vec::new();
            for (suffixes, stems) in &self.variants {
                sets.push(format!("{} + {}", stems.join("|"), suffixes.join("|")));
            }
            let sets = sets.join("; ");
            said.push(format!(
                "A name plus a suffix is an argument too, as {example}: {sets}."
            ));
        }
        match (self.unnamed, self.unnamed_required) {
            (0, _) => {}
            (1, 0) => said.push("1 more argument is not shown.".into()),
            (all, 0) => said.push(format!("{all} more arguments are not shown.")),
            (all, required) => {
                said.push(format!(
                    "Arguments not shown: {all}, with {required} required."
                ));
            }
        }
        said.join(" ")
    }
}
