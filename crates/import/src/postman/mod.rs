//! Postman collections, formats 2.0 and 2.1.

mod request;
mod variables;

use footbridge_api::{Api, Json, SourceFormat};
use footbridge_error::Remedy;
use rustc_hash::FxHashSet;

use crate::observed::{Endpoint, Endpoints, most_common};
use crate::{Hints, ImportError};
use variables::Variables;

/// What a folder hands down to what is in it.
#[derive(Clone)]
struct Scope<'j> {
    at: String,
    folder: &'j str,
    auth: Option<&'j Json<'j>>,
    variables: Variables<'j>,
    has_script: bool,
}

struct Found {
    at: String,
    endpoint: Endpoint,
    /// Its server, or the placeholder that stands for one.
    server: Result<String, String>,
    /// The variables that it uses.
    uses: Vec<String>,
    has_script: bool,
}

fn text<'j>(holder: &'j Json<'j>, key: &str) -> &'j str {
    holder
        .get(key)
        .and_then(Json::scalar_text)
        .unwrap_or_default()
}

fn list<'j>(holder: &'j Json<'j>, key: &str) -> &'j [Json<'j>] {
    holder.get(key).map(Json::items).unwrap_or_default()
}

fn description<'j>(holder: &'j Json<'j>) -> &'j str {
    holder
        .get("description")
        .map_or("", |written| {
            written.as_str().unwrap_or_else(|| text(written, "content"))
        })
        .trim()
}

fn is_enabled(row: &Json<'_>) -> bool {
    text(row, "disabled") != "true" && text(row, "enabled") != "false"
}

pub(crate) fn is_collection(root: &Json<'_>) -> bool {
    let root = root.get("collection").unwrap_or(root);
    (root.get("item").is_some() && root.get("info").is_some())
        || root.get("requests").is_some_and(Json::is_array)
}

pub(crate) fn read(
    root: &Json<'_>,
    environment: Option<&Json<'_>>,
    hints: &Hints,
) -> Result<Api, ImportError> {
    let at = if root.get("collection").is_some() {
        "/collection"
    } else {
        ""
    };
    let root = root.get("collection").unwrap_or(root);
    let info = root.get("info").ok_or(ImportError::PostmanVersion1)?;
    let scope = Scope {
        at: at.into(),
        folder: "",
        auth: None,
        variables: Variables::new(environment)?,
        has_script: false,
    };
    let mut found = Vec::new();
    let mut set_by_scripts = FxHashSet::default();
    let mut secrets = Vec::new();
    variables::gather_secrets(root, &mut secrets);
    if let Some(environment) = environment {
        variables::gather_secrets(environment, &mut secrets);
    }
    walk(root, scope, &mut found, &mut set_by_scripts)?;
    let without_secrets = variables::scrubber(secrets);

    let base = most_common(found.iter().map(|one| &one.server)).cloned();
    let mut endpoints = Endpoints::default();
    if let Some(Err(placeholder)) = &base {
        let message = format!("the address {placeholder} has no value here");
        endpoints.warn(
            at,
            hints.with_remedy(&message, &Remedy::GiveAddressOrEnvironment),
        );
    }
    let mut scripted = Vec::new();
    for mut request in found {
        request.endpoint.map_prose(&without_secrets);
        if request.has_script
            || request
                .uses
                .iter()
                .any(|name| set_by_scripts.contains(name))
        {
            scripted.push(short_name(&request.endpoint));
        }
        add_request(&mut endpoints, request, base.as_ref())?;
    }
    if !scripted.is_empty() {
        scripted.dedup();
        endpoints.warn(
            at,
            format!(
                "scripts are not run, and these requests rely on one: {}",
                scripted.join(", ")
            ),
        );
    }
    Ok(endpoints.finish(Api {
        name: text(info, "name").to_owned(),
        description: without_secrets(description(info)),
        format: format_of(info),
        base_url: base.and_then(Result::ok),
        ..Api::default()
    }))
}

fn format_of(info: &Json<'_>) -> SourceFormat {
    if text(info, "schema").contains("v2.0") {
        SourceFormat::Postman20
    } else {
        SourceFormat::Postman21
    }
}

/// What a warning calls a request.
fn short_name(endpoint: &Endpoint) -> String {
    let operation = &endpoint.operation;
    if operation.summary.is_empty() {
        format!("{:.80}", operation.endpoint())
    } else {
        format!("{:.80}", operation.summary)
    }
}

/// Adds a request, with a warning if it cannot be called. `base` is the most common server.
fn add_request(
    endpoints: &mut Endpoints,
    request: Found,
    base: Option<&Result<String, String>>,
) -> Result<(), ImportError> {
    let mut endpoint = request.endpoint;
    let operation = &mut endpoint.operation;
    match request.server {
        Ok(server) => operation.server = Some(server),
        Err(_) if base == Some(&request.server) => {}
        Err(placeholder) => {
            operation.flaw = Some(format!("its address {placeholder} has no value"))
        }
    }
    if let Some(flaw) = operation
        .flaw
        .clone()
        .or_else(|| operation.endpoint_problem())
    {
        endpoints.warn(request.at, format!("this request cannot be called: {flaw}"));
    }
    endpoints.add(endpoint)
}

fn walk<'j>(
    item: &'j Json<'j>,
    mut scope: Scope<'j>,
    found: &mut Vec<Found>,
    set_by_scripts: &mut FxHashSet<String>,
) -> Result<(), ImportError> {
    let own_auth = |holder: &'j Json<'j>| {
        holder
            .get("auth")
            .filter(|auth| !matches!(text(auth, "type"), "" | "inherit"))
    };
    scope.auth = item
        .get("request")
        .and_then(own_auth)
        .or(own_auth(item))
        .or(scope.auth);
    scope.variables = scope.variables.with(list(item, "variable"));
    for event in list(item, "event").iter().filter(|event| is_enabled(event)) {
        let script = event.get("script").and_then(|script| script.get("exec"));
        for line in script
            .into_iter()
            .flat_map(|code| code.items().iter().chain([code]))
            .filter_map(Json::as_str)
        {
            scope.has_script |= text(event, "listen") == "prerequest"
                && !line.trim().is_empty()
                && !line.trim().starts_with("//");
            let sets = lazy_regex::regex!(r#"\.set\w*\(\s*["'`]([^"'`]+)"#).captures_iter(line);
            set_by_scripts.extend(sets.map(|set| set.extract::<1>().1.concat()));
        }
    }
    if let Some(request) = item.get("request").filter(|request| !request.is_null()) {
        found.push(request::read(item, request, &scope));
    }
    for (index, inner) in list(item, "item").iter().enumerate() {
        let at = format!("{}/item/{index}", scope.at);
        walk(
            inner,
            Scope {
                at,
                folder: text(item, "name"),
                ..scope.clone()
            },
            found,
            set_by_scripts,
        )?;
    }
    if found.len() > 5 * crate::MAX_OPERATIONS {
        Err(ImportError::TooManyOperations)
    } else {
        Ok(())
    }
}
