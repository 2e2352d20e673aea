//! What one check may spend, whatever the schema and the value.

/// Past this many, a model does better to fix the first ones and try again.
pub const MAX_PROBLEMS: usize = 20;
/// Enough for a megabyte of arguments; only a schema whose choices multiply at every level needs
/// more.
pub(crate) const MAX_STEPS: usize = 4_000_000;
/// Values nest 128 levels at most, but a schema can also lead back to itself without a step into
/// the value.
pub(crate) const MAX_NESTING: usize = 400;
/// A prepared schema is kept for the whole check, so its steps stand for memory too.
pub(crate) const STEPS_TO_PREPARE: usize = 100;
pub(crate) const STEPS_TO_PREPARE_AN_ENTRY: usize = 4;
/// Such as comparing two names, or reading a word of a text.
pub(crate) const CHEAP_TESTS_IN_A_STEP: usize = 16;
/// Enough to compare thousands of unknown names with hundreds of known ones.
pub(crate) const SPELLING_EFFORT: usize = 2_000_000;
