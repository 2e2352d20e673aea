//! What differs between two versions of an app, as a review with the risks first.

use std::collections::{BTreeSet, HashSet};
use std::fmt::Display;

use footbridge_api::{Json, SchemaId};
use footbridge_app::{Action, App, Decision, InputSettings, Level, Preview, Settings};
use footbridge_engine::{CompiledAction, Release};
use serde::Serialize;

use crate::{draft, drift};

const UNHIDDEN: &str = "is now shown, although the app hides it";

/// In the order of a review.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ChangeKind {
    NeedsReview,
    LevelLowered,
    PolicyLoosened,
    FieldShown,
    InputFreed,
    NewHost,
    SignIn,
    NewAction,
    ActionRemoved,
    Renamed,
    Tightened,
    Request,
    Setting,
    Wording,
    ListSize,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Change {
    pub kind: ChangeKind,
    /// It lets agents do or see more than before.
    pub risk: bool,
    pub action: Option<String>,
    pub message: String,
}

#[derive(Default)]
struct Review {
    changes: Vec<Change>,
    action: Option<String>,
    same_schemas: HashSet<(SchemaId, SchemaId)>,
}

/// A value as a review shows it.
fn shown(value: &impl Serialize) -> String {
    match serde_json::to_string(value).unwrap_or_default() {
        text if matches!(&*text, "null" | "\"\"" | "{}" | "[]") => "none".into(),
        text if text.contains(' ') => text,
        text => text.trim_matches('"').to_owned(),
    }
}

impl Review {
    fn add(&mut self, kind: ChangeKind, message: impl Display) {
        let message = self
            .action
            .as_ref()
            .map_or_else(|| message.to_string(), |name| format!("{name}: {message}"));
        self.changes.push(Change {
            kind,
            risk: kind <= ChangeKind::NewAction,
            action: self.action.clone(),
            message,
        });
    }

    fn compare<T: PartialEq + Serialize>(
        &mut self,
        kind: ChangeKind,
        what: impl Display,
        old: &T,
        new: &T,
    ) {
        if old != new {
            self.add(
                kind,
                format!("{what} changes from {} to {}", shown(old), shown(new)),
            );
        }
    }

    /// `wording` has the kind and the words for a member that is gone, then for one that is new.
    fn compare_sets(&mut self, old: &[String], new: &[String], wording: [(ChangeKind, &str); 2]) {
        for ((kind, words), (these, those)) in wording.into_iter().zip([(old, new), (new, old)]) {
            these
                .iter()
                .filter(|one| !those.contains(one))
                .for_each(|one| self.add(kind, format!("{one} {words}")));
        }
    }

    fn app(&mut self, old: &App, new: &App) {
        use ChangeKind::{NewHost, PolicyLoosened, Setting, SignIn, Tightened, Wording};
        let before = &old.settings;
        let after = &new.settings;
        self.action = None;
        for level in Level::ALL {
            let old = before.policy.decide(level);
            let new = after.policy.decide(level);
            self.compare(
                if new < old { PolicyLoosened } else { Tightened },
                format!("the policy for {level}"),
                &old,
                &new,
            );
        }
        self.compare(NewHost, "the address", &before.base_url, &after.base_url);
        self.compare_sets(
            &before.hosts,
            &after.hosts,
            [
                (Tightened, "is no longer an allowed host"),
                (NewHost, "is a new host"),
            ],
        );
        self.compare_sets(
            &before.hidden,
            &after.hidden,
            [
                (
                    ChangeKind::FieldShown,
                    "is no longer hidden in every action",
                ),
                (Tightened, "is now hidden in every action"),
            ],
        );
        if before.needs_review && !after.needs_review {
            self.add(Setting, "the actions are marked as reviewed");
        }
        self.compare(SignIn, "the sign-in method", &before.auth, &after.auth);
        self.compare(
            SignIn,
            "the credential",
            &before.credentials,
            &after.credentials,
        );
        self.compare(SignIn, "OAuth", &before.oauth, &after.oauth);
        self.compare(
            if after.approve_on_page {
                Tightened
            } else {
                PolicyLoosened
            },
            "approving only on a page",
            &before.approve_on_page,
            &after.approve_on_page,
        );
        self.compare(
            Wording,
            "the list of example requests",
            &before.examples,
            &after.examples,
        );
        self.compare(
            Setting,
            "the timeout",
            &before.timeout_seconds,
            &after.timeout_seconds,
        );
        self.compare(Setting, "the tool mode", &before.tools, &after.tools);
        self.compare(Wording, "the app's name", &before.name, &after.name);
        self.compare(
            Wording,
            "the app's description",
            &before.description,
            &after.description,
        );
        self.compare(
            Wording,
            "the text of the notes for agents",
            &before.notes,
            &after.notes,
        );
    }

