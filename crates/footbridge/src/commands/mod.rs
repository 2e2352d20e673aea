//! Each command, as a thin layer over the gateway.

mod run;

use std::process::ExitCode;

use footbridge_gateway::actions::{App, Release, draft};

use crate::cli::{Cli, Command, Drafting};
use crate::{demo, print};

pub async fn run(cli: Cli) -> anyhow::Result<ExitCode> {
    match cli.command {
        Command::Demo { listen } => demo::run(listen, cli.json).await?,
        Command::Inspect(drafting) => show(drafted(&drafting).await?, cli.json)?,
        Command::Run(arguments) => run::run(arguments, cli.json).await?,
    }
    Ok(ExitCode::SUCCESS)
}

async fn drafted(drafting: &Drafting) -> anyhow::Result<App> {
    let mut app = draft(drafting.source.load(&drafting.grants(), drafting.source_root.as_deref()).await?);
    drafting.options.options().apply(&mut app)?;
    Ok(app)
}

fn show(app: App, as_json: bool) -> anyhow::Result<()> {
    let release = Release::new(app);
    let report = release.report();
    if as_json { print::json(&report) } else { print::text(&print::report(&report)) }
}
