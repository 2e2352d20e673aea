//! Reading an app's docs again from their link, and telling the owner's webhook.

use std::time::Duration;

use footbridge_api::Api;
use footbridge_egress::{Destination, Grants, Limits, Outgoing, origin_of};
use footbridge_import::Hints;
use footbridge_store::{AppRecord, Owner, Watch, now};
use secrecy::ExposeSecret;
use serde_json::json;
use url::Url;

use super::Workspace;
use crate::source::shown;
use crate::{Error, Reading, Source};

const ANNOUNCED_AT_ONCE: usize = 50;

impl Workspace {
    async fn seal_address(
        &self,
        app: &AppRecord,
        what: &str,
        address: Option<&Url>,
    ) -> Result<(), Error> {
        let (name, owner) = (
            format!("{what}/{}", app.id),
            Owner {
                app_id: Some(&app.id),
                user_id: None,
            },
        );
        match address {
            Some(address) => {
                self.store
                    .put_secret(&name, owner, &address.as_str().into(), &[])
                    .await?
            }
            None => drop(self.store.remove_secrets(&name).await?),
        }
        Ok(())
    }

    async fn sealed_address(&self, app: &AppRecord, what: &str) -> Result<Option<Url>, Error> {
        Ok(self
            .store
            .secret(&format!("{what}/{}", app.id))
            .await?
            .and_then(|address| address.expose_secret().parse().ok()))
    }

    /// `None` stops the checks. The findings so far stay.
    pub async fn set_link(&self, app: &AppRecord, link: Option<&Url>) -> Result<(), Error> {
        link.map(|link| Destination::new(link, &app.grants.clone().into()))
            .transpose()?;
        let sealed = link.filter(|link| link.as_str() != shown(link));
        self.seal_address(app, "link", sealed).await?;
        let set = |watch: &mut Watch| {
            (watch.link, watch.has_sealed_link, watch.error) =
                (link.map(shown), sealed.is_some(), None)
        };
        Ok(self.store.change_watch(&app.id, None, set).await?)
    }

    /// After an import, the draft is the docs. A link that they came from is checked from now on.
    pub async fn start_from(
        &self,
        name: &str,
        link: Option<&Url>,
        host: Option<String>,
    ) -> Result<(), Error> {
        let app = self.app(name).await?;
        if link.is_some() {
            self.set_link(&app, link).await?;
        }
        let reset = |watch: &mut Watch| (watch.checked_at, watch.host) = (Some(now()), host);
        Ok(self.store.change_watch(&app.id, Some(None), reset).await?)
    }

    pub async fn set_webhook(&self, app: &AppRecord, address: Option<&Url>) -> Result<(), Error> {
        address
            .map(|address| Destination::new(address, &app.grants.clone().into()))
            .transpose()
            .map_err(|refused| Error::Invalid(format!("the webhook's address {refused}")))?;
        self.seal_address(app, "webhook", address).await?;
        self.record(format!(
            "set the webhook of {} to {}",
            app.name,
            address.map_or("none".into(), origin_of)
        ))
        .await;
        Ok(self
            .store
            .change_watch(&app.id, None, |watch| {
                watch.webhook = address.map(origin_of)
            })
            .await?)
    }

    /// Makes these the docs that findings are about.
    pub async fn keep_docs(&self, app: &AppRecord, docs: &Api) -> Result<(), Error> {
        Ok(self
            .store
            .change_watch(&app.id, Some(Some(docs)), |watch| {
                (watch.checked_at, watch.error) = (Some(now()), None)
            })
            .await?)
    }

    /// Reads the docs from their link. A failure is kept to be shown, and leaves the findings as they were.
    pub async fn check_now(&self, name: &str) -> Result<Api, Error> {
        let app = self.app(name).await?;
        let watch = self.store.watch(&app.id).await?;
        let link = if watch.has_sealed_link {
            self.sealed_address(&app, "link").await?
        } else {
            watch.link.as_deref().and_then(|link| link.parse().ok())
        };
        let link = link.ok_or_else(|| Error::Invalid(format!("{name} has no link to its docs. Give a source, or a link with footbridge watch {name} --link URL")))?;
        let reading = Reading {
            grants: app.grants.clone().into(),
            root: None,
            hints: Hints {
                host: watch.host,
                environment: None,
            },
        };
        let was_written = self
            .draft(name)
            .await?
            .app
            .source
            .format
            .starts_with("docs");
        let read = Source::Link(link)
            .load(&reading)
            .await
            .and_then(|loaded| match loaded.api {
                // An error page can mention an endpoint, and an emptied file would make every action look gone.
                docs if docs.operations.is_empty() => Err(Error::Invalid(
                    "the link now gives docs with no operations".into(),
                )),
                docs if docs.format.starts_with("docs") && !was_written => Err(Error::Invalid(
                    "the link now gives a page in place of the description".into(),
                )),
                docs => Ok(docs),
            });
        let failure = match &read {
            Ok(docs) => {
                self.keep_docs(&app, docs).await?;
                self.announce(&app)
                    .await
                    .err()
                    .map(|error| format!("the webhook failed: {error}"))
            }
            Err(error) => Some(error.to_string()),
        };
        if failure.is_some() {
            self.store
                .change_watch(&app.id, None, |watch| {
                    (watch.checked_at, watch.error) = (Some(now()), failure)
                })
                .await?;
        }
        read
    }

    /// Findings count as told only once the webhook has taken them.
    async fn announce(&self, app: &AppRecord) -> Result<(), Error> {
        let watch = self.store.watch(&app.id).await?;
        let Some(url) = self.sealed_address(app, "webhook").await? else {
            return Ok(());
        };
        let findings = self
            .open_findings(&self.draft(&app.name).await?)
            .await?
            .findings;
        let new: Vec<_> = findings
            .iter()
            .filter(|finding| !watch.announced.contains(&finding.id))
            .collect();
        if !new.is_empty() {
            // Chat tools show `text`, and would run mentions in it, so it holds nothing from the docs.
            let text = format!(
                "The API of {} has changed. New findings: {}, of which {} may fail.",
                app.name,
                new.len(),
                new.iter().filter(|one| one.may_fail).count()
            );
            let body = json!({"text": text, "app": app.name, "count": new.len(), "findings": new.iter().take(ANNOUNCED_AT_ONCE).collect::<Vec<_>>()});
            let destination = Destination::new(&url, &Grants::from(app.grants.clone()))?;
            let sent = destination
                .send(
                    Outgoing::post(url, "application/json", body.to_string()),
                    Limits {
                        time: Duration::from_secs(15),
                        bytes: 1 << 20,
                    },
                )
                .await;
            let status = sent
                .map_err(|error| Error::Invalid(error.to_string()))?
                .status;
            if !status.is_success() {
                return Err(Error::Invalid(format!("it answered {status}")));
            }
        }
        Ok(self
            .store
            .change_watch(&app.id, None, |watch| {
                watch.announced = findings.iter().map(|finding| finding.id.clone()).collect()
            })
            .await?)
    }

    pub(crate) async fn run_due_checks(&self) -> Result<(), Error> {
        while let Some(name) = self.store.claim_due_check().await? {
            if let Err(error) = self.check_now(&name).await {
                tracing::warn!("the docs of {name} could not be checked: {error}");
            }
        }
        Ok(())
    }
}