    fn settings(&mut self, old: &Settings, new: &Settings) {
        use ChangeKind::{
            FieldShown, InputFreed, LevelLowered, Renamed, Request, Tightened, Wording,
        };
        if old.level != new.level {
            let (kind, verb) = if new.level < old.level {
                (LevelLowered, "lowered")
            } else {
                (Tightened, "raised")
            };
            self.add(
                kind,
                format!("the level is {verb} from {} to {}", old.level, new.level),
            );
        }
        self.compare_sets(
            &old.hidden,
            &new.hidden,
            [(FieldShown, "is now shown"), (Tightened, "is now hidden")],
        );
        self.compare_sets(
            &old.unhidden,
            &new.unhidden,
            [
                (Tightened, "is hidden again, as in every action"),
                (FieldShown, UNHIDDEN),
            ],
        );
        self.compare_sets(
            &old.shown,
            &new.shown,
            [
                (Tightened, "is no longer exempt from hiding"),
                (FieldShown, "is now shown, even if it holds a secret"),
            ],
        );
        self.compare_sets(
            &old.untrusted,
            &new.untrusted,
            [
                (FieldShown, "is no longer marked as other people's text"),
                (Tightened, "is now marked as other people's text"),
            ],
        );
        self.compare(Renamed, "the name", &old.name, &new.name);
        self.compare(
            Wording,
            "the description",
            &old.description,
            &new.description,
        );
        self.compare(Request, "the paging", &old.paging, &new.paging);
        let preview = |settings: &Settings| {
            settings
                .preview
                .as_ref()
                .map(|Preview { endpoint, fields }| match fields.as_slice() {
                    [] => endpoint.clone(),
                    _ => format!("{} of {endpoint}", fields.join(", ")),
                })
        };
        self.compare(Request, "the preview", &preview(old), &preview(new));
        self.compare(Request, "the order", &old.order, &new.order);
        let unedited = InputSettings::default();
        for key in old
            .inputs
            .keys()
            .chain(new.inputs.keys())
            .collect::<BTreeSet<_>>()
        {
            let [before, after] =
                [old, new].map(|settings| settings.inputs.get(key).unwrap_or(&unedited));
            let pin = |own: &InputSettings| own.pinned.as_ref().map(Json::to_text);
            match (pin(before), pin(after)) {
                (Some(value), Some(_)) if after.dormant && !before.dormant => {
                    let message = format!(
                        "{key}, which was pinned to {value}, is gone from the docs. Pin any \
                         input that takes its place"
                    );
                    self.add(InputFreed, message);
                }
                (None, Some(value)) => self.add(Tightened, format!("{key} is pinned to {value}")),
                (Some(value), None) => {
                    self.add(InputFreed, format!("{key} is no longer pinned to {value}"))
                }
                _ => self.compare(
                    InputFreed,
                    format!("the pinned value of {key}"),
                    &before.pinned,
                    &after.pinned,
                ),
            }
            match (before.spans, after.spans) {
                (false, true) => self.add(InputFreed, format!("{key} may now hold slashes")),
                (true, false) => self.add(Tightened, format!("{key} may no longer hold slashes")),
                _ => {}
            }
            let name = |own: &InputSettings| {
                own.name
                    .clone()
                    .or_else(|| Some(key.split_once('.')?.1.to_owned()))
            };
            self.compare(
                Renamed,
                format!("the name of {key}"),
                &name(before),
                &name(after),
            );
            self.compare(
                Wording,
                format!("the description of {key}"),
                &before.description,
                &after.description,
            );
        }
    }

