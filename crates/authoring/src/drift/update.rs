//! Takes new docs over into a draft, part by part. The owner's settings stay.

use std::collections::{HashMap, HashSet};

use footbridge_api::{Operation, Place, Schema, Schemas, Template, Types, words};
use footbridge_app::inputs::{self, Input};
use footbridge_app::{Action, App, LeftOut, Reason, Settings, named_inputs, uncallable};
use indexmap::IndexMap;
use serde::Serialize;

use super::findings::{fingerprint, key};
use super::{Drift, Finding, Kind, Part, is_same};
use crate::by_hand::add_action;
use crate::draft;

/// A change that an update can make.
#[derive(Debug, Clone, Serialize)]
pub struct Offer {
    pub id: String,
    /// `None` for one about several actions.
    pub action: Option<String>,
    pub message: String,
    #[serde(skip)]
    covers: Vec<(usize, Part)>,
}

fn offer(action: Option<&Action>, message: String, covers: Vec<(usize, Part)>) -> Offer {
    let identity = action
        .map(|action| format!("{} {:?}", action.operation.identity(), action.operation.id))
        .unwrap_or_default();
    Offer {
        id: fingerprint(&[&identity, &message]),
        action: action.map(|action| action.settings.name.clone()),
        message,
        covers,
    }
}

