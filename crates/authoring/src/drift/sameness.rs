//! Whether two operations from different sources say the same.

use std::collections::HashSet;

use footbridge_api::{Operation, SchemaId, Schemas};

/// Whether two operations say the same, wherever they stand in their sources. `known` remembers
/// pairs of schemas from one call to the next.
pub(crate) fn is_same(
    (one, one_graph): (&Operation, &Schemas),
    (other, other_graph): (&Operation, &Schemas),
    known: &mut HashSet<(SchemaId, SchemaId)>,
) -> bool {
    if outline(one) != outline(other) {
        return false;
    }
    let pairs = one.schemas().copied().zip(other.schemas().copied());
    one_graph.same_as(other_graph, pairs.collect(), known)
}

/// The operation without its schemas and its lines in the source.
fn outline(operation: &Operation) -> Operation<()> {
    let without_lines = Operation {
        line: None,
        input_lines: Default::default(),
        ..operation.clone()
    };
    without_lines.map_schemas(drop)
}
