//! New wording for an action that models or live agents get wrong, tried on the tests before it is offered.

use std::collections::BTreeSet;
use std::time::Duration;

use footbridge_actions::{App, Change, CompiledAction, Release, Settings, Suggestion};
use footbridge_api::Json;
use footbridge_assist::{Problem, Progress};
use footbridge_egress::Grants;
use footbridge_store::{AppRecord, CallFilter, Ending, StoreError, Ticket};
use serde::{Deserialize, Serialize};

use super::models::failed;
use super::{Score, Work, Workspace};
use crate::Error;

const PROPOSAL: &str = "proposal";

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Proposal {
    pub action: String,
    /// What accepting it changes.
    pub changes: Vec<String>,
    /// Both are empty where the app has no tests.
    pub before: Vec<Score>,
    pub after: Vec<Score>,
    /// What it was made for.
    settings: Settings,
    suggestion: Suggestion,
}

fn key(app: &AppRecord, action: &str) -> String {
    format!("{}/{action}", app.id)
}

impl Workspace {
    /// From the log, only inputs' names and what kind of error it was. A name that the action lacks is an agent's own text.
    async fn live_mistakes(
        &self,
        app: &AppRecord,
        action: &CompiledAction,
    ) -> Result<BTreeSet<(String, &'static str)>, Error> {
        let filter = CallFilter {
            outcome: Some(Ending::Invalid),
            action: Some(action.name().to_owned()),
            ..CallFilter::default()
        };
        let mut mistakes = BTreeSet::new();
        for call in self.store.calls(&app.id, &filter, 200).await? {
            let given = Json::parse(&call.details.arguments).ok();
            mistakes.extend(call.details.wrong_inputs.iter().map(|name| {
                match action.argument_keys().any(|(own, _)| own == name) {
                    true if given
                        .as_ref()
                        .is_some_and(|given| given.get(name).is_none()) =>
                    {
                        (name.clone(), "is left out")
                    }
                    true => (name.clone(), "is given a wrong value"),
                    false
                        if name.len() <= 30
                            && name
                                .chars()
                                .all(|letter| letter.is_ascii_alphabetic() || letter == '_') =>
                    {
                        (name.clone(), "is sent, but does not exist")
                    }
                    false => ("(another)".into(), "is sent, but does not exist"),
                }
            }));
        }
        Ok(mistakes)
    }

    pub async fn propose(
        &self,
        name: &str,
        action: &str,
        model: Option<&str>,
        progress: Progress<'_>,
    ) -> Result<Proposal, Error> {
        let (draft, speaker) = (self.draft(name).await?, self.speaker(model).await?);
        let (record, release) = (draft.record, Release::listed(draft.app.clone()));
        let compiled = release
            .action(action)
            .ok_or_else(|| Error::NotFound(format!("agents can call no action {action:.80}")))?;
        let (latest, tests) = (
            self.results(&record).await?.latest,
            self.tests(&record, &release).await?,
        );
        let mut problem = Problem {
            wrong_inputs: self
                .live_mistakes(&record, compiled)
                .await?
                .into_iter()
                .collect(),
            ..Problem::default()
        };
        for (trial, verdict) in latest.iter().flat_map(|run| run.verdicts()) {
            let [is_wanted, is_picked] =
                [&trial.action, &verdict.picked].map(|name| name.as_deref() == Some(action));
            problem.mix_ups.extend(
                (verdict.outcome.is_mix_up() && (is_wanted || is_picked)).then(|| {
                    (
                        trial.request.clone(),
                        trial.action.clone(),
                        verdict.picked.clone(),
                    )
                }),
            );
            problem.wrong_inputs.extend(
                verdict
                    .wrong_inputs
                    .iter()
                    .filter(|_| is_wanted)
                    .map(|input| (format!("{input:.64}"), "is wrong or left out")),
            );
        }
        if problem.mix_ups.is_empty() && problem.wrong_inputs.is_empty() {
            return Err(Error::Invalid(format!(
                "no test and no agent has got {action} wrong"
            )));
        }
        progress(format!("Rewording {action}"));
        let rewording = async {
            let (suggestion, mut app) = (
                footbridge_assist::reword(&speaker, &release, compiled, &problem)
                    .await
                    .map_err(|error| failed(&speaker, error))?,
                draft.app.clone(),
            );
            footbridge_actions::take_suggestion(&mut app, action, &suggestion);
            let changes: Vec<_> = footbridge_actions::edits_since(&app, &draft.app)
                .into_iter()
                .map(|change| change.message)
                .collect();
            if changes.is_empty() {
                Err(Error::Invalid("the model proposed nothing new".into()))
            } else {
                Ok((suggestion, app, changes))
            }
        };
        let proposing = async {
            let (suggestion, reworded, changes) = rewording.await?;
            let (mut before, mut after) = (Vec::new(), Vec::new());
            if !tests.is_empty() {
                // Scores compare only over the same draft, tests and models.
                let current = latest.filter(|run| {
                    run.draft == record.draft.hash
                        && run
                            .tests
                            .iter()
                            .map(|trial| &trial.request)
                            .eq(tests.iter().map(|test| &test.request))
                });
                before = if let Some(run) = current {
                    run.models
                } else {
                    self.run_tests(name, None, &[], progress).await?.models
                };
                after = self
                    .trial_run(
                        reworded,
                        &tests,
                        &before
                            .iter()
                            .map(|score| score.name.clone())
                            .collect::<Vec<_>>(),
                        progress,
                    )
                    .await?
                    .models;
            }
            Ok(Proposal {
                action: action.to_owned(),
                changes,
                before,
                after,
                settings: compiled.action().settings.clone(),
                suggestion,
            })
        };
        let proposal = self.metered(Work::Drafts, proposing, |_| true).await?;
        self.store
            .put_ticket(
                PROPOSAL,
                &Ticket::new(
                    key(&record, action),
                    Duration::from_secs(7 * 24 * 3_600),
                    &proposal,
                )
                .of_app(&record.id),
            )
            .await?;
        Ok(proposal)
    }

    pub async fn proposals(&self, app: &AppRecord) -> Result<Vec<Proposal>, Error> {
        let all = self.store.tickets(PROPOSAL, None).await?.into_iter();
        Ok(all
            .filter(|ticket| ticket.app_id.as_ref() == Some(&app.id))
            .map(|ticket| ticket.value)
            .collect())
    }

    /// Accepting it changes only the draft.
    pub async fn settle_proposal(
        &self,
        name: &str,
        action: &str,
        is_accepted: bool,
    ) -> Result<Vec<Change>, Error> {
        let ticket = self
            .store
            .take_ticket::<Proposal>(PROPOSAL, &key(&self.app(name).await?, action))
            .await?;
        let proposal = ticket
            .ok_or_else(|| Error::NotFound(format!("no wording is proposed for {action:.80}")))?
            .value;
        let accept = |app: &mut App| {
            let is_as_it_was = app
                .actions
                .iter()
                .any(|own| own.settings == proposal.settings);
            if is_as_it_was
                && footbridge_actions::take_suggestion(app, action, &proposal.suggestion)
            {
                Ok(())
            } else {
                Err(StoreError::Conflict.into())
            }
        };
        Ok(if is_accepted {
            self.edit(name, None, &Grants::default(), accept).await?.1
        } else {
            Vec::new()
        })
    }
}
