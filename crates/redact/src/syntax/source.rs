//! What every reader is given.

/// How deep one reader goes. What is deeper is read as if it began anew.
pub(super) const MAX_DEPTH: usize = 40;

#[derive(Clone, Copy)]
pub(crate) struct Source<'t> {
    pub text: &'t str,
    /// The API calls the text CSV or the like.
    pub is_table: bool,
}

/// Says whether a name alone can make its value go.
pub(super) type IsSuspect<'f> = &'f mut dyn FnMut(&str) -> bool;
