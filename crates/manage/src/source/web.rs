//! Fetching for a source, through the guard and within one deadline.

use std::cell::RefCell;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::time::{Duration, Instant};

use footbridge_egress::{Destination, Grants, Limits, Outgoing, Reply, origin_of};
use footbridge_import::{Loader, MAX_SOURCE_BYTES};
use http::StatusCode;
use tokio::runtime::Handle;
use url::{Origin, Url};

use super::error::FetchError;

/// For a link, the pages that it leads to, and every file that it refers to, together.
const FETCH_TIME: Duration = Duration::from_secs(60);

/// A blocking client, since the importer asks for files as it comes upon them.
pub(super) struct Web {
    grants: Grants,
    destinations: RefCell<HashMap<Origin, Destination>>,
    deadline: Instant,
    runtime: Handle,
}

pub(super) struct Fetched {
    /// Where the reply came from, after any redirect.
    pub url: Url,
    pub reply: Reply,
}

/// A link's origin and path. The rest of it can hold a key.
pub(crate) fn shown(url: &Url) -> String {
    origin_of(url) + url.path()
}

impl Web {
    /// It is made on the runtime, and used off it.
    pub fn new(grants: &Grants) -> Self {
        Self {
            grants: grants.clone(),
            destinations: RefCell::default(),
            deadline: Instant::now() + FETCH_TIME,
            runtime: Handle::current(),
        }
    }

    /// Follows one redirect: within the origin, or to a public HTTPS address.
    pub fn fetch(&self, url: &Url) -> Result<Fetched, FetchError> {
        let reply = self.get(url)?;
        let Some(target) = redirect_target(url, &reply) else {
            return Ok(Fetched {
                url: url.clone(),
                reply: successful(reply)?,
            });
        };
        let to = shown(&target);
        let is_elsewhere = target.origin() != url.origin();
        if is_elsewhere && Destination::new(&target, &Grants::default()).is_err() {
            return Err(FetchError::UnsafeRedirect { to });
        }
        match self.get(&target).and_then(successful) {
            Ok(reply) => Ok(Fetched { url: target, reply }),
            Err(cause) => Err(FetchError::AfterRedirect {
                to,
                cause: cause.into(),
            }),
        }
    }

    fn get(&self, url: &Url) -> Result<Reply, FetchError> {
        let Some(time_left) = self.deadline.checked_duration_since(Instant::now()) else {
            let seconds = FETCH_TIME.as_secs();
            return Err(FetchError::OutOfTime { seconds });
        };
        let mut destinations = self.destinations.borrow_mut();
        let destination = match destinations.entry(url.origin()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(slot) => slot.insert(Destination::new(url, &self.grants)?),
        };
        let limits = Limits {
            time: time_left,
            bytes: MAX_SOURCE_BYTES,
        };
        let sending = destination.send(Outgoing::get(url.clone()), limits);
        Ok(self.runtime.block_on(sending)?)
    }
}

fn redirect_target(url: &Url, reply: &Reply) -> Option<Url> {
    if !reply.status.is_redirection() {
        return None;
    }
    let location = reply.headers.get(http::header::LOCATION)?;
    url.join(location.to_str().ok()?).ok()
}

fn successful(reply: Reply) -> Result<Reply, FetchError> {
    match reply.status {
        status if status.is_success() => Ok(reply),
        status if status.is_redirection() => Err(FetchError::Redirected(status)),
        status @ (StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN) => {
            Err(FetchError::NeedsSignIn(status))
        }
        status => Err(FetchError::Status(status)),
    }
}

/// The origin that a source came from, which is the only one whose files it may refer to.
pub(super) struct Site<'w> {
    pub web: &'w Web,
    pub origin: Origin,
}

impl Loader for Site<'_> {
    fn load(&self, location: &Url) -> footbridge_error::Result<Vec<u8>> {
        if location.origin() != self.origin {
            return Err(FetchError::OtherOrigin.into());
        }
        let reply = successful(self.web.get(location)?)?;
        Ok(reply.body.into())
    }
}
