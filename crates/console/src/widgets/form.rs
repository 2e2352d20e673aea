//! Forms. Each carries the session's CSRF token, and tells the script how to send it.

use maud::{Markup, html};

use super::field::hidden;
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
    /// Shows the answer in the element with this id.
    pub fn shown_in(self, id: &'static str) -> Self {
        Self {
            into: Some(id),
            ..self
        }
    }

    /// Asks the visitor before it is sent.
    pub fn asking(self, question: impl Into<String>) -> Self {
        Self {
            question: Some(question.into()),
            ..self
        }
    }

    /// Warns a visitor who leaves it with edits unsaved.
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
        let encoding = self.has_files.then_some("multipart/form-data");
        html! {
            form method="post" action=(self.action) enctype=[encoding]
                data-into=[self.into] data-confirm=[self.question] data-guard[self.is_guarded]
            {
                (hidden("csrf", self.csrf))
                (body)
            }
        }
    }

    /// A form that is one button.
    pub fn button(self, label: &str, fields: &[(&str, &str)]) -> Markup {
        let is_grave = self.question.is_some();
        self.of(html! {
            @for (name, value) in fields {
                (hidden(name, value))
            }
            button.danger[is_grave] { (label) }
        })
    }
}

pub fn save_bar(label: &str) -> Markup {
    html! {
        div.save {
            button.primary { (label) }
            span.unsaved { "You have unsaved edits." }
        }
    }
}

/// Where a form that is `shown_in("progress")` says how far it is.
pub fn progress() -> Markup {
    html! { div #progress aria-live="polite" {} }
}
