//! An input, with who gives it its value.

use std::sync::OnceLock;

use footbridge_api::Json;
use footbridge_app::inputs::Input;

#[derive(Debug, Clone)]
pub struct Slot {
    pub input: Input,
    pub role: Role,
    /// The value of a path input may have slashes.
    pub spans: bool,
    /// Agents neither see nor send the passwords inside the value.
    pub drops_passwords: bool,
    /// The owner has set aside what the docs say of the value.
    pub takes_any_value: bool,
    /// The owner lets agents leave the input out, even where the body's schema requires it.
    pub is_made_optional: bool,
    /// The docs spell the value of a path input with slashes. Worked out for the first value with
    /// one.
    pub demands_slash: OnceLock<bool>,
    /// What is sent when the agent gives nothing.
    pub fallback: Option<Json<'static>>,
    /// Set for an input that says which page is wanted.
    pub paging: Option<PagingInput>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Role {
    /// The agent, under this name.
    Argument(String),
    Pinned(Json<'static>),
    Credential,
    /// Nobody: it is dropped, or is a filter with which a hidden field could be guessed.
    Withheld,
}

/// An input that pages stays an argument, so that a wrong guess about the paging loses no page.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PagingInput {
    /// Page tokens move this input. The others are further ways to page.
    pub is_moved: bool,
    /// A page token is known to do its job, so the tool's schema leaves it out.
    pub is_replaced: bool,
}

impl Slot {
    pub fn new(input: Input, role: Role) -> Self {
        Self {
            input,
            role,
            spans: false,
            drops_passwords: false,
            takes_any_value: false,
            is_made_optional: false,
            demands_slash: OnceLock::new(),
            fallback: None,
            paging: None,
        }
    }

    /// The name under which an agent may give the value.
    pub fn argument(&self) -> Option<&str> {
        match &self.role {
            Role::Argument(name) => Some(name),
            _ => None,
        }
    }

    pub fn name(&self) -> &str {
        self.argument().unwrap_or(&self.input.wire)
    }

    /// Whether the tool's schema shows the input.
    pub fn is_listed(&self) -> bool {
        self.argument().is_some() && self.paging.is_none_or(|paging| !paging.is_replaced)
    }

    /// Whether a call without this argument is refused.
    pub fn is_required(&self) -> bool {
        self.argument().is_some()
            && self.input.required
            && self.fallback.is_none()
            && !self.is_moved_by_token()
    }

    pub fn is_moved_by_token(&self) -> bool {
        self.paging.is_some_and(|paging| paging.is_moved)
    }
}
