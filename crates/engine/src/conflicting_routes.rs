//! Other endpoints that a path value could lead to.
//!
//! `GET /users/{name}` with the name `export` is `GET /users/export` to the server. So is a value
//! with a slash in it, on the many servers that decode `%2F` before they route.

use footbridge_api::{Operation, Part, Template};
use indexmap::IndexMap;
use percent_encoding::percent_decode_str;
use rustc_hash::FxHashMap;

/// The paths of all of an app's operations, as a tree of segments that its actions share.
#[derive(Debug, Default)]
pub struct ConflictingRoutes {
    /// For each method and server, a position among the nodes.
    roots: IndexMap<(String, Option<String>), usize>,
    nodes: Vec<Node>,
    /// In the source's order, each as written and as parsed.
    paths: Vec<(String, Template)>,
    /// The most segments in a path.
    depth: usize,
}

/// Each edge leads to a position among the nodes.
#[derive(Debug, Default)]
struct Node {
    fixed: FxHashMap<String, usize>,
    /// Segments with a placeholder, whatever it is called.
    open: IndexMap<Vec<Part>, usize>,
    /// The first of the paths that end here.
    path: Option<usize>,
}

impl Node {
    /// Where the edge for `segment` leads. One that is new leads to `next`.
    fn edge(&mut self, segment: &[Part], next: usize) -> usize {
        if has_no_input(segment) {
            let text = segment.iter().filter_map(Part::text).collect();
            *self.fixed.entry(text).or_insert(next)
        } else {
            let parts = segment.iter().map(unnamed).collect();
            *self.open.entry(parts).or_insert(next)
        }
    }

    /// Where the edges lead that a segment with this text could take.
    fn next(&self, text: &str) -> impl Iterator<Item = usize> {
        let open = self.open.iter().filter(|(parts, _)| matches(parts, text));
        open.map(|(_, next)| next)
            .chain(self.fixed.get(text))
            .copied()
    }
}

/// A path with its values in it.
pub(crate) struct BoundPath<'b> {
    pub operation: &'b Operation,
    pub template: &'b Template,
    pub path: &'b str,
    /// The position of the segment whose value may have brought slashes of its own.
    pub spanning: Option<usize>,
}

