//! An action's level, by what it means and not only by its method. In doubt, the more careful one.

mod lasting;
mod money;
mod people;
mod protection;
mod reading;
mod rule;
mod said;
mod side_effects;

pub(super) use protection::answers_with_secret;
pub(super) use rule::of;
