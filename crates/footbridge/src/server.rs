//! The long-running server on a store, for `serve` and `demo`.

use std::sync::Arc;

use axum::http::StatusCode;
use footbridge_gateway::{Gateway, Hub, Workspace};
use footbridge_mcp::Site;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

use crate::cli::Serving;
use crate::listen;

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
        let hub = Hub::start(workspace.clone()).await?;
        let gateway = Arc::new(Gateway::stored(hub.clone(), serving.rate_limit).await?);
        Ok(Self {
            hub,
            gateway,
            site: Site { listening: listener.local_addr()?, public_url: serving.public_url.clone() },
            listener,
        })
    }

    /// Until the process is told to stop.
    pub async fn run(self) -> anyhow::Result<()> {
        let stopping = CancellationToken::new();
        let router = footbridge_mcp::router(self.gateway, self.hub.clone(), self.site, stopping.clone())
            .route("/healthz", axum::routing::get((StatusCode::OK, "ok\n")));
        listen::serve(self.listener, router, stopping).await?;
        Ok(self.hub.flush().await?)
    }
}
