//! An action's inputs and its answer's fields, laid out for an editor.

use footbridge_api::{Combined, Place, SchemaId, Types};

use crate::slot::Slot;
use crate::{Compiled, InputSettings, secrets, text, tool};

const MAX_FIELDS: usize = 400;
const MAX_DEPTH: usize = 4;

#[derive(Debug, Clone)]
pub struct FieldNode {
    pub name: String,
    pub path: String,
    pub is_hidden: bool,
    pub is_untrusted: bool,
    pub children: Vec<FieldNode>,
}

#[derive(Debug, Clone)]
pub struct InputOutline {
    pub key: String,
    /// What agents call it.
    pub name: String,
    /// The docs' own.
    pub description: String,
    pub required: bool,
    pub is_in_path: bool,
    /// False where the credential, the paging or the source fills it.
    pub is_editable: bool,
    pub settings: InputSettings,
}

impl Compiled {
    pub fn input_outline(&self) -> Vec<InputOutline> {
        let (action, graph) = (self.action(), &self.app.schemas);
        let outline = |((name, input), slot): ((String, crate::inputs::Input), &Slot)| {
            let settings = action.settings.inputs.get(&input.key()).cloned().unwrap_or_default();
            InputOutline {
                key: input.key(),
                name,
                description: text::shorten(&text::plain(input.description(&action.operation, graph)), 200),
                required: input.required,
                is_in_path: input.place == Place::Path,
                is_editable: slot.is_listed() || settings.pinned.is_some(),
                settings,
            }
        };
        tool::named_inputs(action, graph).into_iter().zip(&self.slots).map(outline).collect()
    }

    pub fn field_outline(&self) -> Vec<FieldNode> {
        let answer = self.action().operation.response.as_ref().and_then(|response| response.schema);
        answer
            .map(|id| {
                self.fields_of(&self.app.schemas.combined(id), "", &mut Vec::new(), &mut MAX_FIELDS.clone())
            })
            .unwrap_or_default()
    }

    /// Whether the docs describe the answer, and no field of it has this name.
    pub fn lacks_field(&self, field: &str) -> bool {
        fn has(nodes: &[FieldNode], name: &str) -> bool {
            nodes.iter().any(|node| node.name.eq_ignore_ascii_case(name) || has(&node.children, name))
        }
        let outline = self.field_outline();
        !outline.is_empty() && !has(&outline, field.trim().rsplit('.').next().unwrap_or_default())
    }

    fn fields_of(
        &self,
        schema: &Combined<'_>,
        parent: &str,
        open: &mut Vec<Vec<SchemaId>>,
        room: &mut usize,
    ) -> Vec<FieldNode> {
        let record = if schema.likely_types() == Types::ARRAY { schema.items() } else { schema.clone() };
        if open.len() == MAX_DEPTH || *room == 0 || open.iter().any(|ids| ids == record.ids()) {
            return Vec::new();
        }
        let mut properties = record.properties();
        record.branches().for_each(|branch| properties.extend(branch.properties()));
        properties.truncate(MAX_FIELDS);
        *room = room.saturating_sub(properties.len());
        open.push(record.ids().to_vec());
        let node = |(name, ids): (&str, Vec<SchemaId>)| {
            let (path, property) = (format!("{parent}{name}"), record.graph().combine(&ids));
            let is_secret = secrets::is_secret(name) && property.likely_types().has(Types::STRING);
            FieldNode {
                is_hidden: !self.hiding.shown.has_path(&path)
                    && (is_secret || self.hiding.hidden.has_path(&path)),
                is_untrusted: self.untrusted.has_path(&path),
                children: self.fields_of(&property, &format!("{path}."), open, room),
                name: name.to_owned(),
                path,
            }
        };
        let nodes = properties.into_iter().map(node).collect();
        open.pop();
        nodes
    }
}
