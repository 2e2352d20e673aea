//! A published app of notes, its API, and two members.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use axum::routing::get;
use footbridge_app::Preview;
use footbridge_authoring::draft;
use footbridge_domain::{Actor, Ending, Role, User};
use footbridge_identity::People;
use footbridge_runtime::{Access, Call, Caller, Consent, Gateway, Outcome, Registry};
use footbridge_store::{CallFilter, Location, Store};
use serde_json::json;
use tempfile::TempDir;

pub struct Notes {
    pub store: Store,
    pub ann: User,
    pub bob: User,
    pub registry: Arc<Registry>,
    gateway: Gateway,
    changes: Arc<AtomicUsize>,
    _folder: TempDir,
}

/// Gives its address, and the count of the changes that it was sent.
async fn start_api() -> (String, Arc<AtomicUsize>) {
    let changes = Arc::new(AtomicUsize::new(0));
    let counter = changes.clone();
    let change = async move || {
        counter.fetch_add(1, Ordering::SeqCst);
        "{}"
    };
    // The title comes after more text than one result holds.
    let note = json!({"text": "x".repeat(60_000), "title": "Milk", "password": "hush"});
    let note = get(async move || axum::Json(note)).patch(change);
    let router = axum::Router::new().route("/notes/{id}", note);
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, router).into_future());
    (url, changes)
}

async fn publish(store: &Store, url: &str) {
    let schema = json!({"properties": {"title": {"type": "string"}}});
    let source = json!({"openapi": "3.1.0", "servers": [{"url": url}], "paths": {"/notes/{id}": {
        "get": {"operationId": "getNote"},
        "patch": {
            "operationId": "updateNote",
            "requestBody": {"content": {"application/json": {"schema": schema}}},
        },
    }}});
    let source = source.to_string();
    let no_files = &footbridge_import::NoOtherFiles;
    let api = footbridge_import::import(source.as_bytes(), None, no_files, &Default::default());
    let mut app = draft(api.unwrap());
    let preview: Preview = serde_json::from_value(json!({"endpoint": "GET /notes/{id}"})).unwrap();
    app.actions[1].settings.preview = Some(preview);

    let audit = Actor::Operator.audit("made the app");
    store
        .create_app("notes", &app, &[url.to_owned()], &audit)
        .await
        .unwrap();
    let record = store.app("notes").await.unwrap().unwrap();
    store.publish(&record, |_| audit).await.unwrap();
}

impl Notes {
    pub async fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let location = Location::in_folder(folder.path());
        let store = Store::open(location).await.unwrap();
        let (url, changes) = start_api().await;
        publish(&store, &url).await;
        let people = People::new(store.clone());
        let add = async |name| {
            people
                .add(&Actor::Operator, name, Role::Member)
                .await
                .unwrap()
        };
        let ann = add("ann").await;
        let bob = add("bob").await;
        let registry = Registry::start(store.clone()).await.unwrap();
        registry.set_console_url("https://console.test".into());
        let gateway = Gateway::stored(registry.clone(), 0).await.unwrap();
        Self {
            store,
            ann,
            bob,
            registry,
            gateway,
            changes,
            _folder: folder,
        }
    }

    pub async fn call(&self, user: &User, call: Call<'_>) -> Outcome {
        let app = self.registry.app("notes").await.unwrap().unwrap();
        self.gateway
            .call(&Access::new(Caller::of(user), app), call)
            .await
    }

    /// Renames the first note.
    pub async fn change(&self, user: &User, consent: Consent<'_>) -> Outcome {
        let arguments = r#"{"id": "1", "title": "Tea"}"#;
        self.call(
            user,
            Call {
                tool: "update_note",
                arguments,
                consent,
            },
        )
        .await
    }

    pub fn changes_sent(&self) -> usize {
        self.changes.load(Ordering::SeqCst)
    }

    /// The action and the outcome of each logged call, oldest first.
    pub async fn log(&self) -> Vec<(String, Ending)> {
        self.registry.flush().await.unwrap();
        let app = self.store.app("notes").await.unwrap().unwrap();
        let calls = self
            .store
            .calls(&app.id, &CallFilter::default(), 100)
            .await
            .unwrap();
        calls
            .into_iter()
            .rev()
            .map(|call| (call.details.action, call.outcome))
            .collect()
    }
}
