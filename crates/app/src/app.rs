//! An app: one API's operations with the owner's settings. A draft and a release hold the same value.

use std::collections::BTreeMap;

use footbridge_api::{Api, Json, Operation, Schemas, Scheme, Warning, is_default};
use footbridge_redact::without_anchor;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::paging::Paging;
use crate::{Auth, Level, Policy, text};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct App {
    pub settings: AppSettings,
    pub source: SourceInfo,
    pub schemes: Vec<Scheme>,
    pub actions: Vec<Action>,
    pub schemas: Schemas,
    pub warnings: Vec<Warning>,
}

/// What the source said of the API as a whole, whatever the owner has set since.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SourceInfo {
    /// Such as `openapi-3.1`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub format: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub base_url: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AppSettings {
    pub name: String,
    pub description: String,
    /// Sent to agents as MCP instructions.
    pub notes: String,
    /// With no trailing slash.
    pub base_url: Option<String>,
    /// Other origins that the owner has confirmed.
    pub hosts: Vec<String>,
    pub auth: Auth,
    pub policy: Policy,
    pub timeout_seconds: u32,
    pub tools: ToolMode,
    pub credentials: CredentialMode,
    /// The actions were read from written docs, and the owner has not said that they are right.
    #[serde(skip_serializing_if = "is_default")]
    pub needs_review: bool,
    /// Requests to try, for the app's setup page.
    #[serde(skip_serializing_if = "is_default")]
    pub examples: Vec<String>,
    /// Fields to remove from the answers of every action, also of those added later.
    #[serde(skip_serializing_if = "is_default")]
    pub hidden: Vec<String>,
    /// Calls are approved on a page even where the client could ask.
    #[serde(skip_serializing_if = "is_default")]
    pub approve_on_page: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub oauth: Option<OAuth>,
}

impl App {
    /// What the owner hides in one action: the app's fields, and its own.
    pub fn hidden_in<'a>(&'a self, action: &'a Settings) -> impl Iterator<Item = &'a String> {
        let own = action
            .hidden
            .iter()
            .filter(|field| !has_field(&self.settings.hidden, field));
        self.settings
            .hidden
            .iter()
            .filter(|field| !has_field(&action.unhidden, field))
            .chain(own)
    }

    /// The rules may keep a field that looks secret, but not against the owner's word for the whole app.
    pub fn shown_in<'a>(&'a self, action: &'a Settings) -> impl Iterator<Item = &'a String> {
        let is_overruled = |field: &str| {
            has_field(&self.settings.hidden, field) && !has_field(&action.unhidden, field)
        };
        action
            .shown
            .iter()
            .filter(move |field| !is_overruled(field) && !is_overruled(without_anchor(field)))
    }
}

pub fn has_field(fields: &[String], field: &str) -> bool {
    fields
        .iter()
        .any(|own| own.eq_ignore_ascii_case(field.trim()))
}

/// How the credential is obtained from the API's OAuth 2 server. The client's secret is stored apart.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OAuth {
    pub client_id: String,
    /// Without one, the flow is client credentials.
    #[serde(default, skip_serializing_if = "is_default")]
    pub authorization_url: Option<String>,
    pub token_url: String,
    /// Besides those that the source names for the actions that are on.
    #[serde(default, skip_serializing_if = "is_default")]
    pub scopes: Vec<String>,
}

/// A read whose answer is shown with the question.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Preview {
    /// Such as `GET /pets/{id}`, which outlasts a new name.
    pub endpoint: String,
    /// With none, the fields that the call changes, or else the answer's own.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fields: Vec<String>,
}