    /// What a new description of the endpoint changed.
    fn operation(&mut self, old: &CompiledAction, new: &CompiledAction) {
        let before = old.action();
        let after = new.action();
        if before.operation.identity() != after.operation.identity() {
            self.compare(
                ChangeKind::NewAction,
                "its endpoint",
                &before.operation.endpoint(),
                &after.operation.endpoint(),
            );
        }
        if before.operation.server != after.operation.server {
            self.compare(
                ChangeKind::NewHost,
                "its server",
                &old.server(),
                &new.server(),
            );
        }
        if old
            .app()
            .hidden_in(&before.settings)
            .eq(new.app().hidden_in(&after.settings))
            && before.settings.shown == after.settings.shown
        {
            let marked = |action: &CompiledAction| {
                action
                    .hidden_fields()
                    .into_iter()
                    .filter(|field| !footbridge_redact::is_secret(field))
                    .collect::<Vec<_>>()
            };
            self.compare_sets(
                &marked(old),
                &marked(new),
                [
                    (
                        ChangeKind::FieldShown,
                        "is no longer documented as a secret",
                    ),
                    (ChangeKind::Tightened, "is now hidden"),
                ],
            );
        }
        if old.app().settings.auth == new.app().settings.auth && old.sign_in() != new.sign_in() {
            self.add(ChangeKind::SignIn, "the credential is sent in another way");
        }
        if !drift::is_same(
            (&before.operation, &old.app().schemas),
            (&after.operation, &new.app().schemas),
            &mut self.same_schemas,
        ) {
            self.add(
                ChangeKind::Request,
                "its inputs or docs have changed in the source",
            );
        }
    }

    fn finish(mut self) -> Vec<Change> {
        self.changes.sort_by_key(|change| change.kind);
        self.changes
    }
}

/// What agents would notice if `release` replaced `old`.
pub fn changes_from(release: &Release, old: Option<&Release>) -> Vec<Change> {
    let mut review = Review::default();
    let app = release.app();
    let earlier = old.map(Release::app);
    let counterparts = earlier.map_or_else(
        || vec![None; app.actions.len()],
        |earlier| predecessors(app, earlier),
    );
    let mut kept = BTreeSet::new();
    let paired = app.actions.iter().zip(counterparts);
    for (action, counterpart) in paired.filter(|(action, _)| action.settings.is_on()) {
        review.action = Some(action.settings.name.clone());
        let before = counterpart.and_then(|at| earlier?.actions.get(at));
        if let Some((old, before)) = old.zip(before.filter(|before| before.settings.is_on())) {
            kept.extend(counterpart);
            review.settings(&before.settings, &action.settings);
            // Compiled one pair at a time, since all of a large app's actions would fill the
            // memory.
            review.operation(&old.compile(before), &release.compile(action));
        } else {
            review.new_action(release, action);
        }
    }
    for (_, gone) in earlier
        .iter()
        .flat_map(|app| app.actions.iter().enumerate())
        .filter(|(at, action)| action.settings.is_on() && !kept.contains(at))
    {
        review.action = Some(gone.settings.name.clone());
        review.add(ChangeKind::ActionRemoved, "it is no longer on");
    }
    review.action = None;
    if app.settings.needs_review && (earlier.is_none() || !review.changes.is_empty()) {
        review.add(
            ChangeKind::NeedsReview,
            "the actions were read from written docs by rules, and are not yet marked as reviewed",
        );
    }
    match earlier {
        Some(earlier) => review.app(earlier, app),
        None => review.first_release(app),
    }
    let size = |release: &Release| {
        format!(
            "{} tools and {} characters",
            release.tools().len(),
            release.tool_list().characters
        )
    };
    match old.map(size) {
        Some(before) if before == size(release) => {}
        Some(before) => review.add(
            ChangeKind::ListSize,
            format!("the list goes from {before} to {}", size(release)),
        ),
        None => review.add(
            ChangeKind::ListSize,
            format!("the list has {}", size(release)),
        ),
    }
    review.finish()
}

impl Review {
    /// With nothing earlier to compare it to, its risks are where it departs from the rules.
    fn new_action(&mut self, release: &Release, action: &Action) {
        let Action {
            operation,
            settings,
        } = action;
        let app = release.app();
        let usual = draft::level_with(operation, &release.inputs(action), &app.schemas);
        if settings.level < usual {
            self.add(
                ChangeKind::LevelLowered,
                format!("the level is lowered from {usual} to {}", settings.level),
            );
        }
        self.compare_sets(
            &[],
            &settings.shown,
            [(
                ChangeKind::FieldShown,
                "is now shown, even if it holds a secret",
            ); 2],
        );
        self.compare_sets(
            &[],
            &settings.unhidden,
            [(ChangeKind::FieldShown, UNHIDDEN); 2],
        );
        let blocked = if app.settings.policy.decide(settings.level) == Decision::Block {
            ", blocked"
        } else {
            ""
        };
        self.add(
            ChangeKind::NewAction,
            format!(
                "a new action ({}{blocked}), {}",
                settings.level,
                operation.endpoint()
            ),
        );
    }

