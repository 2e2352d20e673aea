//! A store as a running server sees it. What a call needs is looked up once and remembered, until a
//! poll finds that the store has changed.

mod agents;
mod cache;
mod credentials;
mod readiness;

use std::collections::HashMap;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, OnceLock, PoisonError, RwLock, Weak};
use std::time::{Duration, Instant};

use footbridge_egress::Grants;
use footbridge_store::{AppRecord, DAY, Draft, Fault, StoreError, hex, is_valid};

use crate::access::hash_token;
use crate::journal::Journal;
use crate::workspace::with_command;
use crate::{Access, Admission, Admitted, Caller, Denied, Error, LiveApp, Served, Workspace};
use cache::{Bearer, Cache};
pub use readiness::NotReady;

const POLL: Duration = Duration::from_millis(250);
/// For this long without the database, reads go on. After that a token may have been revoked unseen.
const TRUSTED_ALONE: Duration = Duration::from_secs(30);
/// How many tokens and names that may not exist are looked up at once. The other connections stay free for calls.
const LOOKUP_PERMITS: usize = 2;
/// For which a server that is stopping goes on trying to write the log.
const LAST_FLUSH_TIME: Duration = Duration::from_secs(10);
const KEEP_LOG_SETTING: &str = "keep_log_days";
const DEFAULT_KEEP_LOG_DAYS: i64 = 30;

/// How the polls of the database have gone.
struct Contact {
    answered_at: Instant,
    /// Why the last one failed, if it did.
    failure: Option<NotReady>,
}

pub struct Registry {
    pub workspace: Workspace,
    pub(crate) journal: Journal,
    pub(crate) metrics: OnceLock<crate::metrics::Metrics>,
    cache: RwLock<Arc<Cache>>,
    /// Every app that was asked for, by name. Locked while one is loaded.
    served: tokio::sync::Mutex<HashMap<String, Arc<Served>>>,
    contact: Mutex<Contact>,
    looks: tokio::sync::Mutex<readiness::Looks>,
    lookup_permits: tokio::sync::Semaphore,
    console_url: OnceLock<String>,
    renewals: credentials::Renewals,
    agents: agents::Agents,
}

impl Registry {
    /// Follows the store, and writes the log, for as long as the hub lives.
    pub async fn start(workspace: Workspace) -> Result<Arc<Self>, Error> {
        workspace.store.check_key().await?;
        let cache = Cache {
            generation: workspace.store.generation().await?,
            ..Cache::default()
        };
        let registry = Arc::new(Self {
            journal: Journal::new(workspace.store.clone())?,
            workspace,
            cache: RwLock::new(Arc::new(cache)),
            served: Default::default(),
            lookup_permits: tokio::sync::Semaphore::new(LOOKUP_PERMITS),
            console_url: OnceLock::new(),
            metrics: OnceLock::new(),
            renewals: Default::default(),
            agents: Default::default(),
            contact: Mutex::new(Contact {
                answered_at: Instant::now(),
                failure: None,
            }),
            looks: Default::default(),
        });
        repeat(&registry, POLL, "follow the database", async |registry| {
            registry.refresh().await
        });
        repeat(&registry, POLL / 2, "take in a change", async |registry| {
            registry.catch_up().await
        });
        repeat(&registry, POLL, "write the call log", async |registry| {
            registry.flush().await
        });
        Ok(registry)
    }

    /// Removes old calls from the log every hour. A number of days that is given is remembered.
    pub async fn keep_log(self: &Arc<Self>, days: Option<u16>) -> Result<(), Error> {
        if let Some(days) = days {
            self.workspace
                .store
                .set_setting(KEEP_LOG_SETTING, &days.to_string())
                .await?;
        }
        repeat(
            self,
            Duration::from_secs(3_600),
            "prune the call log",
            async |registry| {
                let store = &registry.workspace.store;
                let time = store.believed_time().await?;
                store.prune_tickets(time).await?;
                let days = store
                    .setting(KEEP_LOG_SETTING)
                    .await?
                    .and_then(|days| days.parse().ok());
                Ok(store
                    .prune_calls(time - days.unwrap_or(DEFAULT_KEEP_LOG_DAYS) * DAY)
                    .await?)
            },
        );
        Ok(())
    }

    /// Checks each watched app's docs once a day, on whichever process comes first.
    pub fn watch_docs(self: &Arc<Self>) {
        repeat(
            self,
            Duration::from_secs(30),
            "check the apps' docs",
            async |registry| registry.workspace.run_due_checks().await,
        );
    }

    pub async fn flush(&self) -> Result<(), Error> {
        Ok(self.journal.flush().await?)
    }

    /// How many calls wait to be written to the log.
    pub fn log_backlog(&self) -> usize {
        self.journal.backlog()
    }

