//! Serves on a port or over stdio, until the process is told to stop.

use std::io::Write;
use std::net::{SocketAddr, ToSocketAddrs};
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use axum::serve::Listener;
use footbridge_runtime::{Access, Gateway};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;

pub const DEFAULT: &str = "127.0.0.1:8765";

/// How long a stopping server waits for calls. It is longer than any call may take.
const DRAIN_TIME: Duration = Duration::from_secs(125);
/// How long a connection may take to send a request's head. Proxies drop an idle one sooner.
const IDLE_TIME: Duration = Duration::from_secs(100);
/// How long replies get to be written once their calls have ended.
const REPLY_TIME: Duration = Duration::from_millis(500);

const MAX_CONNECTIONS: u64 = 10_000;
/// A connection may need a second file for its call to the API.
const FILES_PER_CONNECTION: u64 = 2;
/// The limit on open files to ask the system for, which leaves ample room for all connections.
const WANTED_FILES: u64 = 4 * MAX_CONNECTIONS;
/// The limit to assume where the system does not say. It is the usual one.
const ASSUMED_FILES: u64 = 1_024;
/// Files for the rest of the process, such as the database's.
const SPARE_FILES: u64 = 64;

const BUSY: &[u8] = b"HTTP/1.1 503 Service Unavailable\r\n\
    retry-after: 1\r\n\
    content-length: 0\r\n\
    connection: close\r\n\r\n";

/// A port alone means loopback.
pub fn parse(text: &str) -> anyhow::Result<SocketAddr> {
    let address = match text.trim_start_matches(':').parse::<u16>() {
        Ok(port) => format!("127.0.0.1:{port}"),
        Err(_) => text.replacen("localhost:", "127.0.0.1:", 1),
    };
    let mut found = address.to_socket_addrs().unwrap_or_default();
    found
        .next()
        .with_context(|| format!("give an address and a port, such as {DEFAULT}"))
}

pub async fn bind(address: SocketAddr) -> anyhow::Result<TcpListener> {
    bind_for("--listen", address).await
}

pub async fn bind_for(flag: &str, address: SocketAddr) -> anyhow::Result<TcpListener> {
    TcpListener::bind(address)
        .await
        .with_context(|| format!("cannot listen on {address}; choose another address with {flag}"))
}

fn most_connections() -> usize {
    let files = rlimit::increase_nofile_limit(WANTED_FILES).unwrap_or(ASSUMED_FILES);
    let connections = files.saturating_sub(SPARE_FILES) / FILES_PER_CONNECTION;
    connections.clamp(1, MAX_CONNECTIONS) as usize
}

/// Serves until a signal. Calls in flight get to finish, unless a second signal comes.
pub async fn serve(
    listener: TcpListener,
    router: axum::Router,
    gateway: &Gateway,
    stopping: CancellationToken,
) {
    let open = accept_until_signal(listener, router).await;
    let ending_streams = async {
        wait_for_replies(gateway).await;
        // A stream that only listens would never end by itself.
        stopping.cancel();
        std::future::pending().await
    };
    let draining = async {
        tokio::select! {
            () = open.shutdown() => {}
            () = ending_streams => {}
        }
        gateway.idle().await;
    };
    tokio::select! {
        () = draining => {}
        () = out_of_patience() => tracing::warn!("stopped with requests still open"),
    }
}

/// Gives the connections that are still open.
async fn accept_until_signal(mut listener: TcpListener, router: axum::Router) -> GracefulShutdown {
    let places = Arc::new(Semaphore::new(most_connections()));
    let open = GracefulShutdown::new();
    let mut stop = pin!(stop_signal());
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(IDLE_TIME);
    loop {
        let (connection, _) = tokio::select! {
            accepted = Listener::accept(&mut listener) => accepted,
            () = &mut stop => return open,
        };
        let Ok(place) = places.clone().try_acquire_owned() else {
            turn_away(connection);
            continue;
        };
        // Without this, a reply sent in two pieces waits 40 ms for a delayed acknowledgement.
        let _ = connection.set_nodelay(true);
        let service = TowerToHyperService::new(router.clone());
        let serving = open.watch(http.serve_connection(TokioIo::new(connection), service));
        tokio::spawn(async move {
            // A connection that breaks concerns only its client.
            let _ = serving.await;
            drop(place);
        });
    }
}

/// Says that the server is busy, if that can be done without waiting.
fn turn_away(connection: TcpStream) {
    if let Ok(mut connection) = connection.into_std() {
        let _ = connection.write(BUSY);
    }
}

async fn wait_for_replies(gateway: &Gateway) {
    loop {
        gateway.idle().await;
        tokio::time::sleep(REPLY_TIME).await;
        if gateway.is_idle() {
            return;
        }
    }
}

/// Ends at a further signal, or once every call should have ended.
async fn out_of_patience() {
    let _ = tokio::time::timeout(DRAIN_TIME, stop_signal()).await;
}

/// Serves until the end of input or a signal. Calls in flight get to finish, unless a second signal
/// comes. Many clients close the input and send a signal soon after, so that counts as one.
pub async fn serve_stdio(gateway: Arc<Gateway>, access: Access) -> anyhow::Result<()> {
    let stopping = CancellationToken::new();
    let giving_up = async {
        stop_signal().await;
        stopping.cancel();
        out_of_patience().await;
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
    let _ = tokio::signal::ctrl_c().await;
}
