//! Content that an API carries in base64, which models can neither read nor write.
//!
//! `marks` tells which fields those are. `inputs` lets an agent give one as text, and
//! `shape::decoded` shows one as text.

mod inputs;
pub(crate) mod marks;

pub(crate) use inputs::{TextTwin, pointer_to_twin};