    /// For a server that is stopping.
    pub async fn last_flush(&self) -> Result<(), Error> {
        let deadline = Instant::now() + LAST_FLUSH_TIME;
        loop {
            let time_left = deadline.saturating_duration_since(Instant::now());
            let Err(error) = self.workspace.store.within(time_left, self.flush()).await else {
                return Ok(());
            };
            // Another try needs time to fail for a cause of its own.
            if Instant::now() + 2 * POLL >= deadline {
                let missing = self.log_backlog();
                return Err(Error::Invalid(format!(
                    "{missing} calls are missing from the log, because {error}"
                )));
            }
            tokio::time::sleep(POLL).await;
        }
    }

    fn cache(&self) -> Arc<Cache> {
        self.cache
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .clone()
    }

    /// Forgets everything if the store has changed.
    pub async fn refresh(&self) -> Result<(), Error> {
        let generation = self.workspace.store.generation().await;
        let mut contact = self.contact.lock().unwrap_or_else(PoisonError::into_inner);
        contact.failure = generation.as_ref().err().map(NotReady::of_poll);
        let generation = generation?;
        contact.answered_at = Instant::now();
        let mut cache = self.cache.write().unwrap_or_else(PoisonError::into_inner);
        if cache.generation != generation {
            *cache = Arc::new(cache.successor(generation));
        }
        Ok(())
    }

    /// Looks up again what was in use before a change. Clients that only listen hear of a new release through this.
    async fn catch_up(&self) -> Result<(), Error> {
        let cache = self.cache();
        if cache.has_caught_up.load(Ordering::Relaxed) || !self.is_in_contact() {
            return Ok(());
        }
        let (names, mut outcome): (Vec<_>, _) =
            (self.served.lock().await.keys().cloned().collect(), Ok(()));
        for name in names {
            outcome = outcome.and(self.asking(self.load(&name, &cache)).await.map(drop));
        }
        self.refresh_agents().await?;
        for hash in cache.tokens.blanks() {
            self.asking(self.load_token(hash, &cache)).await?;
        }
        for (name, user_id) in cache.agents.blanks() {
            if let Some(user) = self
                .asking(async { Ok(self.workspace.store.user_by_id(&user_id).await?) })
                .await?
            {
                drop(self.asking(self.load_agent(&name, &user, &cache)).await?);
            }
        }
        for key in cache.credentials.blanks() {
            self.asking(self.load_credential(&key, &cache)).await?;
        }
        outcome.map(|()| cache.has_caught_up.store(true, Ordering::Relaxed))
    }

    /// Whether the database answered the last poll.
    pub fn is_in_contact(&self) -> bool {
        self.contact().is_ok()
    }

    fn contact(&self) -> Result<(), NotReady> {
        let contact = self.contact.lock().unwrap_or_else(PoisonError::into_inner);
        match &contact.failure {
            Some(why) => Err(why.clone()),
            None if contact.answered_at.elapsed() >= TRUSTED_ALONE => Err(NotReady::Away),
            None => Ok(()),
        }
    }

    pub(crate) fn is_trusted(&self) -> bool {
        self.contact
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .answered_at
            .elapsed()
            < TRUSTED_ALONE
    }

    /// For work that needs the database while a caller waits: it fails at once if that is known to be away, and never hangs.
    pub(crate) async fn asking<T>(
        &self,
        work: impl Future<Output = Result<T, Error>>,
    ) -> Result<T, Error> {
        self.asking_within(Duration::MAX, work).await
    }

    /// Like `asking`, and gives up after `time`.
    pub(crate) async fn asking_within<T>(
        &self,
        time: Duration,
        work: impl Future<Output = Result<T, Error>>,
    ) -> Result<T, Error> {
        if self.is_in_contact() {
            self.workspace.store.within(time, work).await
        } else {
            Err(StoreError::from(Fault::Silent).into())
        }
    }

    /// An app that is not published is served with no release.
    pub async fn app(&self, name: &str) -> Result<Option<Arc<Served>>, Error> {
        Ok(self.look_up(name).await?.map(|(served, _)| served))
    }

    async fn look_up(&self, name: &str) -> Result<Option<(Arc<Served>, Arc<AppRecord>)>, Error> {
        let cache = self.cache();
        if let Some(served) = cache.apps.get(name) {
            return Ok(Some(served));
        }
        let loading = async {
            let turn = self.lookup_permits.acquire().await;
            let exists =
                cache.apps.get(name).is_some() || self.workspace.store.app(name).await?.is_some();
            drop(turn);
            if exists {
                self.load(name, &cache).await
            } else {
                Ok(None)
            }
        };
        Box::pin(self.asking(loading)).await
    }

