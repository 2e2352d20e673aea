//! What following references has found out so far, so that nothing is searched twice.

use footbridge_api::Json;
use rustc_hash::FxHashMap;

use super::node::Node;

pub(super) type Index<'a> = FxHashMap<&'a str, &'a Json<'a>>;

#[derive(Default)]
pub(super) struct Lookups<'a> {
    pub keys: FxHashMap<usize, Index<'a>>,
    /// For each file, the schemas that have a name besides their pointer.
    pub names: FxHashMap<usize, Index<'a>>,
    pub ends: FxHashMap<usize, Result<Node<'a>, String>>,
}