impl Drift<'_> {
    pub fn offers(&self) -> Vec<Offer> {
        self.offers_for(&self.by_action(true))
    }

    fn offers_for(&self, findings: &[Vec<Finding>]) -> Vec<Offer> {
        let mut offers = Vec::new();
        let mut off = Vec::new();
        let mut details = Vec::new();
        let mut sign_in = Vec::new();
        let mut same = HashSet::new();
        for ((at, action), findings) in self.app.actions.iter().enumerate().zip(findings) {
            let new = self
                .counterpart(at)
                .map(|(new, _)| new)
                .filter(|new| new.flaw.is_none());
            let mut parts = IndexMap::<_, Vec<_>>::new();
            findings
                .iter()
                .filter_map(|finding| Some((finding.part.clone()?, finding)))
                .for_each(|(part, finding)| {
                    parts
                        .entry(part)
                        .or_default()
                        .push(finding.message.as_str())
                });
            sign_in.extend(
                parts
                    .shift_remove(&Part::SignIn)
                    .map(|_| (at, Part::SignIn)),
            );
            let differs = |new: &Operation| {
                let taken = with_kept_parts(&action.operation, new.clone(), findings);
                // An answer that waits for the owner is from the other graph, and is not compared.
                let bare = |operation: Operation| Operation {
                    security: None,
                    response: operation.response.filter(|_| !keeps_answer(findings)),
                    ..operation
                };
                !is_same(
                    (&bare(action.operation.clone()), &self.app.schemas),
                    (&bare(taken), &self.docs.schemas),
                    &mut same,
                )
            };
            if !action.settings.is_on() {
                off.extend(
                    new.is_some_and(differs)
                        .then(|| {
                            parts
                                .into_keys()
                                .chain([Part::Details])
                                .map(|part| (at, part))
                        })
                        .into_iter()
                        .flatten(),
                );
            } else if parts.is_empty() {
                details.extend(new.is_some_and(differs).then_some((at, Part::Details)));
            } else {
                for (part, messages) in parts {
                    let step = match &part {
                        Part::Endpoint if new.is_none() => "Switch the action off.",
                        Part::Input(key)
                            if action
                                .settings
                                .inputs
                                .get(key)
                                .is_some_and(|own| own.pinned.is_some()) =>
                        {
                            "Follow the docs. Check its pinned value."
                        }
                        _ => "Follow the docs.",
                    };
                    offers.push(offer(
                        Some(action),
                        format!("{:.600} {step}", messages.join(" ")),
                        vec![(at, part)],
                    ));
                }
            }
            // A level that the owner lowered from what the old docs called for is the owner's.
            let usual = new
                .map(|new| draft::usual_level(new, &self.docs.schemas))
                .filter(|usual| *usual > action.settings.level);
            if let Some(level) = usual
                .filter(|usual| *usual > draft::usual_level(&action.operation, &self.app.schemas))
            {
                offers.push(offer(
                    Some(action),
                    format!(
                        "The new docs call for more care. Raise the level from {} to {level}.",
                        action.settings.level
                    ),
                    vec![(at, Part::Level)],
                ));
            }
        }
        let count = |covers: &[(usize, Part)]| {
            covers
                .iter()
                .map(|(at, _)| at)
                .collect::<HashSet<_>>()
                .len()
        };
        let together = [
            ("Sign in as the docs now say", sign_in),
            ("Take over wording, looser inputs and new fields", details),
            ("Bring the actions that are off up to date", off),
        ];
        offers.extend(
            together
                .into_iter()
                .filter(|(_, covers)| !covers.is_empty())
                .map(|(what, covers)| {
                    offer(
                        None,
                        format!("{what} (actions: {}).", count(&covers)),
                        covers,
                    )
                }),
        );
        offers
    }

    /// The app with the offers that `is_accepted`, and with the new endpoints in `added` as
    /// actions. Also gives why any action had to stay as it was.
    pub fn updated(
        &self,
        is_accepted: impl Fn(&Offer) -> bool,
        added: &[String],
    ) -> Result<(App, Vec<String>), String> {
        let findings = self.by_action(true);
        let mut choices = vec![(Vec::new(), Vec::new()); findings.len()];
        for offer in self.offers_for(&findings) {
            let is_accepted = is_accepted(&offer);
            for (at, part) in offer.covers {
                if let Some((accepted, declined)) = choices.get_mut(at) {
                    if is_accepted { accepted } else { declined }.push(part);
                }
            }
        }
        let mut app = self.app.clone();
        let mut copies = HashMap::new();
        let mut held = Vec::new();
        let takes_sign_in = choices
            .iter()
            .any(|(accepted, _)| accepted.contains(&Part::SignIn));
        if takes_sign_in {
            let chosen = app.schemes.iter().filter(|old| {
                app.settings.auth.to_string() == old.name
                    && self.docs.schemes.iter().all(|new| new.name != old.name)
            });
            app.schemes = self.docs.schemes.iter().chain(chosen).cloned().collect();
        }
        for (at, ((accepted, declined), (old, findings))) in choices
            .iter()
            .zip(self.app.actions.iter().zip(&findings))
            .enumerate()
        {
            let mut action = old.clone();
            let new = self
                .counterpart(at)
                .map(|(new, _)| new)
                .filter(|new| new.flaw.is_none());
            if let Some(new) = new.filter(|_| {
                accepted
                    .iter()
                    .any(|part| !matches!(part, Part::Level | Part::SignIn))
            }) {
                let new = new
                    .clone()
                    .map_schemas(|id| app.schemas.copy_from(&self.docs.schemas, id, &mut copies));
                action.operation = with_kept_parts(&old.operation, new, findings);
                declined.iter().for_each(|part| {
                    restore(
                        part,
                        &old.operation,
                        &mut action.operation,
                        &mut app.schemas,
                    )
                });
                fit_settings(old, &mut action, &app.schemas);
            }
            match new {
                Some(new) if accepted.contains(&Part::Level) => action.settings.set_level(
                    draft::usual_level(new, &self.docs.schemas),
                    &action.operation,
                    &app.schemas,
                ),
                None if accepted.contains(&Part::Endpoint) => {
                    action.settings.left_out = Some(LeftOut {
                        reason: Reason::NotPicked,
                        detail: "It is no longer in the docs.".into(),
                    })
                }
                _ => {}
            }
            if !accepted.is_empty()
                && let Err(error) = app.validate_action(&action)
            {
                held.push(format!(
                    "{} stays as it was, because with the new docs {}",
                    old.settings.name, error
                ));
                action = Action {
                    settings: Settings {
                        level: action.settings.level,
                        paging: action.settings.paging.and(old.settings.paging.clone()),
                        ..old.settings.clone()
                    },
                    ..old.clone()
                };
            }
            action.operation.security = new
                .filter(|_| takes_sign_in)
                .unwrap_or(&old.operation)
                .security
                .clone();
            app.actions.splice(at..=at, [action]);
        }
        for endpoint in added {
            let new = self
                .unclaimed()
                .find(|new| new.endpoint().eq_ignore_ascii_case(endpoint.trim()))
                .ok_or_else(|| format!("{endpoint:.200} is not among the new endpoints"))?;
            let new = new
                .clone()
                .map_schemas(|id| app.schemas.copy_from(&self.docs.schemas, id, &mut copies));
            let needed = self.docs.schemes.iter().filter(|scheme| {
                new.security
                    .iter()
                    .flatten()
                    .flatten()
                    .any(|one| one.scheme == scheme.name)
            });
            app.schemes.extend(
                needed
                    .filter(|scheme| app.schemes.iter().all(|known| known.name != scheme.name))
                    .cloned()
                    .collect::<Vec<_>>(),
            );
            add_action(&mut app, new);
        }
        // A preview names its read by the endpoint, which may have moved.
        let moves: HashMap<_, _> = self
            .app
            .actions
            .iter()
            .zip(&app.actions)
            .map(|(old, new)| (old.operation.endpoint(), new.operation.endpoint()))
            .collect();
        for preview in app
            .actions
            .iter_mut()
            .filter_map(|action| action.settings.preview.as_mut())
        {
            moves
                .get(&preview.endpoint)
                .into_iter()
                .for_each(|moved| preview.endpoint.clone_from(moved));
        }
        // Schemas that nothing uses any more are dropped.
        let all = std::mem::take(&mut app.schemas);
        let mut kept = HashMap::new();
        for action in &mut app.actions {
            action.operation = std::mem::take(&mut action.operation)
                .map_schemas(|id| app.schemas.copy_from(&all, id, &mut kept));
        }
        Ok((app, held))
    }
}

fn keeps_answer(findings: &[Finding]) -> bool {
    findings.iter().any(|finding| {
        matches!(
            finding.kind,
            Kind::ResponseRootGone | Kind::ResponseFieldGone
        ) && finding.part.is_none()
    })
}

