//! The operator's own certificate authorities and proxy, which hold for the whole process.

use std::sync::OnceLock;

use reqwest::{Certificate, ClientBuilder, Proxy};
use url::Url;

static NETWORK: OnceLock<Network> = OnceLock::new();

#[derive(Default)]
pub struct Network {
    roots: Vec<Certificate>,
    proxy: Option<Proxy>,
}

impl Network {
    /// Before the first request. `roots` is in PEM.
    pub fn install(roots: Option<&[u8]>, proxy: Option<&str>) -> Result<(), &'static str> {
        let read = |pem| {
            Certificate::from_pem_bundle(pem)
                .ok()
                .filter(|roots| !roots.is_empty())
                .ok_or("the CA file holds no certificate in PEM")
        };
        let to_proxy = |text| {
            let url = Url::parse(text)
                .ok()
                .filter(|url| matches!(url.scheme(), "http" | "https"));
            url.and_then(|url| Proxy::all(url).ok())
                .ok_or("the proxy must be an address such as http://proxy.example.com:3128")
        };
        let network = Self {
            roots: roots.map(read).transpose()?.unwrap_or_default(),
            proxy: proxy.map(to_proxy).transpose()?,
        };
        NETWORK
            .set(network)
            .map_err(|_| "a request has been made already")
    }

    pub(crate) fn get() -> &'static Self {
        NETWORK.get_or_init(Self::default)
    }

    /// A proxy looks names up itself, so their addresses cannot be checked here.
    pub(crate) fn has_proxy(&self) -> bool {
        self.proxy.is_some()
    }

    pub(crate) fn apply(&self, builder: ClientBuilder) -> ClientBuilder {
        self.proxy
            .iter()
            .cloned()
            .fold(builder.no_proxy(), ClientBuilder::proxy)
            .tls_certs_merge(self.roots.iter().cloned())
    }
}
