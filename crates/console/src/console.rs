//! What all requests share.

use std::sync::Arc;

use footbridge_egress::Grants;
use footbridge_manage::{Gateway, Registry, Site};

pub struct Console {
    pub workspace: footbridge_manage::Workspace,
    pub registry: Arc<Registry>,
    pub gateway: Arc<Gateway>,
    pub site: Site,
    /// The private origins that admins may enter.
    pub grants: Grants,
    /// A description to start from, as YAML.
    pub sample: String,
}
