//! What no draft may hold, whether it comes from an edit or from a file.

use footbridge_api::{Json, Place};
use footbridge_check::{Checker, Patterns};
use footbridge_redact as redact;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use url::Url;

use crate::argument_names::is_valid_argument_name;
use crate::inputs::Input;
use crate::{
    Action, App, AppSettings, BUILT_IN_TOOLS, InputSettings, Level, PagingKind, built_in_arguments,
    is_valid_action_name, named_inputs, uncallable,
};

const MAX_TEXT: usize = 20_000;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Mistake {
    /// Keys and indices down to the value, as an exported file has them.
    pub at: Vec<String>,
    pub message: String,
}

fn ensure(holds: bool, at: &[&str], message: impl FnOnce() -> String) -> Result<(), Mistake> {
    if holds {
        Ok(())
    } else {
        Err(Mistake {
            at: at.iter().map(|step| (*step).to_owned()).collect(),
            message: message(),
        })
    }
}

fn ensure_no(problem: Option<String>, at: &[&str]) -> Result<(), Mistake> {
    ensure(problem.is_none(), at, || problem.unwrap_or_default())
}

fn is_address(text: &str) -> bool {
    Url::parse(text).is_ok_and(|url| {
        matches!(url.scheme(), "http" | "https")
            && text == url.origin().ascii_serialization() + url.path().trim_end_matches('/')
    })
}

/// A source that names no host gives only a path.
fn is_server(text: &str) -> bool {
    is_address(text) || text.is_empty() || (text.starts_with('/') && !text.contains("://"))
}

impl App {
    pub fn mistake(&self) -> Option<Mistake> {
        let mut names = FxHashSet::default();
        let repeated = self
            .actions
            .iter()
            .position(|action| !names.insert(&action.settings.name));
        let in_action = |(at, action): (usize, &Action)| {
            let name = &action.settings.name;
            let checked = ensure(repeated != Some(at), &["name"], || {
                "another action has that name".into()
            });
            let mistake = checked.and_then(|()| self.check_action(action)).err()?;
            Some(Mistake {
                at: [vec!["actions".into(), at.to_string()], mistake.at].concat(),
                message: format!("{name:.80}: {}", mistake.message),
            })
        };
        self.check_settings().err().or_else(|| {
            self.actions
                .par_iter()
                .enumerate()
                .find_map_first(in_action)
        })
    }

    fn check_settings(&self) -> Result<(), Mistake> {
        let AppSettings {
            name,
            description,
            notes,
            base_url,
            hosts,
            auth,
            timeout_seconds,
            ..
        } = &self.settings;
        ensure(
            (1..=100).contains(&name.trim().chars().count()),
            &["name"],
            || "the app's name must have 1 to 100 characters".into(),
        )?;
        for (key, text) in [("description", description), ("notes", notes)] {
            ensure(text.len() <= MAX_TEXT, &[key], || {
                format!("the {key} may take at most {MAX_TEXT} bytes")
            })?;
        }
        ensure(
            base_url.as_deref().is_none_or(is_server),
            &["base_url"],
            || {
                "the address must be like https://api.example.com/v1: in lower case, with no name, query or final slash".into()
            },
        )?;
        let is_origin = |host: &String| is_address(host) && host.matches('/').count() == 2;
        ensure(hosts.iter().all(is_origin), &["hosts"], || {
            "each host must be an origin, like https://files.example.com".into()
        })?;
        ensure(
            AppSettings::TIMEOUT_SECONDS.contains(timeout_seconds),
            &["timeout_seconds"],
            || "the timeout must be from 1 to 120 seconds".into(),
        )?;
        ensure(
            self.settings.examples.len() <= 20
                && self.settings.examples.iter().all(|text| text.len() <= 500),
            &["examples"],
            || "there may be 20 example requests of 500 bytes".into(),
        )?;
        if let Some(oauth) = &self.settings.oauth {
            let is_url = |url: &String| {
                Url::parse(url).is_ok_and(|url| {
                    matches!(url.scheme(), "http" | "https") && url.password().is_none()
                })
            };
            ensure(
                oauth
                    .authorization_url
                    .iter()
                    .chain([&oauth.token_url])
                    .all(is_url),
                &["oauth"],
                || "OAuth's addresses must start with https://".into(),
            )?;
            ensure(!oauth.client_id.trim().is_empty(), &["oauth"], || {
                "OAuth needs a client id".into()
            })?;
            ensure(
                oauth.authorization_url.is_some()
                    || self.settings.credentials == crate::CredentialMode::Shared,
                &["credentials"],
                || "OAuth by client credentials is always shared".into(),
            )?;
        }
        check_fields(&self.settings.hidden, "hidden")?;
        ensure_no(auth.problem(&self.schemes), &["auth"])
    }

