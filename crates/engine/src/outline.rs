//! An action's inputs and its answer's fields, laid out for an editor.

use footbridge_api::{Combined, Operation, Place, SchemaId, Schemas, Types};
use footbridge_app::{ActionEdit, InputSettings, has_field, named_inputs, text};
use footbridge_redact as redact;
use footbridge_redact::{ANCHOR, FieldSet, Trail, without_anchor};

use crate::CompiledAction;
use crate::slot::Slot;

const MAX_FIELDS: usize = 400;
const MAX_DEPTH: usize = 4;

#[derive(Debug, Clone)]
pub struct FieldNode {
    pub name: String,
    pub path: String,
    pub is_hidden: bool,
    pub is_untrusted: bool,
    pub children: Vec<FieldNode>,
    /// Where the field holds the same kind of record as one around it: what the paths of that
    /// record's fields begin with.
    pub(crate) repeats: Option<String>,
}

impl FieldNode {
    /// Whether an entry in the owner's settings is this field's path.
    pub fn is_named_by(&self, entry: &str) -> bool {
        without_anchor(entry) == self.path
    }

    /// Every field of a tree, each before those inside it.
    pub fn flattened(nodes: &[Self]) -> Vec<&Self> {
        let mut all = Vec::new();
        for node in nodes {
            all.push(node);
            all.extend(Self::flattened(&node.children));
        }
        all
    }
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

impl CompiledAction {
    pub fn input_outline(&self) -> Vec<InputOutline> {
        let (action, graph) = (self.action(), &self.app.schemas);
        let outline = |((name, input), slot): ((String, footbridge_app::inputs::Input), &Slot)| {
            let settings = action
                .settings
                .inputs
                .get(&input.key())
                .cloned()
                .unwrap_or_default();
            InputOutline {
                key: input.key(),
                name,
                description: text::shorten(
                    &text::plain(input.description(&action.operation, graph)),
                    200,
                ),
                required: input.required,
                is_in_path: input.place == Place::Path,
                is_editable: slot.is_listed() || settings.pinned.is_some(),
                settings,
            }
        };
        named_inputs(action, graph)
            .into_iter()
            .zip(&self.slots)
            .map(outline)
            .collect()
    }

    pub fn field_outline(&self) -> Vec<FieldNode> {
        let mut tree = documented_fields(&self.action().operation, &self.app.schemas);
        self.mark_fields(&mut tree, None);
        tree
    }

    fn mark_fields(&self, nodes: &mut [FieldNode], parent: Option<&Trail<'_>>) {
        let hidden = &self.hiding.hidden;
        for node in nodes {
            let trail = Trail {
                name: &node.name,
                parent,
            };
            let is_shown = self.hiding.shown.has(&trail) && !hidden.has_anchored(&trail);
            node.is_hidden = !is_shown && (node.is_hidden || hidden.has(&trail));
            node.is_untrusted = self.untrusted.has(&trail);
            self.mark_fields(&mut node.children, Some(&trail));
        }
    }
}

/// The fields that the docs describe, of which only those with a secret's name are hidden.
pub(crate) fn documented_fields(operation: &Operation, graph: &Schemas) -> Vec<FieldNode> {
    let Some(answer) = operation
        .response
        .as_ref()
        .and_then(|response| response.schema)
    else {
        return Vec::new();
    };
    Walk {
        open: Vec::new(),
        room: MAX_FIELDS,
    }
    .fields_of(&record_in(graph.combined(answer)), "")
}

struct Walk {
    /// The records around the current one, each with what the paths of its fields begin with.
    open: Vec<(Vec<SchemaId>, String)>,
    room: usize,
}

impl Walk {
    fn fields_of(&mut self, record: &Combined<'_>, parent: &str) -> Vec<FieldNode> {
        if self.open.len() == MAX_DEPTH || self.room == 0 {
            return Vec::new();
        }
        let mut properties = record.properties();
        for branch in record.branches() {
            properties.extend(branch.properties());
        }
        properties.truncate(MAX_FIELDS);
        self.room = self.room.saturating_sub(properties.len());
        self.open.push((record.ids().to_vec(), parent.to_owned()));
        let mut nodes = Vec::new();
        for (name, ids) in properties {
            nodes.push(self.field(name, parent, record.graph().combine(&ids)));
        }
        self.open.pop();
        nodes
    }

    fn field(&mut self, name: &str, parent: &str, schema: Combined<'_>) -> FieldNode {
        let path = format!("{parent}{name}");
        let is_hidden = redact::is_secret(name) && schema.likely_types().has(Types::STRING);
        let record = record_in(schema);
        let repeats = self
            .open
            .iter()
            .find(|(ids, _)| ids == record.ids())
            .map(|(_, above)| above.clone());
        let children = if repeats.is_some() {
            Vec::new()
        } else {
            self.fields_of(&record, &format!("{path}."))
        };
        FieldNode {
            name: name.to_owned(),
            path,
            is_hidden,
            is_untrusted: false,
            children,
            repeats,
        }
    }
}

fn record_in(schema: Combined<'_>) -> Combined<'_> {
    if schema.likely_types() == Types::ARRAY {
        schema.items()
    } else {
        schema
    }
}

impl CompiledAction {
    /// The edits after which exactly the `ticked` fields of the outline are hidden. A box stands for
    /// its own field, and not for others of the same name.
    pub fn edits_to_hide(&self, ticked: &[String]) -> Vec<ActionEdit> {
        let tree = self.field_outline();
        let nodes = FieldNode::flattened(&tree);
        let anchored = |node: &FieldNode| format!("{ANCHOR}{}", node.path);
        let entries: Vec<_> = self
            .app
            .hidden_in(&self.action().settings)
            .cloned()
            .collect();
        let mut edits = Vec::new();
        let mut undone = Vec::new();
        for node in nodes
            .iter()
            .filter(|node| node.is_hidden && !ticked.contains(&node.path))
        {
            if has_field(&entries, &node.path) {
                undone.push(node.path.clone());
                edits.push(ActionEdit::Show(node.path.clone()));
                continue;
            }
            edits.push(ActionEdit::Show(anchored(node)));
            // With its own entry gone, a wider one may still hide the field, which then needs an exception.
            let wider = FieldSet::new(entries.iter().filter(|entry| !entry.starts_with(ANCHOR)));
            if has_field(&entries, &anchored(node)) && wider.has_path(&node.path) {
                edits.push(ActionEdit::Show(anchored(node)));
            }
        }
        let undone = FieldSet::new(&undone);
        for node in nodes.iter().filter(|node| ticked.contains(&node.path)) {
            if !node.is_hidden || undone.has_path(&node.path) {
                edits.push(ActionEdit::Hide(anchored(node)));
            }
        }
        edits
    }
}
