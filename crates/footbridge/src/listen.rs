//! Opens the port, and serves until the process is told to stop.

use std::net::{SocketAddr, ToSocketAddrs};
use std::pin::pin;
use std::time::Duration;

use anyhow::Context;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

pub const DEFAULT: &str = "127.0.0.1:8765";

/// Longer than any call may take.
const DRAIN_TIME: Duration = Duration::from_secs(125);
/// For a connection to send a request's head. It is longer than proxies keep an idle one.
const IDLE_TIME: Duration = Duration::from_secs(100);

/// A port alone means loopback.
pub fn parse(text: &str) -> Result<SocketAddr, String> {
    let port = text.trim_start_matches(':').parse::<u16>();
    let address = port
        .map_or_else(|_| text.replacen("localhost:", "127.0.0.1:", 1), |port| format!("127.0.0.1:{port}"));
    address
        .to_socket_addrs()
        .ok()
        .and_then(|mut found| found.next())
        .ok_or_else(|| format!("give an address and a port, such as {DEFAULT}"))
}

pub async fn bind(address: SocketAddr) -> anyhow::Result<TcpListener> {
    TcpListener::bind(address)
        .await
        .with_context(|| format!("cannot listen on {address}; choose another address with --listen"))
}

/// Calls in flight get to finish, unless a second signal comes.
pub async fn serve(mut listener: TcpListener, router: axum::Router, stopping: CancellationToken) {
    let (open, mut http, mut stop) = (GracefulShutdown::new(), http1::Builder::new(), pin!(stop_signal()));
    http.timer(TokioTimer::new()).header_read_timeout(IDLE_TIME);
    loop {
        let (connection, _) = tokio::select! {
            accepted = Listener::accept(&mut listener) => accepted,
            () = &mut stop => break,
        };
        // Without this, a reply sent in two pieces waits 40 ms for a delayed acknowledgement.
        drop(connection.set_nodelay(true));
        tokio::spawn(open.watch(
            http.serve_connection(TokioIo::new(connection), TowerToHyperService::new(router.clone())),
        ));
    }
    drop(listener);
    stopping.cancel();
    tokio::select! {
        () = open.shutdown() => {}
        _ = tokio::time::timeout(DRAIN_TIME, stop_signal()) => tracing::warn!("stopped with requests still open"),
    }
}

pub async fn stop_signal() {
    #[cfg(unix)]
    if let Ok(mut terminate) = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate()) {
        return tokio::select! {
            _ = terminate.recv() => {}
            _ = tokio::signal::ctrl_c() => {}
        };
    }
    drop(tokio::signal::ctrl_c().await);
}
