//! The commands and their flags.

mod admin;
mod agents;
mod assist;
mod drift;
mod editing;
mod network;
mod options;

use std::net::SocketAddr;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};
use footbridge_manage::Source;
use footbridge_manage::store::Ending;

pub use admin::{
    AdminCommand, CredentialCommand, KeyCommand, OAuthArguments, ProviderCommand, TokenCommand,
    UserCommand,
};
pub use agents::{AgentCommand, NewAgent};
pub use assist::{AssistCommand, Cap, ModelCommand, Tests};
pub use drift::{DriftCommand, Update, Watch};
pub use editing::{ActionArguments, Set};
use network::NetworkOptions;
use options::choice;
pub use options::{AppOptions, Drafting, Private, Serving, SourceOptions};

use crate::listen;

/// Turns an HTTP API into a short list of clear, safe actions that AI agents call over MCP.
#[derive(Parser)]
#[command(name = "footbridge", version)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// Report as JSON
    #[arg(long, global = true, help_heading = "Everywhere")]
    pub json: bool,
    /// Where the store and its key are [default: footbridge in your data folder]
    #[arg(
        long,
        global = true,
        value_name = "DIR",
        env = "FOOTBRIDGE_DATA",
        help_heading = "Everywhere"
    )]
    pub data: Option<PathBuf>,
    /// Of the log on standard error
    #[arg(
        long,
        global = true,
        value_name = "FORMAT",
        env = "FOOTBRIDGE_LOG_FORMAT",
        default_value = "text",
        help_heading = "Everywhere"
    )]
    pub log_format: LogFormat,
    #[command(flatten)]
    pub network: NetworkOptions,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum LogFormat {
    Text,
    Json,
}

#[derive(Subcommand)]
pub enum Command {
    /// Serve a sample API, with no network and no set-up
    Demo {
        /// Where to listen [default: 127.0.0.1:8765, or any free port]
        #[arg(long, value_name = "ADDR", value_parser = listen::parse)]
        listen: Option<SocketAddr>,
    },
    /// Show what an import would make. Stores nothing and calls nothing
    Inspect(Drafting),
    /// Serve one source over stdio, or over HTTP with --listen. Stores nothing
    #[command(
        after_help = "The API's credential is read from FOOTBRIDGE_CREDENTIAL. With --listen, clients must send \
        the token in FOOTBRIDGE_TOKEN, or the one that is printed."
    )]
    Run(Run),
    #[command(flatten)]
    Apps(AppCommand),
    #[command(flatten)]
    Releases(ReleaseCommand),
    #[command(flatten)]
    Drift(DriftCommand),
    #[command(flatten)]
    Calls(CallCommand),
    #[command(flatten)]
    Assist(AssistCommand),
    /// Combine apps under one address
    #[command(subcommand)]
    Agent(AgentCommand),
    #[command(flatten)]
    Admin(AdminCommand),
    /// Print the script that completes these commands in a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Subcommand)]
pub enum AppCommand {
    /// Make an app's draft from a source
    Import(Import),
    /// Make an app with no actions, for an API with no description
    New {
        app: String,
        #[command(flatten)]
        options: AppOptions,
    },
    /// List the apps
    List,
    /// Show an app's draft
    Show {
        app: String,
        /// Show the live release in its place
        #[arg(long)]
        live: bool,
    },
    /// Change a draft as a whole
    Set(Set),
    /// Change, add or show one action of a draft
    Action(Box<ActionArguments>),
    /// Write a draft as YAML, with no secrets
    Export { app: String },
    /// Read an exported app into its draft
    Apply {
        file: Source,
        #[command(flatten)]
        private: Private,
    },
    /// Remove an app with its releases, tokens, credentials and log
    Remove {
        app: String,
        /// Do not ask
        #[arg(long)]
        yes: bool,
    },
}

#[derive(Args)]
pub struct Import {
    /// The app's name, which is part of its address
    pub app: String,
    /// Replace the draft of an app that exists
    #[arg(long)]
    pub replace: bool,
    /// Only compare the source with the app, and exit 1 if something may fail. APP may be an exported file
    #[arg(long, conflicts_with = "replace")]
    pub check: bool,
    /// Have this model pick and word the actions
    #[arg(long, value_name = "NAME", conflicts_with = "check")]
    pub model: Option<String>,
    #[command(flatten)]
    pub drafting: Drafting,
}

