//! What all requests share.

use std::sync::Arc;

use footbridge_egress::Grants;
use footbridge_identity::Site;
use footbridge_manage::Services;
use footbridge_runtime::{Gateway, Registry};

pub struct Console {
    pub services: Services,
    pub registry: Arc<Registry>,
    pub gateway: Arc<Gateway>,
    pub site: Site,
    /// The private origins that admins may enter.
    pub grants: Grants,
    /// A description to start from, as YAML.
    pub sample: String,
}
