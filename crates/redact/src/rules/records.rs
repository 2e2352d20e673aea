//! Walks a tree, and decides for each field of a record whether it goes.

use footbridge_api::Json;

use super::fate::{Context, Fate, Field, fate_of_secret, has_scalars};
use super::kinds;
use super::neighbours::Neighbours;
use crate::edits::MARK;
use crate::fields::Trail;
use crate::redactor::Redactor;
use crate::roles::{COIN, Role};
use crate::tree::{Kind, OWN_TEXT, Tree};
use crate::verdict::Meaning;
use crate::{names, telltales};

impl Redactor<'_> {
    /// Half of the work: what is given to an agent must go through `redact_by_pattern` too.
    pub fn redact_by_name(&mut self, value: &mut Json<'_>, is_about_secrets: bool) {
        if is_about_secrets && value.as_str().is_some_and(telltales::is_opaque) {
            *value = Json::string(MARK);
            self.has_marked = true;
        }
        self.apply_rules(value, None, Context::of_endpoint(is_about_secrets));
    }

    pub(crate) fn apply_rules<'t, T: Tree<'t>>(
        &mut self,
        value: &mut T,
        trail: Option<&Trail<'_>>,
        context: Context,
    ) {
        match value.kind() {
            Kind::Record => self.redact_record(value, trail, context),
            Kind::List => self.redact_list(value, trail, context),
            _ => {}
        }
    }

    fn redact_record<'t, T: Tree<'t>>(
        &mut self,
        record: &mut T,
        parent: Option<&Trail<'_>>,
        context: Context,
    ) {
        let context = context_within(record, context);
        let mut neighbours = None;
        let mut has_seen_head = false;
        let mut tells_kind = false;
        let mut unwanted = Vec::new();
        for position in 0..record.members().len() {
            let Some((name, value)) = record.members().get(position) else {
                break;
            };
            let verdict = self.verdict(name);
            let mut fate = Fate::Kept(context);
            if !verdict.is_plain || context != Context::Ordinary {
                if verdict.role.listens_with(value) && neighbours.is_none() {
                    neighbours = Some(self.neighbours(named(record), context));
                }
                let trail = Trail { name, parent };
                let field = Field {
                    trail,
                    verdict,
                    value,
                };
                fate = self.fate(&field, neighbours.as_ref(), context);
                tells_kind |= verdict.role == Role::Telling;
                if verdict.role == Role::TableHead && value.items().len() > 1 && !has_seen_head {
                    has_seen_head = true;
                    self.remove_columns(record, position, parent);
                }
            }
            match (fate, record.members_mut().get_mut(position)) {
                (Fate::Removed, _) => unwanted.push(position),
                (Fate::Kept(inner), Some((name, value))) => {
                    self.descend(name, value, parent, inner)
                }
                (Fate::Kept(_), None) => {}
            }
        }
        if tells_kind {
            unwanted.extend(self.secrets_of_kind(record, parent));
        }
        if !unwanted.is_empty() {
            self.remove_fields(record, unwanted);
        }
    }

    /// Applies the rules inside a member. One with no name adds no step to the trail.
    #[inline]
    fn descend<'t, T: Tree<'t>>(
        &mut self,
        name: &str,
        value: &mut T,
        parent: Option<&Trail<'_>>,
        context: Context,
    ) {
        if matches!(value.kind(), Kind::List | Kind::Record) {
            let trail = Trail { name, parent };
            let trail = if name.is_empty() {
                parent
            } else {
                Some(&trail)
            };
            self.apply_rules(value, trail, context);
        }
    }

    /// The positions of the fields that the record's kind makes secret.
    fn secrets_of_kind<'t, T: Tree<'t>>(
        &self,
        record: &T,
        parent: Option<&Trail<'_>>,
    ) -> Vec<usize> {
        let secrets = kinds::secret_fields(named(record));
        let mut positions = Vec::new();
        for (position, (name, _)) in named(record).enumerate() {
            if secrets.contains(&name) && !self.is_shown(&Trail { name, parent }) {
                positions.push(position);
            }
        }
        positions
    }

    fn remove_fields<'t, T: Tree<'t>>(&mut self, record: &mut T, mut positions: Vec<usize>) {
        positions.sort_unstable();
        positions.dedup();
        if T::REMOVES_NAMES {
            for (name, _) in positions.iter().filter_map(|at| record.members().get(*at)) {
                self.note_removed(name);
            }
        }
        record.remove_members(&positions);
    }

    pub(super) fn fate<'t, T: Tree<'t>>(
        &self,
        field: &Field<'_, T>,
        neighbours: Option<&Neighbours>,
        context: Context,
    ) -> Fate {
        let name = field.trail.name;
        if self.is_shown(&field.trail) {
            let is_inside = matches!(context, Context::InsideSecret | Context::SecretData);
            return Fate::Kept(if is_inside {
                Context::Ordinary
            } else {
                context
            });
        }
        if self.is_hidden(&field.trail) {
            return Fate::Removed;
        }
        if let Some(fate) = neighbours.and_then(|neighbours| self.fate_beside(field, neighbours)) {
            return fate;
        }
        if field.verdict.meaning == Meaning::Store && field.value.kind() == Kind::Record {
            return Fate::Kept(Context::SecretData);
        }
        if field.verdict.is_secret(&field.trail, field.value, false) {
            return fate_of_secret(name, field.value);
        }
        fate_in_context(name, field.value, context)
    }

    /// The owner's word on one field outweighs their word on all fields of that name.
    pub(crate) fn is_shown(&self, trail: &Trail<'_>) -> bool {
        self.shown.has(trail) && !self.hidden.has_anchored(trail)
    }

    pub(super) fn is_hidden(&self, trail: &Trail<'_>) -> bool {
        if self.ignores_anchors {
            self.hidden.has_anywhere(trail)
        } else {
            self.hidden.has(trail)
        }
    }

    pub(super) fn mask<'t, T: Tree<'t>>(&mut self, value: &mut T) {
        value.mask();
        self.has_marked |= T::REMOVES_NAMES;
    }
}

