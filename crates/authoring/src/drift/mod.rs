//! An app's copies of its operations against new docs: what has changed, and taking it over.

mod findings;
mod schemas;
mod update;
mod view;

use std::borrow::Cow;
use std::collections::HashSet;

use findings::{Finder, fingerprint};
use footbridge_api::{Api, Operation, Place, SchemaId, Schemas, Template};
use footbridge_app::App;
use footbridge_error::Remedy;
use schemas::Comparer;
use serde::Serialize;
use url::Url;

pub use update::Offer;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    AddressChanged,
    OperationGone,
    SignInChanged,
    InputNowRequired,
    InputTypeChanged,
    InputGone,
    ChoiceGone,
    InputLimitsChanged,
    ResponseRootGone,
    OperationDeprecated,
    ResponseFieldGone,
    InputAdded,
}

/// What an update takes over, or leaves, as one.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
enum Part {
    /// By its key.
    Input(String),
    Answer,
    SignIn,
    /// It is gone, or has moved.
    Endpoint,
    Level,
    /// Whatever makes no finding.
    Details,
}

#[derive(Debug, Clone, Serialize)]
pub struct Finding {
    /// Stays the same for as long as the change does.
    pub id: String,
    /// These three are `None` for a finding about the whole API.
    pub action: Option<String>,
    pub method: Option<String>,
    pub path: Option<String>,
    pub kind: Kind,
    pub may_fail: bool,
    pub message: String,
    /// For a finding that an update leaves to the owner.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub advice: Option<Cow<'static, str>>,
    /// Set where each front end has its own way to follow the advice.
    #[serde(skip)]
    remedy: Option<Remedy>,
    #[serde(skip)]
    part: Option<Part>,
}

impl Finding {
    /// Puts a front end's own words for the remedy in place of the general advice.
    pub fn word_remedy(&mut self, in_words: impl FnOnce(&Remedy) -> String) {
        if let Some(remedy) = &self.remedy {
            self.advice = Some(format!("{}.", in_words(remedy)).into());
        }
    }
}

const NEW_ADDRESS_ADVICE: &str =
    "If you trust the new address, set it as the app's, and enter the credential again.";

#[derive(Debug, Clone, Serialize)]
pub struct NewOperation {
    pub method: String,
    pub path: String,
    pub summary: String,
}

/// New docs, lined up with an app's actions.
pub struct Drift<'a> {
    app: &'a App,
    docs: Api,
    /// For each action, its operation's position in the docs, and whether that is at another path.
    counterparts: Vec<Option<(usize, bool)>>,
}

impl<'a> Drift<'a> {
    pub fn new(app: &'a App, mut docs: Api) -> Self {
        rebase(app, &mut docs);
        let same = app.counterparts(docs.operations.iter());
        let claimed: HashSet<_> = same.iter().flatten().collect();
        let unclaimed = docs
            .operations
            .iter()
            .enumerate()
            .filter(|(at, _)| !claimed.contains(at));
        let mut by_id: rustc_hash::FxHashMap<_, _> = unclaimed
            .filter_map(|(at, new)| Some(((new.id.clone()?, new.method.clone()), at)))
            .collect();
        let mut moved = |old: &Operation| {
            by_id
                .remove(&(old.id.clone()?, old.method.clone()))
                .map(|at| (at, true))
        };
        let counterparts: Vec<_> = app
            .actions
            .iter()
            .zip(&same)
            .map(|(action, same)| {
                same.map(|at| (at, false))
                    .or_else(|| moved(&action.operation))
            })
            .collect();
        for (action, counterpart) in app.actions.iter().zip(&counterparts) {
            counterpart
                .and_then(|(at, _)| docs.operations.get_mut(at))
                .into_iter()
                .for_each(|new| keep_names(&action.operation, new));
        }
        Self {
            app,
            docs,
            counterparts,
        }
    }

    fn counterpart(&self, at: usize) -> Option<(&Operation, bool)> {
        let (theirs, has_moved) = (*self.counterparts.get(at)?)?;
        Some((self.docs.operations.get(theirs)?, has_moved))
    }

    /// For the actions that are on. Those that may fail come first.
    pub fn findings(&self) -> Vec<Finding> {
        let mut findings: Vec<_> = self
            .address()
            .into_iter()
            .chain(self.by_action(false).into_iter().flatten())
            .collect();
        findings.sort_by_key(|finding| (!finding.may_fail, finding.kind));
        findings
    }

    fn by_action(&self, with_off: bool) -> Vec<Vec<Finding>> {
        let mut comparer = Comparer::new(&self.app.schemas, &self.docs.schemas);
        let of_action = |(at, action): (usize, &'a footbridge_app::Action)| {
            let mut finder = Finder {
                app: self.app,
                docs: &self.docs,
                action,
                comparer: &mut comparer,
                found: Vec::new(),
            };
            match self.counterpart(at) {
                _ if !with_off && !action.settings.is_on() => {}
                // A flaw in the docs says nothing about the API.
                Some((new, false)) if new.flaw.is_some() || action.operation.flaw.is_some() => {}
                Some((new, false)) => finder.compare(new),
                Some((new, true)) => drop(finder.add(
                    Kind::OperationGone,
                    Ok(Part::Endpoint),
                    format!("The endpoint has moved to {}.", new.endpoint()),
                )),
                None if action.operation.by_hand => {}
                None if self.docs.format == "har" => finder
                    .add(
                        Kind::OperationGone,
                        Err(
                            "A recording shows only what was used. Switch the action off if \
     you know that it is gone.",
                        ),
                        "The endpoint is not in the recording.".into(),
                    )
                    .into_iter()
                    .for_each(|finding| finding.may_fail = false),
                None => drop(finder.add(
                    Kind::OperationGone,
                    Ok(Part::Endpoint),
                    "The endpoint is gone from the docs.".into(),
                )),
            }
            finder.found
        };
        self.app.actions.iter().enumerate().map(of_action).collect()
    }

