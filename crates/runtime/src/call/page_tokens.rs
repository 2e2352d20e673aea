//! Page tokens: a place in a list, sealed for one caller, action and set of arguments.

use footbridge_engine::{Bookmark, CheckedArguments, CompiledAction};

use crate::access::Access;
use crate::seal::{Sealer, digest};

pub(super) struct PageTokens(pub Sealer);

/// What a token is good for.
pub(super) struct Listing<'l> {
    pub access: &'l Access,
    pub action: &'l CompiledAction,
    pub arguments: &'l CheckedArguments<'l>,
}

impl PageTokens {
    pub fn seal(&self, listing: &Listing<'_>, bookmark: &Bookmark) -> String {
        self.0
            .seal(bookmark, &[&listing.binding()])
            .unwrap_or_default()
    }

    pub fn open(&self, listing: &Listing<'_>, token: &str) -> Option<Bookmark> {
        self.0.open(token, &[&listing.binding()])
    }
}

impl Listing<'_> {
    /// The action's name is no part of it, since an action may be renamed between pages.
    fn binding(&self) -> [u8; 32] {
        let action = self.action.action();
        let paging = serde_json::to_vec(&action.settings.paging).unwrap_or_default();
        digest(&[
            self.access.caller.id.as_bytes(),
            self.access.app.id.as_bytes(),
            action.operation.method.as_bytes(),
            action.operation.path.as_bytes(),
            &paging,
            &self.arguments.fingerprint(),
        ])
    }
}
