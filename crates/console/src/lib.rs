//! The web console: pages rendered on the server, over the same use cases as the commands.
//!
//! `routes` says who may open what, `door` enforces it, and a page's handler gets a `Visit` and gives a `Reply`.

mod door;
mod layout;
mod local;
mod markdown;
mod pages;
mod reply;
mod routes;
mod visit;
mod widgets;

use std::sync::Arc;

pub use door::router;
use footbridge_gateway::{Gateway, Grants, Hub, Site};
pub use local::local_router;
pub use routes::{Need, Route, routes};

pub struct Console {
    pub hub: Arc<Hub>,
    pub gateway: Arc<Gateway>,
    pub site: Site,
    /// The private origins that admins may enter.
    pub grants: Grants,
    /// A description to start from, as YAML.
    pub sample: String,
}
