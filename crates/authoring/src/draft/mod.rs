//! An API to a first draft of its app, by rules alone.
//!
//! Each rule is a function of a [`subject::Subject`] and of tables of words. A table is a string of
//! words with a space between them, and none names a particular API.

mod description;
mod first_draft;
mod left_out;
mod levels;
mod marks;
mod names;
mod order;
mod pick;
mod previews;
mod reach;
mod subject;
mod survey;
mod usually_off;
mod writing;

pub(crate) use description::undescribed;
pub use first_draft::draft;
pub(crate) use first_draft::{drop_added_passwords, level_with, settings_within, usual_level};
pub use pick::{Feature, MAX_PICKED, PerFeature, Picker, with_picker};
pub(crate) use reach::{list_picks, raise_levels_of_off, reset_reach};
pub(crate) use usually_off::usually_off;
