//! Which blocks of a page are about which endpoint.

use lazy_regex::regex_is_match;

use super::blocks::{Block, Kind};
use super::naming::{Naming, Standing};
use super::section;
use crate::observed::Endpoint;

/// Endpoints that are declared together share one section, and each reads all of it.
const MAX_SHARING: usize = 8;

/// A page's headings and endpoints. Every number is a position among its blocks.
struct Outline<'b> {
    blocks: &'b [Block],
    /// For each block, the nearest heading at or above it that is not generic.
    headings: Vec<Option<usize>>,
    /// The block of each endpoint that has a section, in order.
    starts: Vec<usize>,
}

/// A section runs from the heading above an endpoint to the next endpoint, or the next heading that
/// is no deeper. `endpoints` has one for each of `namings`.
pub(super) fn read_sections(blocks: &[Block], namings: &[Naming], endpoints: &mut [Endpoint]) {
    let outline = Outline::new(blocks, namings);
    for (naming, endpoint) in namings.iter().zip(endpoints) {
        if !has_section(naming) {
            continue;
        }
        let own_heading = outline.own_heading(naming.block);
        if endpoint.operation.summary.is_empty()
            && own_heading != Some(naming.block)
            && let Some(heading) = own_heading.and_then(|at| blocks.get(at))
        {
            endpoint.operation.summary = heading.text.trim_end_matches(':').replace('`', "");
        }
        if outline.endpoints_in(naming.block) <= MAX_SHARING {
            let start = own_heading.map_or(naming.block, |at| at + 1);
            let end = outline.section_end(naming.block);
            section::read(endpoint, blocks.get(start..end).unwrap_or_default());
        }
    }
}

fn has_section(naming: &Naming) -> bool {
    matches!(naming.standing, Standing::Declared | Standing::Example)
}

impl<'b> Outline<'b> {
    fn new(blocks: &'b [Block], namings: &[Naming]) -> Self {
        let mut headings = Vec::with_capacity(blocks.len());
        let mut nearest = None;
        for (at, block) in blocks.iter().enumerate() {
            if matches!(block.kind, Kind::Heading(_)) && !is_generic(&block.text) {
                nearest = Some(at);
            }
            headings.push(nearest);
        }
        let with_section = namings.iter().filter(|naming| has_section(naming));
        let mut starts: Vec<_> = with_section.map(|naming| naming.block).collect();
        starts.sort();
        Self {
            blocks,
            headings,
            starts,
        }
    }

    fn heading_above(&self, block: usize) -> Option<usize> {
        *self.headings.get(block)?
    }

    fn endpoints_before(&self, block: usize) -> usize {
        self.starts.partition_point(|start| *start < block)
    }

    fn endpoints_in(&self, block: usize) -> usize {
        self.endpoints_before(block + 1) - self.endpoints_before(block)
    }

    /// The heading above an endpoint's block, unless an earlier endpoint stands under it too.
    fn own_heading(&self, block: usize) -> Option<usize> {
        let heading = self.heading_above(block)?;
        let is_shared = self.endpoints_before(block) > self.endpoints_before(heading);
        (!is_shared).then_some(heading)
    }

    /// The first block after an endpoint's that is not about it.
    fn section_end(&self, block: usize) -> usize {
        let limit = self.next_section(block);
        let heading = self.heading_above(block).and_then(|at| self.blocks.get(at));
        let Some(Kind::Heading(level)) = heading.map(|heading| heading.kind) else {
            return limit;
        };
        let is_end = |at: &usize| {
            self.blocks
                .get(*at)
                .is_some_and(|later| ends_section(later, level))
        };
        (block + 1..limit).find(is_end).unwrap_or(limit)
    }

    /// Where the next endpoint's section starts, or else the page ends.
    fn next_section(&self, block: usize) -> usize {
        let Some(&next) = self.starts.get(self.endpoints_before(block + 1)) else {
            return self.blocks.len();
        };
        let heading = self.heading_above(next).filter(|heading| *heading > block);
        heading.unwrap_or(next)
    }
}

/// Whether a block is a heading that leaves a section whose own heading has this level.
fn ends_section(block: &Block, level: u8) -> bool {
    matches!(block.kind, Kind::Heading(own) if own <= level)
        && !is_generic(&block.text)
        && !section::is_part(&block.text)
}

/// Whether a heading, such as "Request", could stand above any endpoint.
fn is_generic(text: &str) -> bool {
    regex_is_match!(
        r"(?xi-u) ^ (http\ |example\ |sample\ )?
        (request|endpoint|url|definition|usage|syntax|example|method|resource\ url|curl) s? :? $",
        text
    )
}
