//! Actions' ids: how agents, previews and tests name an action, whatever becomes of its name and
//! its path.

use std::fmt;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

/// Tells an action apart from the others of its app. It is given once, and kept.
///
/// An id is made from the action's endpoint, so that it need be stored only where that has
/// changed since. The default is no id yet.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ActionId(String);

impl ActionId {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn is_missing(&self) -> bool {
        self.0.is_empty()
    }

    /// What stands in an id's place in a file, until [`crate::App::assign_ids`] has looked it up.
    pub(crate) fn written(address: String) -> Self {
        Self(address)
    }

    /// The id of one of several actions at this id's endpoint.
    pub(crate) fn qualified(&self, name: &str) -> Self {
        Self(format!("{self} ({name})"))
    }
}

impl fmt::Display for ActionId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.0)
    }
}

/// Names an action from outside its app.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ActionRef {
    /// What the action was called when it was chosen.
    pub name: String,
    /// Database format 5 stored the endpoint here, which is the id unless actions share it.
    #[serde(alias = "endpoint")]
    pub(crate) id: ActionId,
}

/// What an id is made from.
pub(crate) struct Applicant<'a> {
    pub id: &'a ActionId,
    pub endpoint: String,
    pub name: &'a str,
}

/// The id of each applicant: the one that it has, or else one that is not `taken`.
pub(crate) fn assigned(
    applicants: &[Applicant<'_>],
    mut taken: FxHashSet<ActionId>,
) -> Vec<ActionId> {
    let own_ids = applicants.iter().map(|applicant| applicant.id);
    taken.extend(own_ids.filter(|id| !id.is_missing()).cloned());
    let mut actions_at = FxHashMap::<_, usize>::default();
    for applicant in applicants {
        *actions_at.entry(&applicant.endpoint).or_default() += 1;
    }

    let mut ids = Vec::with_capacity(applicants.len());
    for applicant in applicants {
        if !applicant.id.is_missing() {
            ids.push(applicant.id.clone());
            continue;
        }
        let mut id = ActionId(applicant.endpoint.clone());
        if actions_at.get(&applicant.endpoint) != Some(&1) {
            id = id.qualified(applicant.name);
        }
        while !taken.insert(id.clone()) {
            id = id.qualified(applicant.name);
        }
        ids.push(id);
    }
    ids
}
