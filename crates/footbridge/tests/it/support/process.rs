//! Runs the binary, with nothing inherited from the environment.

use std::path::{Path, PathBuf};
use std::process::Stdio;

use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::process::Child;

use super::{Api, Client};

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().to_owned()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> String {
        let path = self.path(name);
        std::fs::create_dir_all(Path::new(&path).parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    }
}

pub struct Command {
    inner: tokio::process::Command,
    input: Vec<u8>,
}

#[derive(Debug)]
pub struct Output {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

pub fn footbridge(arguments: &[&str]) -> Command {
    launch(env!("CARGO_BIN_EXE_footbridge"), arguments)
}

/// After a line of shell that sets a limit.
pub fn footbridge_under(limit: &str) -> Command {
    let script = format!("{limit}; exec \"$0\" \"$@\"");
    launch(
        "/bin/sh",
        &["-c", &script, env!("CARGO_BIN_EXE_footbridge")],
    )
}

fn launch(program: &str, arguments: &[&str]) -> Command {
    let mut inner = tokio::process::Command::new(program);
    inner
        .args(arguments)
        .env_clear()
        .kill_on_drop(true)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    Command {
        inner,
        input: Vec::new(),
    }
}

/// The report on a source with everything switched on.
pub async fn inspect(source: impl ToString) -> Value {
    footbridge(&["inspect", "-", "--all", "--json"])
        .input(source.to_string())
        .run()
        .await
        .json()
}

impl Command {
    pub fn args(mut self, arguments: &[&str]) -> Self {
        self.inner.args(arguments);
        self
    }

    pub fn env(mut self, name: &str, value: &str) -> Self {
        self.inner.env(name, value);
        self
    }

    pub fn input(self, input: impl Into<Vec<u8>>) -> Self {
        Self {
            input: input.into(),
            ..self
        }
    }

    pub async fn spawn(mut self, stderr: impl Into<Stdio>) -> Child {
        let mut child = self.inner.stderr(stderr).spawn().unwrap();
        // A command that refuses its input may stop reading it.
        drop(child.stdin.take().unwrap().write_all(&self.input).await);
        child
    }

    /// For a test that talks to it.
    pub fn spawn_with_open_input(mut self) -> Child {
        self.inner.stderr(Stdio::null()).spawn().unwrap()
    }

    pub async fn run(self) -> Output {
        let output = self
            .spawn(Stdio::piped())
            .await
            .wait_with_output()
            .await
            .unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Output {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    /// For a command that listens.
    pub async fn start(self) -> Server {
        self.start_at("127.0.0.1:0").await
    }

    pub async fn start_at(self, address: &str) -> Server {
        let folder = Folder::new();
        let log = PathBuf::from(folder.path("log"));
        let command = self.args(&["--listen", address, "--json"]);
        let mut child = command.spawn(std::fs::File::create(&log).unwrap()).await;
        let line = BufReader::new(child.stdout.take().unwrap())
            .lines()
            .next_line()
            .await
            .unwrap();
        let line = line.unwrap_or_else(|| {
            panic!(
                "it did not start: {}",
                std::fs::read_to_string(&log).unwrap()
            )
        });
        let printed: Value = serde_json::from_str(&line).unwrap();
        let client = Client::new(
            printed["url"].as_str().unwrap(),
            printed["token"].as_str().unwrap_or_default(),
        );
        Server {
            client,
            printed,
            child,
            folder,
        }
    }
}

impl Output {
    #[track_caller]
    pub fn done(&self) -> &str {
        assert_eq!(self.code, Some(0), "{}", self.stderr);
        &self.stdout
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(self.done()).unwrap()
    }

    /// The message of a command that could not be done.
    #[track_caller]
    pub fn refusal(&self) -> &str {
        assert_eq!(self.code, Some(2), "{self:.2000?}");
        &self.stderr
    }
}

/// Ends when it is dropped.
pub struct Server {
    pub client: Client,
    pub printed: Value,
    child: Child,
    folder: Folder,
}

impl Server {
    /// `run`, not yet started, for `source` with everything switched on and `api` as its address.
    pub fn command(source: &impl ToString, api: &Api) -> Command {
        footbridge(&["run", "-", "--all", "--base-url", &api.url]).input(source.to_string())
    }

    pub async fn run(source: &impl ToString, api: &Api, flags: &[&str]) -> Self {
        Self::command(source, api).args(flags).start().await
    }

    /// A client of one of `serve`'s apps.
    pub fn app(&self, name: &str, token: &str) -> Client {
        Client::new(&format!("{}/mcp/{name}", self.url), token)
    }

    pub fn id(&self) -> u32 {
        self.child.id().unwrap()
    }

    /// Sends the signal with this name to a server's process.
    #[cfg(unix)]
    pub async fn signal(process: u32, name: &str) {
        let kill = format!("kill -{name} {process}");
        tokio::process::Command::new("sh")
            .args(["-c", &kill])
            .status()
            .await
            .unwrap();
    }

    #[cfg(unix)]
    pub async fn terminate(mut self) -> std::process::ExitStatus {
        Self::signal(self.id(), "TERM").await;
        self.child.wait().await.unwrap()
    }

    pub async fn kill(mut self) {
        self.child.kill().await.unwrap();
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(self.folder.path("log")).unwrap()
    }
}

impl std::ops::Deref for Server {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}
