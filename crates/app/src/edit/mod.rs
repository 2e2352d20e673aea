//! The owner's edits to a draft. [`App::mistake`] says whether the result may be kept.

mod hiding;
mod mistakes;

use footbridge_api::{Json, Operation, Schemas, Types, words};
use footbridge_check as check;
use serde::Deserialize;

use crate::inputs::{self, Input};
use crate::{Action, App, InputSettings, LeftOut, Level, Paging, Settings, named_inputs};

pub use mistakes::Mistake;

/// One edit to one action.
#[derive(Debug, Clone)]
pub enum ActionEdit {
    Switch(bool),
    Rename(String),
    Describe(String),
    Level(Level),
    /// This and the next two take one field, or several with commas between.
    Hide(String),
    Show(String),
    /// A field, and whether other people write it.
    Untrusted(String, bool),
    /// Each of these names an input as agents see it, as the API does, or by its key. `None` undoes
    /// the edit.
    RenameInput(String, Option<String>),
    DescribeInput(String, Option<String>),
    Pin(String, Option<String>),
    Span(String, bool),
    Paging(Option<Paging>),
    /// Inputs with their values, as text.
    Order(Vec<(String, String)>),
    /// A read action's name, and the fields of its answer to show.
    Preview(Option<(String, Vec<String>)>),
}

/// Which actions are on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Switch {
    All,
    None,
    Reads,
}

impl Settings {
    pub fn switch(&mut self, is_on: bool) {
        self.left_out = if is_on {
            None
        } else {
            self.left_out.take().or_else(|| Some(LeftOut::by_owner()))
        };
    }

    /// Only a read has page tokens; any other action takes the API's own inputs.
    pub fn set_level(&mut self, level: Level, operation: &Operation, graph: &Schemas) {
        if (level == Level::Read) != (self.level == Level::Read) {
            let detect = || crate::paging::detect(operation, &inputs::of(operation, graph), graph);
            self.paging = (level == Level::Read).then(detect).flatten();
        }
        self.level = level;
    }
}

fn set_member(fields: &mut Vec<String>, field: &str, is_member: bool) {
    let is_same = |own: &String| own.eq_ignore_ascii_case(field.trim());
    if !is_member {
        fields.retain(|own| !is_same(own));
    } else if !fields.iter().any(is_same) {
        fields.push(field.trim().to_owned());
    }
}

impl App {
    pub fn switch(&mut self, switch: Switch) {
        for Action { settings, .. } in &mut self.actions {
            let is_callable = settings
                .left_out
                .as_ref()
                .is_none_or(|left_out| left_out.reason.is_callable());
            settings.switch(
                is_callable
                    && (switch == Switch::All
                        || (switch == Switch::Reads && settings.level == Level::Read)),
            );
        }
    }

    /// The position of the action with this name, or this endpoint, such as `GET /pets`.
    pub fn position(&self, name: &str) -> Result<usize, String> {
        let found = self
            .actions
            .iter()
            .position(|action| action.settings.name == name || action.operation.endpoint() == name);
        found.ok_or_else(|| {
            let meant = words::nearest(
                name,
                self.actions
                    .iter()
                    .map(|action| action.settings.name.as_str()),
            );
            format!(
                "there is no action {name:.80}{}",
                meant
                    .map(|meant| format!(". Did you mean {meant}?"))
                    .unwrap_or_default()
            )
        })
    }

    /// All the edits know an input by the name that it had before them.
    pub fn edit_action(&mut self, name: &str, edits: &[ActionEdit]) -> Result<(), String> {
        let at = self.position(name)?;
        let Some(mut action) = self.actions.get(at).cloned() else {
            return Ok(());
        };
        let named = named_inputs(&action, &self.schemas);
        for edit in edits {
            self.apply(&mut action, edit, &named)
                .map_err(|problem| format!("{name}: {problem}"))?;
        }
        action
            .settings
            .inputs
            .retain(|_, own| *own != InputSettings::default());
        self.actions.splice(at..=at, [action]);
        Ok(())
    }

