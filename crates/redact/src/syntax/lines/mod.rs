//! Reads any text line by line, in one pass: settings, forms, logs, commands, programs and prose.

mod context;
mod inline;
mod layout;
mod reader;
mod setting;
mod signless;

pub(super) use layout::read;
