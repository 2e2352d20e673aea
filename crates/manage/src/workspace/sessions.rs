//! Signing in to the console: passwords, one-time links, and sessions.

use std::time::Duration;

use argon2::{Argon2, PasswordHasher, PasswordVerifier};
use footbridge_store::{Role, Ticket, User};
use tokio::sync::Semaphore;

use super::Workspace;
use crate::access::hashed;
use crate::{Error, new_token};

const SESSION: &str = "session";
const WELCOME: &str = "welcome";
const ATTEMPT: &str = "attempt";
const WEEK: Duration = Duration::from_secs(7 * 24 * 3_600);
/// For one name.
const MAX_ATTEMPTS: usize = 8;
const ATTEMPT_WINDOW: Duration = Duration::from_secs(300);
const SHORTEST_PASSWORD: usize = 10;

/// Each hash takes 19 MB and a core.
static HASHING: Semaphore = Semaphore::const_new(2);

/// What a one-time link is for.
pub enum Welcome {
    FirstAdmin,
    /// An invitation, or a new password.
    Password(User),
}

async fn hashing<T: Send + 'static>(
    work: impl FnOnce(Argon2<'_>) -> T + Send + 'static,
) -> Result<T, Error> {
    let busy = || Error::Invalid("the server is busy. Try again in a moment".into());
    let permit = tokio::time::timeout(Duration::from_secs(5), HASHING.acquire())
        .await
        .map_err(|_| busy())?;
    tokio::task::spawn_blocking(move || (work(Argon2::default()), drop(permit)).0)
        .await
        .map_err(|_| busy())
}

async fn hash(password: &str) -> Result<String, Error> {
    if !(SHORTEST_PASSWORD..=1_000).contains(&password.chars().count()) {
        return Err(Error::Invalid(format!(
            "a password needs at least {SHORTEST_PASSWORD} characters"
        )));
    }
    let password = password.to_owned();
    hashing(move |argon| {
        argon
            .hash_password(password.as_bytes())
            .map(|hash| hash.to_string())
    })
    .await?
    .map_err(|error| Error::Invalid(error.to_string()))
}

impl Workspace {
    /// Gives the session's secret.
    pub async fn start_session(&self, user: &User) -> Result<String, Error> {
        let secret = new_token()?;
        self.store
            .add_ticket(
                SESSION,
                &Ticket::new(hashed(&secret), WEEK, ()).of_user(&user.id),
            )
            .await?;
        Ok(secret)
    }

    pub async fn session_user(&self, secret: &str) -> Result<Option<User>, Error> {
        match self
            .store
            .ticket::<()>(SESSION, &hashed(secret))
            .await?
            .and_then(|session| session.user_id)
        {
            Some(id) => Ok(self.store.user_by_id(&id).await?),
            None => Ok(None),
        }
    }

    pub async fn end_session(&self, secret: &str) -> Result<(), Error> {
        Ok(self
            .store
            .take_ticket::<()>(SESSION, &hashed(secret))
            .await
            .map(drop)?)
    }

    /// An unknown name takes as long, and gets the same answer, as a wrong password.
    pub async fn check_password(&self, name: &str, password: &str) -> Result<User, Error> {
        let name = name.trim().to_lowercase().replace('\0', "");
        let attempt = self
            .store
            .take_slot(ATTEMPT, &hashed(&name), MAX_ATTEMPTS, ATTEMPT_WINDOW)
            .await?;
        let attempt = attempt.ok_or_else(|| {
            Error::Invalid(
                "there were too many attempts for this name. Try again in 5 minutes".into(),
            )
        })?;
        let user = self.store.user(&name).await?;
        let (stored, password) = (
            self.store
                .password_hash(user.as_ref().map_or("", |user| &user.id))
                .await?,
            password.to_owned(),
        );
        let is_right = hashing(move |argon| match stored {
            Some(stored) => argon
                .verify_password(password.as_bytes(), stored.as_str())
                .is_ok(),
            None => argon
                .hash_password(password.as_bytes())
                .is_ok_and(|_| false),
        });
        let is_right = is_right.await?;
        let user = user
            .filter(|_| is_right)
            .ok_or_else(|| Error::Invalid("the name or the password is wrong".into()))?;
        self.store.take_ticket::<()>(ATTEMPT, &attempt).await?;
        Ok(user)
    }