    fn apply(
        &self,
        Action {
            operation,
            settings,
        }: &mut Action,
        edit: &ActionEdit,
        named: &[(String, Input)],
    ) -> Result<(), String> {
        let input = |name: &str| find_input(named, name);
        let value = |input: &Input, text: &str| self.value_of(input, text);
        let text = |text: &Option<String>| {
            text.as_deref()
                .map(str::trim)
                .filter(|text| !text.is_empty())
                .map(str::to_owned)
        };
        match edit {
            ActionEdit::Switch(is_on) => settings.switch(*is_on),
            ActionEdit::Rename(name) => name.trim().clone_into(&mut settings.name),
            ActionEdit::Describe(text) => text.trim().clone_into(&mut settings.description),
            ActionEdit::Level(level) => settings.set_level(*level, operation, &self.schemas),
            ActionEdit::Hide(field) => settings.hide(field),
            ActionEdit::Show(entry) => settings.show(entry, &self.settings.hidden),
            ActionEdit::Untrusted(entry, is_marked) => {
                for field in hiding::fields_in(entry, &settings.untrusted) {
                    set_member(&mut settings.untrusted, field, *is_marked);
                }
            }
            ActionEdit::RenameInput(name, new) => {
                settings.inputs.entry(input(name)?.key()).or_default().name = text(new)
            }
            ActionEdit::DescribeInput(name, new) => {
                settings
                    .inputs
                    .entry(input(name)?.key())
                    .or_default()
                    .description = text(new)
            }
            ActionEdit::Span(name, spans) => {
                settings.inputs.entry(input(name)?.key()).or_default().spans = *spans
            }
            ActionEdit::Pin(name, text) => {
                let input = input(name)?;
                settings.inputs.entry(input.key()).or_default().pinned =
                    text.as_deref().map(|text| value(input, text));
            }
            ActionEdit::Paging(paging) => {
                settings.paging.clone_from(paging);
                for name in settings
                    .paging
                    .iter_mut()
                    .flat_map(|paging| paging.input.iter_mut().chain(&mut paging.size))
                {
                    *name = input(name)?.key();
                }
            }
            ActionEdit::Preview(None) => settings.preview = None,
            ActionEdit::Preview(Some((name, fields))) => {
                let read = self.actions.get(self.position(name)?);
                let is_new = |field: &&String| {
                    settings
                        .preview
                        .as_ref()
                        .is_none_or(|old| !old.fields.contains(field))
                };
                fields
                    .iter()
                    .filter(is_new)
                    .find_map(|field| self.unknown_preview_field(read?, field))
                    .map_or(Ok(()), Err)?;
                settings.preview = read.map(|read| crate::Preview {
                    endpoint: read.operation.endpoint(),
                    fields: fields.clone(),
                });
            }
            ActionEdit::Order(order) => {
                let pair = |(name, text): &(String, String)| {
                    input(name).map(|input| (input.key(), value(input, text)))
                };
                settings.order = order.iter().map(pair).collect::<Result<_, _>>()?;
            }
        }
        Ok(())
    }

    pub fn remove_action(&mut self, name: &str) -> Result<(), String> {
        let at = self.position(name)?;
        if self
            .actions
            .get(at)
            .is_some_and(|action| !action.operation.by_hand)
        {
            return Err(format!(
                "{name} comes from the source, so it can be switched off but not removed"
            ));
        }
        self.actions.remove(at);
        Ok(())
    }

    /// Typed text is JSON only for an input that takes no text.
    fn value_of(&self, input: &Input, text: &str) -> Json<'static> {
        let takes_text = input
            .schema(&self.schemas)
            .likely_types()
            .has(Types::STRING);
        Json::parse(text)
            .ok()
            .filter(|_| !takes_text)
            .unwrap_or(Json::string(text))
            .to_static()
    }
}

fn find_input<'i>(named: &'i [(String, Input)], name: &str) -> Result<&'i Input, String> {
    let found = named
        .iter()
        .find(|(own, input)| own == name || input.key() == name);
    found
        .or(named.iter().find(|(_, input)| input.wire == name))
        .map(|(_, input)| input)
        .ok_or_else(|| match check::listed(named.iter().map(|(own, _)| own)) {
            names if names.is_empty() => format!("it has no input {name:.80}, nor any other"),
            names => format!("it has no input {name:.80}. Its inputs are: {names}"),
        })
}
