//! The rules for the settings that refer to an action's inputs.

use footbridge_api::{Json, Place, Schemas};
use footbridge_check::{Checker, Patterns, listed};
use footbridge_redact::is_secret;
use rustc_hash::FxHashSet;

use super::error::{MAX_INPUT_DESCRIPTION_BYTES, Misfit, ValidationError, Violation};
use crate::action::{Action, InputSettings, Settings};
use crate::argument_names::{is_valid_argument_name, named_inputs};
use crate::inputs::Input;
use crate::level::Level;
use crate::names::built_in_arguments;
use crate::paging::{NestedInput, Paging, PagingKind};

pub(super) fn validate_inputs(action: &Action, graph: &Schemas) -> Result<(), ValidationError> {
    let settings = &action.settings;
    if settings.inputs.is_empty() && settings.paging.is_none() && settings.order.is_empty() {
        return Ok(());
    }
    let mut unedited = action.clone();
    unedited.settings.inputs.clear();
    let validator = Validator {
        settings,
        graph,
        inputs: named_inputs(&unedited, graph),
    };
    validator.edits()?;
    validator.order()?;
    if let Some(paging) = &settings.paging {
        validator
            .paging(paging)
            .map_err(|violation| violation.at(&["paging"]))?;
    }
    Ok(())
}

struct Validator<'a> {
    settings: &'a Settings,
    graph: &'a Schemas,
    /// Each with the name that it has until the owner gives it another.
    inputs: Vec<(String, Input)>,
}

impl Validator<'_> {
    fn edits(&self) -> Result<(), ValidationError> {
        let mut taken = self.kept_names();
        for (key, edits) in self
            .settings
            .inputs
            .iter()
            .filter(|(_, edits)| !edits.dormant)
        {
            let input = self
                .input(key)
                .map_err(|violation| violation.at(&["inputs", key]))?;
            self.edits_of(input, edits, &mut taken)?;
        }
        if self
            .settings
            .inputs
            .values()
            .filter(|edits| edits.spans)
            .count()
            > 1
        {
            return Err(Violation::SeveralSpan.at(&["inputs"]));
        }
        Ok(())
    }

    /// The names of the arguments that the owner has neither renamed nor pinned.
    fn kept_names(&self) -> FxHashSet<String> {
        let mut names = built_in_arguments(self.settings.level);
        for (name, input) in &self.inputs {
            let edits = self.settings.inputs.get(&input.key());
            if edits.is_none_or(|edits| edits.name.is_none() && edits.pinned.is_none()) {
                names.insert(name.clone());
            }
        }
        names
    }

    fn edits_of(
        &self,
        input: &Input,
        edits: &InputSettings,
        taken: &mut FxHashSet<String>,
    ) -> Result<(), ValidationError> {
        let key = input.key();
        let refuse = |setting, violation: Violation| Err(violation.at(&["inputs", &key, setting]));
        if let Some(name) = &edits.name {
            if !is_valid_argument_name(name) {
                return refuse("name", Violation::InvalidInputName);
            }
            // Under its own name on the wire, an input may keep a newer one from taking that name.
            if !taken.insert(name.clone()) && *name != input.wire {
                return refuse("name", Violation::InputNameTaken { name: name.clone() });
            }
        }
        if edits.description.as_ref().map_or(0, String::len) > MAX_INPUT_DESCRIPTION_BYTES {
            return refuse("description", Violation::InputDescriptionTooLong);
        }
        if edits.spans && input.place != Place::Path {
            return refuse("spans", Violation::SpansOutsidePath { key: key.clone() });
        }
        if edits.optional && input.place == Place::Path {
            return refuse("optional", Violation::OptionalInPath { key: key.clone() });
        }
        if let Some(value) = &edits.pinned {
            if is_secret(&input.wire) {
                return refuse("pinned", Violation::PinnedSecret { key: key.clone() });
            }
            if let Some(why) = self.misfit(input, value) {
                return refuse(
                    "pinned",
                    Violation::UnfitValue {
                        key: key.clone(),
                        why,
                    },
                );
            }
        }
        Ok(())
    }

    fn order(&self) -> Result<(), ValidationError> {
        for (key, value) in &self.settings.order {
            let path = ["order", key];
            let input = self.input(key).map_err(|violation| violation.at(&path))?;
            if let Some(why) = self.misfit(input, value) {
                return Err(Violation::UnfitValue {
                    key: key.clone(),
                    why,
                }
                .at(&path));
            }
        }
        Ok(())
    }

    fn paging(&self, paging: &Paging) -> Result<(), Violation> {
        if self.settings.level != Level::Read {
            return Err(Violation::PagingOfChange);
        }
        let needs_input = paging.kind != PagingKind::Link;
        if paging.input.is_some() != needs_input {
            return Err(Violation::PagingInputMismatch);
        }
        if let Some(key) = &paging.input {
            let key = self.paging_input(key)?.key();
            if self.settings.is_pinned(&key) {
                return Err(Violation::PinnedPagingInput { key });
            }
        }
        for key in paging.size.iter().chain(&paging.unused) {
            self.paging_input(key)?;
        }
        Ok(())
    }

    /// The input with this key, or the one that holds a field with it.
    fn paging_input(&self, key: &str) -> Result<&Input, Violation> {
        let inputs = self.inputs.iter().map(|(_, input)| input);
        match NestedInput::find(key, inputs, self.graph) {
            Some(nested) => Ok(nested.holder),
            None => self.input(key),
        }
    }

    fn input(&self, key: &str) -> Result<&Input, Violation> {
        let inputs = || self.inputs.iter().map(|(_, input)| input);
        inputs()
            .find(|input| input.key() == key)
            .ok_or_else(|| Violation::NoSuchInput {
                key: key.to_owned(),
                keys: listed(inputs().map(Input::key)),
            })
    }

    fn misfit(&self, input: &Input, value: &Json<'_>) -> Option<Misfit> {
        let mut checked = value.clone();
        let schema = input.schema(self.graph);
        let problems = Checker::new(&Patterns::default()).run(&mut checked, &schema);
        if let Some(problem) = problems.first() {
            let sentence = problem.sentence().replacen("the input", "it", 1);
            return Some(Misfit::BreaksSchema { sentence });
        }
        let leaves_path =
            input.place == Place::Path && matches!(value.scalar_text(), Some("" | "." | ".."));
        if leaves_path || (value.is_null() && input.place != Place::Body) {
            return Some(Misfit::Unsendable {
                value: value.to_string(),
            });
        }
        (checked != *value).then(|| Misfit::Unconverted {
            converted: checked.to_string(),
        })
    }
}
