//! The owner's choices for a whole app.

use footbridge_actions::{App, Auth, CredentialMode, Decision, Guarded, Switch, ToolMode};
use footbridge_egress::origin_of;
use url::Url;

use crate::Error;

/// Each is left as it is where it is not given.
#[derive(Debug, Clone, Default)]
pub struct Options {
    pub base_url: Option<Url>,
    /// Other origins that the source names, which the owner confirms.
    pub hosts: Vec<Url>,
    pub removed_hosts: Vec<Url>,
    pub switch: Option<Switch>,
    pub name: Option<String>,
    pub description: Option<String>,
    pub notes: Option<String>,
    /// Fields to hide in every action.
    pub hidden: Vec<String>,
    /// Fields to hide so no longer.
    pub shown: Vec<String>,
    pub credentials: Option<CredentialMode>,
    pub is_reviewed: bool,
    pub examples: Option<Vec<String>>,
    pub approve_on_page: Option<bool>,
    pub write: Option<Decision>,
    pub confirm: Option<Guarded>,
    pub delete: Option<Guarded>,
    pub timeout_seconds: Option<u32>,
    pub auth: Option<Auth>,
    pub tools: Option<ToolMode>,
}

/// An API's address or origin, as a person gives it. No message repeats it, as it may hold a secret.
pub fn parse_address(text: &str) -> Result<Url, String> {
    let url = Url::parse(text.trim())
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https"));
    let url =
        url.ok_or("an address starts with https:// or http://, as in https://api.example.com/v1")?;
    if !url.username().is_empty()
        || url.password().is_some()
        || url.query().is_some()
        || url.fragment().is_some()
    {
        return Err(
            "an address cannot hold a name, password, query or fragment; a credential is given on its own"
                .into(),
        );
    }
    Ok(url)
}

impl Options {
    pub fn apply(&self, app: &mut App) -> Result<(), Error> {
        self.switch
            .into_iter()
            .for_each(|switch| app.switch(switch));
        for (fields, is_hidden) in [(&self.hidden, true), (&self.shown, false)] {
            fields
                .iter()
                .try_for_each(|field| app.hide_everywhere(field, is_hidden))
                .map_err(Error::Invalid)?;
        }
        if let Some(url) = &self.base_url {
            move_to(app, url);
        }
        let settings = &mut app.settings;
        for origin in self.hosts.iter().map(origin_of) {
            if !settings.hosts.contains(&origin) {
                settings.hosts.push(origin);
            }
        }
        settings.policy.write = self.write.unwrap_or(settings.policy.write);
        settings.policy.confirm = self.confirm.unwrap_or(settings.policy.confirm);
        settings.policy.delete = self.delete.unwrap_or(settings.policy.delete);
        settings.timeout_seconds = self.timeout_seconds.unwrap_or(settings.timeout_seconds);
        settings.tools = self.tools.unwrap_or(settings.tools);
        if let Some(auth) = &self.auth {
            settings.auth = auth.clone();
        }
        settings.credentials = self.credentials.unwrap_or(settings.credentials);
        self.examples
            .iter()
            .for_each(|examples| settings.examples.clone_from(examples));
        settings.approve_on_page = self.approve_on_page.unwrap_or(settings.approve_on_page);
        settings.needs_review &= !self.is_reviewed;
        settings.hosts.retain(|host| {
            self.removed_hosts
                .iter()
                .all(|removed| origin_of(removed) != *host)
        });
        for (given, text) in [
            (&self.name, &mut settings.name),
            (&self.description, &mut settings.description),
            (&self.notes, &mut settings.notes),
        ] {
            given.iter().for_each(|given| given.trim().clone_into(text));
        }
        app.mistake().map_or(Ok(()), |mistake| Err(mistake.into()))
    }
}

pub(crate) fn move_to(app: &mut App, url: &Url) {
    if app.settings.base_url.as_deref() == Some(url.as_str().trim_end_matches('/')) {
        return;
    }
    let (path, operations) = (url.path().trim_end_matches('/'), || {
        app.actions.iter().map(|action| &action.operation)
    });
    // Recordings and written docs keep the base path in every operation's own.
    let is_in_paths = !app.source.format.starts_with("openapi")
        && !app.source.format.starts_with("swagger")
        && operations().next().is_some()
        && operations().all(|operation| {
            operation
                .path
                .strip_prefix(path)
                .is_some_and(|rest| rest.starts_with('/'))
        });
    let old = app
        .settings
        .base_url
        .replace(origin_of(url) + if is_in_paths { "" } else { path });
    let old_url = old.as_deref().and_then(|old| Url::parse(old).ok());
    let old_path = old_url
        .as_ref()
        .map(Url::path)
        .or(old.as_deref())
        .unwrap_or_default()
        .trim_end_matches('/');
    if url.path() == "/" && !old_path.is_empty() {
        tracing::warn!(
            "the API's paths were under {old_path}; if they still are, end the address with it"
        );
    }
    // A path's own server on the API's old origin moves with the API.
    let Some(old_origin) = old_url.as_ref().map(origin_of) else {
        return;
    };
    for server in app
        .actions
        .iter_mut()
        .filter_map(|action| action.operation.server.as_mut())
    {
        if let Some(path) = server
            .strip_prefix(&old_origin)
            .filter(|path| path.is_empty() || path.starts_with('/'))
        {
            *server = path.to_owned();
        }
    }
}
