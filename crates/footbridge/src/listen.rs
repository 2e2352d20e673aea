//! Serves on a port or over stdio, until the process is told to stop.

use std::io::Write;
use std::net::{SocketAddr, ToSocketAddrs};
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use axum::serve::Listener;
use footbridge_manage::{Access, Gateway};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;

pub const DEFAULT: &str = "127.0.0.1:8765";

/// Longer than any call may take.
const DRAIN_TIME: Duration = Duration::from_secs(125);
/// For a connection to send a request's head. It is longer than proxies keep an idle one.
const IDLE_TIME: Duration = Duration::from_secs(100);

/// For replies to be written once their calls have ended. Then the streams that only listen are closed.
const REPLY_TIME: Duration = Duration::from_millis(500);
const MAX_CONNECTIONS: u64 = 10_000;
const BUSY: &[u8] =
    b"HTTP/1.1 503 Service Unavailable\r\nretry-after: 1\r\ncontent-length: 0\r\nconnection: close\r\n\r\n";

/// A port alone means loopback.
pub fn parse(text: &str) -> Result<SocketAddr, String> {
    let port = text.trim_start_matches(':').parse::<u16>();
    let address = port.map_or_else(
        |_| text.replacen("localhost:", "127.0.0.1:", 1),
        |port| format!("127.0.0.1:{port}"),
    );
    address
        .to_socket_addrs()
        .ok()
        .and_then(|mut found| found.next())
        .ok_or_else(|| format!("give an address and a port, such as {DEFAULT}"))
}

pub async fn bind(address: SocketAddr) -> anyhow::Result<TcpListener> {
    bind_for("--listen", address).await
}

pub async fn bind_for(flag: &str, address: SocketAddr) -> anyhow::Result<TcpListener> {
    TcpListener::bind(address)
        .await
        .with_context(|| format!("cannot listen on {address}; choose another address with {flag}"))
}

/// Each may need a second file for its call to the API, and the rest of the process needs some.
fn most_connections() -> usize {
    const SPARE: u64 = 64;
    let files = rlimit::increase_nofile_limit(4 * MAX_CONNECTIONS).unwrap_or(1_024);
    (files.saturating_sub(SPARE) / 2).clamp(1, MAX_CONNECTIONS) as usize
}

/// Calls in flight get to finish, unless a second signal comes.
pub async fn serve(
    mut listener: TcpListener,
    router: axum::Router,
    gateway: &Gateway,
    stopping: CancellationToken,
) {
    let places = Arc::new(Semaphore::new(most_connections()));
    let (open, mut http, mut stop) = (
        GracefulShutdown::new(),
        http1::Builder::new(),
        pin!(stop_signal()),
    );
    http.timer(TokioTimer::new()).header_read_timeout(IDLE_TIME);
    loop {
        let (connection, _) = tokio::select! {
            accepted = Listener::accept(&mut listener) => accepted,
            () = &mut stop => break,
        };
        let Ok(place) = places.clone().try_acquire_owned() else {
            drop(
                connection
                    .into_std()
                    .and_then(|mut connection| connection.write(BUSY)),
            );
            continue;
        };
        // Without this, a reply sent in two pieces waits 40 ms for a delayed acknowledgement.
        drop(connection.set_nodelay(true));
        let serving = open.watch(http.serve_connection(
            TokioIo::new(connection),
            TowerToHyperService::new(router.clone()),
        ));
        tokio::spawn(async move { drop((serving.await, place)) });
    }
    drop(listener);
    let ending_streams = async {
        loop {
            gateway.idle().await;
            tokio::time::sleep(REPLY_TIME).await;
            if gateway.is_idle() {
                break;
            }
        }
        stopping.cancel();
        std::future::pending().await
    };
    let draining = async {
        tokio::select! { () = open.shutdown() => {}, () = ending_streams => {} }
        gateway.idle().await;
    };
    tokio::select! {
        () = draining => {}
        _ = tokio::time::timeout(DRAIN_TIME, stop_signal()) => tracing::warn!("stopped with requests still open"),
    }
}

/// Until the end of input or a signal. Calls in flight get to finish, unless a second signal comes.
/// Many clients close the input and send a signal soon after, so that counts as one.
pub async fn serve_stdio(gateway: Arc<Gateway>, access: Access) -> anyhow::Result<()> {
    let stopping = CancellationToken::new();
    let giving_up = async {
        stop_signal().await;
        stopping.cancel();
        drop(tokio::time::timeout(DRAIN_TIME, stop_signal()).await);
    };
    tokio::select! {
        // The signals must be caught before the first call can begin.
        biased;
        () = giving_up => tracing::warn!("stopped with calls still open"),
        served = footbridge_mcp::serve_stdio(gateway, access, stopping.clone()) => served?,
    }
    Ok(())
}

pub async fn stop_signal() {
    #[cfg(unix)]
    if let Ok(mut terminate) =
        tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())
    {
        return tokio::select! {
            _ = terminate.recv() => {}
            _ = tokio::signal::ctrl_c() => {}
        };
    }
    drop(tokio::signal::ctrl_c().await);
}
