//! Path items and their operations.

use footbridge_api::Operation;

use super::Reader;
use crate::document::Node;
use crate::{ImportError, MAX_OPERATIONS};

const METHODS: [&str; 9] = [
    "get", "put", "post", "delete", "options", "head", "patch", "trace", "query",
];

/// Marks that makers use for operations which are not meant for the public.
const INTERNAL_MARKS: [&str; 4] = ["x-internal", "x-private", "x-hidden", "x-excluded"];

/// A path item's own fields, then those of the item that it refers to.
pub(super) struct PathItem<'a>(Vec<Node<'a>>);

impl<'a> PathItem<'a> {
    /// The layer that has the field.
    pub fn holder(&self, key: &str) -> Option<Node<'a>> {
        self.0
            .iter()
            .copied()
            .find(|layer| layer.get(key).is_some())
    }

    fn operations(&self) -> Vec<(String, Node<'a>)> {
        let mut operations = indexmap::IndexMap::new();
        for layer in &self.0 {
            let usual = layer
                .members()
                .filter(|(key, _)| METHODS.iter().any(|one| one.eq_ignore_ascii_case(key)));
            let further = layer
                .get("additionalOperations")
                .into_iter()
                .flat_map(Node::members);
            for (method, node) in usual.chain(further) {
                operations
                    .entry(method.to_ascii_uppercase())
                    .or_insert(node);
            }
        }
        operations.into_iter().collect()
    }
}

impl<'a> Reader<'a> {
    pub(super) fn operations(&mut self) -> Result<Vec<Operation>, ImportError> {
        let root = self.documents.root();
        let mut listed = Vec::new();
        // Azure's sources keep paths that differ only by their query string under a key of their
        // own.
        for paths in ["paths", "x-ms-paths"]
            .into_iter()
            .filter_map(|key| root.get(key))
        {
            let Some(paths) = self.resolved(paths) else {
                continue;
            };
            if !paths.json.is_object() {
                self.documents
                    .warn(paths, "this should be an object with a key for each path");
            }
            for (path, node) in paths.members().filter(|(path, _)| !path.starts_with("x-")) {
                let item = self.path_item(node);
                let operations = item.operations();
                listed.push((path, item, operations));
            }
        }
        let count: usize = listed
            .iter()
            .map(|(_, _, operations)| operations.len())
            .sum();
        if count > MAX_OPERATIONS {
            return Err(ImportError::TooManyOperations);
        }
        if count == 0 {
            self.documents.warn(
                root,
                "the source describes no operations that can be called",
            );
        }
        let mut operations = Vec::with_capacity(count);
        for (path, item, methods) in listed {
            for (method, node) in methods {
                operations.push(self.operation(path, &item, method, node));
                if let Some(fatal) = self.documents.fatal.take() {
                    return Err(fatal);
                }
            }
        }
        Ok(operations)
    }

    fn path_item(&mut self, node: Node<'a>) -> PathItem<'a> {
        if !node.json.is_object() {
            self.documents.warn(
                node,
                "this path is skipped: it should be an object with a key for each method",
            );
        }
        let target = node.reference().and_then(|_| self.resolved(node));
        PathItem([node].into_iter().chain(target).collect())
    }

    fn operation(
        &mut self,
        path: &str,
        item: &PathItem<'a>,
        method: String,
        written: Node<'a>,
    ) -> Operation {
        let mut operation = Operation {
            method,
            path: path.to_owned(),
            ..Operation::default()
        };
        let outcome = self
            .documents
            .resolve(written)
            .and_then(|node| self.fill(&mut operation, item, node));
        if let Err(flaw) = outcome {
            self.documents
                .warn(written, format!("this operation cannot be called: {flaw}"));
            operation.flaw = Some(flaw);
        }
        let texts = [&operation.summary, &operation.description]
            .into_iter()
            .chain(&operation.tags);
        self.charge(
            texts
                .chain(&operation.server)
                .chain(&operation.id)
                .map(|text| text.len() + 24)
                .sum(),
        );
        operation
    }

    fn fill(
        &mut self,
        operation: &mut Operation,
        item: &PathItem<'a>,
        node: Node<'a>,
    ) -> Result<(), String> {
        if !node.json.is_object() {
            return Err("it should be an object".into());
        }
        let inherited = |key| node.get(key).map(|_| node).or(item.holder(key));
        operation.id = Some(node.prose("operationId")).filter(|id| !id.is_empty());
        operation.summary = inherited("summary")
            .map(|from| from.prose("summary"))
            .unwrap_or_default();
        operation.description = inherited("description")
            .map(|from| from.prose("description"))
            .unwrap_or_default();
        operation.tags = node.texts("tags").map(str::to_owned).collect();
        operation.deprecated = node.flag("deprecated") == Some(true);
        operation.internal = INTERNAL_MARKS
            .iter()
            .any(|mark| inherited(mark).and_then(|from| from.flag(mark)) == Some(true));
        operation.security = self.security(node);
        operation.response = self.response(node);
        operation.server = self.own_server(item, node);
        if let Some(problem) = operation.endpoint_problem() {
            return Err(problem);
        }
        let declared = self.declared_parameters(item, node)?;
        operation.parameters = self.parameters(&operation.path, node, &declared)?;
        operation.body = self.body(&operation.method, node, &declared)?;
        Ok(())
    }
}
