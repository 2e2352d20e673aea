//! Gives an app's actions their ids, and finds the action that an id stands for.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use crate::action::{Action, Preview};
use crate::app::App;
use crate::ids::{self, ActionId, ActionRef, Applicant};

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
        let by_name = || self.with_id(&reference.id.qualified(&reference.name));
        let (position, _) = self.with_id(&reference.id).or_else(by_name)?;
        Some(position)
    }

    /// Gives an id to each action that has none. A preview that names its read by the endpoint, as
    /// an exported file does, gets the id of the first action there.
    pub fn assign_ids(&mut self) {
        if self.actions.iter().any(|action| action.id.is_missing()) {
            let applicants: Vec<_> = self.actions.iter().map(applicant).collect();
            let ids = ids::assigned(&applicants);
            for (action, id) in self.actions.iter_mut().zip(ids) {
                action.id = id;
            }
        }
        self.resolve_preview_endpoints();
    }

    /// The ids that the actions would get if they had none, which an exported file need not state.
    pub fn default_ids(&self) -> Vec<ActionId> {
        let id = &ActionId::default();
        let without_id = |action| Applicant {
            id,
            ..applicant(action)
        };
        ids::assigned(&self.actions.iter().map(without_id).collect::<Vec<_>>())
    }

    /// For an app that takes the place of `old`: each action at an endpoint of `old` takes over the
    /// id there, so that what referred to the old action refers to it.
    pub fn take_over_ids(&mut self, old: &App) {
        let counterparts = self.counterparts(old.actions.iter().map(|action| &action.operation));
        let mut ids_before = Vec::new();
        for (action, counterpart) in self.actions.iter_mut().zip(counterparts) {
            let inherited = counterpart.and_then(|position| old.actions.get(position));
            let id = inherited.map(|old| old.id.clone()).unwrap_or_default();
            ids_before.push(std::mem::replace(&mut action.id, id));
        }
        self.assign_ids();
        let ids_now = self.actions.iter().map(|action| action.id.clone());
        let changes: FxHashMap<_, _> = ids_before.into_iter().zip(ids_now).collect();
        self.redirect_previews(|read| changes.get(read).cloned());
    }

    /// How an owner would name a preview's read: by its endpoint, or by its id where the endpoint
    /// would mean another action.
    pub(crate) fn address_of(&self, preview: &Preview) -> String {
        let Some((position, read)) = self.with_id(&preview.read) else {
            return preview.read.to_string();
        };
        let read = &read.operation;
        let mut earlier = self.actions.iter().take(position).map(|one| &one.operation);
        if earlier.any(|other| other.method == read.method && other.path == read.path) {
            return preview.read.to_string();
        }
        read.endpoint()
    }

    pub fn shown_preview<'a>(&self, preview: &'a Preview) -> ShownPreview<'a> {
        ShownPreview {
            endpoint: self.address_of(preview),
            fields: &preview.fields,
        }
    }

    fn resolve_preview_endpoints(&mut self) {
        let mut all_settings = self.actions.iter().map(|action| &action.settings);
        if all_settings.all(|settings| settings.preview.is_none()) {
            return;
        }
        let ids: FxHashSet<_> = self.actions.iter().map(|one| one.id.clone()).collect();
        let mut first_at = FxHashMap::default();
        for action in &self.actions {
            let endpoint = action.operation.endpoint();
            first_at.entry(endpoint).or_insert(action.id.clone());
        }
        self.redirect_previews(|read| {
            let at_endpoint = first_at.get(read.as_str());
            at_endpoint.filter(|_| !ids.contains(read)).cloned()
        });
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
