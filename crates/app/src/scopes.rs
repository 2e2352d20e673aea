//! The OAuth scopes that an app asks for.

use footbridge_api::Requirement;
use indexmap::IndexSet;

use crate::action::Action;
use crate::app::App;
use crate::level::Decision;

impl App {
    /// The fewest of the source's scopes that serve every listed action which may run, and the
    /// owner's own.
    pub fn scopes(&self) -> Vec<String> {
        let mut scopes = IndexSet::new();
        if let Some(oauth) = &self.settings.oauth {
            scopes.extend(&oauth.scopes);
        }
        for action in &self.actions {
            let is_blocked = self.settings.policy.decide(action.settings.level) == Decision::Block;
            if self.is_prominent(action) && !is_blocked {
                let missing = self.missing_scopes(action, |scope| scopes.contains(scope));
                scopes.extend(missing);
            }
        }
        scopes.into_iter().cloned().collect()
    }

    /// The fewest scopes that the action needs beyond those that are held.
    pub fn missing_scopes<'a>(
        &self,
        action: &'a Action,
        is_held: impl Fn(&String) -> bool,
    ) -> Vec<&'a String> {
        let missing = |requirement: &'a Requirement| -> Vec<_> {
            let needed = requirement.scopes.iter();
            needed.filter(|scope| !is_held(scope)).collect()
        };
        let requirements = action.operation.security.iter().flatten().flatten();
        requirements
            .filter(|requirement| self.is_oauth_scheme(&requirement.scheme))
            .map(missing)
            .min_by_key(Vec::len)
            .unwrap_or_default()
    }

    fn is_oauth_scheme(&self, name: &str) -> bool {
        self.schemes
            .iter()
            .any(|scheme| scheme.name == name && scheme.token_url.is_some())
    }
}
