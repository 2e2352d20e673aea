//! What has changed for one action.

use footbridge_api::{BodyKind, Operation, Parameter, Place, SchemaId, Scheme, Types};
use footbridge_app::{Action, App, Auth};
use footbridge_engine::{SignIn, sign_in_ways};
use footbridge_error::Remedy;
use footbridge_redact as redact;
use footbridge_redact::FieldSet;
use sha2::{Digest, Sha256};

use super::schemas::{Comparer, Difference, Use};
use super::view::View;
use super::{Finding, Kind, Part};

pub(super) struct Finder<'f, 'g> {
    pub app: &'g App,
    pub docs: &'g footbridge_api::Api,
    pub action: &'g Action,
    pub comparer: &'f mut Comparer<'g>,
    pub found: Vec<Finding>,
}

pub(super) fn fingerprint(parts: &[&str]) -> String {
    Sha256::digest(parts.join("\n"))
        .iter()
        .take(6)
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

pub(super) fn key(parameter: &Parameter) -> String {
    format!("{}.{}", parameter.place.as_str(), parameter.name)
}

impl<'g> Finder<'_, 'g> {
    /// The fingerprint leaves out the action's name, which the owner may change.
    pub fn add(
        &mut self,
        kind: Kind,
        part: Result<Part, &'static str>,
        message: String,
    ) -> Option<&mut Finding> {
        let Action {
            operation,
            settings,
        } = self.action;
        self.found.push(Finding {
            id: fingerprint(&[
                &operation.identity(),
                operation.id.as_deref().unwrap_or_default(),
                &message,
            ]),
            action: Some(settings.name.clone()),
            method: Some(operation.method.clone()),
            path: Some(operation.path.clone()),
            may_fail: !matches!(
                kind,
                Kind::OperationDeprecated | Kind::InputAdded | Kind::ResponseFieldGone
            ),
            kind,
            message: format!("{message:.1000}"),
            advice: part.as_ref().err().map(|advice| (*advice).into()),
            remedy: None,
            part: part.ok(),
        });
        self.found.last_mut()
    }

    pub fn compare(&mut self, new: &'g Operation) {
        let old = &self.action.operation;
        if new.deprecated && !old.deprecated {
            self.add(
                Kind::OperationDeprecated,
                Err("Switch to its successor, if it has one, before it goes."),
                "The endpoint is now deprecated.".into(),
            );
        }
        if let Some(server) = new.server.as_ref().filter(|_| {
            super::address_differs(old.server.as_deref().or(Some("")), new.server.as_deref())
        }) {
            let finding = self.add(
                Kind::AddressChanged,
                Err("If you trust that address, import the source again."),
                format!("The endpoint is now at {server}."),
            );
            if let Some(finding) = finding {
                finding.remedy = Some(Remedy::ImportAgain);
            }
        }
        self.parameters(new);
        self.body(new);
        self.answer(new);
        self.sign_in(new);
    }

    fn add_input(&mut self, kind: Kind, key: String, name: &str, words: &str) {
        self.add(kind, Ok(Part::Input(key)), format!("{name} {words}."));
    }

    fn parameters(&mut self, new: &'g Operation) {
        let old = &self.action.operation;
        let is_same = |one: &Parameter, other: &Parameter| {
            one.place == other.place
                && (one.name == other.name
                    || (one.place == Place::Header && one.name.eq_ignore_ascii_case(&other.name)))
        };
        let name = |one: &Parameter| format!("The {} input {}", one.place.as_str(), one.name);
        for before in &old.parameters {
            let Some(after) = new.parameters.iter().find(|after| is_same(before, after)) else {
                self.add_input(Kind::InputGone, key(before), &name(before), "is gone");
                continue;
            };
            if after.required && !before.required {
                self.add_input(
                    Kind::InputNowRequired,
                    key(before),
                    &name(before),
                    "is now required",
                );
            }
            let is_list = self.app.schemas.combined(before.schema).likely_types() == Types::ARRAY;
            if is_list
                && before.style != after.style
                && !matches!(before.place, Place::Path | Place::Header)
            {
                self.add_input(
                    Kind::InputTypeChanged,
                    key(before),
                    &name(before),
                    "is now written in another style",
                );
            }
            for Difference {
                kind, path, words, ..
            } in self.comparer.compare(
                vec![vec![before.schema]],
                vec![vec![after.schema]],
                Use::Text,
            ) {
                self.add_input(
                    kind,
                    key(before),
                    &[&[name(before).as_str()], &path[..]].concat().join("."),
                    &words,
                );
            }
        }
        for added in new
            .parameters
            .iter()
            .filter(|after| !old.parameters.iter().any(|before| is_same(before, after)))
        {
            let (kind, words) = if added.required {
                (Kind::InputNowRequired, "is new, and required")
            } else {
                (Kind::InputAdded, "is new")
            };
            self.add_input(kind, key(added), &name(added), words);
        }
    }

    fn body(&mut self, new: &'g Operation) {
        let before = self.action.operation.body.as_ref();
        let after = new.body.as_ref();
        let mut whole = |kind, words| self.add_input(kind, "body".into(), "The body", words);
        let (before, after) = match (before, after) {
            (None, None) => return,
            (Some(before), None) => {
                let names = View::new(&self.app.schemas, &vec![vec![before.schema]])
                    .properties()
                    .into_keys()
                    .collect::<Vec<_>>();
                return self.add_input(
                    Kind::InputGone,
                    "body".into(),
                    "The body",
                    &if names.is_empty() {
                        "is gone".into()
                    } else {
                        format!("is gone, with {}", names.join(", "))
                    },
                );
            }
            (None, Some(after)) => {
                let needed = self
                    .docs
                    .schemas
                    .combined(after.schema)
                    .required()
                    .into_iter()
                    .collect::<Vec<_>>()
                    .join(", ");
                return match after.required {
                    Some(true) | None if !needed.is_empty() => self.add_input(
                        Kind::InputNowRequired,
                        "body".into(),
                        "The body",
                        &format!("is new, and requires {needed}"),
                    ),
                    Some(true) => self.add_input(
                        Kind::InputNowRequired,
                        "body".into(),
                        "The body",
                        "is new, and required",
                    ),
                    _ => self.add_input(Kind::InputAdded, "body".into(), "The body", "is new"),
                };
            }
            (Some(before), Some(after)) => (before, after),
        };
        if before.kind != after.kind {
            whole(
                Kind::InputTypeChanged,
                &format!("is now sent as {}", after.media_type),
            );
        } else if before.required == Some(false) && after.required == Some(true) {
            whole(Kind::InputNowRequired, "is now required");
        }
        let are_flat =
            footbridge_app::inputs::is_flat(before, &self.app.schemas.combined(before.schema))
                && footbridge_app::inputs::is_flat(
                    after,
                    &self.docs.schemas.combined(after.schema),
                );
        let used = if after.kind == BodyKind::Json {
            Use::Json
        } else {
            Use::Text
        };
        for Difference {
            kind, path, words, ..
        } in self
            .comparer
            .compare(vec![vec![before.schema]], vec![vec![after.schema]], used)
        {
            let key = path
                .first()
                .filter(|_| are_flat)
                .map_or("body".into(), |name| format!("body.{name}"));
            self.add_input(
                kind,
                key,
                &if path.is_empty() {
                    "The body".into()
                } else {
                    format!("The input {}", path.join("."))
                },
                &words,
            );
        }
    }

    fn answer(&mut self, new: &'g Operation) {
        let schema = |operation: &Operation| {
            operation
                .response
                .as_ref()?
                .schema
                .filter(|id| *id != SchemaId::ANY)
                .map(|id| vec![vec![id]])
        };
        let Some((before, after)) = schema(&self.action.operation).zip(schema(new)) else {
            return;
        };
        let settings = &self.action.settings;
        let root_advice = Err(
            "Check the action's paging and hidden fields against the new answer, then import the \
             source again or mark this as reviewed.",
        );
        let was = View::new(&self.app.schemas, &before).types;
        let now = View::new(&self.docs.schemas, &after);
        let is_free_form =
            now.types == Types::OBJECT && now.properties().is_empty() && now.values().is_empty();
        if was & now.types == Types::NONE && !is_free_form {
            let name = |types: Types| types.each().next().map_or("nothing", |(_, name)| name);
            self.add(
                Kind::ResponseRootGone,
                root_advice,
                format!(
                    "The answer was of type {} and is now of type {}.",
                    name(was),
                    name(now.types)
                ),
            );
            return;
        }
        let differences = self.comparer.compare(before, after, Use::Answer);
        let marked = std::cell::LazyCell::new(|| {
            let documented = redact::documented(&self.action.operation, &self.app.schemas);
            (
                FieldSet::new(
                    self.app
                        .hidden_in(settings)
                        .chain(documented.iter().filter_map(redact::Documented::marked)),
                ),
                FieldSet::new(&settings.untrusted),
                FieldSet::new(self.app.shown_in(settings)),
            )
        });
        let mut found = Vec::new();
        for Difference {
            path,
            successor,
            is_uncertain,
            ..
        } in differences
        {
            let field = path.join(".");
            let protection = |path: &[&str]| {
                let field = path.join(".");
                let (hidden, untrusted, shown) = &*marked;
                let is_hidden = !shown.has_path(&field)
                    && (hidden.has_path(&field)
                        || path.last().is_some_and(|name| redact::is_secret(name)));
                let holds = |set: &FieldSet| path.last().is_some_and(|name| set.is_under(name));
                (is_hidden || holds(hidden))
                    .then_some("hidden")
                    .or((untrusted.has_path(&field) || holds(untrusted))
                        .then_some("marked as other people's text"))
            };
            let renamed = successor.map(|name| {
                [
                    path.split_last().map_or(&[][..], |(_, parents)| parents),
                    &[name],
                ]
                .concat()
            });
            let lapse = renamed.and_then(|renamed| {
                Some((
                    protection(&path).filter(|own| protection(&renamed) != Some(own))?,
                    renamed.join("."),
                ))
            });
            found.push(match lapse {
                Some((how, renamed)) => (
                    Kind::ResponseFieldGone,
                    Err("Hide or mark the new field too, if it is the same one."),
                    true,
                    format!("{field}, which is {how}, seems renamed to {renamed}, which is not."),
                ),
                None if is_uncertain => continue,
                None if settings
                    .paging
                    .as_ref()
                    .is_some_and(|paging| paging.items.as_ref() == Some(&field)) =>
                {
                    (
                        Kind::ResponseRootGone,
                        root_advice.clone(),
                        true,
                        format!("{field}, which held the list, is gone from the answer."),
                    )
                }
                None => (
                    Kind::ResponseFieldGone,
                    Ok(Part::Answer),
                    settings
                        .paging
                        .as_ref()
                        .is_some_and(|paging| paging.next.as_ref() == Some(&field)),
                    format!("{field} is gone from the answer."),
                ),
            });
        }
        // The old answer is kept as a whole for as long as one finding about it needs the owner.
        let needs_owner = found.iter().any(|(_, part, ..)| part.is_err());
        for (kind, part, may_fail, message) in found {
            let part = part.and_then(|part| {
                if needs_owner {
                    Err("It is updated once the other findings about this answer are settled.")
                } else {
                    Ok(part)
                }
            });
            self.add(kind, part, message)
                .into_iter()
                .for_each(|finding| finding.may_fail = may_fail);
        }
    }

    fn sign_in(&mut self, new: &Operation) {
        let old = &self.action.operation;
        let plan = |auth, schemes: &[Scheme], operation| {
            SignIn::plan(auth, schemes, operation, &[]).carriers
        };
        let sent = plan(&self.app.settings.auth, &self.app.schemes, old);
        let ways = sign_in_ways(&self.docs.schemes, new);
        let was_public = old
            .security
            .as_ref()
            .map_or(self.app.schemes.is_empty(), |ways| {
                ways.is_empty() || ways.iter().any(Vec::is_empty)
            });
        let documented = plan(&Auth::Declared, &self.docs.schemes, new);
        let is_needed = !self.docs.schemes.is_empty()
            && !documented.is_empty()
            && !ways.iter().any(Vec::is_empty);
        let still_works = ways
            .iter()
            .chain([&documented])
            .any(|way| way.iter().all(|carrier| sent.contains(carrier)));
        let scopes = |operation: &Operation| {
            operation
                .security
                .iter()
                .flatten()
                .map(|way| {
                    way.iter()
                        .flat_map(|one| one.scopes.clone())
                        .collect::<Vec<_>>()
                })
                .collect::<Vec<_>>()
        };
        let had = scopes(old).concat();
        let more = scopes(new)
            .into_iter()
            .map(|way| {
                way.into_iter()
                    .filter(|scope| !had.contains(scope))
                    .collect::<Vec<_>>()
            })
            .min_by_key(Vec::len)
            .unwrap_or_default();
        let places = documented
            .iter()
            .map(|carrier| format!("the {} {}", carrier.place.as_str(), carrier.name))
            .collect::<Vec<_>>()
            .join(" and ");
        let message = match () {
            () if !is_needed => return,
            () if was_public && !ways.is_empty() => {
                format!("It now needs signing in, with {places}.")
            }
            () if !still_works && documented != plan(&Auth::Declared, &self.app.schemes, old) => {
                format!("It is now signed in to in another way, with {places}.")
            }
            () if !more.is_empty() && !had.is_empty() => {
                format!("It now needs the scopes {}.", more.join(", "))
            }
            () => return,
        };
        self.add(Kind::SignInChanged, Ok(Part::SignIn), message);
    }
}
