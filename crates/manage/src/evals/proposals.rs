//! New wording for an action that models or live agents get wrong. It is tried on the evals before
//! it is offered, and changes nothing until someone accepts it.

use std::time::Duration;

use footbridge_app::{App, Settings};
use footbridge_assist::Progress;
use footbridge_authoring::{Change, Eval, Suggestion, edits_since, take_suggestion};
use footbridge_domain::{Actor, AppRecord};
use footbridge_engine::Release;
use footbridge_error::Result;
use footbridge_store::{Expires, StoreError, Ticket, TicketKind};
use serde::{Deserialize, Serialize};

use super::error::EvalsError;
use super::mistakes;
use super::run::{Run, Score};
use super::running::RunRequest;
use super::service::Evals;
use crate::apps::Edit;
use crate::models::{ModelFailure, Work};

/// A proposal waits a week for its answer.
const PROPOSAL_LIFETIME: Duration = Duration::from_secs(7 * 24 * 60 * 60);

/// Which action to reword.
pub struct Rewording<'a> {
    pub app: &'a str,
    pub action: &'a str,
    /// Without it, the usual model does the work.
    pub model: Option<&'a str>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Proposal {
    pub action: String,
    /// What accepting the proposal changes.
    pub changes: Vec<String>,
    /// Each model's score with the present wording. It is empty where the app has no evals.
    pub before: Vec<Score>,
    /// The same models' scores with the proposed wording.
    pub after: Vec<Score>,
}

#[derive(Serialize, Deserialize)]
struct StoredProposal {
    #[serde(flatten)]
    proposal: Proposal,
    /// The action's settings at the time. Once they have changed, the proposal does not apply.
    settings: Settings,
    suggestion: Suggestion,
}

impl Expires for StoredProposal {
    const KIND: TicketKind = TicketKind::Proposal;
}

/// An action has one proposal at most.
fn ticket_key(app: &AppRecord, action: &str) -> String {
    format!("{}/{action}", app.id)
}

impl Evals {
    pub async fn propose(
        &self,
        actor: &Actor,
        request: Rewording<'_>,
        progress: Progress<'_>,
    ) -> Result<Proposal> {
        let name = request.action;
        let draft = self.apps.draft(actor, request.app).await?;
        let speaker = self.models.speaker(request.model).await?;
        let release = Release::new(draft.app.clone());
        let Some(action) = release.action(name) else {
            return Err(EvalsError::NoSuchAction(name.to_owned()).into());
        };
        let latest = self.results(actor, &draft.record).await?.latest;
        let problem = mistakes::find(&self.store, &draft.record, action, latest.as_ref()).await?;
        if problem.is_empty() {
            return Err(EvalsError::NoMistakes(name.to_owned()).into());
        }
        let evals = self.list(actor, &draft.record, &release).await?;

        progress(format!("Rewording {name}"));
        let proposing = async {
            let suggestion = footbridge_assist::reword(&speaker, &release, action, &problem)
                .await
                .map_err(|cause| ModelFailure::new(&speaker, cause))?;
            let mut reworded = draft.app.clone();
            take_suggestion(&mut reworded, name, &suggestion);
            let mut proposal = Proposal::untried(name, edits_since(&reworded, &draft.app))?;
            if !evals.is_empty() {
                proposal.before = self
                    .present_scores(actor, &draft.record, &evals, latest, progress)
                    .await?;
                proposal.after = self
                    .scores_with(reworded, &evals, &proposal.before, progress)
                    .await?;
            }
            Ok(StoredProposal {
                proposal,
                settings: action.action().settings.clone(),
                suggestion,
            })
        };
        let stored = self.models.metered(Work::Drafts, proposing).await?;
        self.keep_proposal(&draft.record, stored).await
    }

    /// The proposals that wait for an answer.
    pub async fn proposals(&self, actor: &Actor, app: &AppRecord) -> Result<Vec<Proposal>> {
        actor.require_admin()?;
        let mut tickets = self.store.expiring::<StoredProposal>().list(None).await?;
        tickets.retain(|ticket| ticket.app_id.as_ref() == Some(&app.id));
        let proposals = tickets.into_iter().map(|ticket| ticket.value.proposal);
        Ok(proposals.collect())
    }

    /// Puts the proposed wording into the draft, and gives what that changed.
    pub async fn accept_proposal(
        &self,
        actor: &Actor,
        app: &str,
        action: &str,
    ) -> Result<Vec<Change>> {
        let stored = self.take_proposal(actor, app, action).await?;
        let accept = |draft: &mut App| {
            let mut actions = draft.actions.iter();
            let is_unchanged = actions.any(|action| action.settings == stored.settings);
            if is_unchanged && take_suggestion(draft, action, &stored.suggestion) {
                Ok(())
            } else {
                Err(StoreError::Conflict.into())
            }
        };
        let edited = self.apps.edit(actor, Edit::of(app), accept).await?;
        Ok(edited.changes)
    }

    pub async fn discard_proposal(&self, actor: &Actor, app: &str, action: &str) -> Result<()> {
        self.take_proposal(actor, app, action).await?;
        Ok(())
    }

    /// The scores of the `latest` run or, where those would not compare, of a new one.
    async fn present_scores(
        &self,
        actor: &Actor,
        app: &AppRecord,
        evals: &[Eval],
        latest: Option<Run>,
        progress: Progress<'_>,
    ) -> Result<Vec<Score>> {
        if let Some(run) = latest
            && run.draft == app.draft.hash
            && has_just(&run, evals)
        {
            return Ok(run.scores);
        }
        let run = self.run(actor, RunRequest::of(&app.name), progress).await?;
        Ok(run.scores)
    }

    /// The scores that the models in `before` get with the `reworded` app.
    async fn scores_with(
        &self,
        reworded: App,
        evals: &[Eval],
        before: &[Score],
        progress: Progress<'_>,
    ) -> Result<Vec<Score>> {
        let models: Vec<_> = before.iter().map(|score| score.name.clone()).collect();
        let release = Release::new(reworded);
        let run = self.judge(&release, evals, &models, progress).await?;
        Ok(run.scores)
    }

    async fn keep_proposal(&self, app: &AppRecord, stored: StoredProposal) -> Result<Proposal> {
        let key = ticket_key(app, &stored.proposal.action);
        let ticket = Ticket::new(key, PROPOSAL_LIFETIME, stored).of_app(&app.id);
        self.store.expiring().put(&ticket).await?;
        Ok(ticket.value.proposal)
    }

    async fn take_proposal(
        &self,
        actor: &Actor,
        app: &str,
        action: &str,
    ) -> Result<StoredProposal> {
        let record = self.apps.get(actor, app).await?;
        let proposals = self.store.expiring::<StoredProposal>();
        match proposals.take(&ticket_key(&record, action)).await? {
            Some(ticket) => Ok(ticket.value),
            None => Err(EvalsError::NoProposal(action.to_owned()).into()),
        }
    }
}

impl Proposal {
    /// A proposal that has no scores yet. One that changes nothing is not worth a run.
    fn untried(action: &str, changes: Vec<Change>) -> Result<Self, EvalsError> {
        if changes.is_empty() {
            return Err(EvalsError::NothingNew);
        }
        Ok(Self {
            action: action.to_owned(),
            changes: changes.into_iter().map(|change| change.message).collect(),
            before: Vec::new(),
            after: Vec::new(),
        })
    }
}

/// Whether the run had these evals, and no others.
fn has_just(run: &Run, evals: &[Eval]) -> bool {
    let ran = run.trials.iter().map(|trial| &trial.request);
    ran.eq(evals.iter().map(|eval| &eval.request))
}
