//! The OAuth scopes that an app asks for.

use footbridge_api::Requirement;
use indexmap::IndexSet;

use crate::app::App;
use crate::level::Decision;

impl App {
    /// The fewest of the source's scopes that serve every action which may run, and the owner's
    /// own.
    pub fn scopes(&self) -> Vec<String> {
        let mut scopes = IndexSet::new();
        if let Some(oauth) = &self.settings.oauth {
            scopes.extend(&oauth.scopes);
        }
        for action in self.actions_on() {
            if self.settings.policy.decide(action.settings.level) == Decision::Block {
                continue;
            }
            let count_new = |requirement: &&Requirement| {
                let needed = requirement.scopes.iter();
                needed.filter(|scope| !scopes.contains(scope)).count()
            };
            let requirements = action.operation.security.iter().flatten().flatten();
            let smallest = requirements
                .filter(|requirement| self.is_oauth_scheme(&requirement.scheme))
                .min_by_key(count_new);
            if let Some(requirement) = smallest {
                scopes.extend(&requirement.scopes);
            }
        }
        scopes.into_iter().cloned().collect()
    }

    fn is_oauth_scheme(&self, name: &str) -> bool {
        self.schemes
            .iter()
            .any(|scheme| scheme.name == name && scheme.token_url.is_some())
    }
}
