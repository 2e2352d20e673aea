//! The JSON in which an app is stored.
//!
//! What follows from the endpoints is left out, as format 5 of the database has it. So an app that
//! has not changed has the same hash as when it was published.

use std::borrow::Cow;

use footbridge_api::{Operation, Schemas, Scheme, Warning};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::action::{Action, Settings};
use crate::app::{App, SourceInfo};
use crate::app_settings::AppSettings;
use crate::ids::ActionId;

#[derive(Serialize)]
struct StoredApp<'a> {
    settings: &'a AppSettings,
    source: &'a SourceInfo,
    schemes: &'a [Scheme],
    actions: Vec<StoredAction<'a>>,
    schemas: &'a Schemas,
    warnings: &'a [Warning],
}

#[derive(Serialize)]
struct StoredAction<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<&'a ActionId>,
    operation: &'a Operation,
    settings: Cow<'a, Settings>,
}

impl Serialize for App {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut actions = Vec::with_capacity(self.actions.len());
        for (action, default_id) in self.actions.iter().zip(self.default_ids()) {
            actions.push(StoredAction {
                id: (action.id != default_id).then_some(&action.id),
                operation: &action.operation,
                settings: self.portable_settings(action),
            });
        }
        let stored = StoredApp {
            settings: &self.settings,
            source: &self.source,
            schemes: &self.schemes,
            actions,
            schemas: &self.schemas,
            warnings: &self.warnings,
        };
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for App {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // This is the derived function, which `remote = "Self"` leaves outside the trait.
        let mut app = App::deserialize(deserializer)?;
        app.assign_ids();
        Ok(app)
    }
}

impl App {
    /// The action's settings with no id in them: a preview names its read as an owner would.
    pub fn portable_settings<'a>(&self, action: &'a Action) -> Cow<'a, Settings> {
        let mut settings = Cow::Borrowed(&action.settings);
        if action.settings.preview.is_some()
            && let Some(preview) = &mut settings.to_mut().preview
        {
            preview.read = ActionId::written(self.address_of(preview));
        }
        settings
    }
}
