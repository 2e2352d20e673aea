//! A stored app: its draft, and what is known of it without reading that.

use std::collections::BTreeMap;

use footbridge_actions::{App, CredentialMode, Level, OAuth};
use serde::{Deserialize, Serialize};

use crate::{Role, User};

/// What lists show of a draft or a release without reading it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Summary {
    pub title: String,
    pub description: String,
    pub base_url: Option<String>,
    pub hosts: Vec<String>,
    pub credentials: CredentialMode,
    pub needs_sign_in: bool,
    /// Where the credential comes by OAuth. Its scopes are all those that the actions need.
    pub oauth: Option<OAuth>,
    pub operations: usize,
    /// How many actions are on at each level.
    pub on: BTreeMap<Level, usize>,
    /// Of the whole content.
    pub hash: String,
}

#[derive(Debug, Clone)]
pub struct AppRecord {
    pub id: String,
    pub name: String,
    pub revision: i64,
    /// The private or plain-HTTP origins that the operator allowed this app.
    pub grants: Vec<String>,
    /// The ids of the members who may use it; `None` for everyone.
    pub members: Option<Vec<String>>,
    pub draft: Summary,
    pub live: Option<(i64, Summary)>,
}

impl Summary {
    pub fn needs_no_person(&self) -> bool {
        self.credentials == CredentialMode::Shared || !self.needs_sign_in
    }

    /// Where the credential comes by OAuth: whether a person takes part.
    pub fn oauth_with_person(&self) -> Option<bool> {
        self.oauth
            .as_ref()
            .map(|oauth| oauth.authorization_url.is_some())
    }
}

impl AppRecord {
    /// A service agent reaches only the apps that an admin gave it, so it needs no place among the members.
    pub fn is_open_to(&self, user: &User) -> bool {
        if user.role == Role::Service {
            return self
                .live
                .as_ref()
                .is_some_and(|(_, live)| live.needs_no_person());
        }
        user.role == Role::Admin
            || self
                .members
                .as_ref()
                .is_none_or(|members| members.contains(&user.id))
    }
}

pub struct Draft {
    pub record: AppRecord,
    pub app: App,
}
