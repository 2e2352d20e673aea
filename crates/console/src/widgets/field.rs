//! The controls in a form.

use std::fmt::Display;
use std::sync::atomic::{AtomicUsize, Ordering};

use footbridge_manage::models::ModelSettings;
use maud::{Markup, Render, html};

enum Control {
    /// An `input` of this type.
    Input(&'static str),
    /// A `textarea` with this many rows.
    Area(u8),
    Select(Vec<Choice>),
}

struct Choice {
    value: String,
    label: String,
}

/// A control with its label and its hint.
pub struct Field {
    label: String,
    name: String,
    value: String,
    hint: String,
    control: Control,
    is_required: bool,
    autocomplete: &'static str,
}

pub fn field(label: impl Display, name: impl Display, value: impl Display) -> Field {
    Field {
        label: label.to_string(),
        name: name.to_string(),
        value: value.to_string(),
        hint: String::new(),
        control: Control::Input("text"),
        is_required: false,
        autocomplete: "off",
    }
}

impl Field {
    pub fn hint(self, hint: impl Display) -> Self {
        Self {
            hint: hint.to_string(),
            ..self
        }
    }

    pub fn required(self, is_required: bool) -> Self {
        Self {
            is_required,
            ..self
        }
    }

    pub fn kind(self, kind: &'static str) -> Self {
        Self {
            control: Control::Input(kind),
            ..self
        }
    }

    pub fn autocomplete(self, autocomplete: &'static str) -> Self {
        Self {
            autocomplete,
            ..self
        }
    }

    pub fn rows(self, rows: u8) -> Self {
        Self {
            control: Control::Area(rows),
            ..self
        }
    }

    /// Makes it a list to choose from. Each choice is a value and its label.
    pub fn choices(self, choices: impl IntoIterator<Item = (impl Display, impl Display)>) -> Self {
        let choices = choices.into_iter().map(|(value, label)| Choice {
            value: value.to_string(),
            label: label.to_string(),
        });
        Self {
            control: Control::Select(choices.collect()),
            ..self
        }
    }

    fn control(&self, id: &str, hint_id: Option<&str>) -> Markup {
        match &self.control {
            Control::Input(kind) => html! {
                input id=(id) type=(kind) name=(self.name) value=(self.value)
                    required[self.is_required] autocomplete=(self.autocomplete)
                    aria-describedby=[hint_id];
            },
            Control::Area(rows) => html! {
                textarea id=(id) name=(self.name) rows=(rows)
                    required[self.is_required] aria-describedby=[hint_id]
                {
                    // A browser drops the first line break.
                    "\n" (self.value)
                }
            },
            Control::Select(choices) => html! {
                select id=(id) name=(self.name)
                    required[self.is_required] aria-describedby=[hint_id]
                {
                    @for Choice { value, label } in choices {
                        option value=(value) selected[*value == self.value] { (label) }
                    }
                }
            },
        }
    }
}

impl Render for Field {
    fn render(&self) -> Markup {
        // The script adds markup to pages that are open, so an id must be unique across requests.
        static FIELDS: AtomicUsize = AtomicUsize::new(0);
        let id = format!("field-{}", FIELDS.fetch_add(1, Ordering::Relaxed));
        let hint_id = (!self.hint.is_empty()).then(|| format!("{id}-hint"));
        html! {
            div.field {
                label for=(id) { (self.label) }
                (self.control(&id, hint_id.as_deref()))
                @if let Some(hint_id) = &hint_id {
                    small id=(hint_id) { (self.hint) }
                }
            }
        }
    }
}

pub fn hidden(name: &str, value: impl Display) -> Markup {
    html! { input type="hidden" name=(name) value=(value.to_string()); }
}

pub fn check(label: impl Render, name: &str, value: &str, is_checked: bool) -> Markup {
    html! {
        label.check {
            input type="checkbox" name=(name) value=(value) checked[is_checked];
            span { (label) }
        }
    }
}

/// A choice among the models. `none` is the label for choosing none of them.
pub fn model_field(label: &str, value: &str, none: &str, settings: &ModelSettings) -> Field {
    let mut choices = vec![("", none)];
    for model in &settings.models {
        choices.push((&model.name, &model.name));
    }
    field(label, "model", value).choices(choices)
}
