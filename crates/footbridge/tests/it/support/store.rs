//! A store of a test's own: SQLite, or a new database on the server in `FOOTBRIDGE_TEST_POSTGRES`.

use serde_json::Value;
use sqlx::{AnyConnection, AssertSqlSafe, Connection, Executor};

use super::process::{Command, Output};
use super::{Api, Client, Folder, Server, footbridge};

pub struct Store {
    pub folder: Folder,
    url: Option<String>,
}

async fn connect(url: &str) -> AnyConnection {
    sqlx::any::install_default_drivers();
    AnyConnection::connect(url).await.unwrap()
}

impl Store {
    pub async fn new() -> Self {
        let Ok(server) = std::env::var("FOOTBRIDGE_TEST_POSTGRES") else {
            return Self::sqlite();
        };
        let name = format!("test_{}", fastrand::u64(..));
        connect(&format!("{server}/postgres"))
            .await
            .execute(AssertSqlSafe(format!("CREATE DATABASE {name}")))
            .await
            .unwrap();
        Self {
            folder: Folder::new(),
            url: Some(format!("{server}/{name}")),
        }
    }

    pub fn sqlite() -> Self {
        Self {
            folder: Folder::new(),
            url: None,
        }
    }

    pub fn is_sqlite(&self) -> bool {
        self.url.is_none()
    }

    /// With `source` imported as the app `notes`, everything on, and `api` as its address.
    pub async fn with(source: &Value, api: &Api) -> Self {
        let store = Self::new().await;
        store
            .import("notes", source, &["--all", "--base-url", &api.url])
            .await
            .done();
        store
    }

    pub fn on(&self, command: Command) -> Command {
        command
            .env("FOOTBRIDGE_DATA", &self.folder.path("data"))
            .env(
                "FOOTBRIDGE_DATABASE_URL",
                self.url.as_deref().unwrap_or_default(),
            )
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        self.on(footbridge(arguments))
    }

    /// `line` is split at spaces, and a `+` in it stands for a space inside one argument.
    pub async fn run(&self, line: &str) -> Output {
        let arguments: Vec<_> = line.split(' ').map(|word| word.replace('+', " ")).collect();
        self.command(&arguments.iter().map(String::as_str).collect::<Vec<_>>())
            .run()
            .await
    }

    pub async fn ok(&self, line: &str) -> String {
        self.run(line).await.done().to_owned()
    }

    pub async fn json(&self, line: &str) -> Value {
        self.run(&format!("{line} --json")).await.json()
    }

    pub async fn import(&self, name: &str, source: &impl ToString, flags: &[&str]) -> Output {
        self.command(&["import", name, "-"])
            .args(flags)
            .input(source.to_string())
            .run()
            .await
    }

    pub async fn set_credential(&self, arguments: &[&str], secret: &str) {
        self.command(&["credential", "set"])
            .args(arguments)
            .input(secret)
            .run()
            .await
            .done();
    }

    pub async fn token(&self, user: &str) -> String {
        self.ok(&format!("user add {user}")).await;
        self.ok(&format!("token create {user}"))
            .await
            .trim()
            .to_owned()
    }

    /// Publishes `notes`, serves it, and gives the client of a user called ann.
    pub async fn serve(&self) -> (Server, Client) {
        self.ok("publish notes").await;
        let server = self.command(&["serve", "--rate-limit", "0"]).start().await;
        let client = server.app("notes", &self.token("ann").await);
        (server, client)
    }

    pub async fn database(&self) -> AnyConnection {
        connect(&self.url.clone().unwrap_or(format!(
            "sqlite://{}",
            self.folder.path("data/footbridge.db")
        )))
        .await
    }
}
