//! Opens the port, and serves until the process is told to stop.

use std::net::{SocketAddr, ToSocketAddrs};

use anyhow::Context;
use axum::serve::ListenerExt;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

pub const DEFAULT: &str = "127.0.0.1:8765";

/// Longer than any call may take.
const DRAIN_TIME: std::time::Duration = std::time::Duration::from_secs(125);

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
pub async fn serve(
    listener: TcpListener,
    router: axum::Router,
    stopping: CancellationToken,
) -> anyhow::Result<()> {
    // Without this, a reply sent in two pieces waits 40 ms for a delayed acknowledgement.
    let listener = listener.tap_io(|connection| drop(connection.set_nodelay(true)));
    let serving = axum::serve(listener, router).with_graceful_shutdown(stopping.clone().cancelled_owned());
    let last_moment = async {
        stop_signal().await;
        stopping.cancel();
        drop(tokio::time::timeout(DRAIN_TIME, stop_signal()).await);
    };
    tokio::select! {
        served = serving => served?,
        () = last_moment => tracing::warn!("stopped with requests still open"),
    }
    Ok(())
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
