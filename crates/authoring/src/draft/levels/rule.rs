//! From what an operation says that it does, to its level.

use footbridge_api::words::{any_in, is_in};
use footbridge_app::Level;
use footbridge_search::route::{Kind, Route, verbs};

use super::lasting::{loses_data, settles_dispute, takes_over_a_machine};
use super::money::{moves_money, reveals_card};
use super::people::{gives_access, shuts_out};
use super::protection::{changes_protection, hands_out_secret};
use super::said::{GRAVE_VERBS, changing_verbs, leading_words};
use crate::draft::subject::Subject;

/// Things that are created in order to have something else deleted.
const REMOVAL_REQUESTS: &str = "deletion erasure removal";

pub(in crate::draft) fn of(subject: &Subject<'_>) -> Level {
    if subject.operation.method == "DELETE" {
        return Level::Delete;
    }
    let changes = changing_verbs(subject);
    if changes.is_empty() {
        if hands_out_secret(subject) || reveals_card(subject) {
            return Level::Confirm;
        }
        return Level::Read;
    }
    if removes(subject, &changes) {
        return Level::Delete;
    }
    let verbs = [changes.clone(), leading_words(subject)].concat();
    let is_grave = any_in(GRAVE_VERBS, &changes)
        || subject.last_noun().iter().any(|word| word == "cancel")
        || moves_money(subject)
        || reveals_card(subject)
        || changes_protection(subject, &changes)
        || shuts_out(subject, &verbs)
        || gives_access(subject, &verbs)
        || loses_data(subject, &verbs)
        || takes_over_a_machine(subject, &verbs)
        || settles_dispute(subject, &verbs);
    if is_grave {
        Level::Confirm
    } else {
        Level::Write
    }
}

fn removes(subject: &Subject<'_>, changes: &[String]) -> bool {
    let route = subject.route;
    let says_so = any_in(verbs::REMOVALS, changes) && !restores(route);
    let asks_for_it =
        route.kind == Kind::Create && any_in(REMOVAL_REQUESTS, &subject.object_words());
    says_so || asks_for_it
}

/// "Restore a deleted note" speaks of deleting, and undoes it.
fn restores(route: &Route) -> bool {
    let verb = route.path_verb().or(route.id_verb());
    verb.is_some_and(|verb| is_in(verbs::RESTORATIONS, verb))
}
