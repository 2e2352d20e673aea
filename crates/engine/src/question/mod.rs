//! What a person is shown of a call, so that they can judge it without reading HTTP.

mod difference;
mod plain_call;
mod preview;

pub use difference::Piece;
pub use plain_call::{LabelledValue, PlainCall, label};
pub use preview::{PreviewRow, Previewed};
