//! Following `$ref`.

use footbridge_api::Json;
use percent_encoding::percent_decode_str;
use rustc_hash::FxHashSet;

use super::lookups::Index;
use super::{Documents, Node};

/// Objects with more keys get an index, or a source's import time would grow with its square.
const INDEXED_FROM: usize = 16;

impl<'a> Node<'a> {
    pub fn reference(self) -> Option<&'a str> {
        self.json.get("$ref")?.as_str()
    }
}

impl<'a> Documents<'a> {
    /// The value at the end of a chain of references; a value that is no reference is its own end.
    pub fn resolve(&mut self, start: Node<'a>) -> Result<Node<'a>, String> {
        let mut chain = FxHashSet::default();
        let mut node = start;
        let end = loop {
            let Some(reference) = node.reference() else {
                break Ok(node);
            };
            if let Some(end) = self.lookups.ends.get(&node.address()) {
                break end.clone();
            }
            if !chain.insert(node.address()) {
                break Err(format!(
                    "the reference {reference} leads only back to itself"
                ));
            }
            match self.follow(node, reference) {
                Ok(next) => node = next,
                Err(problem) => break Err(problem),
            }
        };
        self.lookups
            .ends
            .extend(chain.into_iter().map(|address| (address, end.clone())));
        end
    }

    /// One step along a reference that stands in `from`.
    pub fn follow(&mut self, from: Node<'a>, reference: &'a str) -> Result<Node<'a>, String> {
        let (path, fragment) = reference
            .trim()
            .split_once('#')
            .unwrap_or((reference.trim(), ""));
        let own = self
            .files
            .get(from.file)
            .map_or(self.root, |file| from.at(file.root));
        let root = if path.is_empty() {
            own
        } else if let Some(named) = self.named(own, path) {
            named
        } else {
            let location = self
                .files
                .get(from.file)
                .and_then(|file| file.location.join(path).ok());
            let location = location
                .ok_or_else(|| format!("the reference {reference} is not a valid address"))?;
            self.load(location)
                .map_err(|why| format!("the reference {reference} cannot be read: {why}"))?
        };
        let found = self
            .point(root, fragment)
            .or_else(|| match fragment.rsplit_once('/') {
                // Generators paste a JSON Schema into a source without rewriting its `#/$defs/`
                // references.
                Some(("/$defs" | "/definitions", name)) => self.named(root, name),
                Some(_) => None,
                None => self.named(root, fragment),
            });
        // Files that are meant to be bundled refer to the source's components as if they were their
        // own.
        let found = found.or_else(|| {
            (path.is_empty() && from.file > 0).then(|| self.point(self.root, fragment))?
        });
        found.ok_or_else(|| format!("the reference {reference} leads nowhere"))
    }

    fn point(&mut self, root: Node<'a>, pointer: &str) -> Option<Node<'a>> {
        if pointer.is_empty() {
            return Some(root);
        }
        pointer
            .strip_prefix('/')
            .unwrap_or(pointer)
            .split('/')
            .try_fold(root, |node, step| {
                if !step.contains(['~', '%']) {
                    return self.child(node, step);
                }
                let unescape = |step: &str| step.replace("~1", "/").replace("~0", "~");
                let decoded = unescape(&percent_decode_str(step).decode_utf8_lossy());
                self.child(node, &decoded)
                    .or_else(|| self.child(node, &unescape(step)))
            })
    }

    fn child(&mut self, node: Node<'a>, step: &str) -> Option<Node<'a>> {
        let child = match node.json {
            Json::Array(items) => items.get(step.parse::<usize>().ok()?),
            Json::Object(members) if members.len() > INDEXED_FROM => {
                let index = || members.iter().map(|(key, value)| (&**key, value)).collect();
                self.lookups
                    .keys
                    .entry(node.address())
                    .or_insert_with(index)
                    .get(step)
                    .copied()
            }
            other => other.get(step),
        };
        child.map(|json| node.at(json))
    }

    /// A schema by its `$id`, its `$anchor`, or its name among definitions.
    fn named(&mut self, root: Node<'a>, name: &str) -> Option<Node<'a>> {
        let names = self.lookups.names.entry(root.address()).or_insert_with(|| {
            let mut names = Index::default();
            collect_names(root.json, &mut names);
            names
        });
        names.get(name).map(|json| root.at(json))
    }
}

fn collect_names<'a>(json: &'a Json<'a>, names: &mut Index<'a>) {
    for (key, value) in json.members() {
        match (&**key, value) {
            ("$id" | "$anchor" | "$dynamicAnchor", Json::String(name)) => {
                names.entry(name).or_insert(json);
            }
            ("$defs" | "definitions" | "schemas", Json::Object(defined)) => {
                // A key whose value only points at the file of that name must not hide the file.
                for (name, schema) in defined
                    .iter()
                    .filter(|(_, schema)| schema.get("$ref").is_none())
                {
                    names.entry(name).or_insert(schema);
                }
            }
            _ => {}
        }
        collect_names(value, names);
    }
    for item in json.items() {
        collect_names(item, names);
    }
}
