//! What a model suggests for a draft, and how much of it is taken. It can change words and choices,
//! and never a request.

use footbridge_app::{
    Action, App, BUILT_IN_TOOLS, LeftOut, Level, is_valid_action_name, named_inputs, text,
};
use serde::{Deserialize, Serialize};

use crate::{MAX_PICKED, draft};

const DESCRIPTION_LENGTH: usize = 500;
const INPUT_LENGTH: usize = 300;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Suggestion {
    pub name: Option<String>,
    pub description: String,
    pub level: Option<String>,
    pub example: Option<String>,
    #[serde(deserialize_with = "crate::eval::or_none")]
    pub inputs: Vec<InputWording>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct InputWording {
    name: String,
    description: String,
}

/// `None` for text that is empty, or has a web address that `docs` lack, to which it could send an
/// agent.
fn cleaned(said: &str, docs: &str, length: usize) -> Option<String> {
    let said = said
        .split(|letter: char| letter.is_whitespace() || letter.is_control())
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ");
    let is_foreign = |word: &str| {
        lazy_regex::regex_is_match!(
            r"(?i)://|www\.|\w\.[a-z]{2,}/|[\w-]\.(com|net|org|io|dev|app|ai|co|xyz)\b",
            word
        ) && !word.contains("@example.com")
            && !docs.contains(word.trim_matches(|letter: char| !letter.is_alphanumeric()))
    };
    let short = footbridge_engine::escape_invisible(text::split_at_sentence(&said, length).0);
    Some(short)
        .filter(|short| short.contains(char::is_alphabetic) && !short.split(' ').any(is_foreign))
}

/// A rule in other words may be another rule, so each one of the docs' stays as it was written.
fn with_rules(mut said: String, docs: &str) -> String {
    let is_example = |sentence: &str| sentence.contains(['`', '"']) || sentence.contains(" '");
    for sentence in
        text::sentences(docs).filter(|sentence| text::is_rule(sentence) || is_example(sentence))
    {
        let bare = sentence.trim_end_matches('.');
        if !text::sentences(&said).any(|own| own.trim_end_matches('.').eq_ignore_ascii_case(bare)) {
            said = format!("{} {sentence}", text::with_stop(said));
        }
    }
    said
}

impl Suggestion {
    pub fn example(&self) -> Option<String> {
        cleaned(self.example.as_deref()?, "", 120)
    }
}

pub fn take_picks(app: &mut App, names: &[String]) {
    for Action { settings, .. } in app
        .actions
        .iter_mut()
        .filter(|action| action.settings.may_be_picked())
    {
        settings.left_out = (!names
            .iter()
            .take(MAX_PICKED)
            .any(|name| *name == settings.name))
        .then(LeftOut::not_picked);
    }
}

/// Descriptions that mention an action of `before`, which has the same actions in the same order,
/// get its new name.
pub fn follow_renames(app: &mut App, before: &App) {
    let renames: std::collections::HashMap<_, _> = before
        .actions
        .iter()
        .zip(&app.actions)
        .filter(|(old, new)| {
            old.settings.name != new.settings.name && old.settings.name.contains('_')
        })
        .map(|(old, new)| (old.settings.name.as_str(), new.settings.name.clone()))
        .collect();
    for Action { settings, .. } in &mut app.actions {
        for text in settings
            .inputs
            .values_mut()
            .filter_map(|own| own.description.as_mut())
            .chain([&mut settings.description])
        {
            *text = lazy_regex::regex_replace_all!(r"\w+", text, |word: &str| renames
                .get(word)
                .cloned()
                .unwrap_or(word.to_owned()))
            .into_owned();
        }
    }
}

/// Gives whether any wording could be used.
pub fn take_suggestion(app: &mut App, name: &str, suggestion: &Suggestion) -> bool {
    let Some((at, mut action)) = app
        .position(name)
        .ok()
        .and_then(|at| Some((at, app.actions.get(at)?.clone())))
    else {
        return false;
    };
    let inputs = named_inputs(&action, &app.schemas);
    let graph = &app.schemas;
    let Action {
        id,
        operation,
        settings,
    } = &mut action;
    let docs = Some(settings.description.clone())
        .filter(|own| *own != draft::undescribed(operation, name))
        .unwrap_or_default();
    let description = cleaned(&suggestion.description, &docs, DESCRIPTION_LENGTH)
        .map(|said| with_rules(said, &docs));
    let mut is_used = description.is_some();
    description
        .into_iter()
        .for_each(|description| settings.description = description);
    for InputWording { name, description } in &suggestion.inputs {
        let Some((_, input)) = inputs.iter().find(|(own, _)| own == name) else {
            continue;
        };
        let edited = settings
            .inputs
            .get(&input.key())
            .and_then(|own| own.description.clone());
        let docs = edited.unwrap_or_else(|| text::plain(input.description(operation, graph)));
        // Past the limit on an edit, the docs' own text stays.
        if let Some(said) = cleaned(description, &docs, INPUT_LENGTH)
            .map(|said| with_rules(said, &docs))
            .filter(|said| said.len() <= 2_000)
        {
            settings.inputs.entry(input.key()).or_default().description = Some(said);
            is_used = true;
        }
    }
    let is_free = |new: &&String| {
        is_valid_action_name(new)
            && !BUILT_IN_TOOLS.contains(&new.as_str())
            && app.position(new).is_err()
    };
    suggestion
        .name
        .iter()
        .filter(is_free)
        .for_each(|new| settings.name.clone_from(new));
    // A policy can be looser for a higher level, and a read that is another action's preview must
    // stay one.
    let is_preview = app.actions.iter().any(|other| {
        other
            .settings
            .preview
            .as_ref()
            .is_some_and(|preview| preview.read == *id)
    });
    let is_raise = |level: &Level| {
        *level > settings.level
            && app.settings.policy.decide(*level) >= app.settings.policy.decide(settings.level)
            && !is_preview
    };
    if let Some(level) = Level::ALL
        .into_iter()
        .find(|level| suggestion.level.as_deref() == Some(level.as_str()))
        .filter(is_raise)
    {
        settings.set_level(level, operation, graph);
    }
    is_used &= app.validate_action(&action).is_ok();
    if is_used {
        app.actions.splice(at..=at, [action]);
    }
    is_used
}
