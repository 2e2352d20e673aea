//! Operations that no agent could call, whatever the owner sets.

use footbridge_api::words::{self, any_in};
use footbridge_api::{BodyKind, Combined, Operation, Others, Schema, Schemas};

use crate::{LeftOut, Reason, inputs};

/// Why the operation can never be on.
pub fn uncallable(operation: &Operation, graph: &Schemas) -> Option<LeftOut> {
    if let Some(flaw) = &operation.flaw {
        return Some(LeftOut {
            reason: Reason::Unsupported,
            detail: format!("It cannot be called: {flaw}."),
        });
    }
    if needs_file(operation, graph) {
        return Some(LeftOut {
            reason: Reason::FileUpload,
            detail: "It needs a file, which an agent cannot send.".into(),
        });
    }
    None
}

fn needs_file(operation: &Operation, graph: &Schemas) -> bool {
    let Some(body) = &operation.body else {
        return false;
    };
    if body.kind == BodyKind::Json {
        return false;
    }
    let schema = graph.combined(body.schema);
    if body.kind == BodyKind::File || schema.is_file() {
        return body.required != Some(false) || operation.method != "GET";
    }
    if has_only_plain_fields(&schema) {
        return false;
    }

    let properties = schema.properties();
    if properties.is_empty() {
        let takes_any_files =
            matches!(schema.others(), Others::Allowed(id) if graph.combined(id).is_file());
        return body.kind == BodyKind::Multipart && takes_any_files;
    }
    let files: Vec<_> = properties
        .iter()
        .filter(|(_, ids)| inputs::is_upload(body, &graph.combine(ids)))
        .map(|(name, _)| *name)
        .collect();
    if files.is_empty() {
        return false;
    }
    files.len() == properties.len()
        || is_called_upload(operation)
        || files.iter().any(|name| schema.required().contains(name))
}

/// Most forms have only plain fields, which a glance at each shows.
fn has_only_plain_fields(form: &Combined<'_>) -> bool {
    let is_plain =
        |field: &Schema| field.format.is_none() && field.items.is_none() && field.all_of.is_empty();
    let mut fields = form.members().flat_map(|member| &member.properties);
    form.has_properties() && fields.all(|(_, id)| is_plain(&form.graph()[*id]))
}

fn is_called_upload(operation: &Operation) -> bool {
    let mut names = operation.id.iter().chain([&operation.summary]);
    names.any(|name| any_in("upload", &words::split(name)))
}
