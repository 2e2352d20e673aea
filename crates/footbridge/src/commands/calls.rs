//! The commands that serve stored apps, call them, and show their calls.

use std::process::ExitCode;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, bail, ensure};
use footbridge_manage::actions::{Content, Request};
use footbridge_manage::api::Json;
use footbridge_manage::{
    Access, Call, Caller, Consent, DEFAULT_CALLS_A_MINUTE, Gateway, Outcome, Registry, Workspace,
    clients,
};
use serde_json::json;

use crate::cli::{CallArguments, CallCommand, Serve};
use crate::print::{self, Out};
use crate::server::{self, Server};
use crate::{listen, prompt};

pub async fn run(
    workspace: &Workspace,
    command: CallCommand,
    out: Out,
) -> anyhow::Result<ExitCode> {
    match command {
        CallCommand::Serve(arguments) => serve(workspace, arguments, out).await?,
        CallCommand::Stdio { app, user } => {
            let registry = workspace.start_registry().await?;
            registry.keep_log(None).await?;
            let access = access(workspace, &registry, &app, user.as_deref(), true).await?;
            let gateway = Arc::new(
                Gateway::stored(registry.clone(), DEFAULT_CALLS_A_MINUTE)
                    .await?
                    .with_browser(crate::desk::start().await?),
            );
            let served = listen::serve_stdio(gateway, access).await;
            server::write_last_calls(&registry).await?;
            served?;
        }
        CallCommand::Connect { app, client, url } => {
            match app.strip_prefix("agents/") {
                Some(agent) => drop(workspace.agent(agent).await?),
                None => drop(workspace.app(&app).await?),
            }
            let url = url.map_or(super::server_url(workspace).await?, String::from);
            let url = format!("{}/mcp/{app}", url.trim_end_matches('/'));
            let mut setups =
                clients::setups(&app, &url, super::variable("FOOTBRIDGE_TOKEN")?.as_deref());
            setups.retain(|setup| client.as_ref().is_none_or(|client| client == setup.client));
            match setups.as_slice() {
                [one] => {
                    eprintln!("{}", one.steps);
                    out.show(one, || one.settings.clone())?
                }
                all => out.show(&json!({"clients": all}), || {
                    all.iter()
                        .map(|one| format!("{}: {}\n\n{}\n\n", one.title, one.steps, one.settings))
                        .collect()
                })?,
            }
        }
        CallCommand::Call(arguments) => return call(workspace, arguments, out).await,
        CallCommand::Log(arguments) => super::log::run(workspace, arguments, out).await?,
    }
    Ok(ExitCode::SUCCESS)
}

async fn serve(workspace: &Workspace, arguments: Serve, out: Out) -> anyhow::Result<()> {
    let for_metrics = match arguments.metrics_listen {
        Some(address) => Some(listen::bind_for("--metrics-listen", address).await?),
        None => None,
    };
    let server = Server::new(
        workspace,
        listen::bind(arguments.listen).await?,
        &arguments.serving,
    )
    .await?;
    server.registry.keep_log(arguments.keep_log).await?;
    let watching = Arc::new(workspace.clone());
    footbridge_runtime::repeat(
        &watching,
        Duration::from_secs(30),
        "check the apps' docs",
        async |workspace| workspace.drift().run_due_checks().await,
    );
    let metrics = for_metrics
        .map(|listener| server.serve_metrics(listener))
        .transpose()?;
    let url = server.site.url();
    let published = workspace
        .store
        .apps()
        .await?
        .into_iter()
        .filter(|app| app.live.is_some());
    let agents = workspace.store.agents().await?;
    let paths = published
        .map(|app| app.name)
        .chain(agents.iter().map(|agent| agent.path()));
    let addresses: Vec<_> = paths.map(|path| format!("{url}/mcp/{path}")).collect();
    let welcome = workspace
        .first_admin_link()
        .await?
        .map(|secret| format!("{url}/welcome/{secret}"));
    out.line(
        &json!({"url": url, "apps": addresses, "first_admin": welcome, "metrics": metrics}),
        || {
            let welcome = print::section(
                "Make the first admin with this link, which works once",
                welcome.iter().cloned().collect(),
            );
            let apps = if addresses.is_empty() {
                vec!["No app is published yet.".into()]
            } else {
                addresses.clone()
            };
            format!(
                "Footbridge is serving at {url}\n{}",
                [print::section("Apps", apps), welcome].concat().join("\n")
            )
        },
    )?;
    server
        .run(
            arguments.private.grants(),
            crate::demo::sample("https://shop.example.com"),
        )
        .await
}