    fn first_release(&mut self, app: &App) {
        for host in app.settings.base_url.iter().chain(&app.settings.hosts) {
            self.add(ChangeKind::NewHost, format!("{host} is a new host"));
        }
        for level in Level::ALL.into_iter().filter(|level| {
            app.settings.policy.decide(*level) < footbridge_app::Policy::default().decide(*level)
        }) {
            self.add(
                ChangeKind::PolicyLoosened,
                format!(
                    "the policy for {level} is {}",
                    app.settings.policy.decide(level)
                ),
            );
        }
    }
}

/// For each action, its position in `old`: at the same endpoint, or under the same name and id at
/// one that has moved.
fn predecessors(app: &App, old: &App) -> Vec<Option<usize>> {
    let same = app.counterparts(old.actions.iter().map(|action| &action.operation));
    let claimed: BTreeSet<_> = same.iter().flatten().collect();
    let key = |action: &Action| {
        Some((
            action.settings.name.clone(),
            action.operation.id.clone()?,
            action.operation.method.clone(),
        ))
    };
    let moved: std::collections::HashMap<_, _> = old
        .actions
        .iter()
        .enumerate()
        .filter(|(at, _)| !claimed.contains(at))
        .filter_map(|(at, action)| Some((key(action)?, at)))
        .collect();
    app.actions
        .iter()
        .zip(&same)
        .map(|(action, same)| same.or_else(|| moved.get(&key(action)?).copied()))
        .collect()
}

/// Every difference in the owner's settings from `old` to `app`, in actions that are off too.
pub fn edits_since(app: &App, old: &App) -> Vec<Change> {
    let mut review = Review::default();
    let counterparts = predecessors(app, old);
    for (action, before) in app.actions.iter().zip(&counterparts) {
        review.action = Some(action.settings.name.clone());
        let Some(before) = before.and_then(|at| old.actions.get(at)) else {
            review.add(
                ChangeKind::NewAction,
                format!("it is added, as {}", action.operation.endpoint()),
            );
            continue;
        };
        match (before.settings.is_on(), action.settings.is_on()) {
            (false, true) => review.add(ChangeKind::NewAction, "it is switched on"),
            (true, false) => review.add(ChangeKind::ActionRemoved, "it is switched off"),
            _ => {}
        }
        review.settings(&before.settings, &action.settings);
    }
    let kept: BTreeSet<_> = counterparts.into_iter().flatten().collect();
    for (_, gone) in old
        .actions
        .iter()
        .enumerate()
        .filter(|(at, _)| !kept.contains(at))
    {
        review.action = Some(gone.settings.name.clone());
        review.add(ChangeKind::ActionRemoved, "it is removed");
    }
    review.app(old, app);
    review.finish()
}

/// The owner's edits to `app` that `replacement` lacks.
pub fn edits_lost_in(app: &App, replacement: &App) -> Vec<Change> {
    let mut unedited = draft(app.documented());
    unedited.settings = app.settings.clone();
    // An edit is lost where going from the replacement to this app would make it again.
    let missing = edits_since(app, replacement);
    let is_missing: BTreeSet<_> = missing
        .iter()
        .map(|change| (&change.action, change.kind))
        .collect();
    let counterparts = app.counterparts(replacement.actions.iter().map(|action| &action.operation));
    let gone = app
        .actions
        .iter()
        .zip(counterparts)
        .filter(|(_, counterpart)| counterpart.is_none());
    let is_gone: BTreeSet<_> = gone
        .map(|(action, _)| Some(action.settings.name.clone()))
        .collect();
    let mut edits = edits_since(app, &unedited);
    edits.retain(|edit| {
        is_missing.contains(&(&edit.action, edit.kind)) || is_gone.contains(&edit.action)
    });
    edits
}