fn named<'r, 't: 'r, T: Tree<'t>>(record: &'r T) -> impl Iterator<Item = (&'r str, &'r T)> {
    record
        .members()
        .iter()
        .map(|(name, value)| (&**name, value))
}

/// A token with a symbol is a currency, whatever the surroundings say.
fn context_within<'t, T: Tree<'t>>(record: &T, context: Context) -> Context {
    let is_coin = matches!(context, Context::AboutSecrets | Context::InsideSecret)
        && record.members().iter().any(|(name, _)| name == COIN);
    if is_coin { Context::Ordinary } else { context }
}

/// The fate of a value whose own name does not make it a secret.
fn fate_in_context<'t, T: Tree<'t>>(name: &str, value: &T, context: Context) -> Fate {
    let is_secret = match context {
        Context::Ordinary => false,
        Context::SecretData => has_scalars(value),
        Context::InsideSecret if names::is_label(name) => return Fate::Kept(Context::Ordinary),
        Context::InsideSecret if value.kind() == Kind::Number => {
            name == OWN_TEXT || names::is_bare_value(name)
        }
        Context::InsideSecret => has_scalars(value),
        Context::AboutSecrets if names::is_key_or_code(name) => {
            value.text().is_some_and(telltales::is_opaque)
        }
        Context::AboutSecrets => {
            names::is_bare_value(name) && value.kind() != Kind::Number && has_scalars(value)
        }
    };
    match value.kind() {
        _ if !is_secret => Fate::Kept(context),
        Kind::Record if context == Context::AboutSecrets => Fate::Kept(Context::InsideSecret),
        Kind::Record => Fate::Kept(context),
        _ => Fate::Removed,
    }
}
