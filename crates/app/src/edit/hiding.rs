//! The edits that hide fields and show them again.

use footbridge_api::words;
use footbridge_redact as redact;
use footbridge_redact::{ANCHOR, FieldSet, last_step, split_list, without_anchor};
use rustc_hash::FxHashSet;

use super::{ActionEdit, set_member};
use crate::{Action, App, Settings, has_field};

/// The fields in what a person typed. An entry that is `stored` as a whole can be undone as a
/// whole.
pub(super) fn fields_in<'e>(entry: &'e str, stored: &[String]) -> Vec<&'e str> {
    let fields: Vec<_> = split_list(entry).collect();
    // An empty entry is kept, so that the check of the draft refuses it with its reason.
    if fields.is_empty() || has_field(stored, entry) {
        vec![entry]
    } else {
        fields
    }
}

/// Takes a path out of a list, with or without its anchor.
fn forget(fields: &mut Vec<String>, field: &str) {
    fields.retain(|own| !without_anchor(own).eq_ignore_ascii_case(without_anchor(field)));
}

impl ActionEdit {
    /// The entries that these edits hide.
    pub fn hidden_by(edits: &[Self]) -> Vec<String> {
        let entry = |edit: &Self| {
            if let Self::Hide(entry) = edit {
                Some(entry.clone())
            } else {
                None
            }
        };
        edits.iter().filter_map(entry).collect()
    }
}

impl Settings {
    pub fn hide(&mut self, entry: &str) {
        for field in fields_in(entry, &[]) {
            set_member(&mut self.hidden, field, true);
            set_member(&mut self.unhidden, field, false);
            forget(&mut self.shown, field);
        }
    }

    /// `everywhere` holds the fields that the whole app hides.
    pub(super) fn show(&mut self, entry: &str, everywhere: &[String]) {
        for field in fields_in(entry, &self.hidden) {
            let anchored = format!("{ANCHOR}{}", without_anchor(field));
            let is_hidden_everywhere = has_field(everywhere, field);
            let was_hidden = has_field(&self.hidden, field)
                || has_field(&self.hidden, &anchored)
                || (is_hidden_everywhere && !has_field(&self.unhidden, field));
            set_member(&mut self.hidden, field, false);
            set_member(&mut self.hidden, &anchored, false);
            set_member(&mut self.unhidden, field, is_hidden_everywhere);
            set_member(
                &mut self.shown,
                field,
                !was_hidden || redact::is_secret(field),
            );
        }
    }
}

impl App {
    /// Hides one or several fields in every action, or ends that.
    pub fn hide_everywhere(&mut self, entry: &str, is_hidden: bool) -> Result<(), String> {
        for field in fields_in(entry, &self.settings.hidden) {
            if !is_hidden && !has_field(&self.settings.hidden, field) {
                return Err(format!(
                    "{field} is not hidden for the whole app. To show it in one action, use \
                    footbridge action with --show"
                ));
            }
            set_member(&mut self.settings.hidden, field, is_hidden);
            for action in &mut self.actions {
                set_member(&mut action.settings.unhidden, field, false);
            }
        }
        Ok(())
    }

    /// Makes these the fields that every action hides. It touches only what differs, since hiding a
    /// field anew undoes the actions' exceptions to it. Gives the fields that are new.
    pub fn hide_only(&mut self, entries: &[String]) -> Result<Vec<String>, String> {
        let before = self.settings.hidden.clone();
        let after: Vec<_> = entries
            .iter()
            .flat_map(|entry| split_list(entry))
            .map(str::to_owned)
            .collect();
        for field in before.iter().filter(|field| !has_field(&after, field)) {
            self.hide_everywhere(field, false)?;
        }
        let added: Vec<_> = after
            .into_iter()
            .filter(|field| !has_field(&before, field))
            .collect();
        for field in &added {
            self.hide_everywhere(field, true)?;
        }
        Ok(added)
    }

    /// A sentence for each field in `entries` that the docs list in no answer: of the action with
    /// this name, or of any action.
    pub fn undocumented_fields(&self, action: Option<&str>, entries: &[String]) -> Vec<String> {
        if entries.is_empty() {
            return Vec::new();
        }
        let own = action.and_then(|name| self.actions.get(self.position(name).ok()?));
        let known = self.field_names(own.map_or(&self.actions, std::slice::from_ref));
        let place = own.map_or("any answer".into(), |own| {
            format!("the answer of {}", own.settings.name)
        });
        let mut sentences = Vec::new();
        for field in entries.iter().flat_map(|entry| split_list(entry)) {
            let set = FieldSet::new([&field.to_owned()]);
            let is_known = |step: &str| known.iter().any(|name| name.eq_ignore_ascii_case(step));
            if set
                .paths()
                .all(|path| is_known(path) || path.split('.').all(is_known))
            {
                continue;
            }
            let meant = words::nearest(last_step(field), known.iter().copied());
            let advice = meant.map_or("Check its spelling.".into(), |meant| {
                format!("Did you mean {meant}?")
            });
            sentences.push(format!(
                "The docs list no field {field:.80} in {place}, so it may hide nothing. {advice}"
            ));
        }
        sentences
    }

    /// The names of the fields in these actions' answers, at any depth.
    fn field_names(&self, actions: &[Action]) -> FxHashSet<&str> {
        let answers = actions
            .iter()
            .filter_map(|action| action.operation.response.as_ref()?.schema);
        let mut waiting: Vec<_> = answers.map(|id| self.schemas.combined(id)).collect();
        let mut seen = FxHashSet::default();
        let mut names = FxHashSet::default();
        while let Some(schema) = waiting.pop() {
            if !seen.insert(schema.ids().to_vec()) {
                continue;
            }
            waiting.extend(schema.branches());
            waiting.push(schema.items());
            for (name, ids) in schema.properties() {
                names.insert(name);
                waiting.push(self.schemas.combine(&ids));
            }
        }
        names
    }
}
