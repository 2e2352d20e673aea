//! The fields of an answer that hold what other people wrote, which an agent must not obey.

use footbridge_api::words::{self, any_in, is_in};
use footbridge_api::{Combined, Types};
use footbridge_search::route::{Kind, Route};

/// Things that people other than the user write to.
const CONVERSATIONS: &str = "comment review message issue post reply ticket email mail thread \
    conversation discussion feedback answer question tweet chat sms pull article inbox \
    notification testimonial";
/// Whatever lies directly beneath one of these in a path is part of the conversation.
const THREADS: &str = "conversation thread chat";

/// The fields of a conversation that hold the writing.
const WRITING: [&str; 12] = [
    "body",
    "text",
    "content",
    "message",
    "comment",
    "review",
    "title",
    "subject",
    "snippet",
    "description",
    "html",
    "feedback",
];
/// Fields that are someone's writing on any thing.
const ALWAYS_WRITING: &str = "comment review feedback bio";
/// Parts of the names of fields that may hold a conversation on any thing.
const NESTED_CONVERSATIONS: [&str; 4] = ["comment", "review", "message", "repl"];
/// Fields that only wrap the record.
const WRAPPERS: &str = "data attribute payload field node";
/// With one of these in its name, a field is the API's own writing.
const FAILURES: &str = "error failure";

/// How many records deep the search goes, which also ends it in a schema that holds itself.
const MAX_DEPTH: usize = 3;

pub(super) fn is_conversation(route: &Route) -> bool {
    if any_in(CONVERSATIONS, &words::split(&route.thing())) {
        return true;
    }
    let mut last_two_steps = route.steps.iter().rev().take(2);
    route.kind != Kind::Other && last_two_steps.any(|step| any_in(THREADS, &step.words))
}

/// The fields to mark in a conversation whose answer is not documented.
pub(super) fn usual_fields() -> Vec<String> {
    WRITING.map(str::to_owned).into()
}

/// Each is a field's name, after its parent's if it is nested: `comments.body`.
pub(super) fn fields_in(record: &Combined<'_>, is_conversation: bool) -> Vec<String> {
    let mut found = Vec::new();
    search(record, "", is_conversation, MAX_DEPTH, &mut found);
    found
}

fn search(
    record: &Combined<'_>,
    parent: &str,
    is_conversation: bool,
    depth_left: usize,
    found: &mut Vec<String>,
) {
    for (name, id) in record.members().flat_map(|member| &member.properties) {
        // Most fields are ruled out by their name, which costs less than reading their schema.
        let lower = name.to_lowercase();
        let mentions = |parts: &[&str]| parts.iter().any(|part| lower.contains(part));
        let may_be_writing = mentions(&WRITING) || lower == "bio";
        let may_hold_writing =
            depth_left > 0 && (is_conversation || mentions(&NESTED_CONVERSATIONS));
        if !may_be_writing && !may_hold_writing {
            continue;
        }

        let mut value = record.graph().combined(*id);
        if value.likely_types() == Types::ARRAY {
            value = value.items();
        }
        let name_words = words::split(name);
        if value.has_properties() {
            let noun = last_noun(&name_words);
            let is_wrapper = is_conversation && parent.is_empty() && is_in(WRAPPERS, &noun);
            if may_hold_writing && (is_in(CONVERSATIONS, &noun) || is_wrapper) {
                search(&value, &format!("{name}."), true, depth_left - 1, found);
            }
        } else if is_free_text(&value) && names_writing(&name_words, is_conversation) {
            let path = format!("{parent}{name}");
            if !found.contains(&path) {
                found.push(path);
            }
        }
    }
}

fn last_noun(name: &[String]) -> String {
    name.last()
        .map(|last| words::singular(last))
        .unwrap_or_default()
}

fn is_free_text(schema: &Combined<'_>) -> bool {
    schema.likely_types().has(Types::STRING)
        && schema.choices().is_none()
        && schema.format().is_none()
}

fn names_writing(name: &[String], is_conversation: bool) -> bool {
    if any_in(FAILURES, name) {
        return false;
    }
    let noun = last_noun(name);
    if is_in(ALWAYS_WRITING, &noun) {
        return true;
    }
    // `issue_title` is writing on any thing. A `status_message` or `commit_message` is not.
    let names_its_conversation = name.len() > 1
        && any_in(CONVERSATIONS, name)
        && !any_in("status", name)
        && noun != "message";
    WRITING.contains(&noun.as_str()) && (is_conversation || names_its_conversation)
}
