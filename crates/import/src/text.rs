//! The one way in which a file that a person gives, or links to, becomes text.

use std::borrow::Cow;

use crate::ImportError;

pub struct Decoded<'b> {
    text: Cow<'b, str>,
    is_malformed: bool,
}

/// Reads UTF-8, or the UTF-16 that a byte-order mark announces. Nothing is guessed.
pub fn decode(bytes: &[u8]) -> Decoded<'_> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    Decoded { text, is_malformed }
}

impl<'b> Decoded<'b> {
    /// For text that is kept, in which a wrong character would be a wrong result.
    pub fn exact(self) -> Result<Cow<'b, str>, ImportError> {
        if !self.is_malformed {
            return Ok(self.text);
        }
        let before = self.text.split(char::REPLACEMENT_CHARACTER).next();
        let line = before.unwrap_or_default().matches('\n').count() + 1;
        Err(ImportError::Encoding { line })
    }

    /// For a page that is only searched for links. Bytes that are no text become U+FFFD.
    pub fn lossy(self) -> Cow<'b, str> {
        self.text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_byte_order_mark_says_the_encoding_and_is_left_out() {
        let saved: [&[u8]; 4] = [
            b"\xc3\xa9",
            b"\xef\xbb\xbf\xc3\xa9",
            b"\xff\xfe\xe9\0",
            b"\xfe\xff\0\xe9",
        ];
        for bytes in saved {
            assert_eq!(decode(bytes).exact().unwrap(), "é");
        }
    }

    #[test]
    fn another_encoding_is_refused_with_its_line() {
        let latin_1 = b"a\r\ncaf\xe9";
        assert_eq!(
            decode(latin_1).exact(),
            Err(ImportError::Encoding { line: 2 })
        );
        assert_eq!(decode(latin_1).lossy(), "a\r\ncaf\u{fffd}");
    }
}
