//! An action's level, by what it means and not only by its method. In doubt, the more careful one.

mod lasting;
mod money;
mod nested;
mod opening;
mod people;
mod protection;
mod reading;
mod removing;
mod rule;
mod said;
mod side_effects;

pub(super) use nested::{any_field, choices_of};
pub(super) use opening::opening_of;
pub(super) use protection::answers_with_secret;
pub(super) use rule::of;