    fn address(&self) -> Option<Finding> {
        let documented = self.app.source.base_url.as_deref();
        let used = self.app.settings.base_url.as_deref();
        let new = self.docs.base_url.as_deref();
        let message = format!(
            "The docs now give the address {}, in place of {}.",
            new?, documented?
        );
        (address_differs(documented, new) && address_differs(used, new)).then(|| Finding {
            id: fingerprint(&[&message]),
            action: None,
            method: None,
            path: None,
            kind: Kind::AddressChanged,
            may_fail: !address_differs(documented, used)
                || path_of(documented.unwrap_or_default()) != path_of(new.unwrap_or_default()),
            message,
            advice: Some(NEW_ADDRESS_ADVICE.into()),
            remedy: None,
            part: None,
        })
    }

    fn unclaimed(&self) -> impl Iterator<Item = &Operation> {
        let claimed: HashSet<_> = self
            .counterparts
            .iter()
            .flatten()
            .map(|(at, _)| *at)
            .collect();
        self.docs
            .operations
            .iter()
            .enumerate()
            .filter(move |(at, _)| !claimed.contains(at))
            .map(|(_, operation)| operation)
    }

    pub fn new_operations(&self) -> Vec<NewOperation> {
        let new = |one: &Operation| NewOperation {
            method: one.method.clone(),
            path: one.path.clone(),
            summary: format!("{:.200}", footbridge_app::text::plain(&one.summary)),
        };
        self.unclaimed().map(new).collect()
    }
}

fn path_of(address: &str) -> String {
    Url::parse(address)
        .map_or_else(|_| address.to_owned(), |url| url.path().to_owned())
        .trim_end_matches('/')
        .to_owned()
}

/// A file that names no host has the same address as its link gave it.
fn address_differs(old: Option<&str>, new: Option<&str>) -> bool {
    old.zip(new).is_some_and(|(old, new)| {
        if old.contains("://") && new.contains("://") {
            old != new
        } else {
            path_of(old) != path_of(new)
        }
    })
}

/// Where a base path has only moved between the address and the paths, moves it back.
fn rebase(app: &App, docs: &mut Api) {
    let old = path_of(app.source.base_url.as_deref().unwrap_or_default());
    let new = path_of(docs.base_url.as_deref().unwrap_or_default());
    let moved = |operation: &Operation| {
        Some(
            format!("{new}{}", operation.path)
                .strip_prefix(&old)
                .filter(|rest| rest.starts_with('/'))?
                .to_owned(),
        )
    };
    let Some(paths) = docs
        .operations
        .iter()
        .map(moved)
        .collect::<Option<Vec<_>>>()
        .filter(|_| old != new)
    else {
        return;
    };
    let known: HashSet<_> = app
        .actions
        .iter()
        .map(|action| action.operation.identity())
        .collect();
    let is_known = |one: &Operation, path: &String| {
        known.contains(
            &Operation::<()> {
                method: one.method.clone(),
                path: path.clone(),
                ..Operation::default()
            }
            .identity(),
        )
    };
    let count = |paths: Vec<&String>| {
        docs.operations
            .iter()
            .zip(paths)
            .filter(|(one, path)| is_known(one, path))
            .count()
    };
    if count(paths.iter().collect()) > count(docs.operations.iter().map(|one| &one.path).collect())
    {
        docs.operations
            .iter_mut()
            .zip(paths)
            .filter(|(operation, _)| operation.server.is_none())
            .for_each(|(operation, path)| operation.path = path);
        docs.base_url = Some(
            docs.base_url
                .take()
                .unwrap_or_default()
                .trim_end_matches(&new)
                .to_owned()
                + &old,
        );
    }
}

/// A placeholder's name, and the case of a header's, are not on the wire. Arguments and settings go
/// by the old ones.
fn keep_names(old: &Operation, new: &mut Operation) {
    let before = Template::parse(&old.path);
    let after = Template::parse(&new.path);
    if before.path_inputs().count() == after.path_inputs().count()
        && before.path_inputs().ne(after.path_inputs())
        && old.identity() == new.identity()
    {
        for parameter in new
            .parameters
            .iter_mut()
            .filter(|parameter| parameter.place == Place::Path)
        {
            let renamed = after
                .path_inputs()
                .zip(before.path_inputs())
                .find(|(theirs, _)| *theirs == parameter.name);
            renamed
                .into_iter()
                .for_each(|(_, ours)| ours.clone_into(&mut parameter.name));
        }
        new.path = old.path.trim_end_matches('/').to_owned()
            + if new.path.ends_with('/') { "/" } else { "" };
    }
    for header in new
        .parameters
        .iter_mut()
        .filter(|parameter| parameter.place == Place::Header)
    {
        let ours = old.parameters.iter().find(|ours| {
            ours.place == Place::Header && ours.name.eq_ignore_ascii_case(&header.name)
        });
        ours.into_iter()
            .for_each(|ours| header.name.clone_from(&ours.name));
    }
}

/// Whether two operations say the same, wherever they stand in their sources.
pub(crate) fn is_same(
    one: (&Operation, &Schemas),
    other: (&Operation, &Schemas),
    known: &mut HashSet<(SchemaId, SchemaId)>,
) -> bool {
    let outline = |operation: &Operation| {
        Operation {
            line: None,
            input_lines: Default::default(),
            ..operation.clone()
        }
        .map_schemas(drop)
    };
    outline(one.0) == outline(other.0)
        && one.1.same_as(
            other.1,
            one.0
                .schemas()
                .copied()
                .zip(other.0.schemas().copied())
                .collect(),
            known,
        )
}
