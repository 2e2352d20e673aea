//! The names by which this server may be reached, which keeps web pages from reaching it by another.

use std::net::SocketAddr;

use http::{HeaderMap, Uri, header};
use url::{Host, Url};

#[derive(Debug, Clone)]
pub struct Site {
    pub listening: SocketAddr,
    /// The address that people use, where a proxy or a name stands in front.
    pub public_url: Option<Url>,
}

impl Site {
    /// With no trailing slash.
    pub fn url(&self) -> String {
        match &self.public_url {
            Some(url) => url.as_str().trim_end_matches('/').to_owned(),
            None if self.listening.ip().is_unspecified() => {
                format!("http://127.0.0.1:{}", self.listening.port())
            }
            None => format!("http://{}", self.listening),
        }
    }

    /// The same, but `localhost` for a request that came by that name, since OAuth clients compare addresses.
    pub fn url_for(&self, headers: &HeaderMap) -> String {
        let local = format!("localhost:{}", self.listening.port());
        match headers.get(header::HOST) {
            Some(host) if self.public_url.is_none() && *host == *local => format!("http://{local}"),
            _ => self.url(),
        }
    }

    pub fn check(&self, uri: &Uri, headers: &HeaderMap) -> Result<(), &'static str> {
        let host = headers
            .get(header::HOST)
            .and_then(|host| host.to_str().ok())
            .or(uri.authority().map(|host| host.as_str()));
        let host = host
            .and_then(|host| Url::parse(&format!("http://{host}")).ok())
            .filter(|host| self.is_own(host));
        let host = host.ok_or(
            "This server does not answer to that Host. A proxy in front must pass the Host header on, and its address must be given as --public-url.",
        )?;
        let is_own_origin = |origin: Url| {
            let is_same_port = origin.port().is_none() || origin.port() == host.port();
            self.public_url
                .as_ref()
                .is_some_and(|public| public.origin() == origin.origin())
                || (is_same_port
                    && (origin.host() == host.host()
                        || (is_loopback(&origin) && is_loopback(&host))))
        };
        match headers
            .get(header::ORIGIN)
            .map(|origin| origin.to_str().ok()?.parse().ok())
        {
            Some(origin) if !origin.clone().is_some_and(is_own_origin) => {
                Err("Requests from that Origin are not accepted.")
            }
            _ => Ok(()),
        }
    }

    /// An address is safe where a name is not, since no one can make it point elsewhere.
    fn is_own(&self, url: &Url) -> bool {
        is_loopback(url)
            || self
                .public_url
                .as_ref()
                .is_some_and(|public| public.host() == url.host())
            || (url.domain().is_none() && !self.listening.ip().is_loopback())
    }
}

pub(crate) fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}
