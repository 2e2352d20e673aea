//! The value that the docs leave for an input when the agent gives none.

use footbridge_api::{Combined, Json, Part, Place, Schemas, Template, words};
use footbridge_app::inputs::Input;
use footbridge_app::{Action, Level};
use footbridge_check::{Checker, Patterns};
use lazy_regex::regex_is_match;

const VERSION_WORDS: [&str; 3] = ["version", "ver", "apiversion"];
/// Beside one of these, a version is that of a record and not of the API.
const RECORD_WORDS: [&str; 8] = [
    "if", "expected", "record", "resource", "object", "entity", "row", "lock",
];

/// What to send for an input that the agent leaves out. `is_required` also holds for a field that
/// is required once an optional body is sent.
pub(super) fn of(
    input: &Input,
    is_required: impl FnOnce() -> bool,
    action: &Action,
    graph: &Schemas,
) -> Option<Json<'static>> {
    let schema = input.schema(graph);
    let only = only_choice(&schema);
    let value = only.or_else(|| schema.default().filter(|default| !is_placeholder(default)))?;
    let is_wanted = is_required() || names_api_version(input, value, action, graph);
    if !is_wanted || (only.is_none() && is_too_weighty(input, action)) {
        return None;
    }
    // A default that breaks its own schema is a slip in the docs.
    let mut value = value.clone();
    let problems = Checker::new(&Patterns::default()).run(&mut value, &schema);
    problems.is_empty().then_some(value)
}

fn only_choice<'g>(schema: &Combined<'g>) -> Option<&'g Json<'static>> {
    let member = schema.members().find(|member| member.choices.len() == 1)?;
    let only = member.choices.first()?;
    // Null is a second choice.
    (!schema.says_nullable()).then_some(only)
}

/// Converters write these where the docs had no value.
fn is_placeholder(default: &Json<'_>) -> bool {
    let is_marked =
        |text: &str| regex_is_match!(r"^(\s*|<.*>|\{\{.*\}\}|string|(?i-u:your[ _-]).*)$", text);
    default.is_null() || default.as_str().is_some_and(is_marked)
}

/// Whether a default would choose the record that a change hits, or overwrite what a record holds.
fn is_too_weighty(input: &Input, action: &Action) -> bool {
    if action.settings.level == Level::Read {
        return false;
    }
    match input.place {
        Place::Body => {
            matches!(action.operation.method.as_str(), "PUT" | "PATCH")
                || action.settings.name.starts_with("update_")
        }
        Place::Path => is_last_segment(
            input,
            &Template::parse(action.operation.path.trim_end_matches('/')),
        ),
        Place::Query | Place::Header | Place::Cookie => false,
    }
}

/// Whether the input is all that stands after the path's last slash.
pub(crate) fn is_last_segment(input: &Input, template: &Template) -> bool {
    match template.segments.last().map(Vec::as_slice) {
        Some([Part::Input { name, .. }]) => *name == input.wire,
        _ => false,
    }
}

/// Servers that are sent no version often answer in another one than the docs describe, or refuse.
fn names_api_version(input: &Input, value: &Json<'_>, action: &Action, graph: &Schemas) -> bool {
    if !matches!(input.place, Place::Header | Place::Query) {
        return false;
    }
    let name = words::split(&input.wire);
    let has_any = |table: &[&str]| name.iter().any(|word| table.contains(&word.as_str()));
    if has_any(&RECORD_WORDS) {
        return false;
    }
    if input.place == Place::Header {
        return has_any(&VERSION_WORDS);
    }
    // In a query, a bare `version` is as often that of a document or a package.
    let is_bare =
        matches!(name.as_slice(), [word] if word == "v" || VERSION_WORDS.contains(&word.as_str()));
    let is_dated = value
        .as_str()
        .is_some_and(|text| regex_is_match!(r"^[0-9]{4}-[0-9]{2}-[0-9]{2}", text));
    let description = input.description(&action.operation, graph);
    let is_said = regex_is_match!(
        r"(?i-u)\bapi version|\bversion of (the|this) api\b",
        description
    );
    words::squash(&input.wire).ends_with("apiversion") || (is_bare && (is_dated || is_said))
}
