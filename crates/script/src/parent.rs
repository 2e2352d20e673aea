//! Starts a worker, serves its requests, and ends it.

use std::io;
use std::path::PathBuf;
use std::pin::pin;
use std::process::Stdio;

use futures_util::stream::{FuturesUnordered, StreamExt};
use tokio::io::AsyncWriteExt;
use tokio::process::{Child, ChildStdin, ChildStdout, Command};
use tokio::sync::mpsc;
use tokio_util::codec::{FramedRead, LinesCodec, LinesCodecError};

use crate::limits::{MAX_CODE_BYTES, MAX_MESSAGE_BYTES, MEMORY_MEGABYTES, REQUESTS_AT_ONCE, TIME};
use crate::message::{FromWorker, Request, reply};

/// The program's only argument when it is to be a worker.
pub const WORKER_ARGUMENT: &str = "--script-worker";

pub struct Finished {
    /// What the script returned, as JSON.
    pub value: String,
    /// What it gave to `console.log`.
    pub printed: String,
}

/// Why a request gets no value.
pub enum Refusal {
    /// The script gets an error, which it may catch.
    Throw(String),
    /// The script has passed a limit, and is ended.
    End(String),
}

#[derive(Debug, thiserror::Error)]
pub enum ScriptError {
    #[error("its code is over {} KB", MAX_CODE_BYTES >> 10)]
    TooLong,
    #[error("no process could be started for it: {0}")]
    NotStarted(io::Error),
    #[error("{}{message:.2000}", at_line(*.line))]
    Threw {
        message: String,
        line: Option<usize>,
    },
    #[error("it was stopped after {} seconds", TIME.as_secs())]
    OutOfTime,
    #[error("it needed more than {MEMORY_MEGABYTES} MB of memory")]
    OutOfMemory,
    #[error("its result, or a call's arguments, is too large: over {} MB", MAX_MESSAGE_BYTES >> 20)]
    TooLarge,
    #[error("{0}")]
    Ended(String),
    #[error("it passed on a value that cannot be read: {0}")]
    Unreadable(serde_json::Error),
    #[error("its process ended without a result")]
    Died,
}

fn at_line(line: Option<usize>) -> String {
    line.map(|line| format!("line {line}: "))
        .unwrap_or_default()
}

/// `serve` gives the JSON for one request, and must end by [`TIME`] after the start. Each request
/// that it has begun is awaited to its end, also once the script is over.
pub async fn run<F>(code: &str, serve: impl Fn(Request) -> F) -> Result<Finished, ScriptError>
where
    F: Future<Output = Result<String, Refusal>>,
{
    if code.len() > MAX_CODE_BYTES {
        return Err(ScriptError::TooLong);
    }
    let mut worker = start().map_err(ScriptError::NotStarted)?;
    let (Some(input), Some(output)) = (worker.stdin.take(), worker.stdout.take()) else {
        return Err(ScriptError::Died);
    };
    // Lines are written apart from the reading, since a worker may be blocked in a write of its
    // own.
    let (replies, unwritten) = mpsc::unbounded_channel();
    let _ = replies.send(format!("{}\n", serde_json::Value::from(code)));
    let numbered = |request: Request| {
        let id = request.id;
        let serving = serve(request);
        async move { (id, serving.await) }
    };

    let mut serving = FuturesUnordered::new();
    let outcome = tokio::select! {
        outcome = converse(output, &replies, &mut serving, numbered) => outcome,
        () = write_all(input, unwritten) => Err(ScriptError::Died),
        () = tokio::time::sleep(TIME) => Err(ScriptError::OutOfTime),
    };
    // It may have ended by itself, which is as good.
    let _ = worker.kill().await;
    serving.count().await;
    outcome
}

fn start() -> io::Result<Child> {
    Command::new(own_program()?)
        .arg(WORKER_ARGUMENT)
        .env_clear()
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .kill_on_drop(true)
        .spawn()
}

/// On Linux this is the running program even after an upgrade has replaced its file.
fn own_program() -> io::Result<PathBuf> {
    if cfg!(target_os = "linux") {
        return Ok("/proc/self/exe".into());
    }
    std::env::current_exe()
}

/// Once the worker reads no more, this waits for ever: what it last wrote says why.
async fn write_all(mut input: ChildStdin, mut lines: mpsc::UnboundedReceiver<String>) {
    while let Some(line) = lines.recv().await {
        if input.write_all(line.as_bytes()).await.is_err() {
            std::future::pending::<()>().await;
        }
    }
}

async fn converse<F>(
    output: ChildStdout,
    replies: &mpsc::UnboundedSender<String>,
    serving: &mut FuturesUnordered<F>,
    serve: impl Fn(Request) -> F,
) -> Result<Finished, ScriptError>
where
    F: Future<Output = (u64, Result<String, Refusal>)>,
{
    let codec = LinesCodec::new_with_max_length(MAX_MESSAGE_BYTES);
    let mut lines = pin!(FramedRead::new(output, codec));
    loop {
        tokio::select! {
            Some((id, outcome)) = serving.next() => {
                let line = match &outcome {
                    Ok(value) => reply(id, Ok(value)),
                    Err(Refusal::Throw(message)) => reply(id, Err(message)),
                    Err(Refusal::End(why)) => return Err(ScriptError::Ended(why.clone())),
                };
                let _ = replies.send(line);
            }
            line = lines.next(), if serving.len() < REQUESTS_AT_ONCE => match read(line)? {
                FromWorker::Request(request) => serving.push(serve(request)),
                FromWorker::Returned { value, printed } => {
                    let value = value.get().to_owned();
                    return Ok(Finished { value, printed });
                }
                FromWorker::Threw { message, line } => {
                    return Err(ScriptError::Threw { message, line });
                }
                FromWorker::OutOfMemory => return Err(ScriptError::OutOfMemory),
            },
        }
    }
}

fn read(line: Option<Result<String, LinesCodecError>>) -> Result<FromWorker, ScriptError> {
    match line {
        Some(Ok(line)) => serde_json::from_str(&line).map_err(ScriptError::Unreadable),
        Some(Err(LinesCodecError::MaxLineLengthExceeded)) => Err(ScriptError::TooLarge),
        Some(Err(LinesCodecError::Io(_))) | None => Err(ScriptError::Died),
    }
}