async fn access(
    workspace: &Workspace,
    registry: &Registry,
    name: &str,
    user: Option<&str>,
    is_live: bool,
) -> anyhow::Result<Access> {
    workspace.app(name).await?;
    let caller = super::user(workspace, user)
        .await?
        .as_ref()
        .map_or_else(Caller::operator, Caller::of);
    let app = if is_live {
        registry.app(name).await?.filter(|app| app.live().is_some())
    } else {
        Some(registry.draft(name).await?)
    };
    Ok(Access::new(
        caller,
        app.with_context(|| {
            format!("{name} is not published. Publish it with: footbridge publish {name}")
        })?,
    ))
}

async fn call(
    workspace: &Workspace,
    arguments: CallArguments,
    out: Out,
) -> anyhow::Result<ExitCode> {
    let CallArguments {
        app,
        action,
        args,
        dry_run,
        mut yes,
        live,
        user,
    } = arguments;
    let registry = workspace.start_registry().await?;
    let access = access(workspace, &registry, &app, user.as_deref(), live).await?;
    let patience = access
        .app
        .live()
        .map_or(Duration::MAX, |live| live.patience());
    let gateway = Gateway::for_one_call(&registry, patience).await?;
    access.check_callable(&action)?;
    if dry_run {
        let request = gateway.dry_run(&access, &action, &args)?;
        out.show(&request_as_json(&request), || request.describe())?;
        return Ok(ExitCode::SUCCESS);
    }
    let mut started = Instant::now();
    let mut outcome = gateway
        .call(
            &access,
            Call {
                tool: &action,
                arguments: &args,
                consent: Consent::Present,
            },
        )
        .await;
    while let Outcome::Ask(question) = &outcome {
        ensure!(
            yes || prompt::is_possible(),
            "{}\n\nNothing was sent. Approve it with --yes",
            question.message
        );
        // --yes answers one question, not a later one about a preview that has changed.
        let is_approved = std::mem::take(&mut yes)
            || prompt::agrees(&format!("{}\n\nSend it?", question.message))?;
        let consent = Consent::Answered {
            ticket: &question.ticket,
            is_approved,
        };
        started = Instant::now();
        outcome = gateway
            .call(
                &access,
                Call {
                    tool: &action,
                    arguments: &args,
                    consent,
                },
            )
            .await;
    }
    let shown = show_outcome(outcome, out);
    if let Err(error) = registry.flush_after_call(patience, started.elapsed()).await {
        tracing::error!("the call is missing from the log: {error}");
    }
    shown
}

fn show_outcome(outcome: Outcome, out: Out) -> anyhow::Result<ExitCode> {
    let result = match outcome {
        Outcome::Done(result) if !result.is_error => result,
        other => bail!("{}", other.into_text()),
    };
    result
        .note
        .iter()
        .for_each(|note| eprintln!("{}", print::harmless(note)));
    match &result.content {
        Content::Text(text) => out
            .line(&Json::parse(text).unwrap_or(Json::string(text)), || {
                text.clone()
            })?,
        Content::Image { media_type, base64 } => out
            .line(&json!({"media_type": media_type, "base64": base64}), || {
                format!("An image of type {media_type}. --json gives its bytes.")
            })?,
    }
    Ok(ExitCode::SUCCESS)
}

fn request_as_json(request: &Request) -> serde_json::Value {
    let written = request.payload.written();
    let media_type = written.as_ref().map(|body| body.media_type.clone());
    let body = written.as_ref().map(|body| body.text());
    let headers = request
        .header_lines()
        .map(|(name, value)| (name, value.into_owned()))
        .chain(media_type.map(|media_type| ("Content-Type", media_type)));
    json!({"method": request.method, "url": request.url(), "headers": headers.collect::<serde_json::Value>(), "body": body})
}
