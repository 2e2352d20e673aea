//! Text to a tree, whether it holds JSON or YAML.

use footbridge_api::json::ParseError;
use footbridge_api::{Json, Warning};
use lazy_regex::regex;

use super::yaml;
use crate::ImportError;

pub(crate) fn parse(text: &str) -> Result<Json<'_>, ImportError> {
    parse_mending(text).map(|(tree, _)| tree)
}

/// Pasted text brings invisible characters for which neither syntax has room. The source is read
/// without them, and the warning says so.
pub(crate) fn parse_mending(text: &str) -> Result<(Json<'_>, Option<Warning>), ImportError> {
    if let Ok(tree @ (Json::Object(_) | Json::Array(_))) = Json::parse(text) {
        return Ok((tree, None));
    }
    let controls = regex!(r"[\x00-\x08\x0B\x0C\x0E-\x1F\x7F-\x84\x86-\x9F\x{FFFE}\x{FFFF}]");
    if let Some(first) = controls.find(text) {
        let tree = parse_clean(&controls.replace_all(text, ""))?.to_static();
        return Ok((
            tree,
            Some(warning(
                "control characters are left out",
                text,
                first.start(),
            )),
        ));
    }
    let error = match parse_clean(text) {
        Ok(tree) => return Ok((tree, None)),
        Err(error) => error,
    };
    // Web pages indent with no-break spaces, which look like spaces and are none to either syntax.
    let gaps = regex!(r"(?m)(^[ -]*|:)\u{A0}[ \u{A0}]*");
    let Some(first) = gaps.find(text) else {
        return Err(error);
    };
    let spaced = gaps.replace_all(text, |gap: &lazy_regex::Captures<'_>| {
        gap.get_match().as_str().replace('\u{A0}', " ")
    });
    let tree = parse_clean(&spaced).map_err(|_| error)?.to_static();
    Ok((
        tree,
        Some(warning(
            "no-break spaces are read as spaces",
            text,
            first.start(),
        )),
    ))
}

fn warning(mending: &str, text: &str, first: usize) -> Warning {
    let line = text.split_at(first).0.matches('\n').count() + 1;
    Warning {
        at: String::new(),
        message: format!("{mending}; the first is on line {line}"),
    }
}

fn parse_clean(text: &str) -> Result<Json<'_>, ImportError> {
    match lazy_regex::regex_replace!(
        r"^(\s|//[^\n]*|/\*[^*]*\*+/)+",
        text.get(..text.floor_char_boundary(4_000))
            .unwrap_or_default(),
        ""
    )
    .chars()
    .next()
    .or(text.trim_start().chars().next())
    {
        None => Err(ImportError::Empty),
        Some('<') => Err(ImportError::NotADescription(
            "it is a web page or XML".into(),
        )),
        Some('{' | '[') => match Json::parse(text) {
            Ok(tree) => Ok(tree),
            Err(ParseError::TooDeep) => Err(ImportError::TooDeep),
            // YAML in flow style starts the same way, and so does JSON with comments.
            Err(ParseError::Syntax(problem)) => {
                match Json::parse(&super::to_strict(text, &|_| None))
                    .map(|tree| tree.to_static())
                    .or_else(|_| yaml::parse(text))
                {
                    Ok(tree) if !has_comment_in_key(&tree) => Ok(tree),
                    _ if problem.starts_with("EOF") => Err(ImportError::Syntax {
                        syntax: "JSON",
                        problem: format!("it seems cut off ({problem})"),
                    }),
                    _ => Err(ImportError::Syntax {
                        syntax: "JSON",
                        problem,
                    }),
                }
            }
        },
        Some(_) => yaml::parse(text),
    }
}

/// YAML reads a JavaScript comment as the start of the next key, which would lose that key in
/// silence.
fn has_comment_in_key(tree: &Json<'_>) -> bool {
    let is_comment =
        |text: &str| text.starts_with("// ") || (text.starts_with(['/']) && text.contains('"'));
    tree.members()
        .iter()
        .any(|(key, value)| is_comment(key) || has_comment_in_key(value))
        || tree
            .items()
            .iter()
            .any(|item| item.as_str().is_some_and(is_comment) || has_comment_in_key(item))
}
