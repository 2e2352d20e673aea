//! Serves the style sheet, the script and the icon.

pub use crate::assets::response;
use crate::context::RequestContext;
use crate::reply::{Outcome, Reply};

pub async fn file(context: RequestContext) -> Outcome {
    Ok(Reply::Raw(response(context.part("file"))))
}