impl ConflictingRoutes {
    pub fn new<'a>(operations: impl Iterator<Item = &'a Operation>) -> Self {
        let mut routes = Self::default();
        for operation in operations {
            routes.add(operation);
        }
        routes
    }

    fn add(&mut self, operation: &Operation) {
        let template = Template::parse(&operation.path);
        let group = (operation.method.clone(), operation.server.clone());
        let mut at = *self.roots.entry(group).or_insert(self.nodes.len());
        self.make_node(at);
        for segment in &template.segments {
            let next = self.nodes.len();
            let Some(node) = self.nodes.get_mut(at) else {
                return;
            };
            at = node.edge(segment, next);
            self.make_node(at);
        }
        if let Some(node) = self.nodes.get_mut(at) {
            node.path.get_or_insert(self.paths.len());
        }
        self.depth = self.depth.max(template.segments.len());
        self.paths.push((operation.path.clone(), template));
    }

    fn make_node(&mut self, at: usize) {
        if at == self.nodes.len() {
            self.nodes.push(Node::default());
        }
    }

    /// The endpoint that would take a path from the one that it was built for.
    pub(crate) fn conflict_with(&self, bound: &BoundPath<'_>) -> Option<&str> {
        let operation = bound.operation;
        let own = bound.template;
        let is_own_group = |(method, server): &(String, Option<String>)| {
            *method == operation.method && *server == operation.server
        };
        let (_, &root) = self.roots.iter().find(|(key, _)| is_own_group(key))?;
        let decoded = percent_decode_str(bound.path).decode_utf8_lossy();
        let segments: Vec<_> = decoded.split('/').skip(1).collect();
        let is_longer = segments.len() != own.segments.len();
        let mut found = self.first(root, &segments, |other| {
            is_longer || is_more_specific(other, own)
        });
        // To most servers, an address with an empty last value is the address without it.
        if let Some((&"", shorter)) = segments.split_last()
            && own.segments.last().is_some_and(|last| !last.is_empty())
        {
            found = found.or_else(|| self.first(root, shorter, |_| true));
        }
        found.or_else(|| self.conflict_at_the_end(root, bound))
    }

    /// Where one value may hold slashes, so may the value that another endpoint has in its place:
    /// `a/b/history` in `/files/{path}` is `a/b` in `/files/{path}/history`.
    fn conflict_at_the_end(&self, root: usize, bound: &BoundPath<'_>) -> Option<&str> {
        let at = bound.spanning?;
        let decode = |segment| percent_decode_str(segment).decode_utf8_lossy();
        let segments: Vec<_> = bound.path.split('/').skip(1).map(decode).collect();
        let (before, rest) = segments.split_at_checked(at)?;
        let own_text = fixed_length(bound.template.segments.get(at..)?);
        let says_more = |other: &Template| {
            other
                .segments
                .get(at)
                .is_some_and(|segment| !has_no_input(segment))
                && other
                    .segments
                    .get(at..)
                    .is_some_and(|end| fixed_length(end) > own_text)
        };
        (0..rest.len().min(self.depth)).find_map(|kept| {
            let (value, after) = rest.split_at(rest.len() - kept);
            let value = [value.join("/").into()];
            let reading: Vec<_> = before
                .iter()
                .chain(&value)
                .chain(after)
                .map(|segment| &**segment)
                .collect();
            self.first(root, &reading, says_more)
        })
    }

    /// The first path in the source that the segments fit and that `conflicts`.
    fn first(
        &self,
        root: usize,
        segments: &[&str],
        conflicts: impl Fn(&Template) -> bool,
    ) -> Option<&str> {
        let mut reached = vec![self.nodes.get(root)?];
        for segment in segments.iter().take(self.depth + 1) {
            let next = reached.iter().flat_map(|node| node.next(segment));
            reached = next.filter_map(|next| self.nodes.get(next)).collect();
        }
        let mut ends: Vec<_> = reached.iter().filter_map(|node| node.path).collect();
        ends.sort_unstable();
        let mut paths = ends.into_iter().filter_map(|end| self.paths.get(end));
        let (written, _) = paths.find(|(_, template)| conflicts(template))?;
        Some(written)
    }
}

fn unnamed(part: &Part) -> Part {
    match part {
        Part::Text(_) => part.clone(),
        Part::Input { .. } => Part::Input {
            name: String::new(),
            spans: false,
        },
    }
}

fn fixed_length(segments: &[Vec<Part>]) -> usize {
    segments
        .iter()
        .flatten()
        .filter_map(Part::text)
        .map(str::len)
        .sum()
}

fn has_no_input(segment: &[Part]) -> bool {
    segment.iter().all(|part| part.input().is_none())
}

/// Routers prefer fixed text to a placeholder, from left to right.
fn is_more_specific(other: &Template, own: &Template) -> bool {
    let fixedness = |segment: &Vec<Part>| {
        let length = fixed_length(std::slice::from_ref(segment));
        (has_no_input(segment), length)
    };
    let others = other.segments.iter().map(fixedness);
    others.gt(own.segments.iter().map(fixedness))
}

/// Whether a segment's text fits its parts. A placeholder takes at least one character.
fn matches(parts: &[Part], text: &str) -> bool {
    let mut rest = text;
    let mut after_input = false;
    for (at, part) in parts.iter().enumerate() {
        let Some(fixed) = part.text() else {
            after_input = true;
            continue;
        };
        let from = if after_input {
            rest.ceil_char_boundary(1)
        } else {
            0
        };
        let tail = rest.get(from..).unwrap_or_default();
        let found = if after_input && at + 1 == parts.len() {
            tail.rfind(fixed)
        } else {
            tail.find(fixed)
        };
        match found {
            Some(start) if after_input || start == 0 => {
                rest = tail.get(start + fixed.len()..).unwrap_or_default()
            }
            _ => return false,
        }
        after_input = false;
    }
    rest.is_empty() != after_input
}