#[derive(Subcommand)]
pub enum ReleaseCommand {
    /// Review what publishing would change, risks first
    Diff { app: String },
    /// Make the draft the live release
    Publish { app: String },
    /// List an app's releases
    Releases { app: String },
    /// Make the release before the live one live again. The draft stays as it is
    Rollback {
        app: String,
        /// Another release to make live
        #[arg(long, value_name = "NUMBER")]
        to: Option<i64>,
    },
    /// Take an app away from agents
    Unpublish {
        #[arg(required_unless_present = "all")]
        app: Option<String>,
        /// Every app
        #[arg(long, conflicts_with = "app")]
        all: bool,
    },
}

#[derive(Subcommand)]
pub enum CallCommand {
    /// Serve every published app at /mcp/APP, and the console at /
    Serve(Serve),
    /// Serve one published app over stdio
    Stdio {
        app: String,
        /// Act as this user, with their credential
        #[arg(long, value_name = "NAME")]
        user: Option<String>,
    },
    /// Print the settings that connect an MCP client to an app
    #[command(
        after_help = "The client signs in by OAuth, unless FOOTBRIDGE_TOKEN holds a token to fill in."
    )]
    Connect {
        /// An app, or agents/NAME
        app: String,
        #[arg(long, value_name = "NAME", value_parser = footbridge_manage::clients::CLIENTS)]
        client: Option<String>,
        /// The server's address [default: the one that serve last had]
        #[arg(long, value_parser = footbridge_manage::parse_address)]
        url: Option<url::Url>,
    },
    /// Call an action of the draft, as an agent would
    Call(CallArguments),
    /// Show an app's calls, and what agents could not do
    Log(Log),
}

#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    pub drafting: Drafting,
    /// Serve HTTP at /mcp on this address, such as 127.0.0.1:8765
    #[arg(long, value_name = "ADDR", value_parser = listen::parse)]
    pub listen: Option<SocketAddr>,
    /// Ask clients for no token. Works on loopback only
    #[arg(long, requires = "listen", conflicts_with = "public_url")]
    pub no_auth: bool,
    #[command(flatten)]
    pub serving: Serving,
}

#[derive(Args)]
pub struct Serve {
    #[arg(long, value_name = "ADDR", value_parser = listen::parse, default_value = listen::DEFAULT)]
    pub listen: SocketAddr,
    /// Keep calls in the log for this long. The store remembers it [default: 30]
    #[arg(long, value_name = "DAYS", value_parser = clap::value_parser!(u16).range(1..))]
    pub keep_log: Option<u16>,
    /// Serve Prometheus metrics at /metrics on this other address, with no token
    #[arg(long, value_name = "ADDR", value_parser = listen::parse)]
    pub metrics_listen: Option<SocketAddr>,
    #[command(flatten)]
    pub serving: Serving,
    #[command(flatten)]
    pub private: Private,
}

#[derive(Args)]
pub struct CallArguments {
    pub app: String,
    pub action: String,
    /// The arguments, as an object
    #[arg(long, value_name = "JSON", default_value = "{}")]
    pub args: String,
    /// Show the request, and send nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Approve the call where it would ask
    #[arg(long)]
    pub yes: bool,
    /// Call the live release, not the draft
    #[arg(long)]
    pub live: bool,
    /// Act as this user, with their credential
    #[arg(long, value_name = "NAME")]
    pub user: Option<String>,
}

#[derive(Args)]
pub struct Log {
    pub app: String,
    /// How many of the latest calls
    #[arg(long, value_name = "N", default_value_t = 100)]
    pub limit: u32,
    #[arg(long, value_name = "NAME")]
    pub user: Option<String>,
    #[arg(long, value_name = "NAME")]
    pub action: Option<String>,
    #[arg(long, value_parser = choice::<Ending>(Ending::ALL.map(Ending::as_str)))]
    pub outcome: Option<Ending>,
}
