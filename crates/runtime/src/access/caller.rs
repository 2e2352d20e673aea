//! Whom a call is made for.

use std::sync::Arc;

use footbridge_domain::{Actor, Role, User};

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Caller {
    /// What approvals, page tokens and the rate limit are bound to.
    pub id: String,
    /// For the log.
    pub name: String,
    /// The caller acts for no person, so its calls that ask wait for an admin.
    pub is_service: bool,
}

impl Caller {
    /// Whoever started the process, or was given its token.
    pub fn operator() -> Arc<Self> {
        let name = Actor::Operator.name().to_owned();
        Arc::new(Self {
            id: name.clone(),
            name,
            is_service: false,
        })
    }

    pub fn of(user: &User) -> Arc<Self> {
        Arc::new(Self {
            id: user.id.clone(),
            name: user.name.clone(),
            is_service: user.role == Role::Service,
        })
    }
}
