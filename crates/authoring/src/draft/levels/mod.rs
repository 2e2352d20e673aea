//! An action's level, by what it means and not only by its method. In doubt, the more careful one.

mod money;
mod protection;
mod reading;
mod rule;
mod said;
mod side_effects;

pub(super) use rule::of;
