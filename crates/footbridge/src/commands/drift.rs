//! The commands for keeping up with an API.

use std::process::ExitCode;

use anyhow::{Context, ensure};
use footbridge_manage::actions::drift::{Drift, Offer};
use footbridge_manage::api::Api;
use footbridge_manage::store::Draft;
use footbridge_manage::workspace::Checked;
use footbridge_manage::{Grants, Source, Workspace, app_file};
use serde_json::json;

use crate::cli::{Drafting, DriftCommand, Update, Watch};
use crate::print::{self, Out};
use crate::prompt;

fn found(is_found: bool) -> ExitCode {
    ExitCode::from(u8::from(is_found))
}

pub async fn run(
    workspace: &Workspace,
    command: DriftCommand,
    out: Out,
) -> anyhow::Result<ExitCode> {
    match command {
        DriftCommand::Findings { app, dismiss } => {
            if !dismiss.is_empty() {
                workspace
                    .dismiss(&workspace.draft(&app).await?, &dismiss)
                    .await?;
            }
            show(workspace, &app, out).await.map(|_| ExitCode::SUCCESS)
        }
        DriftCommand::Watch(arguments) => watch(workspace, arguments, out).await,
        DriftCommand::Update(arguments) => update(workspace, arguments, out).await,
    }
}

/// Gives whether something may fail.
async fn show(workspace: &Workspace, name: &str, out: Out) -> anyhow::Result<bool> {
    let findings = workspace.findings(&workspace.draft(name).await?).await?;
    out.show(&findings, || print::findings(&findings))?;
    Ok(findings.checked.may_fail())
}

/// An app's name has no dot or slash, so that a path cannot be taken for one.
pub fn is_file(app: &str) -> bool {
    app.contains(['.', '/', '\\'])
}

/// Against a stored app, or with no workspace against an exported file.
pub async fn check(
    workspace: Option<&Workspace>,
    app: &str,
    drafting: &Drafting,
    out: Out,
) -> anyhow::Result<ExitCode> {
    let docs = super::loaded(drafting).await?.api;
    let checked = match workspace {
        Some(workspace) => workspace.check(&workspace.draft(app).await?, docs).await?,
        None => Checked::new(
            &app_file::read(
                app,
                &Source::File(app.into()).bytes(&Grants::default()).await?,
            )?
            .app,
            docs,
            &Default::default(),
        ),
    };
    let may_fail = checked.may_fail();
    if out.as_json {
        out.show(&checked, String::new)
    } else {
        print::text(&print::checked(&checked.displayed()))
    }?;
    Ok(found(may_fail))
}

async fn watch(
    workspace: &Workspace,
    Watch {
        app: name,
        link,
        now,
        stop,
        webhook,
        no_webhook,
        private,
    }: Watch,
    out: Out,
) -> anyhow::Result<ExitCode> {
    let mut grants = private.grants();
    link.iter().for_each(|link| grants.add(link));
    let app = workspace.grant(&name, &grants).await?;
    if link.is_some() || stop {
        workspace.set_link(&app, link.as_ref()).await?;
    }
    if webhook.is_some() || no_webhook {
        let address = webhook
            .map(|address| {
                if address == "-" {
                    prompt::secret("Webhook")
                } else {
                    Ok(address)
                }
            })
            .transpose()?;
        workspace
            .set_webhook(
                &app,
                address
                    .map(|address| address.parse())
                    .transpose()
                    .context("the webhook's address")?
                    .as_ref(),
            )
            .await?;
    }
    if now || link.is_some() {
        workspace.check_now(&name).await?;
    }
    Ok(found(show(workspace, &name, out).await? && now))
}

async fn docs(workspace: &Workspace, draft: &Draft, arguments: &Update) -> anyhow::Result<Api> {
    let Some(source) = &arguments.source else {
        let has_link = workspace
            .store
            .watch(&draft.record.id)
            .await?
            .link
            .is_some();
        let latest = if has_link {
            None
        } else {
            workspace.store.latest_docs(&draft.record.id).await?
        };
        return Ok(if let Some(latest) = latest {
            latest
        } else {
            workspace.check_now(&arguments.app).await?
        });
    };
    let mut grants = Grants::from(draft.record.grants.clone());
    if let Source::Link(link) = source {
        grants.add(link);
    }
    let docs = source
        .load(&arguments.source_options.reading(grants).await?)
        .await?
        .api;
    workspace.keep_docs(&draft.record, &docs).await?;
    Ok(docs)
}

async fn update(workspace: &Workspace, arguments: Update, out: Out) -> anyhow::Result<ExitCode> {
    let (name, draft) = (&arguments.app, workspace.draft(&arguments.app).await?);
    let docs = docs(workspace, &draft, &arguments).await?;
    let mut offers = Drift::new(&draft.app, docs.clone()).offers();
    for id in &arguments.skip {
        ensure!(
            offers.iter().any(|offer| offer.id == *id),
            "{id} is not among the offered changes. --skip takes the ids that update lists, and not those of findings"
        );
    }
    offers.retain(|offer| !arguments.skip.contains(&offer.id));
    let line = |offer: &Offer| {
        format!(
            "{}  {}{}",
            offer.id,
            offer
                .action
                .as_ref()
                .map(|name| format!("{name}: "))
                .unwrap_or_default(),
            offer.message
        )
    };
    let mut accepted = Vec::new();
    for offer in &offers {
        let is_accepted = arguments.yes
            || (arguments.add.is_empty()
                && prompt::is_possible()
                && prompt::accepts(&line(offer))?);
        accepted.extend(is_accepted.then(|| offer.id.clone()));
    }
    if !arguments.yes && !prompt::is_possible() && arguments.add.is_empty() && !offers.is_empty() {
        let listed =
            print::section("Offered changes", offers.iter().map(line).collect()).join("\n");
        out.show(&json!({"offers": offers}), || {
            format!(
                "{}\n\nThe draft is as it was. Make them with --yes, and decline any with --skip ID.",
                listed.trim()
            )
        })?;
        return Ok(found(true));
    }
    let updated = workspace
        .update(&draft, &docs, &accepted, &arguments.add)
        .await?;
    let left = workspace
        .open_findings(&workspace.draft(name).await?)
        .await?
        .displayed();
    out.show(
        &print::joined(&left, serde_json::to_value(&updated)?)?,
        || {
            let sections = [
                print::section(
                    "Changed in the draft",
                    updated.applied.iter().map(line).collect(),
                ),
                print::section(
                    "Settings",
                    updated
                        .changes
                        .iter()
                        .map(|change| change.message.clone())
                        .collect(),
                ),
                print::section("Not changed", updated.held.clone()),
            ];
            format!(
                "{}\n\n{}\n\nNothing is published. Review with: footbridge diff {name}",
                sections.concat().join("\n"),
                print::checked(&left)
            )
            .trim()
            .to_owned()
        },
    )?;
    Ok(ExitCode::SUCCESS)
}
