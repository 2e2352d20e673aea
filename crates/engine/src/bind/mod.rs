//! Checked arguments to a request. No value can change which endpoint is called or add a header.

mod assemble;
mod body;
mod conflicting_routes;
mod given;
mod path;
mod query;
mod style;

pub(crate) use conflicting_routes::ConflictingRoutes;
