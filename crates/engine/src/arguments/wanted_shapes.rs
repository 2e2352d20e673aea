//! Shows how a refused list or object should be laid out, which its tool may have had no room for.

use footbridge_check::{Fault, Problem, Step};
use indexmap::IndexMap;

use crate::compiled::CompiledAction;
use crate::tool::Shape;

/// More shapes, or longer ones, would bury the problems.
const MAX_SHAPES: usize = 3;
const SHAPE_LENGTH: usize = 700;
/// Many problems are mostly one mistake, made in each item of a list.
const PROBLEMS_LOOKED_AT: usize = 8;

impl CompiledAction {
    /// A line for each of the first values that have a wrong shape.
    pub(super) fn wanted_shapes(&self, problems: &[Problem]) -> Vec<String> {
        let of_shape = problems.iter().filter(|one| one.fault != Fault::Rule);
        let mut places = IndexMap::new();
        for problem in of_shape.take(PROBLEMS_LOOKED_AT) {
            let Some(slot) = problem.argument().and_then(|name| self.slot_named(name)) else {
                continue;
            };
            let argument = self.shape_of(slot);
            if let Some((path, shape)) = innermost(&argument, &problem.path) {
                let sketch = shape.sketch(SHAPE_LENGTH);
                places.entry(sketch).or_insert_with(|| Step::joined(path));
            }
            if places.len() == MAX_SHAPES {
                break;
            }
        }
        let line = |(sketch, place)| format!("{place}: wants {sketch}");
        places.into_iter().map(line).collect()
    }
}

/// The last list or object on the way to a problem, with its own path.
fn innermost<'s, 'g, 'p>(
    argument: &'s Shape<'g>,
    path: &'p [Step],
) -> Option<(&'p [Step], &'s Shape<'g>)> {
    if !argument.has_parts() {
        return None;
    }
    let mut shape = argument;
    let mut steps = 1;
    for step in path.iter().skip(1) {
        let inner = match step {
            Step::Field(name) => shape.field(name),
            Step::Item(_) => shape.item(),
        };
        let Some(inner) = inner.filter(|inner| inner.has_parts()) else {
            break;
        };
        shape = inner;
        steps += 1;
    }
    Some((path.get(..steps)?, shape))
}
