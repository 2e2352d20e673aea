//! A store in a temporary folder, with an admin and two members.

use footbridge_api::Api;
use footbridge_app::Policy;
use footbridge_authoring::draft;
use footbridge_domain::{Actor, Agent, Role, User};
use footbridge_engine::AgentApp;
use footbridge_error::{Error, ErrorKind};
use footbridge_identity::{Invitations, People, Permissions};
use footbridge_store::{Location, Store};
use tempfile::TempDir;

pub const PASSWORD: &str = "a long password";

pub struct Team {
    pub store: Store,
    /// The admin.
    pub root: User,
    pub ann: User,
    pub bob: User,
    _folder: TempDir,
}

impl Team {
    pub async fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let location = Location::in_folder(folder.path());
        let store = Store::open(location).await.unwrap();
        let people = People::new(store.clone());
        let add = async |name, role| people.add(&Actor::Operator, name, role).await.unwrap();
        Self {
            root: add("root", Role::Admin).await,
            ann: add("ann", Role::Member).await,
            bob: add("bob", Role::Member).await,
            store,
            _folder: folder,
        }
    }

    /// Gives the user [`PASSWORD`], and returns the secret of their session.
    pub async fn sign_up(&self, user: &User) -> String {
        let invitations = Invitations::new(self.store.clone());
        let invited = invitations.invite(&Actor::Operator, &user.name).await;
        let link = invited.unwrap().secret;
        invitations.accept(&link, "", PASSWORD).await.unwrap()
    }

    /// Adds the published apps `notes`, for everyone, and `payroll`, for ann alone; the unpublished
    /// app `draft`; the agent `desk`, with all three; and the service agent `nightly`.
    pub async fn with_apps() -> Self {
        let team = Self::new().await;
        team.add_app("draft").await;
        team.publish("notes").await;
        team.publish("payroll").await;
        let permissions = Permissions::new(team.store.clone());
        let only_ann = ["ann".to_owned()];
        let opening = permissions.set_members(&Actor::Operator, "payroll", Some(&only_ann));
        opening.await.unwrap();
        team.add_agent("desk", &["notes", "payroll", "draft"], false)
            .await;
        team.add_agent("nightly", &["notes"], true).await;
        team
    }

    async fn add_app(&self, name: &str) {
        let app = draft(Api::default());
        let audit = Actor::Operator.audit("imported");
        self.store
            .create_app(name, &app, &[], &audit)
            .await
            .unwrap();
    }

    async fn publish(&self, name: &str) {
        self.add_app(name).await;
        let record = self.store.app(name).await.unwrap().unwrap();
        let audit = |_| Actor::Operator.audit("published");
        self.store.publish(&record, audit).await.unwrap();
    }

    async fn add_agent(&self, name: &str, apps: &[&str], is_service: bool) {
        let member = |app: &&str| AgentApp {
            app: app.to_string(),
            prefix: app.to_string(),
            actions: None,
            policy: Policy::OPEN,
        };
        let agent = Agent {
            is_service,
            apps: apps.iter().map(member).collect(),
            ..Agent::default()
        };
        let audit = Actor::Operator.audit("saved an agent");
        self.store.create_agent(name, &agent, &audit).await.unwrap();
    }

    /// Each line as `who: what`, the newest first.
    pub async fn audit_log(&self) -> Vec<String> {
        let changes = self.store.changes(100).await.unwrap().into_iter();
        let lines = changes.map(|change| format!("{}: {}", change.who, change.what));
        lines.collect()
    }
}

pub fn acting(user: &User) -> Actor {
    Actor::User(user.clone())
}

/// Like `unwrap_err`, for values that hold a secret and so have no `Debug`.
#[track_caller]
pub fn error<T, E>(outcome: Result<T, E>) -> E {
    outcome.err().expect("it should have failed")
}

#[track_caller]
pub fn assert_forbidden<T>(outcome: Result<T, Error>) {
    assert_eq!(error(outcome).kind(), ErrorKind::Forbidden);
}
