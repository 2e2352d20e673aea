use std::collections::BTreeMap;

use footbridge_app::ActionEdit;
use footbridge_domain::{Actor, Role, User};
use footbridge_egress::Grants;
use footbridge_error::{ErrorKind, Remedy, Result};
use footbridge_store::{Location, Store};
use tempfile::TempDir;

use super::*;
use crate::{Reading, Source};

/// Nothing is sent there.
pub const ORIGIN: &str = "http://127.0.0.1:9";

pub struct Fixture {
    pub store: Store,
    pub apps: Apps,
    _folder: TempDir,
}

impl Fixture {
    /// A store with the app `notes`.
    pub async fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let location = Location::in_folder(folder.path());
        let store = Store::open(location).await.unwrap();
        let fixture = Self {
            apps: Apps::new(store.clone()),
            store,
            _folder: folder,
        };
        fixture.import(&Actor::Operator, false).await.unwrap();
        fixture
    }

    async fn import(&self, actor: &Actor, may_replace: bool) -> Result<Imported> {
        let import = Import {
            name: "notes",
            source: &source(),
            reading: &Reading {
                grants: vec![ORIGIN.to_owned()].into(),
                ..Reading::default()
            },
            options: &Options::default(),
            model: None,
            may_replace,
        };
        self.apps.import(actor, import, &|_| {}).await
    }

    pub async fn set(&self, options: Options) -> Result<Saved> {
        let change = SettingsChange {
            options,
            ..SettingsChange::default()
        };
        self.apps
            .change_settings(&Actor::Operator, "notes", &change)
            .await
    }

    async fn rename_action(&self) {
        let change = ActionChange {
            action: "GET /notes",
            edits: &[ActionEdit::Rename("browse".into())],
            seen: None,
        };
        self.apps
            .edit_action(&Actor::Operator, "notes", change)
            .await
            .unwrap();
    }

    async fn stage(&self, replaces: Option<&str>) -> String {
        let actor = &Actor::Operator;
        let new = self
            .apps
            .read_source(actor, &source(), &Reading::default())
            .await
            .unwrap();
        let replaces = replaces.map(str::to_owned);
        self.apps
            .stage(actor, new, replaces, None, &|_| {})
            .await
            .unwrap()
    }

    async fn accept(&self, staged: StagedImport, name: &str) -> Result<Accepted> {
        let choices = ReviewChoices {
            name,
            options: &Options::default(),
            grants: &Grants::default(),
            switches: &BTreeMap::new(),
        };
        self.apps.accept(&Actor::Operator, staged, choices).await
    }

    /// The newest first.
    pub async fn audit(&self) -> Vec<String> {
        let entries = self.store.changes(100).await.unwrap();
        entries.into_iter().map(|entry| entry.what).collect()
    }
}

fn source() -> Source {
    let description = serde_json::json!({
        "openapi": "3.0.3",
        "info": {"title": "Notes API", "version": "1"},
        "servers": [{"url": ORIGIN}],
        "paths": {"/notes": {"get": {"responses": {"200": {"description": "The notes"}}}}},
    });
    Source::Given("notes.json".into(), description.to_string().into())
}

pub fn user(role: Role) -> Actor {
    Actor::User(User {
        id: "1".into(),
        name: "ann".into(),
        role,
    })
}

pub fn notes(text: &str) -> Options {
    Options {
        notes: Some(text.into()),
        ..Options::default()
    }
}

pub fn kind<T>(outcome: Result<T>) -> Option<ErrorKind> {
    outcome.err().map(|error| error.kind())
}

#[tokio::test]
async fn only_admins_read_or_change_drafts() {
    let fixture = Fixture::new().await;
    let apps = &fixture.apps;
    for actor in &[user(Role::Member), user(Role::Service)] {
        let refusals = [
            kind(apps.list(actor).await),
            kind(apps.get(actor, "notes").await),
            kind(apps.draft(actor, "notes").await),
            kind(apps.export(actor, "notes").await),
            kind(apps.edit(actor, Edit::of("notes"), |_| Ok(())).await),
            kind(apps.staged(actor, "key").await),
            kind(fixture.import(actor, true).await),
            kind(apps.remove(actor, "notes").await),
        ];
        assert_eq!(refusals, [Some(ErrorKind::Forbidden); 8]);
    }
    apps.remove(&user(Role::Admin), "notes").await.unwrap();
    assert_eq!(fixture.audit().await, ["removed notes", "imported notes"]);
}

#[tokio::test]
async fn both_ways_of_importing_keep_the_settings_and_discard_the_same_edits() {
    let fixture = Fixture::new().await;
    fixture.set(notes("Be brief.")).await.unwrap();
    fixture.rename_action().await;

    let refusal = fixture.import(&Actor::Operator, false).await.err().unwrap();
    assert!(matches!(
        refusal.remedy(),
        Some(Remedy::ReplaceDraft { lost_edits: 1.. })
    ));

    let key = fixture.stage(Some("notes")).await;
    let staged = fixture.apps.staged(&Actor::Operator, &key).await.unwrap();
    let imported = fixture.import(&Actor::Operator, true).await.unwrap();
    assert_eq!(imported.app.settings.notes, "Be brief.");
    assert_eq!(staged.app().settings.notes, "Be brief.");
    assert_eq!(imported.discarded.len(), 1);
    assert_eq!(imported.discarded[0].message, staged.discarded()[0].message);
}

#[tokio::test]
async fn a_staged_import_is_its_owners_and_is_saved_once() {
    let fixture = Fixture::new().await;
    let apps = &fixture.apps;
    let key = fixture.stage(None).await;
    let staged = async || apps.staged(&Actor::Operator, &key).await;
    assert_eq!(
        kind(apps.staged(&user(Role::Admin), &key).await),
        Some(ErrorKind::NotFound)
    );

    let taken = fixture
        .accept(staged().await.unwrap(), "notes")
        .await
        .unwrap_err();
    assert_eq!(taken.to_string(), "the short name notes is taken");
    let name = apps
        .suggest_name(&Actor::Operator, "Notes API")
        .await
        .unwrap();
    assert_eq!(name, "notes-2");
    fixture
        .accept(staged().await.unwrap(), &name)
        .await
        .unwrap();
    assert_eq!(kind(staged().await), Some(ErrorKind::NotFound));
}

#[tokio::test]
async fn a_change_that_comes_too_late_leaves_no_trace() {
    let fixture = Fixture::new().await;
    let key = fixture.stage(Some("notes")).await;
    let staged = fixture.apps.staged(&Actor::Operator, &key).await.unwrap();
    let draft = fixture.apps.draft(&Actor::Operator, "notes").await.unwrap();
    fixture.set(notes("Someone else's.")).await.unwrap();
    let audit = fixture.audit().await;

    let change = SettingsChange {
        options: notes("Mine."),
        seen: Some(settings_version(&draft.app)),
        ..SettingsChange::default()
    };
    let stale = fixture
        .apps
        .change_settings(&Actor::Operator, "notes", &change)
        .await;
    assert_eq!(kind(stale), Some(ErrorKind::Conflict));
    assert_eq!(
        kind(fixture.accept(staged, "").await),
        Some(ErrorKind::Conflict)
    );
    assert_eq!(fixture.audit().await, audit);
}

#[test]
fn an_import_that_an_earlier_release_staged_names_its_model() {
    let report = serde_json::to_value(crate::evals::AiDraft::default()).unwrap();
    let stored = serde_json::json!(["small", report]).to_string();
    let work: importing::ModelWork = serde_json::from_str(&stored).unwrap();
    assert_eq!(work.model, "small");
}
