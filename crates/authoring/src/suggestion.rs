//! What a model suggests for a draft, and how much of it is taken. It can change words and choices,
//! and never a request.

use std::collections::HashMap;

use footbridge_app::{
    Action, App, BUILT_IN_TOOLS, Level, MAX_INPUT_DESCRIPTION_BYTES, Reach, is_valid_action_name,
    named_inputs, text,
};
use lazy_regex::{regex_is_match, regex_replace_all};
use serde::{Deserialize, Serialize};

use crate::{MAX_PICKED, draft};

// A model's text is cut at a sentence within these lengths, since agents read it in every session.
const DESCRIPTION_LENGTH: usize = 500;
const INPUT_LENGTH: usize = 300;
/// An example request is one line on a setup page.
const EXAMPLE_LENGTH: usize = 120;
/// A model gives an action at most this many phrases for search.
pub const SUGGESTED_PHRASES: usize = 3;
/// What is longer is no phrase, and would say something else if it were cut.
const PHRASE_LENGTH: usize = 80;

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
    let (short, _) = text::split_at_sentence(&said, length);
    let short = footbridge_engine::escape_invisible(short);
    let has_foreign_address = short.split(' ').any(|word| is_foreign_address(word, docs));
    (short.contains(char::is_alphabetic) && !has_foreign_address).then_some(short)
}

/// A sample email address at example.com leads nowhere, so it is not foreign.
fn is_foreign_address(word: &str, docs: &str) -> bool {
    let is_address = regex_is_match!(
        r"(?i)://|www\.|\w\.[a-z]{2,}/|[\w-]\.(com|net|org|io|dev|app|ai|co|xyz)\b",
        word
    );
    let bare = word.trim_matches(|letter: char| !letter.is_alphanumeric());
    is_address && !word.contains("@example.com") && !docs.contains(bare)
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
        cleaned(self.example.as_deref()?, "", EXAMPLE_LENGTH)
    }

    /// `None` where the model named no level, or one that does not exist.
    fn level(&self) -> Option<Level> {
        let named = self.level.as_deref()?;
        Level::ALL.into_iter().find(|level| level.as_str() == named)
    }
}

/// Lists the actions with these names, and makes the others searchable. What is off stays off.
pub fn take_picks(app: &mut App, names: &[String]) {
    let picks = names.get(..MAX_PICKED).unwrap_or(names);
    for Action { settings, .. } in &mut app.actions {
        if !settings.is_on() {
            continue;
        }
        if picks.contains(&settings.name) {
            settings.set_reach(Reach::Listed);
        } else {
            settings.set_reach(Reach::Searchable);
        }
    }
}

/// The phrases that can be used of those that a model wrote for an action.
pub fn usable_phrases(written: &[String]) -> Vec<String> {
    let mut phrases: Vec<String> = Vec::new();
    for said in written.iter().filter(|said| said.len() <= PHRASE_LENGTH) {
        // Invisible characters are spelled out, which makes a text longer.
        if let Some(phrase) = cleaned(said, "", PHRASE_LENGTH)
            && phrase.len() <= PHRASE_LENGTH
            && !phrases
                .iter()
                .any(|known| known.eq_ignore_ascii_case(&phrase))
        {
            phrases.push(phrase);
        }
    }
    phrases.truncate(SUGGESTED_PHRASES);
    phrases
}

/// Descriptions that mention an action of `before`, which has the same actions in the same order,
/// get its new name.
pub fn follow_renames(app: &mut App, before: &App) {
    let mut new_names = HashMap::new();
    for (old, new) in before.actions.iter().zip(&app.actions) {
        let old_name = old.settings.name.as_str();
        // A name of one word, such as `search`, is more likely meant as that word.
        if old_name != new.settings.name && old_name.contains('_') {
            new_names.insert(old_name, new.settings.name.clone());
        }
    }
    let renamed = |word: &str| new_names.get(word).map_or(word, String::as_str).to_owned();
    for Action { settings, .. } in &mut app.actions {
        let of_inputs = settings
            .inputs
            .values_mut()
            .filter_map(|own| own.description.as_mut());
        for text in of_inputs.chain([&mut settings.description]) {
            *text = regex_replace_all!(r"\w+", text, |word| renamed(word)).into_owned();
        }
    }
}

/// Changes the action `name`, and gives whether it did. A suggestion with no usable wording, or one
/// that would make the action invalid, changes nothing.
pub fn take_suggestion(app: &mut App, name: &str, suggestion: &Suggestion) -> bool {
    let Ok(at) = app.position(name) else {
        return false;
    };
    let Some(mut action) = app.actions.get(at).cloned() else {
        return false;
    };
    let took_inputs = take_input_wording(app, &mut action, &suggestion.inputs);
    let took_description = take_description(&mut action, &suggestion.description);
    if !took_inputs && !took_description {
        return false;
    }
    if let Some(new_name) = &suggestion.name
        && is_free_name(app, new_name)
    {
        action.settings.name.clone_from(new_name);
    }
    if let Some(level) = suggestion.level()
        && app.may_raise(&action, level)
    {
        action
            .settings
            .set_level(level, &action.operation, &app.schemas);
    }
    if app.validate_action(&action).is_err() {
        return false;
    }
    app.actions.splice(at..=at, [action]);
    true
}

/// Gives whether the suggested description could be used.
fn take_description(action: &mut Action, suggested: &str) -> bool {
    let settings = &mut action.settings;
    let has_no_docs = settings.description == draft::undescribed(&action.operation, &settings.name);
    let docs = if has_no_docs {
        ""
    } else {
        &settings.description
    };
    let Some(said) = cleaned(suggested, docs, DESCRIPTION_LENGTH) else {
        return false;
    };
    settings.description = with_rules(said, docs);
    true
}

/// Gives whether the wording of any input could be used.
fn take_input_wording(app: &App, action: &mut Action, suggested: &[InputWording]) -> bool {
    let inputs = named_inputs(action, &app.schemas);
    let mut took_any = false;
    for InputWording { name, description } in suggested {
        let Some((_, input)) = inputs.iter().find(|(own, _)| own == name) else {
            continue;
        };
        let edits = &mut action.settings.inputs;
        let docs = match edits
            .get(&input.key())
            .and_then(|own| own.description.clone())
        {
            Some(edited) => edited,
            None => text::plain(input.description(&action.operation, &app.schemas)),
        };
        let Some(said) = cleaned(description, &docs, INPUT_LENGTH) else {
            continue;
        };
        let said = with_rules(said, &docs);
        // Past the limit on an edit, the docs' own text stays.
        if said.len() <= MAX_INPUT_DESCRIPTION_BYTES {
            edits.entry(input.key()).or_default().description = Some(said);
            took_any = true;
        }
    }
    took_any
}

fn is_free_name(app: &App, name: &str) -> bool {
    is_valid_action_name(name) && !BUILT_IN_TOOLS.contains(&name) && app.position(name).is_err()
}
