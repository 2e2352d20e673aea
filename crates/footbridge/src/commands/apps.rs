//! The commands that make, show and edit drafts.

use std::process::ExitCode;

use footbridge_manage::actions::{self, ActionEdit, App, Change, Release};

use footbridge_manage::workspace::{AiDraft, AppListing, Imported, Run};
use footbridge_manage::{Error, Grants, Loaded, Workspace, app_file};
use serde_json::json;

use super::assist::progress;
use crate::cli::{ActionArguments, AppCommand, Import};
use crate::print::{self, Out};
use crate::prompt;

pub async fn run(workspace: &Workspace, command: AppCommand, out: Out) -> anyhow::Result<ExitCode> {
    match command {
        AppCommand::Import(Import {
            app,
            check: true,
            drafting,
            ..
        }) => {
            return super::drift::check(Some(workspace), &app, &drafting, out).await;
        }
        AppCommand::Import(Import {
            app: name,
            replace,
            drafting,
            model,
            ..
        }) => {
            footbridge_manage::workspace::check_app_name(&name)?;
            let Loaded { api, link } = super::loaded(&drafting).await?;
            let (mut app, options) = (actions::draft(api), drafting.options.options());
            let is_new = workspace.store.app(&name).await?.is_none();
            let mut drafted = None;
            // An import that will be refused is not worth a model's work.
            if model.is_some() && (is_new || replace) {
                options.apply(&mut app.clone())?;
                options
                    .switch
                    .into_iter()
                    .for_each(|switch| app.switch(switch));
                let report = workspace
                    .improve(
                        &mut app,
                        model.as_deref(),
                        options.switch.is_none(),
                        &progress,
                    )
                    .await;
                progress(report.message.clone());
                drafted = Some(report);
            }
            let imported = workspace
                .import(&name, app, &options, &drafting.grants(), replace)
                .await?;
            workspace
                .start_from(&name, link.as_ref(), drafting.source_options.host.clone())
                .await?;
            let tested = match &drafted {
                Some(report) if report.is_used && is_new => workspace
                    .first_tests(&name, model.as_deref(), &progress)
                    .await
                    .unwrap_or_else(|error| {
                        tracing::warn!("the draft was not tested: {error}");
                        None
                    }),
                _ => None,
            };
            show_imported(&name, imported, drafted, tested, out)
        }
        AppCommand::New { app: name, options } => {
            workspace
                .create_blank(&name, &options.options(), &options.grants())
                .await?;
            out.show(&json!({"app": name}), || {
                format!("Made {name}. Add an action with: footbridge action {name} NAME --add \"GET /path\"")
            })
        }
        AppCommand::List => {
            let apps: Vec<_> = workspace
                .store
                .apps()
                .await?
                .iter()
                .map(AppListing::from)
                .collect();
            out.show(&json!({"apps": apps}), || print::apps(&apps))
        }
        AppCommand::Show { app, live } => show(workspace, &app, live, out).await,
        AppCommand::Set(set) => {
            let (options, grants) = (set.options(), set.options.grants());
            let edit = |app: &mut App| {
                options.apply(app)?;
                Ok(app.undocumented_fields(None, &options.hidden))
            };
            let (undocumented, changes) = workspace.edit(&set.app, None, &grants, edit).await?;
            warn_of(&undocumented);
            match grants.origins().join(", ") {
                origins if changes.is_empty() && !origins.is_empty() && !out.as_json => {
                    print::text(&format!("Saved. {} may reach {origins}.", set.app))
                }
                _ => show_edited(&set.app, &changes, out),
            }
        }
        AppCommand::Action(arguments) => action(workspace, &arguments, out).await,
        AppCommand::Export { app } => print::raw(&workspace.export(&app).await?),
        AppCommand::Apply { file, private } => {
            let file = app_file::read(&file.to_string(), &file.bytes(&private.grants()).await?)?;
            let name = file.name.clone();
            match workspace.apply(file, &private.grants()).await? {
                Some(changes) => show_edited(&name, &changes, out),
                None => out.show(&json!({"app": name, "changes": []}), || {
                    format!("Made the draft of {name}. {}", next_step(&name))
                }),
            }
        }
        AppCommand::Remove { app, yes } => {
            workspace.app(&app).await?;
            prompt::confirm(
                &format!("remove {app} with its releases, tokens, credentials and log"),
                yes,
            )?;
            workspace.remove(&app).await?;
            out.show(&json!({"removed": app}), || format!("Removed {app}."))
        }
    }?;
    Ok(ExitCode::SUCCESS)
}