    async fn load(
        &self,
        name: &str,
        cache: &Cache,
    ) -> Result<Option<(Arc<Served>, Arc<AppRecord>)>, Error> {
        let (mut all, key) = (self.served.lock().await, name.to_owned());
        if let Some(served) = cache.apps.get(name) {
            return Ok(Some(served));
        }
        let record = self.workspace.store.app(name).await?;
        if all
            .get(name)
            .is_some_and(|served| record.as_ref().is_none_or(|record| record.id != served.id))
        {
            all.remove(name)
                .into_iter()
                .for_each(|gone| drop(gone.live.send_replace(None)));
        }
        let Some(record) = record else {
            return Ok(None);
        };
        let served = all
            .entry(key.clone())
            .or_insert_with(|| Served::new(&record.id, name, None))
            .clone();
        let (wanted, grants) = (
            record.live.as_ref().map(|(number, _)| *number),
            Grants::from(record.grants.clone()),
        );
        if served.live().map(|live| (live.number, live.grants.clone()))
            != wanted.map(|number| (Some(number), grants.clone()))
        {
            let live = match wanted {
                Some(number) => Some(LiveApp::new(
                    self.workspace.store.release(&record.id, number).await?,
                    &grants,
                    None,
                )?),
                None => None,
            };
            served
                .live
                .send_replace(live.map(|live| Arc::new(live.numbered(wanted))));
        }
        if let Some(live) = served.live() {
            // One that cannot be read is reported to the call that needs it.
            drop(
                self.load_credential(&(record.id.clone(), None, live.slot.clone()), cache)
                    .await,
            );
        }
        Ok(Some(cache.apps.keep(key, (served, Arc::new(record)))))
    }

    /// The app's draft as if it were live, for its owner to try.
    pub async fn draft(&self, name: &str) -> Result<Arc<Served>, Error> {
        let Draft { record, app } = self.workspace.draft(name).await?;
        let live = LiveApp::new(app, &record.grants.into(), None)
            .map_err(|error| with_command(error, name))?;
        Ok(Served::new(&record.id, name, Some(live)))
    }

    /// Links to approve a call or to connect an app lead here.
    pub fn set_console_url(&self, url: String) {
        self.console_url.get_or_init(|| url);
    }

    pub(crate) fn console_url(&self) -> Option<&str> {
        self.console_url.get().map(String::as_str)
    }

    async fn bearer(&self, token: &str) -> Result<Option<Arc<Bearer>>, Error> {
        let (cache, hash) = (self.cache(), hash_token(token));
        if let Some(bearer) = cache.tokens.get(&hash) {
            return Ok(Some(bearer));
        }
        let loading = async {
            let _turn = self.lookup_permits.acquire().await;
            match cache.tokens.get(&hash) {
                None => self.load_token(hash, &cache).await,
                known => Ok(known),
            }
        };
        Box::pin(self.asking(loading)).await
    }

    async fn load_token(
        &self,
        hash: [u8; 32],
        cache: &Cache,
    ) -> Result<Option<Arc<Bearer>>, Error> {
        let record = self.workspace.store.token(&hex(&hash)).await?;
        Ok(record.map(|record| {
            cache.tokens.keep(
                hash,
                Arc::new(Bearer {
                    caller: Caller::of(&record.user),
                    user: record.user,
                    app: record.app,
                    created_at: record.created_at,
                    expires_at: record.expires_at,
                }),
            )
        }))
    }
}

impl Admission for Arc<Registry> {
    const HAS_OAUTH: bool = true;

    async fn admit(&self, app: &str, token: Option<&str>) -> Result<Admitted, Denied> {
        let unavailable = |error: Error| {
            tracing::debug!("a request was turned away: {error}");
            Denied::Unavailable
        };
        let bearer = self
            .bearer(token.ok_or(Denied::NoToken)?)
            .await
            .map_err(unavailable)?;
        let bearer = bearer
            .filter(|bearer| {
                bearer
                    .expires_at
                    .is_none_or(|at| is_valid(bearer.created_at, at))
            })
            .ok_or(Denied::BadToken)?;
        if !self.is_trusted() {
            return Err(Denied::Unavailable);
        } else if bearer.app.as_ref().is_some_and(|own| own != app) {
            return Err(Denied::OtherApp);
        } else if let Some(name) = app.strip_prefix("agents/") {
            return Box::pin(self.agent(name, &bearer.user))
                .await
                .map_err(unavailable)?
                .map(Admitted::Agent);
        }
        let (app, record) = self
            .look_up(app)
            .await
            .map_err(unavailable)?
            .filter(|(served, _)| served.live().is_some())
            .ok_or(Denied::NoSuchApp)?;
        if record.is_open_to(&bearer.user) {
            Ok(Admitted::App(Access::new(bearer.caller.clone(), app)))
        } else {
            Err(Denied::NotAMember)
        }
    }
}

/// Runs `work` now and after each pause, and logs only when it starts or stops failing.
pub(crate) fn repeat<F>(
    registry: &Arc<Registry>,
    pause: Duration,
    what: &'static str,
    work: impl Fn(Arc<Registry>) -> F + Send + 'static,
) where
    F: Future<Output = Result<(), Error>> + Send,
{
    let registry: Weak<Registry> = Arc::downgrade(registry);
    tokio::spawn(async move {
        let mut is_failing = false;
        while let Some(registry) = registry.upgrade() {
            let outcome = work(registry).await;
            match &outcome {
                Err(error) if !is_failing => tracing::error!("cannot {what}: {error}"),
                Ok(()) if is_failing => tracing::info!("can {what} again"),
                _ => {}
            }
            is_failing = outcome.is_err();
            tokio::time::sleep(pause).await;
        }
    });
}
