//! Which actions to list because agents use them, and which to unlist because they do not.

use std::cmp::Reverse;
use std::collections::HashMap;

use footbridge_app::{ActionId, MAX_LISTED, ToolMode};
use footbridge_authoring::listed_look_ups;
use footbridge_domain::{AppRecord, Draft};
use footbridge_engine::Release;
use footbridge_error::Result;
use footbridge_store::Store;
use serde::Serialize;

use super::usage::{ActionUsage, RecentCalls};
use crate::apps::Apps;

// Fewer calls, or those of one day, may all be for a single task.
const CALLS_TO_LIST: usize = 5;
const DAYS_TO_LIST: usize = 2;
/// A list stays short, so only the most used are suggested.
const MAX_SUGGESTED: usize = 10;

// An action is unused only once agents have passed it over in this many calls, made on this many
// days and spread over two weeks, which is long enough for weekly work to come round.
const CALLS_TO_UNLIST: usize = 200;
const DAYS_TO_UNLIST: usize = 5;
const SPAN_TO_UNLIST: i64 = 14;

#[derive(Debug, Default, Serialize)]
pub struct ListAdvice {
    /// Searchable actions with their own calls, the most used first.
    pub list: Vec<SuggestedAction>,
    /// Listed actions, with the calls that went to others while they were listed.
    pub unlist: Vec<SuggestedAction>,
    /// Whether the log has more calls than were counted.
    pub is_sample: bool,
    /// The revision of the draft that the advice is for.
    #[serde(skip)]
    pub revision: i64,
}

#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct SuggestedAction {
    pub action: String,
    pub calls: usize,
    pub days: usize,
}

type Usage = HashMap<ActionId, ActionUsage>;

pub(super) async fn find(store: &Store, record: &AppRecord) -> Result<ListAdvice> {
    let Some(live) = record.live_number() else {
        return Ok(ListAdvice::default());
    };
    let calls = RecentCalls::read(store, &record.id).await?;
    if calls.sent() < CALLS_TO_LIST {
        return Ok(ListAdvice::default());
    }
    let Draft { record, app } = Apps::new(store.clone()).find_draft(&record.name).await?;
    let draft = Release::new(app);
    // With other tools, listing changes nothing. With no search, unlisting adds three tools.
    if draft.app().settings.tools != ToolMode::Auto || !draft.uses_search() {
        return Ok(ListAdvice::default());
    }
    let usage = calls
        .by_action(store, &record.id, draft.app(), live)
        .await?;
    Ok(ListAdvice {
        list: to_list(&draft, &usage),
        unlist: to_unlist(&draft, &usage),
        is_sample: calls.is_sample,
        revision: record.revision,
    })
}

fn to_list(draft: &Release, usage: &Usage) -> Vec<SuggestedAction> {
    let mut suggested = Vec::new();
    for (_, action) in draft.callable() {
        let Some(usage) = usage.get(&action.id) else {
            continue;
        };
        let used = &usage.while_searchable;
        let is_used = used.calls >= CALLS_TO_LIST && used.days.len() >= DAYS_TO_LIST;
        if is_used && usage.has_succeeded && !usage.is_listed && !draft.is_listed(action) {
            suggested.push(SuggestedAction {
                action: action.settings.name.clone(),
                calls: used.calls,
                days: used.days.len(),
            });
        }
    }
    suggested.sort_by_key(|action| Reverse(action.calls));
    suggested.truncate(room_in_list(draft).min(MAX_SUGGESTED));
    suggested
}

/// Listing an action in an overfull list starts the list anew.
fn room_in_list(draft: &Release) -> usize {
    MAX_LISTED
        .checked_sub(draft.app().count_listed())
        .unwrap_or(MAX_LISTED)
}

fn to_unlist(draft: &Release, usage: &Usage) -> Vec<SuggestedAction> {
    let mut tried = Vec::new();
    let mut unused = Vec::new();
    for (position, action) in draft.callable() {
        match usage.get(&action.id) {
            Some(usage) if usage.was_tried => tried.push(position),
            Some(usage) if draft.is_listed(action) && was_passed_over(usage) => {
                let suggested = SuggestedAction {
                    action: action.settings.name.clone(),
                    calls: usage.chances.calls,
                    days: usage.chances.days.len(),
                };
                unused.push((position, suggested));
            }
            _ => {}
        }
    }
    if !unused.is_empty() {
        let needed = listed_look_ups(draft, tried);
        unused.retain(|(position, _)| !needed.contains(position));
    }
    unused.into_iter().map(|(_, action)| action).collect()
}

fn was_passed_over(usage: &ActionUsage) -> bool {
    let chances = &usage.chances;
    usage.is_listed
        && chances.calls >= CALLS_TO_UNLIST
        && chances.days.len() >= DAYS_TO_UNLIST
        && chances.span() >= SPAN_TO_UNLIST
}