    /// The secret of a link that makes the first admin, while there is none.
    pub async fn first_admin_link(&self) -> Result<Option<String>, Error> {
        if self.store.has_console_admin().await? {
            return Ok(None);
        }
        let secret = new_token()?;
        self.store
            .add_ticket(
                WELCOME,
                &Ticket::new(hashed(&secret), Duration::from_secs(24 * 3_600), ()),
            )
            .await?;
        Ok(Some(secret))
    }

    /// The secret of a link with which the user chooses a password. Their old password, links, sessions and OAuth clients end.
    pub async fn invite(&self, user: &User) -> Result<String, Error> {
        let secret = new_token()?;
        // Without a password, the only admin would leave the store open to a first admin's link.
        self.store
            .set_password_hash(&user.id, Some("reset").filter(|_| user.role == Role::Admin))
            .await?;
        for kind in [SESSION, WELCOME] {
            self.store.remove_tickets(kind, &user.id).await?;
        }
        for connection in self.connections(user).await? {
            self.disconnect(&connection.key).await?;
        }
        self.store
            .add_ticket(
                WELCOME,
                &Ticket::new(hashed(&secret), WEEK, ()).of_user(&user.id),
            )
            .await?;
        self.record(format!(
            "made a link for {} to choose a password",
            user.name
        ))
        .await;
        Ok(secret)
    }

    pub async fn welcome(&self, secret: &str) -> Result<Welcome, Error> {
        let welcome = match self
            .store
            .ticket::<()>(WELCOME, &hashed(secret))
            .await?
            .map(|link| link.user_id)
        {
            Some(Some(id)) => self.store.user_by_id(&id).await?.map(Welcome::Password),
            Some(None) => (!self.store.has_console_admin().await?).then_some(Welcome::FirstAdmin),
            None => None,
        };
        welcome.ok_or_else(used_link)
    }

    /// `name` counts only for the first admin. The link is used up once all else is in order.
    pub async fn accept_welcome(
        &self,
        secret: &str,
        name: &str,
        password: &str,
    ) -> Result<User, Error> {
        let (welcome, hash) = (self.welcome(secret).await?, hash(password).await?);
        let name = super::people::user_name(if let Welcome::Password(user) = &welcome {
            &user.name
        } else {
            name
        })?;
        self.store
            .take_ticket::<()>(WELCOME, &hashed(secret))
            .await?
            .ok_or_else(used_link)?;
        let mut user = match self.store.user(&name).await? {
            Some(user) => user,
            None => self.add_user(&name, Role::Admin).await?,
        };
        if let Welcome::FirstAdmin = welcome {
            user.role = Role::Admin;
            self.store.set_role(&user.id, user.role).await?;
        }
        self.store.set_password_hash(&user.id, Some(&hash)).await?;
        Ok(user)
    }

    /// Ends all of the user's sessions.
    pub async fn change_password(&self, user: &User, old: &str, new: &str) -> Result<(), Error> {
        self.check_password(&user.name, old).await?;
        self.store
            .set_password_hash(&user.id, Some(&hash(new).await?))
            .await?;
        Ok(self.store.remove_tickets(SESSION, &user.id).await?)
    }

    /// For `demo`: the secret of a link that signs in, once.
    pub async fn entrance(&self, user: &User) -> Result<String, Error> {
        let secret = new_token()?;
        self.store
            .add_ticket(
                "entrance",
                &Ticket::new(hashed(&secret), WEEK, ()).of_user(&user.id),
            )
            .await?;
        Ok(secret)
    }

    pub async fn enter(&self, secret: &str) -> Result<User, Error> {
        let id = self
            .store
            .take_ticket::<()>("entrance", &hashed(secret))
            .await?
            .and_then(|link| link.user_id);
        self.store
            .user_by_id(&id.unwrap_or_default())
            .await?
            .ok_or_else(used_link)
    }
}

fn used_link() -> Error {
    Error::NotFound("this link has been used, or has expired. Ask an admin for a new one".into())
}
