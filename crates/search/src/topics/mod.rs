//! Groups actions under a few words, so that an agent can browse an API.
//!
//! Each action starts under its tag or the start of its path. Then topics that are too large to
//! read are split, and the smallest are folded into others. No step depends on the source's order.

mod folding;
mod grouping;
mod labels;
mod splitting;
mod tags;

pub use grouping::topics;
