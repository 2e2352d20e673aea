//! How this process reaches other servers.

use std::ffi::OsString;

use anyhow::{Context, anyhow};
use clap::Args;
use footbridge_egress::Network;

#[derive(Args)]
pub struct NetworkOptions {
    /// Also trust the certificates in this PEM file
    #[arg(
        long,
        global = true,
        value_name = "FILE",
        env = "FOOTBRIDGE_CA_FILE",
        help_heading = "Everywhere"
    )]
    ca_file: Option<OsString>,
    /// Send every request through this HTTP proxy. Give one with a password in the variable
    #[arg(
        long,
        global = true,
        value_name = "URL",
        env = "FOOTBRIDGE_PROXY",
        hide_env_values = true,
        help_heading = "Everywhere"
    )]
    proxy: Option<String>,
}

impl NetworkOptions {
    pub fn install(&self) -> anyhow::Result<()> {
        let mut roots = None;
        // A variable that is empty counts as not set.
        if let Some(file) = self.ca_file.as_ref().filter(|file| !file.is_empty()) {
            let unreadable = || format!("cannot read {}", file.display());
            roots = Some(std::fs::read(file).with_context(unreadable)?);
        }
        let proxy = self.proxy.as_deref().filter(|url| !url.is_empty());
        Network::install(roots.as_deref(), proxy).map_err(|why| anyhow!(why))
    }
}
