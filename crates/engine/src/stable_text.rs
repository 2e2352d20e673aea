//! Texts as they are written into hashes that are stored. A change to these forms loses people's
//! credentials, standing approvals and the approvals that wait.

/// `text` in double quotes, with what cannot be seen alone written as `\u{..}`.
pub fn quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        match character {
            '"' => quoted.push_str("\\\""),
            '\\' => quoted.push_str("\\\\"),
            '\0' => quoted.push_str("\\0"),
            '\t' => quoted.push_str("\\t"),
            '\n' => quoted.push_str("\\n"),
            '\r' => quoted.push_str("\\r"),
            ' '..='~' => quoted.push(character),
            // Unicode's tables say which of the others are marks or unprintable.
            _ => quoted.extend(character.escape_debug()),
        }
    }
    quoted.push('"');
    quoted
}

/// `Some("text")` or `None`.
pub fn quoted_option(text: Option<&str>) -> String {
    match text {
        Some(text) => format!("Some({})", quoted(text)),
        None => "None".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_written_forms_never_change() {
        assert_eq!(quoted_option(None), "None");
        assert_eq!(
            quoted_option(Some("it's \"a\"\n")),
            r#"Some("it's \"a\"\n")"#
        );
        assert_eq!(quoted("é日\u{1}\u{a0}"), r#""é日\u{1}\u{a0}""#);
        assert_eq!(
            quoted("ก\u{e31}\u{94d}\u{e000}"),
            r#""ก\u{e31}\u{94d}\u{e000}""#
        );
    }
}
