//! The web console: pages rendered on the server, over the same use cases as the commands.
//!
//! `routes` says who may open what, `middleware` enforces it, and a page's handler gets a `RequestContext` and gives a `Reply`.

mod context;
mod layout;
mod local;
mod markdown;
mod middleware;
mod pages;
mod remedy;
mod reply;
mod routes;
mod widgets;

use std::sync::Arc;

use footbridge_manage::{Gateway, Grants, Registry, Site};
pub use local::local_router;
pub use middleware::router;
pub use routes::{Need, Route, routes};

pub struct Console {
    pub registry: Arc<Registry>,
    pub gateway: Arc<Gateway>,
    pub site: Site,
    /// The private origins that admins may enter.
    pub grants: Grants,
    /// A description to start from, as YAML.
    pub sample: String,
}
