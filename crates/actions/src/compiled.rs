//! An action, worked out once into everything that a call needs.

use std::sync::Arc;

use footbridge_api::{Json, Others, Place, Template};
use rustc_hash::FxHashSet;

use crate::bind::Rivals;
use crate::check::Patterns;
use crate::fields::FieldSet;
use crate::inputs::{self, Input};
use crate::sign_in::{CredentialInputs, SignIn};
use crate::{Action, App, Credential, Level, Payload, Request, secrets, tool};

pub const PAGE_TOKEN: &str = "page_token";
pub const RESPONSE_FIELDS: &str = "response_fields";

pub(crate) fn built_in_arguments(level: Level) -> FxHashSet<String> {
    [RESPONSE_FIELDS, PAGE_TOKEN].into_iter().filter(|_| level == Level::Read).map(str::to_owned).collect()
}

pub struct Compiled {
    pub(crate) app: Arc<App>,
    action: Action,
    pub(crate) template: Template,
    pub(crate) server: Option<String>,
    /// Parameters first, then what goes in the body.
    pub(crate) slots: Vec<Slot>,
    /// The argument for fields that a flat body admits without listing them.
    pub(crate) further: Option<String>,
    pub(crate) accept: String,
    pub(crate) sign_in: SignIn,
    pub(crate) rivals: Rivals,
    pub(crate) patterns: Patterns,
    pub(crate) hidden: FieldSet,
    pub(crate) shown: FieldSet,
    pub(crate) untrusted: FieldSet,
    /// The endpoint is about tokens or keys, so that even a field named `value` holds one.
    pub(crate) is_about_secrets: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct Slot {
    pub input: Input,
    pub role: Role,
    pub spans: bool,
}

/// Who gives an input its value.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Role {
    Argument(String),
    Pinned(Json<'static>),
    Credential,
    Paging,
    /// Nobody: another way to page, or a filter on a secret field, with which it could be guessed.
    Unused,
}

impl Slot {
    pub fn argument(&self) -> Option<&str> {
        if let Role::Argument(name) = &self.role { Some(name) } else { None }
    }

    pub fn name(&self) -> &str {
        self.argument().unwrap_or(&self.input.wire)
    }
}

impl Compiled {
    pub(crate) fn new(app: &Arc<App>, action: &Action, credentials: &CredentialInputs) -> Self {
        let (operation, settings, graph) = (&action.operation, &action.settings, &app.schemas);
        let documented_secrets = secrets::documented(operation, graph);
        let slot = |input: Input| {
            let key = input.key();
            let own = settings.inputs.get(&key);
            let role = match (
                own.and_then(|own| own.pinned.as_ref()).or_else(|| input.schema(graph).fixed()).cloned(),
                &settings.paging,
            ) {
                (Some(value), _) => Role::Pinned(value),
                _ if credentials.has(&input, operation, graph) => Role::Credential,
                (_, Some(paging)) if paging.input.as_ref() == Some(&key) => Role::Paging,
                (_, Some(paging)) if paging.unused.contains(&key) => Role::Unused,
                _ if secrets::is_filter_on(&input, &documented_secrets)
                    && !settings.shown.contains(&input.wire) =>
                {
                    Role::Unused
                }
                _ => Role::Argument(own.and_then(|own| own.name.clone()).unwrap_or_default()),
            };
            Slot { role, spans: own.is_some_and(|own| own.spans), input }
        };
        let mut slots: Vec<_> = inputs::of(operation, graph).into_iter().map(slot).collect();
        let mut taken = built_in_arguments(settings.level);
        tool::name_arguments(&mut slots, &mut taken);
        let admits_further = operation.body.as_ref().is_some_and(|body| {
            let schema = graph.combined(body.schema);
            matches!(schema.others(), Others::Allowed(_)) && inputs::is_flat(body, &schema)
        });
        let carrying: Vec<_> =
            slots.iter().filter(|slot| slot.role == Role::Credential).map(|slot| &slot.input).collect();
        let template = Template::parse(&operation.path);
        let siblings = app.actions.iter().map(|other| &other.operation);
        let siblings =
            siblings.filter(|other| other.method == operation.method && other.server == operation.server);
        let media_types = operation.response.as_ref().map(|response| response.media_types.join(", "));
        Self {
            server: app.server_of(operation),
            further: Some("additional_properties".to_owned())
                .filter(|name| admits_further && !taken.contains(name)),
            accept: media_types.filter(|types| !types.is_empty()).unwrap_or_else(|| "*/*".into()),
            sign_in: SignIn::plan(&app.settings.auth, &app.schemes, operation, &carrying),
            rivals: Rivals::new(&template, siblings.map(|other| other.path.as_str())),
            patterns: Patterns::default(),
            hidden: FieldSet::new(
                app.hidden_in(settings)
                    .chain(documented_secrets.iter().filter_map(secrets::Documented::marked)),
            ),
            shown: FieldSet::new(app.shown_in(settings)),
            untrusted: FieldSet::new(&settings.untrusted),
            is_about_secrets: secrets::is_endpoint_for_secrets(&template),
            template,
            slots,
            app: app.clone(),
            action: action.clone(),
        }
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
        self.slots.iter().any(|slot| slot.role == Role::Credential && slot.input.place == Place::Path)
    }

    pub fn sign(&self, request: &mut Request, credential: &Credential) {
        request.sign(&self.sign_in, credential);
    }

    /// Each argument's name with the key of its input.
    pub fn argument_keys(&self) -> impl Iterator<Item = (&str, String)> {
        self.slots.iter().filter_map(|slot| Some((slot.argument()?, slot.input.key())))
    }

    /// The hidden fields that `request` would wipe: it replaces a whole record, which the agent saw without them.
    pub fn lost_fields(&self, request: &Request) -> Vec<String> {
        let (own, graph) = (&self.action.operation, &self.app.schemas);
        let Payload::Json { value, .. } = &request.payload else { return Vec::new() };
        let is_same_record = |other: &&Action| own.method == "PUT" && other.operation.path == own.path;
        let mut fields = Vec::new();
        for Action { operation, settings } in self.app.actions.iter().filter(is_same_record) {
            let secrets = secrets::documented(operation, graph).into_iter().map(|secret| secret.path);
            fields.extend(
                self.app
                    .hidden_in(settings)
                    .cloned()
                    .chain(secrets)
                    .filter(|field| self.app.shown_in(settings).all(|own| own != field)),
            );
        }
        let is_read_only = |field: &str| {
            own.body
                .as_ref()
                .and_then(|body| graph.combined(body.schema).property(field))
                .is_some_and(|property| property.is_read_only())
        };
        fields.retain(|field| !crate::fields::exists(value, field) && !is_read_only(field));
        fields.sort();
        fields.dedup();
        fields
    }

    /// The fields that the docs describe and that are removed from answers.
    pub fn hidden_fields(&self) -> Vec<String> {
        let documented = secrets::documented(&self.action.operation, &self.app.schemas)
            .into_iter()
            .map(|secret| secret.path);
        let own: Vec<_> = self.app.hidden_in(&self.action.settings).cloned().collect();
        let documented: Vec<_> =
            documented.filter(|path| !self.shown.has_path(path) && !own.contains(path)).collect();
        [own, documented].concat()
    }
}
