//! The operator's way into a stored app, as themselves or as one of its users.

use anyhow::Context;
use footbridge_domain::Actor;
use footbridge_manage::Services;
use footbridge_runtime::{Access, Caller, Registry};

/// What a command says of whom it calls as, and of which version of the app.
pub struct Calling<'c> {
    pub app: &'c str,
    pub user: Option<&'c str>,
    /// The live release is called, and not the draft.
    pub is_live: bool,
}

impl Calling<'_> {
    pub async fn access(&self, services: &Services, registry: &Registry) -> anyhow::Result<Access> {
        let name = self.app;
        // For a name that is mistyped, this suggests the right one.
        services.apps().get(&Actor::Operator, name).await?;
        let caller = match self.user {
            Some(user) => Caller::of(&services.people().get(&Actor::Operator, user).await?),
            None => Caller::operator(),
        };
        if !self.is_live {
            let draft = registry.draft(&Actor::Operator, name).await?;
            return Ok(Access::new(caller, draft));
        }
        let published = registry.app(name).await?.filter(|app| app.live().is_some());
        let app = published.with_context(|| {
            format!(
                "{name} is not published. Publish it with: \
            footbridge publish {name}"
            )
        })?;
        Ok(Access::new(caller, app))
    }
}
