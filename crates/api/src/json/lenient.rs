//! Text that is meant as JSON but breaks its rules.

use jsonc_parser::{JsonValue, ParseOptions};

use super::{Json, MAX_DEPTH};

impl<'a> Json<'a> {
    /// Reads JSON, or else an object or array as scripts and templates write them: with comments,
    /// commas left over, single quotes, bare names or raw line breaks in strings.
    pub fn parse_lenient(text: &'a str) -> Option<Self> {
        if let Ok(value) = Self::parse(text) {
            return Some(value);
        }
        if !text.trim_start().starts_with(['{', '[']) {
            return None;
        }
        read(text).or_else(|| Some(read(&escape_controls(text)?)?.to_static()))
    }
}

fn read(text: &str) -> Option<Json<'_>> {
    // `[1 2]` is more likely a log line than a list.
    let options = ParseOptions {
        allow_missing_commas: false,
        ..ParseOptions::default()
    };
    let value = jsonc_parser::parse_to_value(text, &options).ok()??;
    convert(value, 0)
}

/// Escapes the control characters between double quotes. Gives `None` where there are none.
fn escape_controls(text: &str) -> Option<String> {
    let mut escaped = String::with_capacity(text.len());
    let mut is_in_string = false;
    let mut follows_backslash = false;
    for letter in text.chars() {
        if is_in_string && letter < ' ' {
            escaped.push_str(&format!("\\u{:04x}", u32::from(letter)));
        } else {
            escaped.push(letter);
        }
        if letter == '"' && !follows_backslash {
            is_in_string = !is_in_string;
        }
        follows_backslash = letter == '\\' && !follows_backslash;
    }
    (escaped.len() > text.len()).then_some(escaped)
}

/// Gives `None` for a value that is nested deeper than strict JSON may be.
fn convert(value: JsonValue<'_>, depth: usize) -> Option<Json<'_>> {
    let converted = match value {
        JsonValue::Null => Json::Null,
        JsonValue::Boolean(flag) => Json::Bool(flag),
        JsonValue::String(text) => Json::String(text),
        // `0xFF` and `NaN` are no JSON numbers, and keep their spelling as strings.
        JsonValue::Number(digits) => Json::number(digits).unwrap_or(Json::string(digits)),
        JsonValue::Array(_) | JsonValue::Object(_) if depth == MAX_DEPTH => return None,
        JsonValue::Array(items) => {
            let items = items.into_iter().map(|item| convert(item, depth + 1));
            Json::Array(items.collect::<Option<_>>()?)
        }
        JsonValue::Object(members) => {
            let mut converted = Vec::new();
            for (name, member) in members {
                converted.push((name, convert(member, depth + 1)?));
            }
            Json::Object(converted)
        }
    };
    Some(converted)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn as_strict(text: &str) -> Option<String> {
        Json::parse_lenient(text).map(|value| value.to_text())
    }

    #[test]
    fn common_slips_are_read_as_they_were_meant() {
        let text = "{b: \"two\nlines\", c: 'x', /* note */ \"a\": [0.10, 0xFF,],}";
        assert_eq!(
            as_strict(text).unwrap(),
            r#"{"b":"two\nlines","c":"x","a":[0.10,"0xFF"]}"#
        );
    }

    #[test]
    fn log_lines_are_not_json() {
        for text in ["[INFO] started", "[1 2]", "'quoted'", "{\"a\": 1} and more"] {
            assert_eq!(as_strict(text), None, "{text}");
        }
    }

    #[test]
    fn depth_is_limited_as_in_strict_json() {
        let nested = "[".repeat(MAX_DEPTH + 1) + &"]".repeat(MAX_DEPTH + 1);
        assert_eq!(as_strict(&nested), None);
    }
}
