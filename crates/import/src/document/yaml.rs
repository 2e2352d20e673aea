//! YAML events to the same tree as JSON gives.
//!
//! The tree is built from the parser's events, not through serde, so that numbers keep their
//! spelling and every alias is weighed before it is copied.

use std::borrow::Cow;

use footbridge_api::Json;
use footbridge_api::json::{MAX_DEPTH, Member};
use granit_parser::{Event, Parser, ScalarStyle, Tag};
use lazy_regex::regex_captures;
use rustc_hash::FxHashMap;

use crate::{ImportError, MAX_SOURCE_BYTES};

/// What a value would add to the file if it were written out, at the least.
const NODE_WEIGHT: usize = 32;
/// Stands for the key `<<`, which merges only where it is not quoted.
const MERGE: &str = "\0<<";
/// The parser's anchor id for a value that has no anchor.
const NO_ANCHOR: usize = 0;

#[derive(Clone, Copy, Default)]
struct Size {
    weight: usize,
    depth: usize,
}

enum Collection<'a> {
    Sequence(Vec<Json<'a>>),
    Mapping {
        members: Vec<Member<'a>>,
        merged: Vec<Member<'a>>,
        key: Option<Cow<'a, str>>,
    },
}

struct Open<'a> {
    collection: Collection<'a>,
    anchor: usize,
    size: Size,
}

#[derive(Default)]
struct Builder<'a> {
    open: Vec<Open<'a>>,
    anchors: FxHashMap<usize, (Json<'a>, Size)>,
    copied: usize,
    documents: Vec<Json<'a>>,
}

pub(crate) fn parse(text: &str) -> Result<Json<'_>, ImportError> {
    let mut builder = Builder::default();
    for event in Parser::new_from_str(text) {
        let (event, span) = event.map_err(|error| match error.info() {
            // The scanner reads ahead, and can meet its own limit before the builder meets ours.
            problem if problem.contains("recursion limit") => ImportError::TooDeep,
            problem => syntax(&problem, error.marker()),
        })?;
        builder.read(event, &span.start)?;
    }
    builder.documents.retain(|document| !document.is_null());
    if builder.documents.len() > 1 {
        let problem = "it holds several documents, separated by ---; give one".into();
        return Err(ImportError::NotADescription(problem));
    }
    builder.documents.pop().ok_or(ImportError::Empty)
}

fn syntax(problem: &str, at: &granit_parser::Marker) -> ImportError {
    ImportError::Syntax {
        syntax: "YAML",
        problem: format!("{problem} at line {} column {}", at.line(), at.col() + 1),
    }
}

