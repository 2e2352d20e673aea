//! The names that Footbridge keeps for itself, and those that an action may have.

use rustc_hash::FxHashSet;

use crate::Level;

pub const REQUEST_CAPABILITY: &str = "request_capability";
pub const SEARCH_ACTIONS: &str = "search_actions";
pub const RUN_READ_ACTION: &str = "run_read_action";
pub const RUN_ACTION: &str = "run_action";
pub const BUILT_IN_TOOLS: [&str; 4] = [
    REQUEST_CAPABILITY,
    SEARCH_ACTIONS,
    RUN_READ_ACTION,
    RUN_ACTION,
];

pub const PAGE_TOKEN: &str = "page_token";

pub const RESPONSE_FIELDS: &str = "response_fields";

pub fn built_in_arguments(level: Level) -> FxHashSet<String> {
    [RESPONSE_FIELDS, PAGE_TOKEN]
        .into_iter()
        .filter(|_| level == Level::Read)
        .map(str::to_owned)
        .collect()
}

pub const MAX_ACTION_NAME_LENGTH: usize = 40;

pub fn is_valid_action_name(name: &str) -> bool {
    name.len() <= MAX_ACTION_NAME_LENGTH
        && name.starts_with(|first: char| first.is_ascii_lowercase())
        && name
            .bytes()
            .all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'_')
        && !BUILT_IN_TOOLS.contains(&name)
}
