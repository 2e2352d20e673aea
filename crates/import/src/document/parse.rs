//! Text to a tree, whether it holds JSON or YAML.

use footbridge_api::json::ParseError;
use footbridge_api::{Json, Warning};
use lazy_regex::regex;

use super::yaml;
use crate::ImportError;

/// How far comments are skipped to find the first character, so that a large file is not copied.
const MAX_LEADING_COMMENT_BYTES: usize = 4_000;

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
    match first_character(text) {
        None => Err(ImportError::Empty),
        Some('<') => Err(ImportError::NotADescription(
            "it is a web page or XML".into(),
        )),
        Some('{' | '[') => parse_bracketed(text),
        Some(_) => yaml::parse(text),
    }
}

/// The first character after any space and JavaScript comments, which tells the syntaxes apart.
fn first_character(text: &str) -> Option<char> {
    let start = text.get(..text.floor_char_boundary(MAX_LEADING_COMMENT_BYTES))?;
    let rest = regex!(r"^(\s|//[^\n]*|/\*[^*]*\*+/)+").replace(start, "");
    rest.chars().next().or(text.trim_start().chars().next())
}

/// Reads JSON, or what starts the same way: JSON with comments, and YAML in flow style.
fn parse_bracketed(text: &str) -> Result<Json<'_>, ImportError> {
    let mut problem = match Json::parse(text) {
        Ok(tree) => return Ok(tree),
        Err(ParseError::TooDeep) => return Err(ImportError::TooDeep),
        Err(ParseError::Syntax(problem)) => problem,
    };
    let strict = super::to_strict(text, &|_| None);
    let relaxed = Json::parse(&strict).map(|tree| tree.to_static());
    if let Ok(tree) = relaxed.or_else(|_| yaml::parse(text))
        && !has_comment_in_key(&tree)
    {
        return Ok(tree);
    }
    if problem.starts_with("EOF") {
        problem = format!("it seems cut off ({problem})");
    }
    Err(ImportError::Syntax {
        syntax: "JSON",
        problem,
    })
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
