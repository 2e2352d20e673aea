//! The state of one import. The files beside this one add the methods that read each part.

use footbridge_api::{SchemaId, Schemas};
use rustc_hash::FxHashMap;

use crate::document::{Documents, Node};
use crate::{ImportError, MAX_SOURCE_BYTES};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Version {
    Swagger2,
    OpenApi30,
    /// 3.1 and later, whose schemas are JSON Schema 2020-12.
    OpenApi31,
}

pub(super) struct Reader<'a> {
    pub documents: Documents<'a>,
    pub version: Version,
    pub graph: Graph<'a>,
    /// Bytes copied into operations. References can make this far more than the source's size.
    pub copied: usize,
}

/// The schemas that have been met so far.
#[derive(Default)]
pub(super) struct Graph<'a> {
    pub schemas: Schemas,
    pub ids: FxHashMap<usize, SchemaId>,
    pub unread: Vec<(SchemaId, Node<'a>)>,
    pub names: FxHashMap<SchemaId, &'a str>,
}

impl<'a> Reader<'a> {
    /// The end of any reference, or a warning.
    pub fn resolved(&mut self, node: Node<'a>) -> Option<Node<'a>> {
        self.documents
            .resolve(node)
            .inspect_err(|problem| self.documents.warn(node, problem))
            .ok()
    }

    pub fn charge(&mut self, bytes: usize) {
        self.copied += bytes;
        if self.copied > MAX_SOURCE_BYTES * 2 {
            self.documents
                .fatal
                .get_or_insert(ImportError::Explodes("references"));
        }
    }
}
