//! Builds a tree from the indentation, dashes and sections of lines that no parser would accept.

use std::borrow::Cow;

use super::node::Node;
use super::source::MAX_DEPTH;
use crate::tree::Member;

/// How far in a line stands. A greater level is inside a lesser one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Level(usize);

impl Level {
    const TOP: Self = Self(0);
    pub const SECTION: Self = Self(1);

    pub fn of_line(column: usize) -> Self {
        Self(2 * column + 2)
    }

    /// A dash may stand directly below the name of its list.
    pub fn of_dash(column: usize) -> Self {
        Self(2 * column + 3)
    }
}

struct Block<'t> {
    level: Level,
    /// `None` for an item of a list, and empty for a block that adds no step to a path.
    name: Option<Cow<'t, str>>,
    members: Vec<Member<'t, Node<'t>>>,
    items: Vec<Node<'t>>,
}

pub(super) struct Outline<'t> {
    top: Block<'t>,
    open: Vec<Block<'t>>,
}

impl<'t> Block<'t> {
    fn new(level: Level, name: Option<Cow<'t, str>>) -> Self {
        Self {
            level,
            name,
            members: Vec::new(),
            items: Vec::new(),
        }
    }

    fn into_node(mut self) -> Node<'t> {
        if self.members.is_empty() {
            return Node::list(self.items);
        }
        if !self.items.is_empty() {
            self.members.push(("".into(), Node::list(self.items)));
        }
        Node::record(self.members)
    }
}

impl<'t> Outline<'t> {
    pub fn new() -> Self {
        Self {
            top: Block::new(Level::TOP, None),
            open: Vec::new(),
        }
    }

    fn innermost(&mut self) -> &mut Block<'t> {
        self.open.last_mut().unwrap_or(&mut self.top)
    }

    /// Ends the blocks that a line at this level is not inside of.
    pub fn return_to(&mut self, level: Level) {
        while let Some(mut block) = self.open.pop_if(|block| block.level >= level) {
            if block.members.is_empty() && block.items.is_empty() {
                continue;
            }
            match block.name.take() {
                Some(name) => self.add(name, block.into_node()),
                None => self.add_item(block.into_node()),
            }
        }
    }

    pub fn open(&mut self, level: Level, name: Option<Cow<'t, str>>) {
        if self.open.len() == MAX_DEPTH
            && let Some(deepest) = self.open.last()
        {
            self.return_to(deepest.level);
        }
        self.open.push(Block::new(level, name));
    }

    pub fn add(&mut self, name: Cow<'t, str>, node: Node<'t>) {
        self.innermost().members.push((name, node));
    }

    pub fn add_item(&mut self, node: Node<'t>) {
        self.innermost().items.push(node);
    }

    /// The name on the line above, if it still waits for its value.
    pub fn waiting_name(&self) -> Option<&str> {
        let block = self
            .open
            .last()
            .filter(|block| block.members.is_empty() && block.items.is_empty())?;
        block
            .name
            .as_deref()
            .filter(|name| !name.is_empty() && block.level > Level::SECTION)
    }

    pub fn finish(mut self) -> Node<'t> {
        self.return_to(Level::TOP);
        self.top.into_node()
    }
}
