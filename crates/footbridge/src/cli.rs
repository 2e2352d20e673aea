//! The commands and their flags.

use std::net::SocketAddr;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};
use footbridge_gateway::actions::{Auth, Decision, Guarded, ToolMode};
use footbridge_gateway::{DEFAULT_CALLS_A_MINUTE, Grants, Options, Source, parse_address};
use url::Url;

use crate::listen;

/// Turns an HTTP API into a short list of clear, safe actions that AI agents call over MCP.
#[derive(Parser)]
#[command(name = "footbridge", version)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// Report as JSON
    #[arg(long, global = true)]
    pub json: bool,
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
pub struct Serving {
    /// The address that clients use, where a name or a proxy stands in front
    #[arg(long, value_name = "URL", value_parser = parse_address)]
    pub public_url: Option<Url>,
    /// Calls a minute for each caller; 0 is off
    #[arg(long, value_name = "N", default_value_t = DEFAULT_CALLS_A_MINUTE)]
    pub rate_limit: u32,
}

#[derive(Args)]
pub struct Drafting {
    /// An OpenAPI or Swagger description: a file, a link, or - for standard input
    pub source: Source,
    /// The folder within which a file may refer to others [default: its own]
    #[arg(long, value_name = "DIR")]
    pub source_root: Option<PathBuf>,
    #[command(flatten)]
    pub options: AppOptions,
}

#[derive(Args, Default)]
#[command(next_help_heading = "App options")]
pub struct AppOptions {
    /// The API's address, with any base path, in place of the one in the source
    #[arg(long, value_name = "URL", value_parser = parse_address)]
    base_url: Option<Url>,
    /// Switch on every action that can be called. Levels still apply
    #[arg(long)]
    all: bool,
    /// Ordinary changes [default: ask]
    #[arg(long, value_name = "POLICY", value_parser = choice::<Decision>(&["allow", "ask", "block"]))]
    write: Option<Decision>,
    /// Moving money, cancelling, and changes to an account's protection [default: ask]
    #[arg(long, value_name = "POLICY", value_parser = choice::<Guarded>(&["ask", "block"]))]
    confirm: Option<Guarded>,
    /// Deletions [default: block]
    #[arg(long, value_name = "POLICY", value_parser = choice::<Guarded>(&["ask", "block"]))]
    delete: Option<Guarded>,
    /// For one call in all, from 1 to 120 [default: 15]
    #[arg(long, value_name = "SECONDS", value_parser = clap::value_parser!(u8).range(1..=120))]
    timeout: Option<u8>,
    /// none, bearer, basic, header:NAME, query:NAME, cookie:NAME, or a scheme that the source declares
    #[arg(long, value_name = "METHOD")]
    auth: Option<Auth>,
    /// List every action, or offer a search [default: auto, which searches above 40]
    #[arg(long, value_name = "MODE", value_parser = choice::<ToolMode>(&["auto", "list", "search"]))]
    tools: Option<ToolMode>,
    /// Confirm another public origin that the source names
    #[arg(long, value_name = "ORIGIN", value_parser = parse_address)]
    allow_host: Vec<Url>,
    /// Allow this exact origin although it is private or plain HTTP
    #[arg(long, value_name = "ORIGIN", value_parser = parse_address)]
    allow_private: Vec<Url>,
}

/// Reads a word as the stored formats do, so that the two cannot drift apart.
fn choice<T: serde::de::DeserializeOwned + Clone + Send + Sync + 'static>(
    words: &'static [&'static str],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(words).try_map(|word| serde_json::from_value(word.into()))
}

impl AppOptions {
    pub fn options(&self) -> Options {
        Options {
            base_url: self.base_url.clone(),
            hosts: self.allow_host.clone(),
            all: self.all,
            write: self.write,
            confirm: self.confirm,
            delete: self.delete,
            timeout_seconds: self.timeout,
            auth: self.auth.clone(),
            tools: self.tools,
        }
    }

    /// The origins that the operator typed.
    pub fn grants(&self) -> Grants {
        let mut grants = Grants::default();
        self.base_url.iter().chain(&self.allow_private).for_each(|url| grants.add(url));
        grants
    }
}

impl Drafting {
    pub fn grants(&self) -> Grants {
        let mut grants = self.options.grants();
        if let Source::Link(url) = &self.source {
            grants.add(url);
        }
        grants
    }
}
