//! The commands that review, publish and take back.

use footbridge_manage::Workspace;
use footbridge_manage::actions::CredentialMode;
use footbridge_manage::workspace::AppListing;
use serde_json::json;

use crate::cli::ReleaseCommand;
use crate::print::{self, Out};

pub async fn run(workspace: &Workspace, command: ReleaseCommand, out: Out) -> anyhow::Result<()> {
    match command {
        ReleaseCommand::Diff { app } => {
            let (record, changes) = workspace.diff(&app).await?;
            let AppListing {
                live,
                unpublished_changes,
                ..
            } = (&record).into();
            let worse = workspace.results(&record).await?.worse(&record);
            out.show(&json!({"app": app, "live": live, "changes": changes, "worse_tests": worse}), || match live {
                Some(live) if !unpublished_changes => {
                    format!("The draft is the same as release {live}, which is live.")
                }
                Some(live) if changes.is_empty() => {
                    format!("The draft differs from release {live} in nothing that agents are shown.")
                }
                Some(live) => format!("From release {live} to the draft\n{}", print::review(&changes)),
                None => {
                    format!("{app} is not published. Publishing it would bring:\n{}", print::review(&changes)) } } + "\n" + &print::section("Tests that got worse", worse.clone()).join("\n"))
        }
        ReleaseCommand::Publish { app } => {
            let before = workspace.app(&app).await?;
            workspace
                .results(&before)
                .await?
                .worse(&before)
                .iter()
                .for_each(|line| tracing::warn!("a test got worse: {}", print::harmless(line)));
            let published = workspace.publish(&app, None).await?;
            let record = workspace.app(&app).await?;
            let draft = &record.draft;
            if draft.needs_sign_in
                && draft.credentials == CredentialMode::Shared
                && !workspace.has_credential(&record, draft, None).await?
            {
                tracing::warn!(
                    "{app} has no credential for its address. Give it one with: footbridge credential set {app}"
                );
            }
            out.show(&published, || match published.is_new {
                true => format!(
                    "{}\n\nRelease {} of {app} is live.",
                    print::review(&published.changes).trim(),
                    published.release
                )
                .trim()
                .to_owned(),
                false => format!(
                    "Nothing to publish: the draft is the same as release {}, which is live.",
                    published.release
                ),
            })
        }
        ReleaseCommand::Releases { app } => {
            let releases = workspace.releases(&workspace.app(&app).await?).await?;
            let rows = releases.iter().map(|one| {
                let live = if one.live { "live" } else { "" };
                [
                    one.release.to_string(),
                    one.published_at.clone(),
                    one.published_by.clone(),
                    one.actions_on.to_string(),
                    live.into(),
                ]
            });
            out.show(&json!({"releases": releases}), || {
                print::table(
                    ["Release", "Published", "By", "Actions", ""],
                    rows,
                    "There are no releases.",
                )
            })
        }
        ReleaseCommand::Rollback { app, to } => {
            let release = workspace.rollback(&app, to).await?;
            out.show(&json!({"release": release}), || {
                format!("Release {release} of {app} is live. The draft is as it was.")
            })
        }
        ReleaseCommand::Unpublish { app, .. } => {
            let names = workspace.unpublish(app.as_deref()).await?;
            out.show(&json!({"unpublished": names}), || match names.is_empty() {
                true => "Nothing was published.".into(),
                false => format!(
                    "Unpublished {}. footbridge rollback brings an app back.",
                    names.join(", ")
                ),
            })
        }
    }
}
