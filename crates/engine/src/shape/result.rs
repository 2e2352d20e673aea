//! What an agent is given for one call.

pub const MAX_RESULT_CHARS: usize = 40_000;
/// What the first block may take. The rest is room for notes.
pub(super) const ROOM: usize = MAX_RESULT_CHARS - 3_000;
/// Enough for a signed download link.
pub(super) const MAX_HEADER_CHARS: usize = 4_000;

pub const MAY_HAVE_HAPPENED: &str = "The change may have taken effect; check before you repeat it.";

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Content {
    Text(String),
    Image {
        media_type: String,
        base64: String,
    },
    /// A sound or a PDF, for the client to play or open.
    File {
        media_type: String,
        base64: String,
    },
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ToolResult {
    pub content: Content,
    /// What Footbridge has to say about the content.
    pub note: Option<String>,
    pub is_error: bool,
}

impl ToolResult {
    pub fn text(text: impl Into<String>) -> Self {
        Self {
            content: Content::Text(text.into()),
            note: None,
            is_error: false,
        }
    }

    pub fn error(text: impl Into<String>) -> Self {
        Self {
            is_error: true,
            ..Self::text(text)
        }
    }
}
