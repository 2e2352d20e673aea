//! Changes that delete no record, and still cannot be taken back.

use footbridge_api::words::{any_in, is_in};

use crate::draft::subject::Subject;

/// Verbs that throw data away. Paths also run them into their object: `/flushall`.
const RESETS: &str = "reset purge flush truncate wipe";
/// What may follow one of those in the same word.
const RUN_ON_OBJECTS: &str = "all db database data cache";
/// Verbs that write over what was there.
const OVERWRITING_VERBS: &str = "reinitialize reinstall reimage redact anonymize anonymise scrub";
/// Verbs that write over the present where they bring back one of the copies below.
const RESTORING_VERBS: &str = "restore recover rollback revert";
const COPIES: &str = "backup snapshot checkpoint dump";
/// Verbs that erase one of the things below, and are harmless when said of a text or a site.
const ERASING_VERBS: &str = "rebuild format reformat repartition";
const MACHINES_AND_DISKS: &str = "server instance machine vm vps droplet host node device disk \
    drive volume partition storage filesystem";
/// What a machine works out from its data, and can work out again.
const DERIVED: &str = "index indices cache thumbnail search date time";

/// Verbs that run any command on a machine, or leave it out of reach.
const MACHINE_VERBS: &str = "exec shutdown poweroff";

const DISPUTES: &str = "dispute chargeback";
/// Verbs after which a dispute is decided, or out of one's hands.
const SETTLING_VERBS: &str = "close accept concede resolve settle submit forfeit";

/// `verbs` are the words that stand where the operation's verb would.
pub(super) fn loses_data(subject: &Subject<'_>, verbs: &[String]) -> bool {
    let route = subject.route;
    let is_of_a_copy = any_in(COPIES, &route.path_words) || any_in(COPIES, &route.summary);
    verbs.iter().any(|verb| is_reset(verb))
        || names_a_reset(subject)
        || any_in(OVERWRITING_VERBS, verbs)
        || (is_of_a_copy && any_in(RESTORING_VERBS, verbs))
        || erases_a_machine(subject, verbs)
}

fn erases_a_machine(subject: &Subject<'_>, verbs: &[String]) -> bool {
    let route = subject.route;
    let is_named = |table| any_in(table, &route.path_words) || any_in(table, &route.summary);
    verbs.iter().any(|verb| is_in(ERASING_VERBS, verb))
        && is_named(MACHINES_AND_DISKS)
        && !is_named(DERIVED)
}

/// Whether the path ends as `/factory-reset` or `/flushdb` does.
pub(super) fn names_a_reset(subject: &Subject<'_>) -> bool {
    let last_word = subject.route.path_words.last();
    !subject.route.ends_with_input && last_word.is_some_and(|word| is_reset(word))
}

fn is_reset(word: &str) -> bool {
    let mut rests = RESETS.split(' ').filter_map(|verb| word.strip_prefix(verb));
    rests.any(|rest| rest.is_empty() || is_in(RUN_ON_OBJECTS, rest))
}

pub(super) fn takes_over_a_machine(subject: &Subject<'_>, verbs: &[String]) -> bool {
    let last_segment = subject
        .route
        .path_words
        .last()
        .filter(|_| !subject.names_one());
    let mut said = verbs.iter().chain(last_segment);
    said.any(|word| is_in(MACHINE_VERBS, word))
}

pub(super) fn settles_dispute(subject: &Subject<'_>, verbs: &[String]) -> bool {
    any_in(DISPUTES, &subject.route.path_words) && any_in(SETTLING_VERBS, verbs)
}
