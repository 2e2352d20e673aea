//! An app: one API's operations with the owner's settings. A draft and a release hold the same value.

use std::collections::BTreeMap;

use footbridge_api::{Json, Operation, Schemas, Scheme, Warning};
use serde::{Deserialize, Serialize};

use crate::paging::Paging;
use crate::{Auth, Level, Policy};

#[derive(Debug, Clone)]
pub struct App {
    pub settings: AppSettings,
    /// Such as `openapi-3.1`.
    pub format: String,
    pub schemes: Vec<Scheme>,
    pub actions: Vec<Action>,
    pub schemas: Schemas,
    pub warnings: Vec<Warning>,
}

#[derive(Debug, Clone, PartialEq)]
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
    pub timeout_seconds: u8,
    pub tools: ToolMode,
}

impl AppSettings {
    pub const DEFAULT_TIMEOUT_SECONDS: u8 = 15;
    pub const TIMEOUT_SECONDS: std::ops::RangeInclusive<u8> = 1..=120;
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ToolMode {
    #[default]
    Auto,
    List,
    Search,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Action {
    pub operation: Operation,
    pub settings: Settings,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Settings {
    pub name: String,
    pub description: String,
    pub level: Level,
    /// `None` for an action that is on.
    pub left_out: Option<LeftOut>,
    /// By place and name on the wire, such as `query.limit` or `body.title`.
    pub inputs: BTreeMap<String, InputSettings>,
    /// Fields to remove from answers, besides secrets. See [`crate::FieldSet`] for how they match.
    pub hidden: Vec<String>,
    /// Fields to keep although they look like secrets.
    pub shown: Vec<String>,
    /// Fields that other people can write.
    pub untrusted: Vec<String>,
    pub paging: Option<Paging>,
    /// Input keys and the values that sort a list when the agent gives none of those inputs.
    pub order: Vec<(String, Json<'static>)>,
}

impl Settings {
    pub fn is_on(&self) -> bool {
        self.left_out.is_none()
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct InputSettings {
    pub name: Option<String>,
    pub description: Option<String>,
    /// Sent on every call. Agents neither see nor change the input.
    pub pinned: Option<Json<'static>>,
    /// A path input whose slashes are sent as slashes.
    pub spans: bool,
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

impl App {
    pub fn switch_on_all(&mut self) {
        for action in &mut self.actions {
            action.settings.left_out.take_if(|left_out| left_out.reason.is_callable());
        }
    }

    pub fn actions_on(&self) -> impl Iterator<Item = &Action> {
        self.actions.iter().filter(|action| action.settings.is_on())
    }

    /// Where the operation is served, with no trailing slash.
    pub fn server_of(&self, operation: &Operation) -> Option<String> {
        let base = self.settings.base_url.as_deref();
        match operation.server.as_deref() {
            Some(server) if server.contains("://") => Some(server.to_owned()),
            Some(relative) => Some(url::Url::parse(base?).ok()?.origin().ascii_serialization() + relative),
            None => base.filter(|base| base.contains("://")).map(str::to_owned),
        }
    }
}