    pub fn check_action(&self, action: &Action) -> Result<(), Mistake> {
        let Action {
            operation,
            settings,
        } = action;
        ensure(
            !BUILT_IN_TOOLS.contains(&&*settings.name),
            &["name"],
            || "that is the name of a built-in tool".into(),
        )?;
        ensure(is_valid_action_name(&settings.name), &["name"], || {
            "a name has 1 to 40 lower-case letters, digits and _, and starts with a letter".into()
        })?;
        ensure(
            !settings.description.trim().is_empty(),
            &["description"],
            || "the description cannot be empty".into(),
        )?;
        ensure_no(
            operation
                .flaw
                .is_none()
                .then(|| operation.problem())
                .flatten(),
            &["operation"],
        )?;
        ensure(
            operation.server.as_deref().is_none_or(is_server),
            &["operation", "server"],
            || "its server is not a valid address".into(),
        )?;
        let obstacle = settings
            .is_on()
            .then(|| uncallable(operation, &self.schemas))
            .flatten();
        ensure_no(
            obstacle.map(|why| {
                format!(
                    "it cannot be switched on. {}",
                    why.detail.trim_end_matches('.')
                )
            }),
            &["on"],
        )?;
        for (key, fields) in [
            ("hidden", &settings.hidden),
            ("shown", &settings.shown),
            ("untrusted", &settings.untrusted),
        ] {
            check_fields(fields, key)?;
        }
        ensure_no(
            settings
                .preview
                .as_ref()
                .and_then(|preview| self.preview_problem(action, preview)),
            &["preview"],
        )?;
        if settings.inputs.is_empty() && settings.paging.is_none() && settings.order.is_empty() {
            return Ok(());
        }
        self.check_inputs(action)
    }

    fn check_inputs(&self, action: &Action) -> Result<(), Mistake> {
        let settings = &action.settings;
        let mut unnamed = action.clone();
        unnamed.settings.inputs.clear();
        let named = named_inputs(&unnamed, &self.schemas);
        let input = |key: &str, at: &[&str]| {
            let found = named
                .iter()
                .map(|(_, input)| input)
                .find(|input| input.key() == key);
            let keys = || footbridge_check::listed(named.iter().map(|(_, input)| input.key()));
            found.ok_or_else(|| Mistake {
                at: at.iter().map(|step| (*step).to_owned()).collect(),
                message: format!("it has no input {key:.80}. Its inputs are: {}", keys()),
            })
        };
        let mut taken = built_in_arguments(settings.level);
        let keeps_name = |input: &Input| {
            settings
                .inputs
                .get(&input.key())
                .is_none_or(|own| own.name.is_none() && own.pinned.is_none())
        };
        taken.extend(
            named
                .iter()
                .filter(|(_, input)| keeps_name(input))
                .map(|(name, _)| name.clone()),
        );
        for (
            key,
            InputSettings {
                name,
                description,
                pinned,
                spans,
                ..
            },
        ) in settings.inputs.iter().filter(|(_, own)| !own.dormant)
        {
            let (input, at) = (input(key, &["inputs", key])?, |field| {
                ["inputs", key, field]
            });
            if let Some(name) = name {
                ensure(is_valid_argument_name(name), &at("name"), || {
                    "an input's name has 1 to 64 letters, digits, _, . and -".into()
                })?;
                // Under its own name on the wire, an input may keep a newer one from taking that
                // name.
                ensure(
                    taken.insert(name.clone()) || *name == input.wire,
                    &at("name"),
                    || format!("another input is called {name}"),
                )?;
            }
            ensure(
                description.as_ref().is_none_or(|text| text.len() <= 2_000),
                &at("description"),
                || "an input's description may take at most 2000 bytes".into(),
            )?;
            ensure(!spans || input.place == Place::Path, &at("spans"), || {
                format!("{key} is not in the path, so it cannot span segments")
            })?;
            if let Some(value) = pinned {
                ensure(!redact::is_secret(&input.wire), &at("pinned"), || {
                    format!(
                        "{key} holds a secret, and pinned values are exported. Give it as the app's credential"
                    )
                })?;
                ensure_no(self.misfit(input, value), &at("pinned"))?;
            }
        }
        ensure(
            settings.inputs.values().filter(|own| own.spans).count() <= 1,
            &["inputs"],
            || "only one input can span segments".into(),
        )?;
        for (key, value) in &settings.order {
            ensure_no(
                self.misfit(input(key, &["order", key])?, value),
                &["order", key],
            )?;
        }
        let Some(paging) = &settings.paging else {
            return Ok(());
        };
        ensure(settings.level == Level::Read, &["paging"], || {
            "only a read can have paging".into()
        })?;
        ensure(
            paging.input.is_some() != (paging.kind == PagingKind::Link),
            &["paging"],
            || "paging by link takes no input, and any other kind needs one".into(),
        )?;
        let pinned = paging.input.iter().find(|key| {
            settings
                .inputs
                .get(*key)
                .is_some_and(|own| own.pinned.is_some())
        });
        ensure_no(
            pinned.map(|key| format!("{key} says which page to get, so it cannot be pinned")),
            &["paging"],
        )?;
        paging
            .input
            .iter()
            .chain(&paging.size)
            .chain(&paging.unused)
            .try_for_each(|key| input(key, &["paging"]).map(drop))
    }

    fn misfit(&self, input: &Input, value: &Json<'_>) -> Option<String> {
        let mut checked = value.clone();
        let problem = Checker::new(&Patterns::default())
            .run(&mut checked, &input.schema(&self.schemas))
            .into_iter()
            .next();
        let is_lost =
            input.place == Place::Path && matches!(value.scalar_text(), Some("" | "." | ".."));
        let why = match problem {
            Some(problem) => problem.sentence().replacen("the input", "it", 1),
            None if is_lost || (value.is_null() && input.place != Place::Body) => {
                format!("it cannot be {value}")
            }
            None if checked != *value => format!("it must be written as {checked}"),
            None => return None,
        };
        Some(format!("the value does not fit {}: {why}", input.key()))
    }
}

fn check_fields(fields: &[String], key: &'static str) -> Result<(), Mistake> {
    let is_field = |field: &String| {
        field.split('.').all(|step| step.trim() != "*")
            && field.contains(|letter| !" .".contains(letter))
    };
    ensure(fields.iter().all(is_field), &[key], || {
        "a field is a name, or names with dots between, such as author.email".into()
    })
}
