//! How large a source may be.

/// For a source and every file that it refers to, together.
pub const MAX_SOURCE_BYTES: usize = 64 << 20;
pub const MAX_OPERATIONS: usize = 20_000;
pub const MAX_FILES: usize = 5_000;
