//! Decides which origins may be called, and makes the client for each.

use std::net::SocketAddr;
use std::sync::{Arc, OnceLock};

use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use url::{Host, Url};

use crate::Network;
use crate::ranges::is_public;

/// Such as `https://api.example.com:8443`.
pub fn origin_of(url: &Url) -> String {
    url.origin().ascii_serialization()
}

/// Exact origins that may be private or plain HTTP, because the operator typed them.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Grants(Vec<String>);

impl footbridge_error::Cause for Refused {}

impl From<Vec<String>> for Grants {
    fn from(origins: Vec<String>) -> Self {
        Self(origins)
    }
}

impl Grants {
    pub fn extend(&mut self, more: &Self) {
        let new: Vec<_> = more
            .0
            .iter()
            .filter(|origin| !self.0.contains(origin))
            .cloned()
            .collect();
        self.0.extend(new);
    }

    pub fn add(&mut self, url: &Url) {
        if !self.has(url) {
            self.0.push(origin_of(url));
        }
    }

    pub fn has(&self, url: &Url) -> bool {
        self.0.contains(&origin_of(url))
    }

    pub fn origins(&self) -> &[String] {
        &self.0
    }
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error(
    "{origin} is refused because {reason}. If you trust it, allow it with --allow-private {origin}"
)]
pub struct Refused {
    pub origin: String,
    reason: &'static str,
}

/// An origin that the guard has let through.
pub struct Destination {
    pub(crate) origin: url::Origin,
    name: String,
    is_granted: bool,
    /// Made on first use, because loading the system's certificates takes a while.
    client: OnceLock<Result<reqwest::Client, String>>,
}

impl Destination {
    pub fn new(url: &Url, grants: &Grants) -> Result<Self, Refused> {
        let is_granted = grants.has(url) && matches!(url.scheme(), "http" | "https");
        let is_local =
            |name: &str| name.trim_end_matches('.').rsplit('.').next() == Some("localhost");
        let reason = match url.host() {
            _ if is_granted => None,
            Some(Host::Domain(name)) if is_local(name) => Some("it is this machine"),
            Some(Host::Ipv4(_) | Host::Ipv6(_)) => Some("it is an IP address"),
            _ => (url.scheme() != "https").then_some("it is not HTTPS"),
        };
        match reason {
            Some(reason) => Err(Refused {
                origin: origin_of(url),
                reason,
            }),
            None => Ok(Self {
                origin: url.origin(),
                name: origin_of(url),
                is_granted,
                client: OnceLock::new(),
            }),
        }
    }

    /// The origin, as text.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Looks the name up now, so that a refusal can be reported before the first call. A name that
    /// cannot be looked up passes: the network may be back by then.
    pub async fn check_name(&self) -> Result<(), Refused> {
        let url::Origin::Tuple(_, Host::Domain(name), _) = &self.origin else {
            return Ok(());
        };
        if self.is_granted || Network::get().has_proxy() {
            return Ok(());
        }
        let lookup = tokio::time::timeout(
            std::time::Duration::from_secs(2),
            tokio::net::lookup_host((name.as_str(), 0)),
        );
        match lookup.await {
            Ok(Ok(addresses)) => only_public(addresses.collect())
                .map(drop)
                .map_err(|NotPublic| self.not_public()),
            _ => Ok(()),
        }
    }

    pub(crate) fn not_public(&self) -> Refused {
        Refused {
            origin: self.name.clone(),
            reason: "its name leads to an address that is not public",
        }
    }

    /// For a library that makes its own requests. They must all be to this origin.
    pub fn client(&self) -> Result<&reqwest::Client, &String> {
        let build = || {
            let network = Network::get();
            let mut builder = network
                .apply(reqwest::Client::builder())
                .redirect(reqwest::redirect::Policy::none())
                .retry(reqwest::retry::never())
                .tcp_nodelay(true)
                .user_agent(concat!("Footbridge/", env!("CARGO_PKG_VERSION")));
            if !self.is_granted && !network.has_proxy() {
                builder = builder.dns_resolver(Arc::new(PublicOnly));
            }
            if matches!(&self.origin, url::Origin::Tuple(scheme, ..) if scheme == "http")
                && !network.has_proxy()
            {
                builder = builder.tls_certs_only([]);
            }
            builder
                .build()
                .map_err(|error| crate::send::root_cause(&error))
        };
        self.client.get_or_init(build).as_ref()
    }
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("the name leads to an address that is not public")]
pub(crate) struct NotPublic;

/// One private address among public ones is enough to refuse, since any of them may be dialled.
fn only_public(addresses: Vec<SocketAddr>) -> Result<Vec<SocketAddr>, NotPublic> {
    if addresses.iter().all(|address| is_public(address.ip())) {
        Ok(addresses)
    } else {
        Err(NotPublic)
    }
}

struct PublicOnly;

impl Resolve for PublicOnly {
    fn resolve(&self, name: Name) -> Resolving {
        Box::pin(async move {
            let addresses =
                only_public(tokio::net::lookup_host((name.as_str(), 0)).await?.collect())?;
            Ok(Box::new(addresses.into_iter()) as Addrs)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_allowed(url: &str, granted: &[&str]) -> bool {
        let mut grants = Grants::default();
        granted
            .iter()
            .for_each(|origin| grants.add(&origin.parse().unwrap()));
        Destination::new(&url.parse().unwrap(), &grants).is_ok()
    }

    #[test]
    fn only_https_to_a_name_needs_no_grant() {
        assert!(is_allowed("https://api.example.com/v1", &[]));
        for url in [
            "http://api.example.com",
            "https://1.0.0.1",
            "https://[::1]",
            "https://0x7f.1",
            "https://2130706433",
            "https://app.localhost.",
        ] {
            assert!(!is_allowed(url, &[]), "{url}");
        }
    }

    #[test]
    fn a_grant_is_for_one_exact_origin() {
        let granted = ["http://127.0.0.1:3000/any/path"];
        assert!(is_allowed("http://127.0.0.1:3000/api", &granted));
        for url in [
            "http://127.0.0.1:3001",
            "https://127.0.0.1:3000",
            "http://localhost:3000",
        ] {
            assert!(!is_allowed(url, &granted), "{url}");
        }
    }

    #[test]
    fn one_private_answer_spoils_a_lookup() {
        let addresses = vec!["1.0.0.1:0".parse().unwrap(), "10.0.0.1:0".parse().unwrap()];
        assert_eq!(only_public(addresses), Err(NotPublic));
    }

    /// Goes round the check of the name, to show that the client itself refuses what it would dial.
    #[tokio::test]
    async fn the_address_that_would_be_dialled_is_checked() {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let url: Url = format!(
            "http://localhost:{}/",
            listener.local_addr().unwrap().port()
        )
        .parse()
        .unwrap();
        let destination = Destination {
            origin: url.origin(),
            name: origin_of(&url),
            is_granted: false,
            client: OnceLock::new(),
        };
        let limits = crate::Limits {
            time: std::time::Duration::from_secs(5),
            bytes: 100,
        };
        let sent = destination.send(crate::Outgoing::get(url), limits).await;
        assert!(matches!(sent, Err(crate::SendError::Refused(_))));
        assert!(destination.check_name().await.is_err());
        assert!(listener.accept().is_err());
    }
}
