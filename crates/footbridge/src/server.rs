//! The long-running server on a store, for `serve` and `demo`.

use std::sync::Arc;

use axum::http::StatusCode;
use footbridge_console::Console;
use footbridge_gateway::{Gateway, Grants, Hub, Site, Workspace};
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

use crate::cli::Serving;
use crate::listen;

/// The address that the store was last served at, for the commands that print links.
pub const URL_SETTING: &str = "url";

pub struct Server {
    pub hub: Arc<Hub>,
    pub site: Site,
    gateway: Arc<Gateway>,
    listener: TcpListener,
}

impl Server {
    pub async fn new(
        workspace: &Workspace,
        listener: TcpListener,
        serving: &Serving,
    ) -> anyhow::Result<Self> {
        anyhow::ensure!(
            serving.public_url.as_ref().is_none_or(|url| url.path() == "/"),
            "--public-url must be an origin, with no path"
        );
        let site = Site { listening: listener.local_addr()?, public_url: serving.public_url.clone() };
        let hub = Hub::start(workspace.clone()).await?;
        hub.set_console_url(site.url());
        workspace.store.set_setting(URL_SETTING, &site.url()).await?;
        let gateway = Arc::new(Gateway::stored(hub.clone(), serving.rate_limit).await?);
        Ok(Self { hub, gateway, site, listener })
    }

    /// Until the process is told to stop. `grants` and `sample` are the console's.
    pub async fn run(self, grants: Grants, sample: String) -> anyhow::Result<()> {
        let (Self { hub, site, gateway, listener }, stopping) = (self, CancellationToken::new());
        let router = footbridge_mcp::router(gateway.clone(), hub.clone(), site.clone(), stopping.clone())
            .route("/healthz", axum::routing::get((StatusCode::OK, "ok\n")))
            .merge(footbridge_mcp::oauth_router(hub.workspace.clone(), &site))
            .merge(footbridge_console::router(Console { hub: hub.clone(), gateway, site, grants, sample }));
        listen::serve(listener, router, stopping).await?;
        Ok(hub.flush().await?)
    }
}
