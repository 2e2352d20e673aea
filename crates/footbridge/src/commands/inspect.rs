//! `inspect`, and the reading of a source that other commands share with it.

use footbridge_app::App;
use footbridge_authoring::draft;
use footbridge_engine::Release;
use footbridge_manage::Loaded;

use crate::cli::Drafting;
use crate::print::{self, Out};

pub async fn run(drafting: &Drafting, out: Out) -> anyhow::Result<()> {
    let release = Release::new(configured(drafting).await?);
    let report = footbridge_authoring::report(&release);
    out.show(&report, || print::report(&report, None))
}

pub async fn loaded(drafting: &Drafting) -> anyhow::Result<Loaded> {
    let reading = drafting.source_options.reading(drafting.grants()).await?;
    Ok(drafting.source.load(&reading).await?)
}

/// The app that the source makes, with the command's options applied.
pub async fn configured(drafting: &Drafting) -> anyhow::Result<App> {
    let mut app = draft(loaded(drafting).await?.api);
    drafting.options.options().apply(&mut app)?;
    Ok(app)
}
