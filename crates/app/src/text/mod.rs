//! The docs' prose, made fit for an agent: plain, and short without losing a rule.

mod html;
mod links;
mod markup;
mod plain;
mod shorten;

pub use html::visible_text;
pub use plain::plain;
pub use shorten::{first_bytes, is_rule, sentences, shorten, split_at_sentence, with_stop};
