//! Text in the console's own addresses.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

/// All but the characters that names have, which mean nothing special in an address.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

/// Makes any text one piece of a path or a query.
pub fn encoded(text: &str) -> String {
    utf8_percent_encode(text, ESCAPED).to_string()
}

/// Browsers read `//host` as another site. They also take a backslash for a slash, and skip tabs
/// and line breaks.
pub(super) fn stays_on_this_site(path: &str) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_graphic() && byte != b'\\';
    path.starts_with('/') && !path.starts_with("//") && path.bytes().all(is_plain)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_plain_path_stays_on_this_site() {
        assert!(stays_on_this_site("/apps/notes?tab=a%20b"));
        for path in [
            "",
            "apps",
            "https://a.example",
            "//a.example",
            "/\\a.example",
            "/\t/a",
        ] {
            assert!(!stays_on_this_site(path), "{path}");
        }
    }
}
