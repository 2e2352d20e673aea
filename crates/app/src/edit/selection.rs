//! One set of edits for several actions, chosen by their names or by patterns.

use indexmap::IndexMap;
use wildmatch::WildMatch;

use super::action_edit::ActionEdit;
use super::error::EditError;
use crate::action::{Action, Settings};
use crate::app::App;
use crate::reach::Reach;

/// How an action came to be chosen.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Chosen {
    ByName,
    ByPattern,
}

impl App {
    /// The positions of the actions with these names or endpoints. In a pattern, `*` stands for any
    /// text and `?` for one character.
    pub fn select(&self, names: &[String]) -> Result<Vec<usize>, EditError> {
        Ok(self.choose(names)?.into_keys().collect())
    }

    /// Makes the edits to each action that [`App::select`] gives, and gives their positions. After
    /// an error, some of them may have been made.
    pub fn edit_actions(
        &mut self,
        names: &[String],
        edits: &[ActionEdit],
    ) -> Result<Vec<usize>, EditError> {
        let chosen = self.choose(names)?;
        if chosen.len() > 1 && edits.iter().any(ActionEdit::is_wording) {
            return Err(EditError::WordingOfSeveral {
                count: chosen.len(),
            });
        }
        for (&position, &how) in &chosen {
            let Some(action) = self.actions.get(position) else {
                continue;
            };
            let name = action.settings.name.clone();
            let mut own_edits = edits.to_vec();
            if how == Chosen::ByPattern {
                own_edits = edits_for_match(&action.settings, edits);
            }
            self.edit_action(&name, &own_edits)?;
        }
        Ok(chosen.into_keys().collect())
    }

    fn choose(&self, names: &[String]) -> Result<IndexMap<usize, Chosen>, EditError> {
        let mut chosen = IndexMap::new();
        for name in names {
            match self.position(name) {
                Ok(position) => {
                    chosen.insert(position, Chosen::ByName);
                }
                Err(unknown) if !name.contains(['*', '?']) => return Err(unknown.into()),
                Err(_) => {
                    for position in self.matching(name)? {
                        chosen.entry(position).or_insert(Chosen::ByPattern);
                    }
                }
            }
        }
        Ok(chosen)
    }

    fn matching(&self, pattern: &str) -> Result<Vec<usize>, EditError> {
        let matcher = WildMatch::new(pattern);
        // An endpoint has a space, and a name has none.
        let is_match = |action: &Action| {
            if pattern.contains(' ') {
                matcher.matches(&action.operation.endpoint())
            } else {
                matcher.matches(&action.settings.name)
            }
        };
        let mut positions = Vec::new();
        for (position, action) in self.actions.iter().enumerate() {
            if is_match(action) {
                positions.push(position);
            }
        }
        if positions.is_empty() {
            return Err(EditError::NoMatch {
                pattern: pattern.to_owned(),
            });
        }
        Ok(positions)
    }
}

/// A pattern may match more than its owner has in mind. So it switches an action on only where the
/// edits say just that, and passes over one that is on already or cannot be called.
fn edits_for_match(settings: &Settings, edits: &[ActionEdit]) -> Vec<ActionEdit> {
    let mut is_on = settings.is_on();
    let mut kept = Vec::new();
    for edit in edits {
        let is_kept = match edit {
            ActionEdit::SwitchOn => !is_on && settings.can_be_called(),
            ActionEdit::Reach(Reach::Listed | Reach::Searchable) => is_on,
            _ => true,
        };
        if is_kept {
            is_on |= matches!(edit, ActionEdit::SwitchOn);
            kept.push(edit.clone());
        }
    }
    kept
}
