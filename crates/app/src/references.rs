//! Gives an app's actions their ids, and finds the action that an id stands for.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use crate::action::{Action, Preview};
use crate::app::App;
use crate::ids::{self, ActionId, ActionRef, Applicant};
use crate::succession::inherited_ids;

/// A preview as reports and exported files have it.
#[derive(Debug, Serialize)]
pub struct ShownPreview<'a> {
    pub endpoint: String,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub fields: &'a [String],
}

impl App {
    /// The action with this id, and its position.
    pub fn with_id(&self, id: &ActionId) -> Option<(usize, &Action)> {
        let mut actions = self.actions.iter().enumerate();
        actions.find(|(_, action)| action.id == *id)
    }

    /// The position of the action referred to.
    pub fn referred_to(&self, reference: &ActionRef) -> Option<usize> {
        let ActionRef { id, name } = reference;
        if let Some((position, _)) = self.with_id(id) {
            return Some(position);
        }
        // In another release, the action may have shared its endpoint, or had it to itself.
        let qualified = id.qualified(name);
        self.actions.iter().position(|action| {
            let was_alone = action.settings.name == *name && action.id.qualified(name) == *id;
            action.id == qualified || was_alone
        })
    }

    /// Gives an id to each action that has none, and to each preview that names its read otherwise.
    pub fn assign_ids(&mut self) {
        self.assign_ids_but(FxHashSet::default());
        self.resolve_preview_addresses();
    }

    fn assign_ids_but(&mut self, taken: FxHashSet<ActionId>) {
        if !self.actions.iter().any(|action| action.id.is_missing()) {
            return;
        }
        let applicants: Vec<_> = self.actions.iter().map(applicant).collect();
        let ids = ids::assigned(&applicants, taken);
        for (action, id) in self.actions.iter_mut().zip(ids) {
            action.id = id;
        }
    }

    /// The ids that the actions would get if they had none.
    pub(crate) fn default_ids(&self) -> Vec<ActionId> {
        let id = &ActionId::default();
        let without_id = |action| Applicant {
            id,
            ..applicant(action)
        };
        let applicants: Vec<_> = self.actions.iter().map(without_id).collect();
        ids::assigned(&applicants, FxHashSet::default())
    }

    /// For an app that takes the place of `old`: what referred to an action there refers to its
    /// successor here, and never to another.
    pub fn take_over_ids(&mut self, old: &App) {
        let inherited = inherited_ids(&self.actions, &old.actions);
        let mut ids_before = Vec::new();
        for (action, id) in self.actions.iter_mut().zip(inherited) {
            ids_before.push(std::mem::replace(&mut action.id, id.unwrap_or_default()));
        }
        self.assign_ids_but(old.actions.iter().map(|one| one.id.clone()).collect());
        let ids_now = self.actions.iter().map(|action| action.id.clone());
        let changes: FxHashMap<_, _> = ids_before.into_iter().zip(ids_now).collect();
        self.redirect_previews(|read| changes.get(read).cloned());
    }

    /// How an owner would name a preview's read: by its endpoint, or by its name where the endpoint
    /// would mean an earlier action.
    pub(crate) fn address_of(&self, preview: &Preview) -> String {
        let Some((position, read)) = self.with_id(&preview.read) else {
            return preview.read.to_string();
        };
        let own = &read.operation;
        let mut earlier = self.actions.iter().take(position).map(|one| &one.operation);
        if earlier.any(|other| other.method == own.method && other.path == own.path) {
            return read.settings.name.clone();
        }
        own.endpoint()
    }

    pub fn shown_preview<'a>(&self, preview: &'a Preview) -> ShownPreview<'a> {
        ShownPreview {
            endpoint: self.address_of(preview),
            fields: &preview.fields,
        }
    }

    fn resolve_preview_addresses(&mut self) {
        let mut all_settings = self.actions.iter().map(|action| &action.settings);
        if all_settings.all(|settings| settings.preview.is_none()) {
            return;
        }
        let mut ids = FxHashMap::default();
        for action in &self.actions {
            for address in [action.operation.endpoint(), action.settings.name.clone()] {
                ids.entry(address).or_insert(action.id.clone());
            }
        }
        // An id is never an address: it has a space, and no slash after the method.
        self.redirect_previews(|read| ids.get(read.as_str()).cloned());
    }

    fn redirect_previews(&mut self, new_id: impl Fn(&ActionId) -> Option<ActionId>) {
        for action in &mut self.actions {
            if let Some(preview) = &mut action.settings.preview
                && let Some(id) = new_id(&preview.read)
            {
                preview.read = id;
            }
        }
    }
}

fn applicant(action: &Action) -> Applicant<'_> {
    Applicant {
        id: &action.id,
        endpoint: action.operation.identity(),
        name: &action.settings.name,
    }
}
