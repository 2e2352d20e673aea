//! YAML that people keep and edit: written the same way every time, and read with lines for
//! mistakes.
//!
//! It is written here, and not through serde, so that numbers keep their spelling.

use footbridge_api::Json;
use granit_parser::{Event, Parser};
use lazy_regex::regex_is_match;
use rustc_hash::FxHashSet;

use crate::text::decode;
use crate::{ImportError, MAX_SOURCE_BYTES, document};

const INDENT: usize = 2;
/// YAML allows a key of over 1,024 characters only in its explicit form, after a `?`.
const MAX_SIMPLE_KEY_BYTES: usize = 1_000;

pub struct YamlFile(String);

/// A mapping or sequence that is being read.
enum Open {
    Sequence {
        index: usize,
    },
    Mapping {
        key: Option<String>,
        keys: FxHashSet<String>,
    },
}

impl YamlFile {
    pub fn read(bytes: &[u8]) -> Result<Self, ImportError> {
        if bytes.len() > MAX_SOURCE_BYTES {
            return Err(ImportError::TooLarge);
        }
        Ok(Self(decode(bytes).exact()?.into_owned()))
    }

    /// A key that is given twice is a mistake, since one of its values would be lost.
    pub fn tree(&self) -> Result<Json<'_>, ImportError> {
        let tree = document::parse_yaml(&self.0)?;
        let mut repeated = None;
        self.walk(|_, line, is_repeat| repeated = repeated.or(is_repeat.then_some(line)));
        match repeated {
            Some(line) => Err(ImportError::Syntax {
                syntax: "YAML",
                problem: format!("line {line} repeats a key"),
            }),
            None => Ok(tree),
        }
    }

    /// The line of the value at this path of keys and indices, or of the nearest one around it.
    pub fn line_of(&self, path: &[String]) -> usize {
        let is_step = |(open, step): &(&Open, &String)| match open {
            Open::Sequence { index } => index.to_string() == **step,
            Open::Mapping { key, .. } => key.as_ref() == Some(step),
        };
        let mut best = (0, 1);
        self.walk(|open, line, _| {
            if open.len() > best.0
                && open.iter().zip(path).take_while(is_step).count() == open.len()
            {
                best = (open.len(), line);
            }
        });
        best.1
    }

    /// Visits each key and item with what it is in, its line, and whether it is a repeated key.
    fn walk(&self, mut visit: impl FnMut(&[Open], usize, bool)) {
        let mut open = Vec::new();
        for (event, span) in Parser::new_from_str(&self.0).map_while(Result::ok) {
            match (&event, open.last_mut()) {
                (
                    Event::Scalar { value, .. },
                    Some(Open::Mapping {
                        key: key @ None,
                        keys,
                    }),
                ) => {
                    let is_repeat = !keys.insert(key.insert(value.to_string()).clone());
                    visit(&open, span.start.line(), is_repeat);
                    continue;
                }
                (Event::SequenceEnd { .. } | Event::MappingEnd { .. }, _) => {
                    open.pop();
                }
                (_, Some(Open::Sequence { .. })) => visit(&open, span.start.line(), false),
                _ => {}
            }
            match (event, open.last_mut()) {
                (Event::SequenceStart { .. }, _) => open.push(Open::Sequence { index: 0 }),
                (Event::MappingStart { .. }, _) => open.push(Open::Mapping {
                    key: None,
                    keys: FxHashSet::default(),
                }),
                (_, None) => {}
                (_, Some(Open::Sequence { index })) => *index += 1,
                (_, Some(Open::Mapping { key, .. })) => *key = None,
            }
        }
    }
}

/// `tree` is an object.
pub fn write(tree: &Json<'_>) -> String {
    let mut text = String::new();
    write_block(tree, 0, &mut text);
    text
}

/// The first line goes on where `text` ends.
fn write_block(block: &Json<'_>, indent: usize, text: &mut String) {
    let margin = " ".repeat(indent);
    let members = block
        .members()
        .iter()
        .map(|(key, value)| (Some(key), value));
    let items = block.items().iter().map(|item| (None, item));
    for (at, (key, value)) in members.chain(items).enumerate() {
        if at > 0 {
            *text += &margin;
        }
        *text += &match key.map(|key| scalar(key)) {
            Some(key) if key.len() > MAX_SIMPLE_KEY_BYTES => format!("? {key}\n{margin}:"),
            Some(key) => key + ":",
            None => "-".into(),
        };
        write_value(value, key.is_some(), indent + INDENT, text);
    }
}

/// Writes what follows a key or a dash. `indent` is for any further lines.
fn write_value(value: &Json<'_>, follows_key: bool, indent: usize, text: &mut String) {
    let margin = " ".repeat(indent);
    match value {
        Json::String(lines) if is_plain_lines(lines) => {
            *text += " |-\n";
            for line in lines.split('\n') {
                if !line.is_empty() {
                    *text += &margin;
                }
                *text += line;
                *text += "\n";
            }
        }
        Json::String(one) => *text += &format!(" {}\n", scalar(one)),
        _ if value.members().is_empty() && value.items().is_empty() => {
            *text += &format!(" {value}\n")
        }
        _ => {
            if follows_key {
                *text += &format!("\n{margin}");
            } else {
                *text += " ";
            }
            write_block(value, indent, text);
        }
    }
}

fn needs_escape(letter: char) -> bool {
    letter.is_control()
        || matches!(
            letter,
            '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}'
        )
}

/// Editors strip spaces at the ends of lines, so text that has them is quoted.
fn is_plain_lines(text: &str) -> bool {
    text.contains('\n')
        && text.trim() == text
        && text
            .split('\n')
            .all(|line| !line.contains(needs_escape) && line.trim_end() == line)
}

/// Unquoted only where no version of YAML reads it as anything but text.
fn scalar(text: &str) -> String {
    let is_plain = text.starts_with(|first: char| first.is_alphabetic() || "/_$".contains(first))
        && !text.contains(needs_escape)
        && !regex_is_match!(
            r"(?i-u)^(y|n|yes|no|on|off|true|false|null)$|: | #|[ :]$",
            text
        );
    if is_plain {
        return text.to_owned();
    }
    let escaped = |letter: char| {
        if needs_escape(letter) {
            format!("\\u{:04x}", letter as u32)
        } else {
            letter.into()
        }
    };
    Json::string(text).to_text().chars().map(escaped).collect()
}
