//! The part of a text of the docs that the rules read.

use footbridge_app::text::first_bytes;

/// Docs say at their start what an operation does, and for whom. Further on, they speak of other
/// things.
const OPENING_BYTES: usize = 400;

pub(in crate::draft) fn opening_of(text: &str) -> &str {
    first_bytes(text, OPENING_BYTES)
}
