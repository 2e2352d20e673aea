//! `{{variables}}`, and the secrets that are saved in them.

use std::rc::Rc;

use footbridge_api::Json;
use lazy_regex::{regex_is_match, regex_replace_all};
use rustc_hash::FxHashMap;

use super::members::{is_enabled, list, text};
use crate::ImportError;

type Layer<'j> = Rc<FxHashMap<&'j str, &'j str>>;

/// The environment's values win, then the innermost folder's.
#[derive(Clone)]
pub(super) struct Variables<'j> {
    environment: Layer<'j>,
    layers: Vec<Layer<'j>>,
}

fn layer<'j>(rows: &'j [Json<'j>]) -> Layer<'j> {
    let name = |row| {
        Some(text(row, "key"))
            .filter(|key| !key.is_empty())
            .unwrap_or(text(row, "id"))
    };
    Rc::new(
        rows.iter()
            .filter(|row| is_enabled(row) && !text(row, "value").is_empty())
            .map(|row| (name(row), text(row, "value")))
            .collect(),
    )
}

impl<'j> Variables<'j> {
    pub fn new(environment: Option<&'j Json<'j>>) -> Result<Self, ImportError> {
        let environment = environment.map(|file| file.get("environment").unwrap_or(file));
        if environment.is_some_and(|file| file.get("values").is_none()) {
            return Err(ImportError::Environment("it has no list of values".into()));
        }
        Ok(Self {
            environment: layer(
                environment
                    .map(|file| list(file, "values"))
                    .unwrap_or_default(),
            ),
            layers: Vec::new(),
        })
    }

    pub fn with(mut self, rows: &'j [Json<'j>]) -> Self {
        self.layers.extend((!rows.is_empty()).then(|| layer(rows)));
        self
    }

    pub fn get(&self, name: &str) -> Option<&'j str> {
        [&self.environment]
            .into_iter()
            .chain(self.layers.iter().rev())
            .find_map(|layer| layer.get(name).copied())
    }

    /// Puts in the values of the variables that `is_wanted`, and of those that their values use.
    pub fn fill(&self, written: &str, is_wanted: &dyn Fn(&str) -> bool) -> String {
        let mut filled = written.to_owned();
        for _ in 0..5 {
            let value = |name: &str| {
                self.get(name.trim())
                    .filter(|value| is_wanted(name) && value.len() < 300)
            };
            if filled.len() < 2_000 {
                filled =
                    regex_replace_all!(r"\{\{([^{}]+)\}\}", &filled, |all: &str, name: &str| {
                        value(name).unwrap_or(all).to_owned()
                    })
                    .into_owned();
            }
        }
        filled
    }
}

pub(super) fn is_secret_name(name: &str) -> bool {
    regex_is_match!(
        r"(?i-u)token|secret|passw|key|auth\b|authorization|credential|cookie",
        name
    )
}

/// The saved values that are secrets by their name or their kind.
pub(super) fn gather_secrets(value: &Json<'_>, found: &mut Vec<String>) {
    let is_secret = is_secret_name(text(value, "key")) || text(value, "type") == "secret";
    let in_auth = value
        .get("auth")
        .into_iter()
        .flat_map(Json::members)
        .flat_map(|(_, settings)| {
            settings
                .members()
                .iter()
                .map(|(_, value)| value)
                .chain(settings.items().iter().filter_map(|row| row.get("value")))
        });
    let texts = in_auth
        .filter_map(Json::as_str)
        .chain(is_secret.then(|| text(value, "value")));
    found.extend(
        texts
            .filter_map(|text| text.rsplit(' ').next())
            .filter(|word| {
                word.len() >= 6 && !word.contains("{{") && !word.chars().all(char::is_alphabetic)
            })
            .map(str::to_owned),
    );
    value
        .members()
        .iter()
        .map(|(_, member)| member)
        .chain(value.items())
        .for_each(|inner| gather_secrets(inner, found));
}

/// People paste a secret into the prose too.
pub(super) fn scrubber(secrets: Vec<String>) -> impl Fn(&str) -> String {
    let finder = aho_corasick::AhoCorasick::builder()
        .match_kind(aho_corasick::MatchKind::LeftmostLongest)
        .build(&secrets)
        .ok();
    let marks = vec!["SECRET"; secrets.len()];
    move |text| {
        finder
            .as_ref()
            .map(|finder| finder.replace_all(text, &marks))
            .unwrap_or_default()
    }
}
