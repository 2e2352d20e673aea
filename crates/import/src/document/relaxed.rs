//! JSON as people write it in samples: with comments, commas left over, and `{{variables}}` or dots
//! for values.

use lazy_regex::{regex, regex_replace_all};

/// Stands for a value of which nothing is known.
pub(crate) const UNKNOWN_VALUE: &str = "\u{0}unknown";

/// `variable` gives the JSON that a variable stands for, where that is known. Lines stay where they
/// are.
pub(crate) fn to_strict(text: &str, variable: &dyn Fn(&str) -> Option<String>) -> String {
    let unknown = || "\"\\u0000unknown\"".to_owned();
    let pieces = regex!(
        "\"(?:[^\"\\\\]|\\\\.)*\"|//[^\\n]*|(?s:/\\*.*?\\*/)|\\{\\{([^{}\"]+)\\}\\}|:[ \\t]*\
         (?:<[^<>\"\\n]+>|\\.\\.\\.|…)|\\.\\.\\.|…"
    );
    let bare = pieces.replace_all(text, |found: &lazy_regex::Captures<'_>| {
        let whole = found.get(0).map_or("", |whole| whole.as_str());
        match found.get(1) {
            Some(name) => variable(name.as_str().trim()).unwrap_or_else(unknown),
            None if whole.starts_with('"') => whole.to_owned(),
            None if whole.starts_with(':') => format!(":{}", unknown()),
            None => whole.matches('\n').collect(),
        }
    });
    regex_replace_all!(
        r#"("(?:[^"\\]|\\.)*")|,[\s,]*?(\s*[}\]])"#,
        &bare,
        |_, string: &str, end: &str| [string, end].concat()
    )
    .into_owned()
}
