//! Words, badges and times, which stand within a line.

use std::fmt::Display;

use footbridge_app::Level;
use maud::{Markup, html};
use serde_json::Value;

pub fn text(text: impl Display) -> Markup {
    html! { (text.to_string()) }
}

/// How the stored formats spell a choice.
pub fn word(choice: impl serde::Serialize) -> String {
    match serde_json::to_value(choice) {
        Ok(Value::String(word)) => word,
        _ => String::new(),
    }
}

/// "1 action", "2 actions".
pub fn count(number: usize, noun: &str) -> String {
    let ending = if number == 1 { "" } else { "s" };
    format!("{number} {noun}{ending}")
}

/// `tone` is a class of the style sheet, such as `good`, `warn` or `bad`.
pub fn badge(tone: &str, text: impl Display) -> Markup {
    html! { span class={"badge " (tone)} { (text.to_string()) } }
}

pub fn level_name(level: Level) -> &'static str {
    match level {
        Level::Read => "Read",
        Level::Write => "Write",
        Level::Confirm => "Ask first",
        Level::Delete => "Delete",
    }
}

pub fn level(level: Level) -> Markup {
    badge(level.as_str(), level_name(level))
}

/// A time, which the script shows in the reader's own zone.
pub fn time(rfc_3339: &str) -> Markup {
    html! { time datetime=(rfc_3339) { (rfc_3339) } }
}
