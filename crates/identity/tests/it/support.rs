//! A store in a temporary folder, with an admin and two members.

use footbridge_domain::{Actor, Role, User};
use footbridge_error::{Error, ErrorKind};
use footbridge_identity::{Invitations, People};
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
        let location = Location {
            folder: folder.path().join("data"),
            url: None,
            keys: None,
        };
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
