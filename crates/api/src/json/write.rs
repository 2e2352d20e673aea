//! Writes the tree as compact JSON.

use std::fmt;

use super::Json;

impl Json<'_> {
    pub fn to_text(&self) -> String {
        let mut text = String::new();
        self.write(&mut text);
        text
    }

    /// For people to read.
    pub fn to_indented(&self) -> String {
        let lines = |open: char, parts: Vec<String>, close: char| {
            format!(
                "{open}\n  {}\n{close}",
                parts.join(",\n").replace('\n', "\n  ")
            )
        };
        match self {
            Self::Array(items) if !items.is_empty() => {
                lines('[', items.iter().map(Self::to_indented).collect(), ']')
            }
            Self::Object(members) if !members.is_empty() => lines(
                '{',
                members
                    .iter()
                    .map(|(key, value)| {
                        format!("{}: {}", Json::string(&**key), value.to_indented())
                    })
                    .collect(),
                '}',
            ),
            _ => self.to_text(),
        }
    }

    pub fn write(&self, out: &mut String) {
        match self {
            Self::Null => out.push_str("null"),
            Self::Bool(value) => out.push_str(if *value { "true" } else { "false" }),
            Self::Number(digits) => out.push_str(digits),
            Self::String(text) => write_string(text, out),
            Self::Array(items) => {
                out.push('[');
                for (at, item) in items.iter().enumerate() {
                    if at > 0 {
                        out.push(',');
                    }
                    item.write(out);
                }
                out.push(']');
            }
            Self::Object(members) => {
                out.push('{');
                for (at, (key, value)) in members.iter().enumerate() {
                    if at > 0 {
                        out.push(',');
                    }
                    write_string(key, out);
                    out.push(':');
                    value.write(out);
                }
                out.push('}');
            }
        }
    }
}

fn write_string(text: &str, out: &mut String) {
    // A fold with no early exit compiles to vector instructions; `any` does not.
    let needs_escapes = text.bytes().fold(false, |found, byte| {
        found | (byte < 0x20) | (byte == b'"') | (byte == b'\\')
    });
    if needs_escapes {
        out.push_str(&serde_json::to_string(text).unwrap_or_default());
    } else {
        out.push('"');
        out.push_str(text);
        out.push('"');
    }
}

impl fmt::Display for Json<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.to_text())
    }
}
