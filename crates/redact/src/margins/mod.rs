//! Uncovers the text behind what begins each line: the signs of a diff, or the prefix of a log.
//!
//! A margin breaks every syntax that spans lines. So the lines are copied without it into a view,
//! which is searched like any text, and what is found there is carried back.

mod diff;
mod log;
mod view;

pub(crate) use diff::{parts_of_diff, without_diff_signs};
pub(crate) use log::without_log_prefixes;
pub(crate) use view::View;
