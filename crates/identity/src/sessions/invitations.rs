//! One-time links with which someone chooses a password.

use std::time::Duration;

use footbridge_domain::{Actor, Role, User, hashed, new_token};
use footbridge_error::Result;
use footbridge_store::{Expires, PasswordReset, Store, Ticket, TicketKind};
use serde::{Deserialize, Serialize};

use super::error::SignInError;
use super::passwords;
use super::sign_in::Sessions;
use crate::people::{add_user, find_user, valid_name};

const INVITATION_LIFETIME: Duration = Duration::from_secs(7 * 24 * 60 * 60);
/// Short, since every start of the server prints another.
const FIRST_ADMIN_LIFETIME: Duration = Duration::from_secs(24 * 60 * 60);

/// Stands in for an admin's hash, and matches no password. With no hash at all, the only admin
/// would leave the store open to a first admin's link.
const RESET_HASH: &str = "reset";

/// What someone who knew the old password may hold.
const ENDED_BY_A_RESET: [TicketKind; 4] = [
    TicketKind::Session,
    TicketKind::Invitation,
    TicketKind::AuthorizationCode,
    TicketKind::Grant,
];

/// A ticket of no user is for the first admin.
#[derive(Serialize, Deserialize)]
struct Invitation;

impl Expires for Invitation {
    const KIND: TicketKind = TicketKind::Invitation;
}

/// What a one-time link is for.
pub enum Welcome {
    FirstAdmin,
    /// An invitation, or a new password.
    Password(User),
}

pub struct Invited {
    pub user: User,
    /// The secret of the link, which can be shown this once.
    pub secret: String,
}

/// Makes and redeems the links that set a password.
pub struct Invitations {
    store: Store,
}

impl Invitations {
    pub fn new(store: Store) -> Self {
        Self { store }
    }

    /// Whether no admin has a way to sign in yet.
    pub async fn awaits_first_admin(&self) -> Result<bool> {
        Ok(!self.store.has_console_admin().await?)
    }

    /// The secret of a link that makes the first admin, while there is none.
    pub async fn first_admin_link(&self, actor: &Actor) -> Result<Option<String>> {
        actor.require_admin()?;
        if !self.awaits_first_admin().await? {
            return Ok(None);
        }
        let secret = new_token()?;
        let link = Ticket::new(hashed(&secret), FIRST_ADMIN_LIFETIME, Invitation);
        self.store.expiring().add(&link).await?;
        Ok(Some(secret))
    }

    /// Makes a link with which the user chooses a password. Their old password, links, sessions
    /// and OAuth clients end.
    pub async fn invite(&self, actor: &Actor, name: &str) -> Result<Invited> {
        actor.require_admin()?;
        let user = find_user(&self.store, name).await?;
        let secret = new_token()?;
        let link = Ticket::new(hashed(&secret), INVITATION_LIFETIME, Invitation).of_user(&user.id);
        let reset = PasswordReset {
            user_id: &user.id,
            password_hash: (user.role == Role::Admin).then_some(RESET_HASH),
            ended: &ENDED_BY_A_RESET,
            invitation: &link,
        };
        let name = &user.name;
        let audit = actor.audit(format!("made a link for {name} to choose a password"));
        self.store.reset_password(reset, &audit).await?;
        Ok(Invited { user, secret })
    }

    /// Says what a link is for, without using it up.
    pub async fn welcome(&self, secret: &str) -> Result<Welcome> {
        let links = self.store.expiring::<Invitation>();
        let link = links.get(&hashed(secret)).await?;
        match link.ok_or(SignInError::UsedLink)?.user_id {
            Some(id) => {
                let user = self.store.user_by_id(&id).await?;
                Ok(Welcome::Password(user.ok_or(SignInError::UsedLink)?))
            }
            None if self.awaits_first_admin().await? => Ok(Welcome::FirstAdmin),
            None => Err(SignInError::UsedLink.into()),
        }
    }

    /// Sets the password, and gives the secret of a new session. `name` counts only for the first
    /// admin. The link is used up only once the name and the password are in order.
    pub async fn accept(&self, secret: &str, name: &str, password: &str) -> Result<String> {
        let welcome = self.welcome(secret).await?;
        let hash = passwords::hash(password).await?;
        let user = match welcome {
            Welcome::Password(user) => {
                self.use_up(secret).await?;
                user
            }
            Welcome::FirstAdmin => {
                let name = valid_name(name)?;
                self.use_up(secret).await?;
                self.make_first_admin(&name).await?
            }
        };
        self.store.set_password_hash(&user.id, Some(&hash)).await?;
        Sessions::new(self.store.clone()).start(&user).await
    }

    async fn use_up(&self, secret: &str) -> Result<()> {
        let links = self.store.expiring::<Invitation>();
        let link = links.take(&hashed(secret)).await?;
        link.ok_or(SignInError::UsedLink)?;
        Ok(())
    }

    /// This is the operator's doing, since the link was printed for them alone.
    async fn make_first_admin(&self, name: &str) -> Result<User> {
        let operator = Actor::Operator;
        let Some(mut user) = self.store.user(name).await? else {
            return add_user(&self.store, operator.name(), name, Role::Admin).await;
        };
        if user.role != Role::Admin {
            user.role = Role::Admin;
            let audit = operator.audit(format!("made {name} admin"));
            self.store.change_role(&user.id, user.role, &audit).await?;
        }
        Ok(user)
    }
}
