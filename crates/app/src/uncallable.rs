//! Operations that no agent could call, whatever the owner sets.

use footbridge_api::words::{self, any_in};
use footbridge_api::{BodyKind, Operation, Others, Schema, Schemas};

use crate::{LeftOut, Reason, inputs};

/// Why the operation can never be on.
pub fn uncallable(operation: &Operation, graph: &Schemas) -> Option<LeftOut> {
    match &operation.flaw {
        Some(flaw) => Some(LeftOut {
            reason: Reason::Unsupported,
            detail: format!("It cannot be called: {flaw}."),
        }),
        None => needs_file(operation, graph).then(|| LeftOut {
            reason: Reason::FileUpload,
            detail: "It needs a file, which an agent cannot send.".into(),
        }),
    }
}

fn needs_file(operation: &Operation, graph: &Schemas) -> bool {
    let Some(body) = &operation.body else {
        return false;
    };
    let schema = graph.combined(body.schema);
    if body.kind == BodyKind::File || (body.kind != BodyKind::Json && schema.is_file()) {
        return body.required != Some(false) || operation.method != "GET";
    }
    // Most forms have only plain fields, which a glance at each shows.
    let is_plain =
        |field: &Schema| field.format.is_none() && field.items.is_none() && field.all_of.is_empty();
    let mut fields = schema.members().flat_map(|member| &member.properties);
    if body.kind == BodyKind::Json
        || (schema.has_properties() && fields.all(|(_, id)| is_plain(&graph[*id])))
    {
        return false;
    }
    let properties = schema.properties();
    let files: Vec<_> = properties
        .iter()
        .filter(|(_, ids)| inputs::is_upload(body, &graph.combine(ids)))
        .map(|(name, _)| *name)
        .collect();
    let is_called_upload = operation
        .id
        .iter()
        .chain([&operation.summary])
        .any(|text| any_in("upload", &words::split(text)));
    let has_file_map = body.kind == BodyKind::Multipart
        && matches!(schema.others(), Others::Allowed(id) if graph.combined(id).is_file());
    (has_file_map && properties.is_empty())
        || (!files.is_empty()
            && (files.len() == properties.len()
                || is_called_upload
                || files.iter().any(|name| schema.required().contains(name))))
}