impl Default for AppSettings {
    fn default() -> Self {
        Self {
            name: String::new(),
            description: String::new(),
            notes: String::new(),
            base_url: None,
            hosts: Vec::new(),
            auth: Auth::default(),
            policy: Policy::default(),
            timeout_seconds: 15,
            tools: ToolMode::default(),
            credentials: CredentialMode::default(),
            needs_review: false,
            examples: Vec::new(),
            hidden: Vec::new(),
            approve_on_page: false,
            oauth: None,
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CredentialMode {
    #[default]
    Shared,
    Personal,
}

impl AppSettings {
    pub const TIMEOUT_SECONDS: std::ops::RangeInclusive<u32> = 1..=120;
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ToolMode {
    #[default]
    Auto,
    List,
    Search,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Action {
    pub operation: Operation,
    pub settings: Settings,
}

/// Names an action from outside its app, in a way that outlasts a new name.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ActionRef {
    pub name: String,
    endpoint: String,
}

impl Action {
    pub fn reference(&self) -> ActionRef {
        ActionRef {
            name: self.settings.name.clone(),
            endpoint: self.operation.identity(),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    pub name: String,
    pub description: String,
    pub level: Level,
    /// `None` for an action that is on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub left_out: Option<LeftOut>,
    /// By place and name on the wire, such as `query.limit` or `body.title`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub inputs: BTreeMap<String, InputSettings>,
    /// Fields to remove from answers, besides secrets. See [`footbridge_redact::FieldSet`] for how they match.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hidden: Vec<String>,
    /// Fields that the app hides, and this action does not.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unhidden: Vec<String>,
    /// Fields to keep although they look like secrets.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub shown: Vec<String>,
    /// Fields that other people can write.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub untrusted: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub paging: Option<Paging>,
    /// Input keys and the values that sort a list when the agent gives none of those inputs.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub order: IndexMap<String, Json<'static>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub preview: Option<Preview>,
}

impl Settings {
    pub fn is_on(&self) -> bool {
        self.left_out.is_none()
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct InputSettings {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// Sent on every call. Agents neither see nor change the input.
    #[serde(
        default,
        skip_serializing_if = "Option::is_none",
        deserialize_with = "even_null"
    )]
    pub pinned: Option<Json<'static>>,
    /// A path input whose slashes are sent as slashes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub spans: bool,
    /// The docs have dropped the input. The edits wait for it to come back.
    #[serde(default, skip_serializing_if = "is_default")]
    pub dormant: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LeftOut {
    pub reason: Reason,
    pub detail: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    NotPicked,
    Admin,
    SignIn,
    Webhook,
    Internal,
    Deprecated,
    Password,
    FileUpload,
    Unsupported,
}

impl Reason {
    /// Whether an action that is off for this reason would work if it were on.
    pub fn is_callable(self) -> bool {
        !matches!(self, Self::FileUpload | Self::Unsupported)
    }
}

impl LeftOut {
    pub fn not_picked() -> Self {
        Self {
            reason: Reason::NotPicked,
            detail: "It is not among the actions picked for everyday use.".into(),
        }
    }

    pub fn by_owner() -> Self {
        Self {
            reason: Reason::NotPicked,
            detail: "The owner switched it off.".into(),
        }
    }
}

impl App {
    /// The API as its source described it.
    pub fn documented(&self) -> Api {
        let SourceInfo {
            format,
            name,
            description,
            base_url,
        } = self.source.clone();
        let operations = self
            .actions
            .iter()
            .map(|action| action.operation.clone())
            .filter(|operation| !operation.by_hand)
            .collect();
        Api {
            name,
            description,
            format,
            base_url,
            operations,
            schemes: self.schemes.clone(),
            schemas: self.schemas.clone(),
            warnings: Vec::new(),
        }
    }

    /// For each of this app's actions, the position among `others` of the same endpoint.
    pub fn counterparts<'o>(
        &self,
        others: impl Iterator<Item = &'o Operation>,
    ) -> Vec<Option<usize>> {
        let mut unclaimed = rustc_hash::FxHashMap::<_, Vec<_>>::default();
        others.enumerate().for_each(|(at, other)| {
            unclaimed
                .entry(other.identity())
                .or_default()
                .push((at, other))
        });
        let mut found = vec![None; self.actions.len()];
        // Where several share an endpoint, the closest likeness decides.
        let likenesses: [fn(&Operation, &Operation) -> bool; 4] = [
            |one, other| {
                one.path == other.path && one.id == other.id && one.summary == other.summary
            },
            |one, other| one.path == other.path,
            |one, other| one.id == other.id,
            |_, _| true,
        ];
        for is_alike in likenesses {
            for (Action { operation, .. }, slot) in self
                .actions
                .iter()
                .zip(&mut found)
                .filter(|(_, slot)| slot.is_none())
            {
                if let Some(same) = unclaimed.get_mut(&operation.identity()) {
                    *slot = same
                        .iter()
                        .position(|(_, other)| is_alike(operation, other))
                        .map(|at| same.remove(at).0);
                }
            }
        }
        found
    }

    /// Where several actions share the endpoint, the name decides.
    pub fn referred_to(&self, reference: &ActionRef) -> Option<usize> {
        let same: Vec<_> = self
            .actions
            .iter()
            .enumerate()
            .filter(|(_, action)| action.operation.identity() == reference.endpoint)
            .collect();
        same.iter()
            .find(|(_, action)| same.len() == 1 || action.settings.name == reference.name)
            .map(|(at, _)| *at)
    }

    pub fn actions_on(&self) -> impl Iterator<Item = &Action> {
        self.actions.iter().filter(|action| action.settings.is_on())
    }

    /// The fewest of the source's scopes that serve every action which may run, and the owner's own.
    pub fn scopes(&self) -> Vec<String> {
        let runs = |action: &&Action| {
            self.settings.policy.decide(action.settings.level) != crate::Decision::Block
        };
        let is_oauth = |name: &String| {
            self.schemes
                .iter()
                .any(|scheme| scheme.name == *name && scheme.token_url.is_some())
        };
        let mut scopes: indexmap::IndexSet<_> = self
            .settings
            .oauth
            .iter()
            .flat_map(|oauth| &oauth.scopes)
            .collect();
        for action in self.actions_on().filter(runs) {
            let ways = action
                .operation
                .security
                .iter()
                .flatten()
                .flatten()
                .filter(|need| is_oauth(&need.scheme));
            let fewest = ways.min_by_key(|need| {
                need.scopes
                    .iter()
                    .filter(|scope| !scopes.contains(scope))
                    .count()
            });
            scopes.extend(fewest.into_iter().flat_map(|need| &need.scopes));
        }
        scopes.into_iter().cloned().collect()
    }

    /// Whether the source says that the operation cannot be called without signing in.
    pub fn needs_sign_in(operation: &Operation) -> bool {
        operation
            .security
            .as_ref()
            .is_some_and(|ways| !ways.is_empty() && ways.iter().all(|way| !way.is_empty()))
    }

    /// Where the operation is served, with no trailing slash.
    pub fn server_of(&self, operation: &Operation) -> Option<String> {
        let base = self.settings.base_url.as_deref();
        match operation.server.as_deref() {
            Some(server) if server.contains("://") => Some(server.to_owned()),
            Some(relative) => {
                Some(url::Url::parse(base?).ok()?.origin().ascii_serialization() + relative)
            }
            None => base.filter(|base| base.contains("://")).map(str::to_owned),
        }
    }
}

fn even_null<'de, D: serde::Deserializer<'de>>(
    value: D,
) -> Result<Option<Json<'static>>, D::Error> {
    Json::deserialize(value).map(Some)
}

/// Characters of an action's description, besides the rules that it always keeps.
pub const DESCRIPTION_LENGTH: usize = 300;

impl SourceInfo {
    /// An app's description until the owner writes one.
    pub fn short_description(&self) -> &str {
        text::split_at_sentence(&self.description, DESCRIPTION_LENGTH).0
    }
}

impl Settings {
    /// Neither a rule nor the owner has excluded it.
    pub fn may_be_picked(&self) -> bool {
        self.left_out
            .as_ref()
            .is_none_or(|why| why.reason == Reason::NotPicked && *why != LeftOut::by_owner())
    }
}
