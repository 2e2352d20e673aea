//! Fetching for a source, through the guard and within one deadline.

use std::cell::RefCell;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::time::{Duration, Instant};

use footbridge_egress::{Destination, Grants, Limits, Outgoing, Reply, origin_of};
use footbridge_import::{Loader, MAX_SOURCE_BYTES};
use url::{Origin, Url};

/// For a link, the pages that it leads to, and every file that it refers to, together.
const FETCH_TIME: Duration = Duration::from_secs(60);

pub(super) struct Web {
    grants: Grants,
    destinations: RefCell<HashMap<Origin, Destination>>,
    deadline: Instant,
    runtime: tokio::runtime::Handle,
}

pub(super) struct Fetched {
    /// After any redirect.
    pub url: Url,
    pub reply: Reply,
}

/// The rest of a link can hold a key.
pub(crate) fn shown(url: &Url) -> String {
    origin_of(url) + url.path()
}

impl Web {
    pub fn new(grants: &Grants, runtime: tokio::runtime::Handle) -> Self {
        Self {
            grants: grants.clone(),
            destinations: RefCell::default(),
            deadline: Instant::now() + FETCH_TIME,
            runtime,
        }
    }

    /// Follows one redirect: within the origin, or to a public HTTPS address.
    pub fn fetch(&self, url: &Url) -> Result<Fetched, String> {
        let reply = self.get(url)?;
        let moved = reply
            .headers
            .get(http::header::LOCATION)
            .filter(|_| reply.status.is_redirection());
        let Some(moved) = moved.and_then(|moved| url.join(moved.to_str().ok()?).ok()) else {
            return Ok(Fetched {
                url: url.clone(),
                reply: successful(reply)?,
            });
        };
        if moved.origin() != url.origin() && Destination::new(&moved, &Grants::default()).is_err() {
            return Err(format!(
                "it redirects to {}, which is not a public HTTPS address. If you trust that, give it as the link",
                shown(&moved)
            ));
        }
        let reply = self
            .get(&moved)
            .and_then(successful)
            .map_err(|why| format!("it redirects to {}, and {why}", shown(&moved)))?;
        Ok(Fetched { url: moved, reply })
    }

    fn get(&self, url: &Url) -> Result<Reply, String> {
        let time = self
            .deadline
            .checked_duration_since(Instant::now())
            .ok_or("the source's files took more than 60 s to fetch")?;
        let mut destinations = self.destinations.borrow_mut();
        let destination = match destinations.entry(url.origin()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(slot) => slot.insert(
                Destination::new(url, &self.grants).map_err(|refused| refused.to_string())?,
            ),
        };
        let sending = destination.send(
            Outgoing::get(url.clone()),
            Limits {
                time,
                bytes: MAX_SOURCE_BYTES,
            },
        );
        self.runtime
            .block_on(sending)
            .map_err(|error| error.to_string())
    }
}

fn successful(reply: Reply) -> Result<Reply, String> {
    match reply.status {
        status if status.is_success() => Ok(reply),
        status if status.is_redirection() => Err(format!(
            "the server answered {status}; give the link that it redirects to"
        )),
        status if matches!(status.as_u16(), 401 | 403) => Err(format!(
            "the server answered {status}. Sign in with a browser, save the description, and give that file"
        )),
        status => Err(format!("the server answered {status}")),
    }
}

/// The origin that a source came from.
pub(super) struct Site<'w> {
    pub web: &'w Web,
    pub origin: Origin,
}

impl Loader for Site<'_> {
    fn load(&self, location: &Url) -> Result<Vec<u8>, String> {
        if location.origin() != self.origin {
            return Err("it is not on the source's own origin".into());
        }
        Ok(successful(self.web.get(location)?)?.body.into())
    }
}
