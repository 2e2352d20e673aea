//! What agents do not get by default: whole actions, each with its reason, and single inputs.

mod inputs;
mod naming;
mod permission_rules;
mod rule;
mod secrets;
mod stability;
mod switches;

pub(super) use inputs::{drop_secret_inputs, has_to_do_with_secrets, secret_inputs};
pub(super) use rule::of;
pub(super) use stability::Prefix;
