//! The commands for models, drafting with one, and testing.

use std::process::ExitCode;

use anyhow::bail;
use footbridge_manage::actions::{Eval, Release};
use footbridge_manage::assist::Model;
use footbridge_manage::workspace::{ModelSettings, Work};
use footbridge_manage::{Grants, Source, Workspace, app_file};
use serde_json::json;

use crate::cli::{AssistCommand, Cap, ModelCommand, Tests};
use crate::print::{self, Out};

pub fn progress(step: String) {
    eprintln!("{}", print::harmless(&step));
}

async fn read(file: &Source) -> anyhow::Result<Vec<Eval>> {
    Ok(app_file::read_tests(
        &file.to_string(),
        &file.bytes(&Grants::default()).await?,
    )?)
}

pub async fn run(
    workspace: &Workspace,
    command: AssistCommand,
    out: Out,
) -> anyhow::Result<ExitCode> {
    match command {
        AssistCommand::Model(command) => model(workspace, command, out).await?,
        AssistCommand::Tests(arguments) => tests(workspace, arguments, out).await?,
        AssistCommand::Draft { app, model, pick } => {
            let (report, changes) = workspace
                .redraft(&app, model.as_deref(), pick, &progress)
                .await?;
            out.show(
                &json!({"app": app, "model": report, "changes": changes}),
                || {
                    format!(
                        "{}\n\n{} It is saved in the draft.",
                        print::edits(&changes),
                        report.message
                    )
                },
            )?;
        }
        AssistCommand::Test {
            app,
            cases,
            model,
            min_score,
        } => {
            let cases = match cases {
                Some(file) => Some(read(&file).await?),
                None => None,
            };
            let run = workspace.run_tests(&app, cases, &model, &progress).await?;
            out.show(&run, || print::run(&run))?;
            if let Some(silent) = run.models.iter().find(|score| score.share().is_none()) {
                let own = run
                    .verdicts()
                    .filter(|(_, verdict)| verdict.model == silent.name);
                let why = own
                    .filter_map(|(_, verdict)| verdict.detail.as_deref())
                    .next()
                    .unwrap_or_default();
                bail!("nothing could be checked with {}: {why}", silent.name);
            }
            return Ok(ExitCode::from(u8::from(
                run.models
                    .iter()
                    .filter_map(|score| score.share())
                    .any(|share| share < min_score.unwrap_or(1.0)),
            )));
        }
        AssistCommand::Reword {
            app,
            action,
            accept: true,
            ..
        } => {
            let changes = workspace.settle_proposal(&app, &action, true).await?;
            out.show(&json!({"app": app, "changes": changes}), || {
                format!("{}\n\nSaved in the draft.", print::edits(&changes))
            })?;
        }
        AssistCommand::Reword {
            app, action, model, ..
        } => {
            let proposal = workspace
                .propose(&app, &action, model.as_deref(), &progress)
                .await?;
            let shown = json!({"action": action, "changes": proposal.changes, "before": proposal.before, "after": proposal.after});
            out.show(&shown, || {
                let rows = proposal
                    .before
                    .iter()
                    .zip(&proposal.after)
                    .map(|(before, after)| [before.name.clone(), before.in_words(), after.in_words()]);
                let scores =
                    print::table(["Model", "Before", "After"], rows, "The app has no tests to try it on.");
                format!(
                    "{}\n\n{scores}\n\nPut it into the draft with: footbridge reword {app} {action} --accept",
                    proposal.changes.join("\n")
                )
            })?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

async fn tests(
    workspace: &Workspace,
    Tests {
        app,
        add,
        remove,
        write,
        model,
    }: Tests,
    out: Out,
) -> anyhow::Result<()> {
    if let Some(file) = add {
        workspace.add_tests(&app, read(&file).await?).await?;
    }
    for request in remove {
        workspace.remove_test(&app, &request).await?;
    }
    if write {
        workspace
            .write_tests(&app, model.as_deref(), &progress)
            .await?;
    }
    let draft = workspace.draft(&app).await?;
    let (tests, results) = (
        workspace
            .tests(&draft.record, &Release::new(draft.app))
            .await?,
        workspace.results(&draft.record).await?,
    );
    let is_stale = results.is_stale(&draft.record);
    out.show(
        &json!({"tests": tests, "latest": results.latest, "draft_changed": is_stale}),
        || {
            let row = |test: &Eval| {
                [
                    test.request.clone(),
                    test.action.clone().unwrap_or("(nothing)".into()),
                    serde_json::to_string(&test.inputs).unwrap_or_default(),
                    if test.model_written {
                        "model-written"
                    } else {
                        ""
                    }
                    .into(),
                ]
            };
            let notice = if is_stale {
                "The draft has changed since the last run.\n"
            } else {
                ""
            };
            format!(
                "{}\n\n{notice}{}",
                print::table(
                    ["Request", "Action", "Inputs", ""],
                    tests.iter().map(row),
                    "There are no tests."
                ),
                results.latest.as_ref().map(print::run).unwrap_or_default()
            )
        },
    )
}

async fn model(workspace: &Workspace, command: ModelCommand, out: Out) -> anyhow::Result<()> {
    match command {
        ModelCommand::Add {
            name,
            provider,
            model: id,
            url,
            key_env,
        } => {
            let key = key_env
                .as_deref()
                .map(super::variable)
                .transpose()?
                .flatten();
            let mut model = Model {
                name,
                provider,
                id,
                url: url.map(String::from),
                key_env,
                grants: Vec::new(),
            };
            if model.url.is_some() || provider == footbridge_manage::assist::Provider::Ollama {
                model
                    .grants
                    .push(model.endpoint()?.origin().ascii_serialization());
            }
            if let (Some(_), None) = (&model.key_env, &key) {
                tracing::warn!(
                    "the key's variable is not set here, so it must be wherever the model is used"
                );
            }
            workspace.add_model(model, key.as_deref()).await?
        }
        ModelCommand::Remove { name } => workspace.remove_model(&name).await?,
        ModelCommand::Use { name, for_tests } => {
            let choose = |settings: &mut ModelSettings| {
                settings.usual = name.clone().or(settings.usual.take());
                for_tests
                    .iter()
                    .for_each(|names| settings.test_models.clone_from(names));
                Ok(())
            };
            workspace
                .change_models("chose the usual models", choose)
                .await?
        }
        ModelCommand::Allowance {
            drafts,
            test_runs,
            written_sets,
            tests_per_app,
        } => {
            let set = |settings: &mut ModelSettings| {
                for (work, Cap(cap)) in Work::ALL
                    .into_iter()
                    .zip([drafts, test_runs, written_sets])
                    .filter_map(|(work, cap)| Some((work, cap?)))
                {
                    settings.caps.remove(&work);
                    settings.caps.extend(cap.map(|cap| (work, cap)));
                }
                tests_per_app
                    .into_iter()
                    .for_each(|Cap(most)| settings.most_tests = most.map(|most| most as usize));
                Ok(())
            };
            workspace.change_models("set the allowance", set).await?
        }
        ModelCommand::List => {}
    }
    let (settings, allowance) = (workspace.models().await?, workspace.allowance().await?);
    let (usual, testers) = (
        settings.model(None).ok().map(|model| &model.name),
        settings.testers(),
    );
    let used: Vec<_> = allowance
        .iter()
        .map(|(work, used, cap)| json!({"kind": work, "used": used, "cap": cap}))
        .collect();
    out.show(
        &json!({"models": settings.models, "usual": usual, "test_models": testers, "allowance": used}),
        || {
            let row = |model: &Model| {
                let uses = [
                    (usual == Some(&model.name)).then_some("drafts"),
                    testers.contains(&model.name).then_some("tests"),
                ];
                [
                    model.name.clone(),
                    model.id.clone(),
                    model.endpoint().map(String::from).unwrap_or_default(),
                    uses.into_iter().flatten().collect::<Vec<_>>().join(", "),
                ]
            };
            let used = allowance.iter().map(|(work, used, cap)| {
                format!(
                    "{}: {used}{}",
                    work.as_str(),
                    cap.map(|cap| format!(" of {cap}")).unwrap_or_default()
                )
            });
            print::table(
                ["Model", "Id", "Address", "Used for"],
                settings.models.iter().map(row),
                "There are no models.",
            ) + "\n"
                + &print::section("This month", used.collect()).join("\n")
        },
    )
}
