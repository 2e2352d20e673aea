//! How much agents have used each action lately, as the call log shows it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use footbridge_app::{ActionId, App};
use footbridge_domain::Ending;
use footbridge_engine::Release;
use footbridge_error::Result;
use footbridge_store::{CallCount, DAY, Store, now};

/// As long as the log is kept by default.
const PERIOD: i64 = 30 * DAY;
/// The log is read in stretches of 19 hours, and of each only the latest calls, so that a busy app
/// costs no more. Their ends go round the clock, so that a daily job is not always missed.
const STRETCH: i64 = DAY / 24 * 19;
const CALLS_A_STRETCH: u32 = 2_000;
/// A release is large, so only the live one and those with the most calls are read.
const MAX_RELEASES: usize = 4;

/// Some calls, and the days on which they were made.
#[derive(Debug, Clone, Default)]
pub(super) struct Tally {
    pub calls: usize,
    pub days: BTreeSet<i64>,
}

impl Tally {
    fn add(&mut self, count: &CallCount) {
        self.calls += count.calls;
        self.days.insert(count.day);
    }

    fn merge(&mut self, other: &Self) {
        self.calls += other.calls;
        self.days.extend(&other.days);
    }

    /// The days from the first call to the last.
    pub fn span(&self) -> i64 {
        let ends = self.days.first().zip(self.days.last());
        ends.map_or(0, |(first, last)| last - first)
    }
}

#[derive(Debug, Default)]
pub(super) struct ActionUsage {
    /// Whether agents called it at all, however that ended.
    pub was_tried: bool,
    pub has_succeeded: bool,
    /// Whether the live release has it in the tool list.
    pub is_listed: bool,
    /// Its calls that reached the API while it was not listed.
    pub while_searchable: Tally,
    /// The calls of any action that reached the API while this one was listed.
    pub chances: Tally,
}

/// Agents' calls in the period. An owner's trials go to the draft, and are left out.
pub(super) struct RecentCalls {
    by_release: BTreeMap<i64, Vec<CallCount>>,
    /// Whether there were more calls than were read.
    pub is_sample: bool,
}

impl RecentCalls {
    pub async fn read(store: &Store, app_id: &str) -> Result<Self> {
        let mut recent = Self {
            by_release: BTreeMap::new(),
            is_sample: false,
        };
        let latest = now() + 1;
        let earliest = latest - PERIOD;
        let mut end = latest;
        while end > earliest {
            let start = earliest.max(end - STRETCH);
            let counts = store
                .count_calls(app_id, start..end, CALLS_A_STRETCH)
                .await?;
            let calls: usize = counts.iter().map(|count| count.calls).sum();
            recent.is_sample |= calls >= CALLS_A_STRETCH as usize;
            for count in counts {
                if let Some(release) = count.release {
                    recent.by_release.entry(release).or_default().push(count);
                }
            }
            end = start;
        }
        Ok(recent)
    }

    /// How many of the calls reached the API.
    pub fn sent(&self) -> usize {
        self.by_release
            .values()
            .map(|counts| sent(counts).calls)
            .sum()
    }

    /// The log has the names of each call's release, and an id outlasts a rename.
    pub async fn by_action(
        &self,
        store: &Store,
        app_id: &str,
        draft: &App,
        live: i64,
    ) -> Result<HashMap<ActionId, ActionUsage>> {
        let mut numbers: Vec<_> = self.by_release.keys().copied().collect();
        numbers.retain(|number| *number != live);
        numbers.sort_by_cached_key(|number| Reverse(sent(self.under(*number)).calls));
        numbers.insert(0, live);

        let mut usage = HashMap::new();
        for number in numbers.iter().take(MAX_RELEASES) {
            let release = Release::new(store.release(app_id, *number).await?);
            add_release(&mut usage, &release, self.under(*number), *number == live);
        }
        // Calls under the other releases are known by name alone, which is enough to keep one.
        let others = numbers
            .iter()
            .skip(MAX_RELEASES)
            .flat_map(|number| self.under(*number));
        let names: HashSet<_> = others.map(|count| &count.action).collect();
        for action in &draft.actions {
            if names.contains(&action.settings.name) {
                usage.entry(action.id.clone()).or_default().was_tried = true;
            }
        }
        Ok(usage)
    }

    fn under(&self, release: i64) -> &[CallCount] {
        self.by_release.get(&release).map_or(&[], Vec::as_slice)
    }
}

/// A search ends well too, and reaches no API.
fn was_sent(count: &CallCount) -> bool {
    matches!(count.outcome, Ending::Ok | Ending::ApiError)
        && !footbridge_app::BUILT_IN_TOOLS.contains(&count.action.as_str())
}

fn sent(counts: &[CallCount]) -> Tally {
    let mut tally = Tally::default();
    for count in counts.iter().filter(|count| was_sent(count)) {
        tally.add(count);
    }
    tally
}

fn add_release(
    usage: &mut HashMap<ActionId, ActionUsage>,
    release: &Release,
    counts: &[CallCount],
    is_live: bool,
) {
    let all_sent = sent(counts);
    let mut by_name = HashMap::<_, Vec<_>>::new();
    for count in counts {
        by_name.entry(&count.action).or_default().push(count);
    }
    for (_, action) in release.on() {
        let own = usage.entry(action.id.clone()).or_default();
        let is_listed = release.is_listed(action);
        if is_listed {
            own.is_listed |= is_live;
            own.chances.merge(&all_sent);
        }
        for count in by_name.get(&action.settings.name).into_iter().flatten() {
            own.was_tried = true;
            own.has_succeeded |= count.outcome == Ending::Ok;
            if !is_listed && was_sent(count) {
                own.while_searchable.add(count);
            }
        }
    }
}