impl<'a> Builder<'a> {
    fn read(&mut self, event: Event<'a>, at: &granit_parser::Marker) -> Result<(), ImportError> {
        match event {
            Event::Scalar {
                value,
                style,
                anchor_id,
                tag,
                ..
            } => {
                let size = Size {
                    weight: NODE_WEIGHT + value.len(),
                    depth: 0,
                };
                let value = if self.awaits_key() {
                    key(value, style)
                } else {
                    scalar(value, style, tag.as_deref())
                };
                self.finish(value, anchor_id, size)
            }
            Event::SequenceStart { anchor_id, .. } => {
                self.start(Collection::Sequence(Vec::new()), anchor_id)
            }
            Event::MappingStart { anchor_id, .. } => {
                let mapping = Collection::Mapping {
                    members: Vec::new(),
                    merged: Vec::new(),
                    key: None,
                };
                self.start(mapping, anchor_id)
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => self.end(),
            Event::Alias { anchor_id, .. } => self.copy_anchored(anchor_id, at),
            _ => Ok(()),
        }
    }

    /// Puts a copy of an anchor's value where its alias stands, if the limit on size allows.
    fn copy_anchored(
        &mut self,
        anchor: usize,
        at: &granit_parser::Marker,
    ) -> Result<(), ImportError> {
        let Some(&(_, size)) = self.anchors.get(&anchor) else {
            return Err(syntax("an alias refers to a value that contains it", at));
        };
        self.charge(size)?;
        let copy = self.anchors.get(&anchor).map(|(value, _)| value.clone());
        self.finish(copy.unwrap_or_default(), NO_ANCHOR, size)
    }

    fn awaits_key(&self) -> bool {
        matches!(
            self.open.last(),
            Some(Open {
                collection: Collection::Mapping { key: None, .. },
                ..
            })
        )
    }

    fn charge(&mut self, size: Size) -> Result<(), ImportError> {
        self.copied += size.weight;
        if self.copied > MAX_SOURCE_BYTES {
            Err(ImportError::Explodes("YAML aliases"))
        } else {
            Ok(())
        }
    }

    fn start(&mut self, collection: Collection<'a>, anchor: usize) -> Result<(), ImportError> {
        if self.open.len() == MAX_DEPTH {
            return Err(ImportError::TooDeep);
        }
        self.open.push(Open {
            collection,
            anchor,
            size: Size {
                weight: NODE_WEIGHT,
                depth: 1,
            },
        });
        Ok(())
    }

    fn end(&mut self) -> Result<(), ImportError> {
        let Some(open) = self.open.pop() else {
            return Ok(());
        };
        let value = match open.collection {
            Collection::Sequence(items) => Json::Array(items),
            Collection::Mapping {
                members, merged, ..
            } if merged.is_empty() => Json::object(members),
            Collection::Mapping {
                members,
                mut merged,
                ..
            } => {
                merged.extend(members);
                Json::object(merged)
            }
        };
        self.finish(value, open.anchor, open.size)
    }

    fn finish(&mut self, value: Json<'a>, anchor: usize, size: Size) -> Result<(), ImportError> {
        if self.open.len() + size.depth > MAX_DEPTH {
            return Err(ImportError::TooDeep);
        }
        if anchor != NO_ANCHOR {
            self.charge(size)?;
            self.anchors.insert(anchor, (value.clone(), size));
        }
        let Some(parent) = self.open.last_mut() else {
            self.documents.push(value);
            return Ok(());
        };
        parent.size = Size {
            weight: parent.size.weight + size.weight,
            depth: parent.size.depth.max(size.depth + 1),
        };
        match &mut parent.collection {
            Collection::Sequence(items) => items.push(value),
            Collection::Mapping {
                members,
                merged,
                key,
            } => match (key.take(), value) {
                (None, Json::String(text) | Json::Number(text)) => *key = Some(text),
                (None, other) => *key = Some(other.to_text().into()),
                (Some(name), Json::Object(inherited)) if name == MERGE => merged.extend(inherited),
                // Of several merged mappings the first wins, and in an object the last key does.
                (Some(name), Json::Array(list)) if name == MERGE => {
                    merged.extend(
                        list.iter()
                            .rev()
                            .flat_map(|one| one.members().iter().cloned()),
                    );
                }
                (Some(name), value) => {
                    members.push((if name == MERGE { "<<".into() } else { name }, value))
                }
            },
        }
        Ok(())
    }
}

/// A key is text, whatever it looks like.
fn key(text: Cow<'_, str>, style: ScalarStyle) -> Json<'_> {
    let is_merge = text == "<<" && matches!(style, ScalarStyle::Plain { .. });
    Json::String(if is_merge { MERGE.into() } else { text })
}

/// YAML 1.2's core schema, except that `NO`, `0123` and `.inf` stay text: in real sources they are
/// country codes, postcodes and words.
fn scalar<'a>(text: Cow<'a, str>, style: ScalarStyle, tag: Option<&Tag>) -> Json<'a> {
    if !matches!(style, ScalarStyle::Plain { .. })
        || tag.is_some_and(|tag| tag.is_yaml_core_schema_tag("str"))
    {
        return Json::String(text);
    }
    match &*text {
        "" | "~" | "null" | "Null" | "NULL" => Json::Null,
        "true" | "True" | "TRUE" => Json::Bool(true),
        "false" | "False" | "FALSE" => Json::Bool(false),
        _ => number(&text).unwrap_or(Json::String(text)),
    }
}

fn number(text: &str) -> Option<Json<'static>> {
    if !text.starts_with(|first: char| first.is_ascii_digit() || "+-.".contains(first)) {
        return None;
    }
    Json::number(text).or_else(|| {
        // Spellings that JSON lacks: `.5` and `5.`. A leading plus stays text, for phone numbers.
        let (_, sign, whole, fraction) = regex_captures!(r"^(-?)([0-9]*)\.([0-9]*)$", text)?;
        let or_zero = |digits: &str| {
            if digits.is_empty() {
                "0".to_owned()
            } else {
                digits.to_owned()
            }
        };
        (whole != fraction)
            .then(|| Json::number(&format!("{sign}{}.{}", or_zero(whole), or_zero(fraction))))?
    })
}