fn next_step(name: &str) -> String {
    format!("Agents see it after: footbridge publish {name}")
}

fn show_imported(
    name: &str,
    Imported { app, discarded }: Imported,
    drafted: Option<AiDraft>,
    tested: Option<Run>,
    out: Out,
) -> anyhow::Result<()> {
    let release = Release::new(app);
    let report = footbridge_actions::report(&release);
    out.show(
        &print::Joined {
            more: json!({"app": name, "discarded": discarded, "model": drafted, "tested": tested}),
            value: &report,
        },
        || {
            let discarded = print::section(
                "These edits of yours are discarded",
                discarded.iter().map(|edit| edit.message.clone()).collect(),
            );
            format!(
                "{}\n{}\n\nThis is the draft of {name}. {}",
                print::report(&report, &format!("footbridge set {name} --all")),
                discarded.join("\n")
                    + &tested
                        .as_ref()
                        .map(|run| format!("\n{}", print::run(run)))
                        .unwrap_or_default(),
                next_step(name)
            )
        },
    )
}

fn show_edited(name: &str, changes: &[Change], out: Out) -> anyhow::Result<()> {
    out.show(
        &json!({"app": name, "changes": changes}),
        || match changes {
            [] => format!("Saved. No setting of {name} has changed."),
            _ => format!(
                "{}\n\nSaved in the draft. {}",
                print::edits(changes),
                next_step(name)
            ),
        },
    )
}

async fn show(workspace: &Workspace, name: &str, wants_live: bool, out: Out) -> anyhow::Result<()> {
    let draft = workspace.draft(name).await?;
    let listing = AppListing::from(&draft.record);
    let release = match wants_live {
        true => workspace
            .live_release(&draft.record)
            .await?
            .ok_or_else(|| anyhow::anyhow!("{name} is not published"))?,
        false => Release::new(draft.app),
    };
    let version = draft
        .record
        .live
        .as_ref()
        .filter(|_| wants_live)
        .map_or(&draft.record.draft, |(_, live)| live);
    let has_credential = workspace
        .has_credential(&draft.record, version, None)
        .await?;
    let report = footbridge_actions::report(&release);
    let state = json!({"app": name, "live": listing.live, "unpublished_changes": listing.unpublished_changes, "has_shared_credential": has_credential});
    out.show(
        &print::Joined {
            more: state,
            value: &report,
        },
        || {
            let credential = match (report.credentials, has_credential) {
                (actions::CredentialMode::Personal, _) => "Each user has their own credential.",
                (_, true) => "A shared credential is set.",
                (_, false) => "No credential is set.",
            };
            format!(
                "{name}: {}. {credential}\n\n{}",
                print::state(&listing),
                print::report(&report, &format!("footbridge set {name} --all"))
            )
        },
    )
}

async fn action(
    workspace: &Workspace,
    arguments: &ActionArguments,
    out: Out,
) -> anyhow::Result<()> {
    let (
        ActionArguments {
            app: app_name,
            name,
            add,
            input,
            remove,
            ..
        },
        edits,
    ) = (arguments, arguments.edits());
    if edits.is_empty() && add.is_none() && !remove {
        let release = Release::new(workspace.draft(app_name).await?.app);
        let report = footbridge_actions::action_report(
            &release,
            release.app().position(name).map_err(Error::NotFound)?,
        );
        return report.map_or(Ok(()), |report| {
            out.show(&report, || print::action(&report))
        });
    }
    let edit = |app: &mut App| match add {
        _ if *remove => app.remove_action(name),
        Some(endpoint) => {
            let given = footbridge_actions::add_by_hand(app, endpoint, input)?;
            app.edit_action(
                &given,
                &[&[ActionEdit::Rename(name.clone())], &edits[..]].concat(),
            )
        }
        None => app.edit_action(name, &edits),
    };
    let edit_and_check = |app: &mut App| {
        // An edit may rename the action, and one that is added by hand comes last.
        let position = app
            .position(name)
            .ok()
            .filter(|_| add.is_none())
            .unwrap_or(app.actions.len());
        edit(app).map_err(Error::Invalid)?;
        let edited = app
            .actions
            .get(position)
            .map(|action| action.settings.name.as_str());
        Ok(app.undocumented_fields(edited, &ActionEdit::hidden_by(&edits)))
    };
    let (undocumented, changes) = workspace
        .edit(app_name, None, &Grants::default(), edit_and_check)
        .await?;
    warn_of(&undocumented);
    show_edited(app_name, &changes, out)
}

fn warn_of(sentences: &[String]) {
    for sentence in sentences {
        tracing::warn!("{sentence}");
    }
}
