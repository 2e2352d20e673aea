//! An import that waits for its owner's review.

use std::time::Duration;

use footbridge_actions::{App, Change};
use footbridge_api::words;
use footbridge_egress::Grants;
use footbridge_store::{Ticket, User};
use serde::{Deserialize, Serialize};

use super::Workspace;
use crate::access::hashed;
use crate::seal::Sealer;
use crate::{Error, Options, new_token};

const STAGED: &str = "staged";

#[derive(Serialize, Deserialize)]
pub struct Staged {
    pub app: App,
    pub link: Option<String>,
    pub host: Option<String>,
    /// The app whose source it is to replace.
    pub replaces: Option<String>,
    /// The model that was asked to draft it, and what came of that.
    pub drafted: Option<(String, super::AiDraft)>,
}

impl Workspace {
    /// Gives its key. A link can hold a secret, so it is sealed with that key, which is not stored.
    pub async fn stage(&self, user: &User, mut staged: Staged) -> Result<String, Error> {
        let key = new_token()?;
        staged.link = staged
            .link
            .and_then(|link| Sealer::keyed(format!("link {key}").as_bytes()).seal(&link, &[]));
        self.store
            .add_ticket(
                STAGED,
                &Ticket::new(hashed(&key), Duration::from_secs(24 * 3_600), staged)
                    .of_user(&user.id),
            )
            .await?;
        Ok(key)
    }

    /// With the owner's edits that it would discard.
    pub async fn staged(&self, user: &User, key: &str) -> Result<(Staged, Vec<Change>), Error> {
        let ticket = self
            .store
            .ticket::<Staged>(STAGED, &hashed(key))
            .await?
            .filter(|ticket| ticket.user_id.as_ref() == Some(&user.id));
        let mut staged = ticket
            .ok_or_else(|| Error::NotFound("this import was saved already, or has expired".into()))?
            .value;
        staged.link = staged
            .link
            .and_then(|link| Sealer::keyed(format!("link {key}").as_bytes()).open(&link, &[]));
        let Some(name) = &staged.replaces else {
            return Ok((staged, Vec::new()));
        };
        let old = self.draft(name).await?.app;
        super::apps::carry_settings(&old, &mut staged.app);
        let discarded = footbridge_actions::edits_lost_in(&old, &staged.app);
        Ok((staged, discarded))
    }

    /// `name` counts only for a new app. Gives the app's name.
    pub async fn import_staged(
        &self,
        key: &str,
        name: &str,
        Staged {
            app,
            link,
            host,
            replaces,
            ..
        }: Staged,
        options: &Options,
        grants: &Grants,
    ) -> Result<String, Error> {
        if replaces.is_none() && self.store.app(name).await?.is_some() {
            return Err(Error::Invalid(format!("the short name {name} is taken")));
        }
        let name = replaces.as_deref().unwrap_or(name);
        self.import(name, app, options, grants, replaces.is_some())
            .await?;
        self.start_from(name, link.and_then(|link| link.parse().ok()).as_ref(), host)
            .await?;
        self.store
            .take_ticket::<serde::de::IgnoredAny>(STAGED, &hashed(key))
            .await?;
        Ok(name.to_owned())
    }

    /// A short name that no app has, for an API with this title.
    pub async fn free_name(&self, title: &str) -> Result<String, Error> {
        let words: Vec<_> = words::split(title)
            .into_iter()
            .filter(|word| word != "api")
            .take(3)
            .collect();
        let base = Some(format!("{:.32}", words.join("-")))
            .filter(|name| super::check_app_name(name).is_ok())
            .unwrap_or("app".into());
        let apps = self.store.apps().await?;
        let mut names = [base.clone()]
            .into_iter()
            .chain((2..).map(|number| format!("{base}-{number}")));
        Ok(names
            .find(|name| apps.iter().all(|app| app.name != *name))
            .unwrap_or_default())
    }
}
