//! The quick tests that spare most texts every reader.

/// Whether the text has any sign by which a syntax gives a value a name.
pub(crate) fn may_be_in(text: &str) -> bool {
    has_sign(text, |byte| (byte == b'"') | (byte == b'\n'))
}

/// The same for all the strings of a JSON text at once. Their quotes and line breaks are escapes.
pub(crate) fn may_be_in_strings_of(json: &str) -> bool {
    has_sign(json, |_| false)
}

/// Written with no branch and no early exit, so that it compiles to vector instructions.
#[inline]
fn has_sign(text: &str, is_further_sign: impl Fn(u8) -> bool) -> bool {
    let bytes = text.as_bytes();
    let middles = bytes.get(1..).unwrap_or_default();
    let ends = bytes.get(2..).unwrap_or_default();
    let triples = bytes.iter().zip(middles).zip(ends);
    triples.fold(false, |found, ((&before, &byte), &after)| {
        let is_time = before.is_ascii_digit() & after.is_ascii_digit();
        let is_address = ((before == b's') | (before == b'p')) & (after == b'/');
        let is_colon = (byte == b':') & (before != b'"') & !is_time & !is_address;
        let is_flag = (byte == b'-') & ((before == b' ') | (before == b'-'));
        let is_list = ((before == b'[') | (before == b'(')) & (byte == b'\'');
        let is_other = (byte == b'=') | (byte == b'\\') | (before == b'<') | is_further_sign(byte);
        let ends_statement = after == b';';
        found | ends_statement | is_colon | is_flag | is_list | is_other
    })
}
