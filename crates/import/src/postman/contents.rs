//! The way through a collection's folders, to its requests and what their scripts do.

use footbridge_api::Json;
use lazy_regex::regex;
use rustc_hash::FxHashSet;

use super::members::{is_enabled, list, text};
use super::request::{self, Found};
use super::scope::Scope;
use crate::observed::Endpoint;
use crate::{ImportError, MAX_OPERATIONS};

/// Several saved requests can be one operation, so a collection may have more of them.
const MAX_REQUESTS: usize = 5 * MAX_OPERATIONS;
/// How much of a request's name a warning repeats.
const MAX_QUOTED_LENGTH: usize = 80;

#[derive(Default)]
pub(super) struct Contents {
    pub requests: Vec<Found>,
    /// The variables that any script gives a value.
    set_by_scripts: FxHashSet<String>,
}

impl Contents {
    /// Reads a request, or a folder and all that is in it.
    pub fn walk<'j>(
        &mut self,
        item: &'j Json<'j>,
        mut scope: Scope<'j>,
    ) -> Result<(), ImportError> {
        let request = item.get("request").filter(|request| !request.is_null());
        scope.auth = request.and_then(own_auth).or(own_auth(item)).or(scope.auth);
        scope.variables = scope.variables.with(list(item, "variable"));
        for event in list(item, "event").iter().filter(|event| is_enabled(event)) {
            self.read_script(event, &mut scope);
        }
        if let Some(request) = request {
            self.requests.push(request::read(item, request, &scope));
        }
        for (index, inner) in list(item, "item").iter().enumerate() {
            let inner_scope = Scope {
                at: format!("{}/item/{index}", scope.at),
                folder: text(item, "name"),
                ..scope.clone()
            };
            self.walk(inner, inner_scope)?;
        }
        if self.requests.len() > MAX_REQUESTS {
            return Err(ImportError::TooManyOperations);
        }
        Ok(())
    }

    /// Notes whether a script runs before the request, and which variables it sets.
    fn read_script(&mut self, event: &Json<'_>, scope: &mut Scope<'_>) {
        let Some(code) = event.get("script").and_then(|script| script.get("exec")) else {
            return;
        };
        let runs_first = text(event, "listen") == "prerequest";
        // The code is a list of lines, or one text.
        for line in code.items().iter().chain([code]).filter_map(Json::as_str) {
            let line = line.trim_start();
            scope.has_script |= runs_first && !line.is_empty() && !line.starts_with("//");
            for found in regex!(r#"\.set\w*\(\s*["'`]([^"'`]+)"#).captures_iter(line) {
                let (_, [variable]) = found.extract();
                self.set_by_scripts.insert(variable.to_owned());
            }
        }
    }

    /// The names of the requests that have a script, or use a variable that one sets.
    pub fn names_of_scripted(&self) -> Vec<String> {
        let mut names = Vec::new();
        for request in &self.requests {
            let is_set_by_script = |variable| self.set_by_scripts.contains(variable);
            if request.has_script || request.uses.iter().any(is_set_by_script) {
                names.push(short_name(&request.endpoint));
            }
        }
        names.dedup();
        names
    }
}

/// `None` where the sign-in is left to the folder.
fn own_auth<'j>(holder: &'j Json<'j>) -> Option<&'j Json<'j>> {
    let auth = holder.get("auth")?;
    let is_inherited = matches!(text(auth, "type"), "" | "inherit");
    (!is_inherited).then_some(auth)
}

/// What a warning calls a request.
fn short_name(endpoint: &Endpoint) -> String {
    let operation = &endpoint.operation;
    if operation.summary.is_empty() {
        format!("{:.MAX_QUOTED_LENGTH$}", operation.endpoint())
    } else {
        format!("{:.MAX_QUOTED_LENGTH$}", operation.summary)
    }
}
