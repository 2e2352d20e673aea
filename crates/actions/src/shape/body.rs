//! What kind of thing an answer's bytes are.

use std::borrow::Cow;

use base64::Engine;
use footbridge_api::{Json, is_json_media_type};
use mime::Mime;

use super::Answer;

/// The kinds that models can look at.
const IMAGES: [&str; 4] = ["image/png", "image/jpeg", "image/gif", "image/webp"];

pub(super) enum Body<'b> {
    Empty,
    Text { text: Cow<'b, str>, media_type: String },
    Image { media_type: String },
    Binary { description: String },
}

impl<'b> Body<'b> {
    pub fn read(answer: &Answer<'b>) -> Self {
        if answer.body.is_empty() {
            return Self::Empty;
        }
        let declared = answer.header("content-type").and_then(|value| value.parse::<Mime>().ok());
        let essence = declared.as_ref().map_or("application/octet-stream", Mime::essence_str);
        if IMAGES.contains(&essence) {
            return Self::Image { media_type: essence.to_owned() };
        }
        let charset = declared.as_ref().and_then(|declared| declared.get_param(mime::CHARSET));
        let encoding =
            charset.and_then(|charset| encoding_rs::Encoding::for_label(charset.as_str().as_bytes()));
        let (text, _, is_malformed) = encoding.unwrap_or(encoding_rs::UTF_8).decode(answer.body);
        let is_text = essence.starts_with("text/") || is_json_media_type(essence) || essence.ends_with("xml");
        let is_media = ["image/", "audio/", "video/", "font/", "application/pdf", "application/zip"]
            .iter()
            .any(|kind| essence.starts_with(kind));
        // Servers label any file `application/octet-stream`, source code included.
        if is_text
            || !(is_media
                || is_malformed
                || text.contains(|letter: char| letter.is_control() && !letter.is_whitespace()))
        {
            return Self::Text { text, media_type: essence.to_owned() };
        }
        let size = answer.body.len();
        Self::Binary {
            description: format!(
                "The API answered with a file of type {essence:.100}, {size} bytes long, which cannot be shown as text."
            ),
        }
    }
}

/// Goes by the text and not its label, because secrets must be found in mislabelled JSON too.
pub(super) fn may_be_json(text: &str, answer: &Answer<'_>) -> bool {
    text.trim_start().starts_with(['{', '['])
        || is_json_media_type(answer.header("content-type").unwrap_or_default())
}

pub(super) fn json<'t>(text: &'t str, answer: &Answer<'_>) -> Option<Json<'t>> {
    if !may_be_json(text, answer) {
        return None;
    }
    let lines = || text.lines().filter(|line| !line.trim().is_empty()).map(|line| Json::parse(line).ok());
    Json::parse(text).ok().or_else(|| lines().collect::<Option<_>>().map(Json::Array))
}

pub(super) fn base64(bytes: &[u8]) -> String {
    base64::engine::general_purpose::STANDARD.encode(bytes)
}
