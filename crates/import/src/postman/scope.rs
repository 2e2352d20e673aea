//! What holds for a request because of the folders that it is in.

use footbridge_api::Json;

use super::variables::Variables;

/// What a folder hands down to what is in it.
#[derive(Clone)]
pub(super) struct Scope<'j> {
    pub at: String,
    pub folder: &'j str,
    pub auth: Option<&'j Json<'j>>,
    pub variables: Variables<'j>,
    pub has_script: bool,
}
