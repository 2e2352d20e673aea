//! `run`: one source, served from memory.

use std::sync::Arc;

use anyhow::{Context, bail, ensure};

use footbridge_manage::actions::{Auth, Credential};
use footbridge_manage::{
    Access, Caller, Gateway, LiveApp, OneApp, Served, Site, Source, new_token,
};
use tokio_util::sync::CancellationToken;

use super::variable;
use crate::cli::Run;
use crate::listen;
use crate::print::{self, Out};

pub async fn run(arguments: Run, out: Out) -> anyhow::Result<()> {
    let Run {
        drafting,
        listen,
        no_auth,
        serving,
    } = arguments;
    match listen {
        None if drafting.source == Source::StandardInput => {
            bail!(
                "standard input cannot carry both the source and MCP. Give a file, or serve over HTTP with --listen"
            )
        }
        Some(address) => ensure!(
            !no_auth || address.ip().is_loopback(),
            "--no-auth works on loopback only, and {address} is not"
        ),
        None => {}
    }
    let credential = variable("FOOTBRIDGE_CREDENTIAL")?
        .map(|text| Credential::new(&text))
        .transpose()
        .context("FOOTBRIDGE_CREDENTIAL")?;
    let app = super::configured(&drafting).await?;
    if credential.is_none()
        && app.settings.auth != Auth::None
        && (!app.schemes.is_empty() || app.settings.auth != Auth::Declared)
    {
        tracing::warn!("FOOTBRIDGE_CREDENTIAL is not set, so calls are made without signing in");
    }
    if !app.warnings.is_empty() {
        tracing::warn!(
            "the source has {}; footbridge inspect lists them",
            print::count(app.warnings.len(), "flaw")
        );
    }
    let live = LiveApp::new(app, &drafting.grants(), credential)?;
    live.check_addresses().await?;
    let settings = &live.release.app().settings;
    let serving_what = format!(
        "serving {} of {} at {}",
        print::count(live.release.callable().count(), "action"),
        settings.name,
        settings.base_url.as_deref().unwrap_or_default()
    );
    let access = Access::new(Caller::operator(), Served::unstored(live));
    let gateway =
        Arc::new(Gateway::new(serving.rate_limit)?.with_browser(crate::desk::start().await?));
    let Some(address) = listen else {
        tracing::info!("{serving_what} over stdio");
        return listen::serve_stdio(gateway, access).await;
    };

    let given = variable("FOOTBRIDGE_TOKEN")?;
    let token = if no_auth {
        None
    } else {
        Some(given.clone().map_or_else(new_token, Ok)?)
    };
    let listener = listen::bind(address).await?;
    let site = Site {
        listening: listener.local_addr()?,
        public_url: serving.public_url,
    };
    let url = format!("{}/mcp", site.url());
    tracing::info!("{serving_what} on {url}");
    let shown = token.as_deref().map(|token| {
        if given.is_some() {
            "${FOOTBRIDGE_TOKEN}"
        } else {
            token
        }
    });
    out.connection("footbridge", &url, shown, None)?;
    let stopping = CancellationToken::new();
    let router = footbridge_mcp::router(
        gateway.clone(),
        OneApp::new(access, token.as_deref()),
        site,
        stopping.clone(),
    );
    listen::serve(listener, router, &gateway, stopping).await;
    Ok(())
}
