//! The size of a message, on either transport.

/// A message holds arguments of up to 1 MB, perhaps as a string with every character escaped.
pub(crate) const MAX_MESSAGE_BYTES: usize = 8 << 20;
