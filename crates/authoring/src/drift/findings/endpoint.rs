//! Goes through the actions, and finds what became of each one's endpoint.

use footbridge_api::{Operation, SourceFormat};
use footbridge_error::Remedy;

use super::finder::{Finder, Resolution};
use super::{answer, inputs, sign_in};
use crate::drift::address::{address_differs, changed_address};
use crate::drift::finding::{Finding, Kind, Part};
use crate::drift::line_up::Drift;
use crate::drift::schemas::Comparer;
use crate::emphasis::Emphasis;

const DEPRECATED_ADVICE: &str = "Switch to its successor, if it has one, before it goes.";
const NEW_SERVER_ADVICE: &str = "If you trust that address, import the source again.";
const RECORDING_ADVICE: &str =
    "A recording shows only what was used. Switch the action off if you know that it is gone.";

/// Which actions are compared with the docs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::drift) enum Scope {
    ActionsThatAreOn,
    AllActions,
}

impl Drift<'_> {
    /// The findings of the actions that are on. Those of listed actions come first, and among
    /// them those that may fail.
    pub fn findings(&self) -> Vec<Finding> {
        let mut findings = Vec::new();
        findings.extend(changed_address(self.app, &self.docs));
        findings.extend(
            self.by_action(Scope::ActionsThatAreOn)
                .into_iter()
                .flatten(),
        );
        findings.sort_by_key(|finding| {
            (
                finding.is_routine(),
                finding.searchable,
                !finding.may_fail,
                finding.kind,
            )
        });
        findings
    }

    /// A list for each action, which is empty for one outside `scope`.
    pub(in crate::drift) fn by_action(&self, scope: Scope) -> Vec<Vec<Finding>> {
        let mut comparer = Comparer::new(&self.app.schemas, &self.docs.schemas);
        let emphasis = Emphasis::of(self.app);
        let mut lists = Vec::new();
        for (position, action) in self.app.actions.iter().enumerate() {
            let mut finder = Finder {
                app: self.app,
                docs: &self.docs,
                action,
                is_listed: emphasis.is_listed(action),
                comparer: &mut comparer,
                found: Vec::new(),
            };
            if scope == Scope::AllActions || action.settings.is_on() {
                match self.counterpart(position) {
                    Some(new) if self.has_moved(position) => report_moved(&mut finder, new),
                    Some(new) => compare(&mut finder, new),
                    None => report_missing(&mut finder),
                }
            }
            lists.push(finder.found);
        }
        lists
    }
}

fn report_moved(finder: &mut Finder<'_, '_>, new: &Operation) {
    let message = format!("The endpoint has moved to {}.", new.endpoint());
    finder.add(
        Kind::OperationGone,
        Resolution::Update(Part::Endpoint),
        &message,
    );
}

fn report_missing(finder: &mut Finder<'_, '_>) {
    // An action that was added by hand was never in the docs.
    if finder.action.operation.by_hand {
        return;
    }
    if finder.docs.format == SourceFormat::Har {
        let message = "The endpoint is not in the recording.";
        let mut finding = finder.finding(
            Kind::OperationGone,
            Resolution::Owner(RECORDING_ADVICE),
            message,
        );
        finding.may_fail = false;
        finder.found.push(finding);
    } else {
        let message = "The endpoint is gone from the docs.";
        finder.add(
            Kind::OperationGone,
            Resolution::Update(Part::Endpoint),
            message,
        );
    }
}

fn compare(finder: &mut Finder<'_, '_>, new: &Operation) {
    let old = &finder.action.operation;
    // A flaw in the docs says nothing about the API.
    if new.flaw.is_some() || old.flaw.is_some() {
        return;
    }
    if new.deprecated && !old.deprecated {
        let message = "The endpoint is now deprecated.";
        finder.add(
            Kind::OperationDeprecated,
            Resolution::Owner(DEPRECATED_ADVICE),
            message,
        );
    }
    if let Some(server) = &new.server
        && address_differs(old.server.as_deref().unwrap_or_default(), server)
    {
        let message = format!("The endpoint is now at {server}.");
        let mut finding = finder.finding(
            Kind::AddressChanged,
            Resolution::Owner(NEW_SERVER_ADVICE),
            &message,
        );
        finding.remedy = Some(Remedy::ImportAgain);
        finder.found.push(finding);
    }
    inputs::compare(finder, new);
    answer::compare(finder, new);
    sign_in::compare(finder, new);
}
