//! What agents do not get by default: whole actions, each with its reason, and single inputs.

mod inputs;
mod rule;
mod security;
mod stability;

pub(super) use inputs::drop_secret_inputs;
pub(super) use rule::of;
pub(super) use stability::Prefix;
