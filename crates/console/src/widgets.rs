//! The small parts that pages are made of. All text that goes in is escaped.

use std::fmt::Display;
use std::sync::atomic::{AtomicUsize, Ordering};

use footbridge_manage::actions::{Content, Level, ToolResult};
use footbridge_manage::api::Json;
use maud::{Markup, Render, html};

use crate::context::RequestContext;

pub struct Form {
    csrf: String,
    action: String,
    into: Option<&'static str>,
    question: Option<String>,
    is_guarded: bool,
    has_files: bool,
}

impl RequestContext {
    pub fn form(&self, action: impl Into<String>) -> Form {
        Form {
            csrf: self.csrf_token(),
            action: action.into(),
            into: None,
            question: None,
            is_guarded: false,
            has_files: false,
        }
    }
}

impl Form {
    /// The id of the element that shows the answer.
    pub fn shown_in(self, id: &'static str) -> Self {
        Self {
            into: Some(id),
            ..self
        }
    }

    pub fn asking(self, question: impl Into<String>) -> Self {
        Self {
            question: Some(question.into()),
            ..self
        }
    }

    /// Leaving it with edits unsaved brings a warning.
    pub fn guarded(self) -> Self {
        Self {
            is_guarded: true,
            ..self
        }
    }

    pub fn with_files(self) -> Self {
        Self {
            has_files: true,
            ..self
        }
    }

    pub fn of(self, body: Markup) -> Markup {
        html! {
            form method="post" action=(self.action) enctype=[self.has_files.then_some("multipart/form-data")] data-into=[self.into] data-confirm=[self.question] data-guard[self.is_guarded] {
                (hidden("csrf", self.csrf)) (body)
            }
        }
    }

    /// A form that is one button.
    pub fn button(self, label: &str, fields: &[(&str, &str)]) -> Markup {
        let is_grave = self.question.is_some();
        self.of(html! { @for (name, value) in fields { (hidden(name, value)) } button.danger[is_grave] { (label) } })
    }
}

enum Control {
    Input(&'static str),
    Area(u8),
    /// Values and their labels.
    Select(Vec<(String, String)>),
}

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

    pub fn choices(self, choices: impl IntoIterator<Item = (impl Display, impl Display)>) -> Self {
        Self {
            control: Control::Select(
                choices
                    .into_iter()
                    .map(|(value, label)| (value.to_string(), label.to_string()))
                    .collect(),
            ),
            ..self
        }
    }
}

impl Render for Field {
    fn render(&self) -> Markup {
        static FIELDS: AtomicUsize = AtomicUsize::new(0);
        let Self {
            label,
            name,
            value,
            hint,
            control,
            is_required,
            autocomplete,
        } = self;
        let id = format!("field-{}", FIELDS.fetch_add(1, Ordering::Relaxed));
        let hint_id = (!hint.is_empty()).then(|| format!("{id}-hint"));
        html! {
            div.field {
                label for=(id) { (label) }
                @match control {
                    Control::Input(kind) => input id=(id) type=(kind) name=(name) value=(value) required[*is_required] autocomplete=(autocomplete) aria-describedby=[&hint_id];,
                    // A browser drops the first line break.
                    Control::Area(rows) => textarea id=(id) name=(name) rows=(rows) required[*is_required] aria-describedby=[&hint_id] { "\n" (value) },
                    Control::Select(choices) => select id=(id) name=(name) required[*is_required] aria-describedby=[&hint_id] {
                        @for (own, label) in choices { option value=(own) selected[own == value] { (label) } }
                    },
                }
                @if let Some(id) = &hint_id { small id=(id) { (hint) } }
            }
        }
    }
}

pub fn hidden(name: &str, value: impl Display) -> Markup {
    html! { input type="hidden" name=(name) value=(value.to_string()); }
}

pub fn check(label: impl Render, name: &str, value: &str, is_checked: bool) -> Markup {
    html! { label.check { input type="checkbox" name=(name) value=(value) checked[is_checked]; span { (label) } } }
}

pub fn save_bar(label: &str) -> Markup {
    html! { div.save { button.primary { (label) } span.unsaved { "You have unsaved edits." } } }
}

/// How the stored formats spell a choice.
pub fn word(choice: impl serde::Serialize) -> String {
    serde_json::to_value(choice)
        .ok()
        .and_then(|word| word.as_str().map(str::to_owned))
        .unwrap_or_default()
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub fn badge(tone: &str, text: impl Display) -> Markup {
    html! { span class={"badge " (tone)} { (text.to_string()) } }
}

pub fn level_name(level: Level) -> &'static str {
    match level {
        Level::Read => "Read",
        Level::Write => "Write",
        Level::Confirm => "Ask first",
        Level::Delete => "Delete",
    }
}

pub fn level(level: Level) -> Markup {
    badge(level.as_str(), level_name(level))
}

/// The script shows it in the reader's own zone.
pub fn time(rfc_3339: &str) -> Markup {
    html! { time datetime=(rfc_3339) { (rfc_3339) } }
}

pub fn heading(title: &str, lead: &str, tools: Markup) -> Markup {
    html! { div.heading { div { h1 { (title) } p.muted { (lead) } } div.row { (tools) } } }
}

pub fn card(title: &str, body: Markup) -> Markup {
    html! { section.card { h2 { (title) } (body) } }
}

pub fn folded(title: impl Render, body: Markup) -> Markup {
    html! { details.card { summary { (title) } (body) } }
}

pub fn empty(text: &str) -> Markup {
    html! { p.empty { (text) } }
}

pub fn block(text: &str) -> Markup {
    html! { pre tabindex="0" { (text) } }
}

pub fn copyable(text: &str) -> Markup {
    html! { div.copy { (block(text)) button type="button" data-copy { "Copy" } } }
}

/// On a narrow screen each row becomes a stack, whose cells carry their headings.
pub fn table<const N: usize>(
    head: [&str; N],
    rows: impl IntoIterator<Item = [Markup; N]>,
    if_empty: &str,
) -> Markup {
    let rows: Vec<_> = rows.into_iter().collect();
    html! {
        @if rows.is_empty() { (empty(if_empty)) } @else {
            table {
                thead { tr { @for name in head { @if name.is_empty() { td {} } @else { th { (name) } } } } }
                tbody { @for row in rows { tr { @for (name, cell) in head.iter().zip(row) { td data-name=(name) { (cell) } } } } }
            }
        }
    }
}

pub fn text(text: impl Display) -> Markup {
    html! { (text.to_string()) }
}

/// JSON is indented, with its numbers as they were written.
pub fn indented(text: &str) -> String {
    Json::parse(text).map_or_else(|_| text.to_owned(), |json| json.to_indented())
}

pub fn result(result: &ToolResult) -> Markup {
    html! {
        p { @if result.is_error { (badge("bad", "Error")) } @else { (badge("good", "Answer")) } }
        @match &result.content {
            Content::Text(text) => (block(&indented(text))),
            Content::Image { media_type, base64 } => img.answer alt="The image that the API gave" src={"data:" (media_type) ";base64," (base64)};,
        }
        @if let Some(note) = &result.note { p.muted { (note) } }
    }
}

/// Where a form that is `shown_in("progress")` says how far it is.
pub fn progress() -> Markup {
    html! { div #progress aria-live="polite" {} }
}

pub fn model_field(
    label: &str,
    value: &str,
    none: &str,
    settings: &footbridge_manage::workspace::ModelSettings,
) -> Field {
    field(label, "model", value).choices(
        [("", none)].into_iter().chain(
            settings
                .models
                .iter()
                .map(|model| (&*model.name, &*model.name)),
        ),
    )
}
