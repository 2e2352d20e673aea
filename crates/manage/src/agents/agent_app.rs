//! Turns the choice of an app into what the agent stores of it.

use footbridge_app::{ActionRef, Policy};
use footbridge_domain::{Agent, AppRecord};
use footbridge_engine::{AgentApp, Release, free_prefix};
use footbridge_error::Result;
use footbridge_store::Store;

use super::error::AgentError;
use super::request::AppChoice;

/// `agent` holds the apps that are chosen so far, and `replaced` is the agent as it was stored.
pub(super) async fn from_choice(
    store: &Store,
    choice: AppChoice,
    record: &AppRecord,
    agent: &Agent,
    replaced: &Agent,
) -> Result<AgentApp> {
    let app = choice.app;
    if agent.app(&app).is_some() {
        return Err(AgentError::AppGivenTwice { app }.into());
    }
    let earlier = replaced.app(&app);
    let earlier_policy = earlier.map_or(Policy::OPEN, |earlier| earlier.policy);
    let policy = choice.policy.applied_to(earlier_policy);

    let Some((number, live)) = &record.live else {
        // An app that was unpublished keeps its place, for when it is published again.
        let mut kept = earlier.ok_or(AgentError::NotPublished { app })?.clone();
        kept.policy = policy;
        return Ok(kept);
    };
    if agent.is_service && !live.needs_no_person() {
        return Err(AgentError::NeedsAPerson { app }.into());
    }
    let actions = match &choice.actions {
        Some(names) => {
            let release = Release::new(store.release(&record.id, *number).await?);
            Some(chosen_actions(&app, &release, names, earlier)?)
        }
        None => None,
    };
    let prefix = match earlier {
        Some(earlier) => earlier.prefix.clone(),
        None => {
            let others = replaced.apps.iter().chain(&agent.apps);
            let taken: Vec<_> = others.map(|other| other.prefix.as_str()).collect();
            free_prefix(&app, &taken)
        }
    };
    Ok(AgentApp {
        app,
        prefix,
        actions,
        policy,
    })
}

fn chosen_actions(
    app: &str,
    release: &Release,
    names: &[String],
    earlier: Option<&AgentApp>,
) -> Result<Vec<ActionRef>, AgentError> {
    let mut chosen = Vec::new();
    for name in names {
        let Some(found) = release.action(name) else {
            return Err(AgentError::NotCallable {
                app: app.to_owned(),
                reason: why_not_callable(release, name),
            });
        };
        chosen.push(found.action().reference());
    }
    // An earlier choice that cannot be called just now stays, since a rollback may bring it back.
    let earlier_choices = earlier.and_then(|earlier| earlier.actions.as_deref());
    for action in earlier_choices.unwrap_or_default() {
        if !is_callable(release, action) {
            chosen.push(action.clone());
        }
    }
    if chosen.is_empty() {
        return Err(AgentError::NoActions {
            app: app.to_owned(),
        });
    }
    Ok(chosen)
}

fn is_callable(release: &Release, action: &ActionRef) -> bool {
    let Some(position) = release.app().referred_to(action) else {
        return false;
    };
    release.callable().any(|(callable, _)| callable == position)
}

/// The action is switched off or blocked, or else there is none with that name.
fn why_not_callable(release: &Release, name: &str) -> String {
    if let Some(reason) = release.why_not_callable(name) {
        return reason;
    }
    let unknown = release.app().position(name).err();
    unknown.map(|error| error.to_string()).unwrap_or_default()
}