/// What needs the owner's judgement stays as it was, and so stays a finding.
fn with_kept_parts(old: &Operation, new: Operation, findings: &[Finding]) -> Operation {
    Operation {
        deprecated: old.deprecated && new.deprecated,
        server: old.server.clone(),
        response: if keeps_answer(findings) {
            old.response.clone()
        } else {
            new.response
        },
        ..new
    }
}

/// Puts a declined part back. Both operations' schemas are in `graph`.
fn restore(part: &Part, old: &Operation, new: &mut Operation, graph: &mut Schemas) {
    match (
        part,
        part_of_body(part)
            .zip(old.body.as_ref())
            .zip(new.body.as_mut()),
    ) {
        (_, Some(((name, before), after))) => {
            let was = graph.combined(before.schema);
            let now = graph.combined(after.schema);
            let mut properties = now.properties();
            properties.shift_remove(name);
            properties.extend(was.properties().swap_remove_entry(name));
            let required = now
                .required()
                .into_iter()
                .filter(|own| *own != name)
                .chain(was.required().swap_take(name));
            let object = Schema {
                required: required.map(Into::into).collect(),
                others: now.others(),
                ..Schema::of(Types::OBJECT)
            };
            let properties: Vec<(Box<str>, _)> = properties
                .into_iter()
                .map(|(name, ids)| (name.into(), ids))
                .collect();
            let properties = properties
                .into_iter()
                .map(|(name, ids)| {
                    (
                        name,
                        graph.add(Schema {
                            all_of: ids.into(),
                            ..Schema::default()
                        }),
                    )
                })
                .collect();
            after.schema = graph.add(Schema {
                properties,
                ..object
            });
        }
        (Part::Input(input), _) if input == "body" => new.body.clone_from(&old.body),
        (Part::Input(input), _) => {
            new.parameters.retain(|parameter| key(parameter) != *input);
            new.parameters.extend(
                old.parameters
                    .iter()
                    .find(|parameter| key(parameter) == *input)
                    .cloned(),
            );
        }
        (Part::Answer, _) => new.response.clone_from(&old.response),
        _ => {}
    }
}

fn part_of_body(part: &Part) -> Option<&str> {
    if let Part::Input(key) = part {
        key.strip_prefix("body.")
    } else {
        None
    }
}

/// The same name in another place or spelling, or the same position in a path that has moved.
fn is_successor((old, before): (&Input, &Operation), (new, after): (&Input, &Operation)) -> bool {
    let position = |input: &Input, operation: &Operation| {
        let template = Template::parse(&operation.path);
        let at = template
            .path_inputs()
            .position(|name| name == input.wire)
            .filter(|_| input.place == Place::Path)?;
        Some((at, template.path_inputs().count()))
    };
    let bare = |input: &Input| words::squash(input.wire.to_lowercase().trim_start_matches("x-"));
    bare(old) == bare(new)
        || position(old, before).is_some_and(|own| Some(own) == position(new, after))
}

/// Keeps the settings true to their meaning under the new inputs.
fn fit_settings(old: &Action, action: &mut Action, graph: &Schemas) {
    let now = inputs::of(&action.operation, graph);
    let exists = |key: &String| now.iter().any(|input| input.key() == *key);
    let settings = &mut action.settings;
    let before = inputs::of(&old.operation, graph);
    for gone in before.iter().filter(|input| !exists(&input.key())) {
        let is_new = |new: &&Input| before.iter().all(|old| old.key() != new.key());
        let pinned = settings
            .inputs
            .get(&gone.key())
            .and_then(|own| own.pinned.clone());
        if let Some((pinned, new)) = pinned.zip(
            now.iter()
                .filter(is_new)
                .find(|new| is_successor((gone, &old.operation), (new, &action.operation))),
        ) {
            settings
                .inputs
                .entry(new.key())
                .or_default()
                .pinned
                .get_or_insert(pinned);
            settings.inputs.remove(&gone.key());
        }
    }
    settings
        .inputs
        .iter_mut()
        .for_each(|(key, own)| own.dormant = !exists(key));
    settings.order.retain(|key, _| exists(key));
    if let Some(paging) = &mut settings.paging {
        paging.unused.retain(exists);
        paging.size.take_if(|key| !exists(key));
        if !paging.input.iter().all(exists) {
            settings.paging = footbridge_app::paging::detect(&action.operation, &now, graph);
        }
    }
    if settings
        .left_out
        .as_ref()
        .is_some_and(|left_out| !left_out.reason.is_callable())
    {
        settings.left_out = uncallable(&action.operation, graph).or(Some(LeftOut::not_picked()));
    }
    // A new input must not take the name that agents know another one by.
    let before = named_inputs(old, graph);
    for (name, input) in named_inputs(action, graph) {
        if let Some((known, _)) = before
            .iter()
            .find(|(known, own)| own.key() == input.key() && *known != name)
        {
            action.settings.inputs.entry(input.key()).or_default().name = Some(known.clone());
        }
    }
}
