//! An action, worked out once into everything that a call needs.

use std::sync::{Arc, OnceLock};

use footbridge_api::{Others, Place, Template};
use footbridge_app::{Action, App, Level, built_in_arguments, inputs};
use footbridge_check::{Checker, Patterns};
use footbridge_redact::FieldSet;
use rustc_hash::FxHashMap;

use crate::bind::Rivals;
use crate::hiding::Hiding;
use crate::sign_in::{CredentialInputs, SignIn};
use crate::slot::{self, Role, Slot};
use crate::{Credential, Request};

pub struct CompiledAction {
    pub(crate) app: Arc<App>,
    action: Action,
    pub(crate) template: Template,
    pub(crate) server: Option<String>,
    /// Parameters first, then what goes in the body.
    pub(crate) slots: Vec<Slot>,
    /// Of each argument among the slots, by its name.
    pub(crate) positions: FxHashMap<String, usize>,
    /// The argument for fields that a flat body admits without listing them.
    pub(crate) further: Option<String>,
    pub(crate) accept: String,
    pub(crate) sign_in: SignIn,
    /// Shared by all of the app's actions, and made for the first that needs them.
    pub(crate) rivals: Arc<OnceLock<Rivals>>,
    pub(crate) patterns: Patterns,
    pub(crate) hiding: Hiding,
    pub(crate) untrusted: FieldSet,
}

impl CompiledAction {
    pub fn new(
        app: &Arc<App>,
        action: &Action,
        credentials: &CredentialInputs,
        rivals: Arc<OnceLock<Rivals>>,
    ) -> Self {
        let (operation, settings, graph) = (&action.operation, &action.settings, &app.schemas);
        let template = Template::parse(&operation.path);
        let hiding = Hiding::new(app, action, &template);
        let mut taken = built_in_arguments(settings.level);
        let slots = slot::assign(app, action, credentials, &hiding, &mut taken);
        let admits_further = operation.body.as_ref().is_some_and(|body| {
            let schema = graph.combined(body.schema);
            matches!(schema.others(), Others::Allowed(_)) && inputs::is_flat(body, &schema)
        });
        let carrying: Vec<_> = slots
            .iter()
            .filter(|slot| slot.role == Role::Credential)
            .map(|slot| &slot.input)
            .collect();
        let media_types = operation
            .response
            .as_ref()
            .map(|response| response.media_types.join(", "));
        let names = slots
            .iter()
            .enumerate()
            .rev()
            .filter_map(|(at, slot)| Some((slot.argument()?.to_owned(), at)));
        Self {
            positions: names.collect(),
            server: app.server_of(operation),
            further: Some("additional_properties".to_owned())
                .filter(|name| admits_further && !taken.contains(name)),
            accept: media_types
                .filter(|types| !types.is_empty())
                .unwrap_or_else(|| "*/*".into()),
            sign_in: SignIn::plan(&app.settings.auth, &app.schemes, operation, &carrying),
            rivals,
            patterns: Patterns::default(),
            hiding,
            untrusted: FieldSet::new(&settings.untrusted),
            template,
            slots,
            app: app.clone(),
            action: action.clone(),
        }
    }

    pub fn app(&self) -> &App {
        &self.app
    }

    /// One for each input, parameters first.
    pub fn slots(&self) -> &[Slot] {
        &self.slots
    }

    pub fn sign_in(&self) -> &SignIn {
        &self.sign_in
    }

    /// The argument for fields that a flat body admits without listing them.
    pub fn further_argument(&self) -> Option<&str> {
        self.further.as_deref()
    }

    /// A checker that shares the patterns which this action has compiled.
    pub fn checker(&self) -> Checker<'_> {
        Checker::new(&self.patterns)
    }

    pub fn action(&self) -> &Action {
        &self.action
    }

    pub fn name(&self) -> &str {
        &self.action.settings.name
    }

    pub fn level(&self) -> Level {
        self.action.settings.level
    }

    /// Where the action's requests go, with no trailing slash.
    pub fn server(&self) -> Option<&str> {
        self.server.as_deref()
    }

    /// Whether no request can be made without a credential, because part of the path is one.
    pub fn needs_credential(&self) -> bool {
        self.slots
            .iter()
            .any(|slot| slot.role == Role::Credential && slot.input.place == Place::Path)
    }

    pub fn sign(&self, request: &mut Request, credential: &Credential) {
        request.sign(&self.sign_in, credential);
    }

    pub fn slot_named(&self, argument: &str) -> Option<&Slot> {
        self.slots.get(*self.positions.get(argument)?)
    }

    /// The name of each argument in the tool's schema, with the key of its input.
    pub fn argument_keys(&self) -> impl Iterator<Item = (&str, String)> {
        let listed = self.slots.iter().filter(|slot| slot.is_listed());
        listed.map(|slot| (slot.name(), slot.input.key()))
    }
}
