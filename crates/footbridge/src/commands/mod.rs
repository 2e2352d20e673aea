//! Each command, as a thin layer over the gateway.

mod admin;
mod agents;
mod approvals;
mod apps;
mod assist;
mod audit;
mod calls;
mod credentials;
mod drift;
mod log;
mod people;
mod releases;
mod run;
mod storage;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, bail, ensure};
use footbridge_manage::actions::{App, Release, draft};
use footbridge_manage::store::{Location, SQLITE_FILE, Store, User};
use footbridge_manage::{Loaded, Workspace};

use crate::cli::{AdminCommand, AppCommand, Cli, Command, Drafting, KeyCommand};
use crate::demo;
use crate::print::{self, Out};

pub async fn run(
    Cli {
        command,
        json,
        data,
        ..
    }: Cli,
) -> anyhow::Result<ExitCode> {
    let out = Out { as_json: json };
    match command {
        Command::Demo { listen } => demo::run(listen, out).await?,
        Command::Inspect(drafting) => {
            let release = Release::new(configured(&drafting).await?);
            let report = footbridge_actions::report(&release);
            out.show(&report, || print::report(&report, "--all"))?;
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(
                shell,
                &mut <Cli as clap::CommandFactory>::command(),
                "footbridge",
                &mut script,
            );
            print::raw(&String::from_utf8(script)?)?
        }
        Command::Run(arguments) => run::run(arguments, out).await?,
        Command::Apps(AppCommand::Import(import))
            if import.check && drift::is_file(&import.app) =>
        {
            return drift::check(None, &import.app, &import.drafting, out).await;
        }
        Command::Drift(command) => {
            return with_store(data, async |workspace| {
                drift::run(workspace, command, out).await
            })
            .await;
        }
        Command::Apps(command) => {
            return with_store(data, async |workspace| {
                apps::run(workspace, command, out).await
            })
            .await;
        }
        Command::Releases(command) => {
            with_store(data, async |workspace| {
                releases::run(workspace, command, out).await
            })
            .await?
        }
        Command::Calls(command) => {
            return with_store(data, async |workspace| {
                calls::run(workspace, command, out).await
            })
            .await;
        }
        Command::Assist(command) => {
            return with_store(data, async |workspace| {
                assist::run(workspace, command, out).await
            })
            .await;
        }
        Command::Agent(command) => {
            with_store(data, async |workspace| {
                agents::run(workspace, command, out).await
            })
            .await?
        }
        Command::Admin(AdminCommand::Key(KeyCommand::Reset { yes })) => {
            let store = Store::open_with_any_key(location(data)?).await?;
            let outcome = storage::reset_key(&store, yes, out).await;
            store.close().await;
            outcome?
        }
        Command::Admin(command) => {
            if matches!(command, AdminCommand::Backup { .. })
                && variable("FOOTBRIDGE_DATABASE_URL")?.is_none()
            {
                let folder = data_folder(data.clone())?;
                ensure!(
                    folder.join(SQLITE_FILE).exists(),
                    "there is no store in {}. Name its folder with --data DIR",
                    folder.display()
                );
            }
            with_store(data, async |workspace| {
                admin::run(workspace, command, out).await
            })
            .await?
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn data_folder(given: Option<PathBuf>) -> anyhow::Result<PathBuf> {
    given
        .or_else(|| Some(dirs::data_dir()?.join("footbridge")))
        .context("you have no data folder; name one with --data DIR")
}

fn location(data: Option<PathBuf>) -> anyhow::Result<Location> {
    let secret = |name| variable(name).map(|value| value.map(Into::into));
    Ok(Location {
        folder: data_folder(data)?,
        url: secret("FOOTBRIDGE_DATABASE_URL")?,
        keys: secret("FOOTBRIDGE_KEY")?,
    })
}

async fn with_store<T>(
    data: Option<PathBuf>,
    work: impl AsyncFnOnce(&Workspace) -> anyhow::Result<T>,
) -> anyhow::Result<T> {
    let workspace = Workspace::open(location(data)?).await?;
    let outcome = work(&workspace).await;
    workspace.store.close().await;
    outcome
}

async fn loaded(drafting: &Drafting) -> anyhow::Result<Loaded> {
    Ok(drafting
        .source
        .load(&drafting.source_options.reading(drafting.grants()).await?)
        .await?)
}

async fn configured(drafting: &Drafting) -> anyhow::Result<App> {
    let mut app = draft(loaded(drafting).await?.api);
    drafting.options.options().apply(&mut app)?;
    Ok(app)
}

async fn user(workspace: &Workspace, name: Option<&str>) -> anyhow::Result<Option<User>> {
    Ok(match name {
        Some(name) => Some(workspace.user(name).await?),
        None => None,
    })
}

/// For links: where the store was last served.
async fn server_url(workspace: &Workspace) -> anyhow::Result<String> {
    Ok(workspace
        .store
        .setting(crate::server::URL_SETTING)
        .await?
        .unwrap_or(format!("http://{}", crate::listen::DEFAULT)))
}

/// A variable that is empty counts as not set.
fn variable(name: &str) -> anyhow::Result<Option<String>> {
    match std::env::var(name) {
        Ok(value) => Ok(Some(value.trim().to_owned()).filter(|value| !value.is_empty())),
        Err(std::env::VarError::NotPresent) => Ok(None),
        Err(std::env::VarError::NotUnicode(_)) => bail!("{name} is not valid UTF-8"),
    }
}
