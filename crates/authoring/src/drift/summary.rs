//! Sums up the findings and offers of searchable actions, where there are too many to read.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use serde::Serialize;

use super::finding::{Finding, Kind};
use super::offers::Offer;
use crate::emphasis::first_names;

/// This many lines are read as quickly as their summary.
const SHOWN_IN_FULL: usize = 10;

/// The routine findings of one kind.
#[derive(Debug, Serialize)]
pub struct FindingGroup {
    pub kind: Kind,
    pub may_fail: bool,
    pub findings: usize,
    pub actions: IndexSet<String>,
}

impl FindingGroup {
    pub fn in_words(&self) -> String {
        let names: Vec<_> = self.actions.iter().collect();
        let what = kind_in_words(self.kind);
        format!("{what}: {}", first_names(&names))
    }
}

fn kind_in_words(kind: Kind) -> &'static str {
    match kind {
        Kind::AddressChanged => "The address has changed",
        Kind::OperationGone => "The endpoint is gone or has moved",
        Kind::SignInChanged => "Signing in has changed",
        Kind::InputNowRequired => "An input is now required",
        Kind::InputTypeChanged => "An input has another type",
        Kind::InputGone => "An input is gone",
        Kind::ChoiceGone => "A choice is gone",
        Kind::InputLimitsChanged => "An input has tighter limits",
        Kind::ResponseRootGone => "The answer has another shape",
        Kind::OperationDeprecated => "The endpoint is deprecated",
        Kind::ResponseFieldGone => "A field is gone from the answer",
        Kind::InputAdded => "An input is new",
    }
}

/// The routine findings by kind, those that may fail first. With few, there are no groups.
pub fn group_findings(findings: &[Finding]) -> Vec<FindingGroup> {
    let routine = findings.iter().filter(|finding| finding.is_routine());
    if routine.clone().count() <= SHOWN_IN_FULL {
        return Vec::new();
    }
    let mut groups = BTreeMap::new();
    for finding in routine {
        let entry = groups.entry((!finding.may_fail, finding.kind));
        let group = entry.or_insert_with(|| FindingGroup {
            kind: finding.kind,
            may_fail: finding.may_fail,
            findings: 0,
            actions: IndexSet::new(),
        });
        group.findings += 1;
        group.actions.extend(finding.action.clone());
    }
    groups.into_values().collect()
}

/// Offers as they are put to an owner: some one by one, and the rest as one.
pub struct ShownOffers<'o> {
    pub single: Vec<&'o Offer>,
    pub summed_up: Vec<&'o Offer>,
}

impl<'o> ShownOffers<'o> {
    pub fn new(offers: &'o [Offer]) -> Self {
        let are_many = offers.iter().filter(|offer| offer.is_routine).count() > SHOWN_IN_FULL;
        let (summed_up, single) = offers
            .iter()
            .partition(|offer| are_many && offer.is_routine);
        Self { single, summed_up }
    }

    /// The line that stands for the offers which are summed up, if any are.
    pub fn summary(&self) -> Option<String> {
        if self.summed_up.is_empty() {
            return None;
        }
        let names = self
            .summed_up
            .iter()
            .filter_map(|offer| offer.action.as_ref());
        let names: Vec<_> = names.collect::<IndexSet<_>>().into_iter().collect();
        let mut summary = format!(
            "Follow the docs in searchable actions, with {} changes: {}.",
            self.summed_up.len(),
            first_names(&names)
        );
        let gone = self
            .summed_up
            .iter()
            .filter(|offer| offer.switches_off)
            .count();
        if gone > 0 {
            summary += &format!(" Switch off the {gone} that the docs have dropped.");
        }
        Some(summary)
    }
}
