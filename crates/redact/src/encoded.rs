//! Finds text that is written in base64, as APIs give the content of a file, and writes it again.

use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD, URL_SAFE, URL_SAFE_NO_PAD};
use lazy_regex::{regex, regex_is_match};

use crate::edits::{self, Edit};

/// A shorter run cannot hold a name with its secret.
pub(super) const SHORTEST_RUN: usize = 20;

/// Four letters spell three bytes.
const GROUP: usize = 4;

/// How many letters are decoded to tell text from a hash, an id or an image.
const HEAD_LETTERS: usize = 16;
const HEAD_BYTES: usize = 12;

/// Encoders wrap their lines at 60 letters or more. A shorter line is the last.
const NARROWEST_WRAP: usize = 60;

/// Both alphabets: the usual one, and the one for addresses.
fn is_letter(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'-' | b'_')
}

/// The places of the runs of base64 that begin as text does.
pub(super) fn runs(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut from = 0;
    std::iter::from_fn(move || {
        let run = next_run(text, from)?;
        from = run.end;
        Some(run)
    })
}

fn next_run(text: &str, mut start: usize) -> Option<Range<usize>> {
    let bytes = text.as_bytes();
    loop {
        // Looking from the far end of the shortest run skips most bytes of ordinary text unread.
        let window = bytes.get(start..start + SHORTEST_RUN)?;
        if let Some(other) = window.iter().rposition(|byte| !is_letter(*byte)) {
            start += other + 1;
        } else if begins_as_text(window) {
            return Some(start..end_of_run(text, start));
        } else {
            start = end_of_letters(bytes, start + SHORTEST_RUN);
        }
    }
}

fn begins_as_text(letters: &[u8]) -> bool {
    // Text in base64 has capitals, which spares hashes and slugs their decoding.
    if !letters.iter().any(u8::is_ascii_uppercase) {
        return false;
    }
    let head = letters.get(..HEAD_LETTERS).unwrap_or_default();
    let mut bytes = [0; HEAD_BYTES];
    if STANDARD.decode_slice(head, &mut bytes).is_err()
        && URL_SAFE.decode_slice(head, &mut bytes).is_err()
    {
        return false;
    }
    // The head may end in the middle of a letter, and a file in Latin-1 may have one that is none.
    let mut flaws = 0;
    for chunk in bytes.utf8_chunks() {
        let is_binary =
            |letter: char| letter.is_control() && !letter.is_whitespace() && letter != ESCAPE;
        flaws += usize::from(!chunk.invalid().is_empty());
        if flaws > 1 || chunk.valid().contains(is_binary) {
            return false;
        }
    }
    true
}

/// Begins the colours of a log.
const ESCAPE: char = '\u{1b}';

fn end_of_letters(bytes: &[u8], from: usize) -> usize {
    let rest = bytes.get(from..).unwrap_or_default();
    from + rest.iter().take_while(|byte| is_letter(**byte)).count()
}

/// A run goes on over as many lines as have the width of its first, and one more.
fn end_of_run(text: &str, start: usize) -> usize {
    let next_line = regex!(r#"^\r?\n[ \t]*([A-Za-z0-9+/_-]+)={0,2}(?:$|[\r\n"'<])"#);
    let mut end = end_of_letters(text.as_bytes(), start);
    let width = end - start;
    let mut is_full = width >= NARROWEST_WRAP && width.is_multiple_of(GROUP);
    while is_full
        && let Some(groups) = text.get(end..).and_then(|rest| next_line.captures(rest))
        && let Some(letters) = groups.get(1).filter(|letters| letters.len() <= width)
        && !letters.as_str().starts_with("--")
    {
        is_full = letters.len() == width;
        end += letters.end();
    }
    let rest = text.get(end..).unwrap_or_default();
    end + regex!(r"^={0,2}")
        .find(rest)
        .map_or(0, |padding| padding.len())
}

/// The bytes that base64 spells, in either alphabet, however it is wrapped or cut off.
pub(super) fn bytes_of(written: &str) -> Option<Vec<u8>> {
    let mut letters = Vec::with_capacity(written.len());
    for byte in written.bytes() {
        match byte {
            b'-' => letters.push(b'+'),
            b'_' => letters.push(b'/'),
            b'=' | b' ' | b'\t' | b'\r' | b'\n' => {}
            _ if is_letter(byte) => letters.push(byte),
            _ => return None,
        }
    }
    let whole_groups = letters.get(..letters.len() - letters.len() % GROUP)?;
    let decoded = STANDARD_NO_PAD.decode(&letters);
    decoded
        .or_else(|_| STANDARD_NO_PAD.decode(whole_groups))
        .ok()
}

/// The content of one run.
pub(super) struct Decoded<'t> {
    written: &'t str,
    run: Range<usize>,
    bytes: Vec<u8>,
    /// The bytes with a `?` for each that is not UTF-8, so that a place is the same in both.
    pub text: String,
}

impl<'t> Decoded<'t> {
    /// `None` where the run is no text after all.
    pub fn of(source: &'t str, run: Range<usize>) -> Option<Self> {
        let written = source.get(run.clone())?;
        let bytes = bytes_of(written).filter(|bytes| !bytes.contains(&0))?;
        let mut text = String::with_capacity(bytes.len());
        for chunk in bytes.utf8_chunks() {
            text += chunk.valid();
            text += &"?".repeat(chunk.invalid().len());
        }
        // GraphQL APIs encode a type and a number as an id, such as `AccessToken:1234`.
        let is_id = regex_is_match!(r"^(?:[0-9]+:)?[A-Z][A-Za-z]+:[0-9a-f-]+$", &text);
        (!is_id).then_some(Self {
            written,
            run,
            bytes,
            text,
        })
    }

    /// The edit that writes the run again, on one line, with these edits made to its text.
    pub fn rewrite(self, inside: Vec<Edit>) -> Option<Edit> {
        if inside.is_empty() {
            return None;
        }
        let mut edited = Vec::with_capacity(self.bytes.len());
        let mut done = 0;
        for edit in edits::merge(inside) {
            edited.extend(self.bytes.get(done..edit.range.start).unwrap_or_default());
            edited.extend(edit.replacement.as_bytes());
            done = edit.range.end;
        }
        edited.extend(self.bytes.get(done..).unwrap_or_default());
        let engine = if !self.written.contains(['-', '_']) {
            &STANDARD
        } else if self.written.ends_with('=') {
            &URL_SAFE
        } else {
            &URL_SAFE_NO_PAD
        };
        (edited != self.bytes).then(|| Edit {
            range: self.run,
            replacement: engine.encode(&edited).into(),
            is_rewrite: true,
        })
    }
}
