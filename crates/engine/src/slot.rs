//! Who gives each input of an action its value.

use std::cell::LazyCell;
use std::sync::OnceLock;

use footbridge_api::{Json, Place};
use footbridge_app::inputs::{self, Input};
use footbridge_app::{Action, App, Unnamed, name_arguments};
use rustc_hash::FxHashSet;

use crate::hiding::Hiding;
use crate::sign_in::CredentialInputs;
use crate::{fallback, paging};

#[derive(Debug, Clone)]
pub struct Slot {
    pub input: Input,
    pub role: Role,
    /// The value of a path input may have slashes.
    pub spans: bool,
    /// The docs spell the value of a path input with slashes. Worked out for the first value with one.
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
    /// Nobody: it is a filter on a hidden field, with which the field could be guessed.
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

/// One slot for each input, parameters first. `taken` gains the names of the arguments.
pub(crate) fn assign(
    app: &App,
    action: &Action,
    credentials: &CredentialInputs,
    hiding: &Hiding,
    taken: &mut FxHashSet<String>,
) -> Vec<Slot> {
    let graph = &app.schemas;
    let mut slots = Vec::new();
    for input in inputs::of(&action.operation, graph) {
        let settings = action.settings.inputs.get(&input.key());
        let pinned = settings.and_then(|settings| settings.pinned.as_ref());
        let role = if let Some(value) = pinned.or_else(|| input.schema(graph).fixed()) {
            Role::Pinned(value.clone())
        } else if credentials.has(&input, &action.operation, graph) {
            Role::Credential
        } else if hiding.withholds(&input) && !paging::is_moved(action, &input) {
            Role::Withheld
        } else {
            let own_name = settings.and_then(|settings| settings.name.clone());
            Role::Argument(own_name.unwrap_or_default())
        };
        let mut slot = Slot::new(input, role);
        slot.spans = settings.is_some_and(|settings| settings.spans);
        slots.push(slot);
    }
    paging::mark_inputs(&mut slots, action, graph);
    add_fallbacks(&mut slots, app, action);
    name_the_rest(&mut slots, taken);
    slots
}

fn add_fallbacks(slots: &mut [Slot], app: &App, action: &Action) {
    let graph = &app.schemas;
    let body = action.operation.body.as_ref();
    let in_body = LazyCell::new(|| {
        body.map(|body| graph.combined(body.schema).required())
            .unwrap_or_default()
    });
    for slot in slots
        .iter_mut()
        .filter(|slot| slot.argument().is_some() && slot.paging.is_none())
    {
        let input = &slot.input;
        let is_required =
            || input.required || (input.place == Place::Body && in_body.contains(&*input.wire));
        slot.fallback = fallback::of(input, is_required, action, graph);
    }
}

/// Names each argument that the owner has not named.
fn name_the_rest(slots: &mut [Slot], taken: &mut FxHashSet<String>) {
    taken.extend(slots.iter().filter_map(Slot::argument).map(str::to_owned));
    let mut roles = Vec::new();
    let mut unnamed = Vec::new();
    for slot in slots.iter_mut().filter(|slot| slot.argument() == Some("")) {
        roles.push(&mut slot.role);
        unnamed.push(Unnamed {
            input: &slot.input,
            is_for_paging: slot.paging.is_some(),
        });
    }
    for (role, name) in roles.into_iter().zip(name_arguments(&unnamed, taken)) {
        *role = Role::Argument(name);
    }
}
