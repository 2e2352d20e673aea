//! Postman collections, formats 2.0 and 2.1.

mod body;
mod contents;
mod members;
mod request;
mod scope;
mod variables;

use footbridge_api::{Api, Json, SourceFormat};
use footbridge_error::Remedy;

use crate::observed::{Endpoints, most_common};
use crate::{Hints, ImportError};
use contents::Contents;
use members::{description, text};
use request::Found;
use scope::Scope;
use variables::Variables;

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
    // Postman's own API wraps a collection in an object.
    let wrapped = root.get("collection");
    let at = if wrapped.is_some() { "/collection" } else { "" };
    let root = wrapped.unwrap_or(root);
    let info = root.get("info").ok_or(ImportError::PostmanVersion1)?;
    let scope = Scope {
        at: at.into(),
        folder: "",
        auth: None,
        variables: Variables::new(environment)?,
        has_script: false,
    };
    let mut contents = Contents::default();
    contents.walk(root, scope)?;
    let without_secrets = variables::scrubber(secrets_in(root, environment));
    for request in &mut contents.requests {
        request.endpoint.map_prose(&without_secrets);
    }
    let scripted = contents.names_of_scripted();

    let base = most_common(contents.requests.iter().map(|one| &one.server)).cloned();
    let mut endpoints = Endpoints::default();
    if let Some(Err(placeholder)) = &base {
        let message = format!("the address {placeholder} has no value here");
        let remedy = Remedy::GiveAddressOrEnvironment;
        endpoints.warn(at, hints.with_remedy(&message, &remedy));
    }
    for request in contents.requests {
        add_request(&mut endpoints, request, base.as_ref())?;
    }
    if !scripted.is_empty() {
        let names = scripted.join(", ");
        let message = format!("scripts are not run, and these requests rely on one: {names}");
        endpoints.warn(at, message);
    }
    Ok(endpoints.finish(Api {
        name: text(info, "name").to_owned(),
        description: without_secrets(description(info)),
        format: format_of(info),
        base_url: base.and_then(Result::ok),
        ..Api::default()
    }))
}

fn secrets_in(collection: &Json<'_>, environment: Option<&Json<'_>>) -> Vec<String> {
    let mut secrets = Vec::new();
    variables::gather_secrets(collection, &mut secrets);
    if let Some(environment) = environment {
        variables::gather_secrets(environment, &mut secrets);
    }
    secrets
}

fn format_of(info: &Json<'_>) -> SourceFormat {
    if text(info, "schema").contains("v2.0") {
        SourceFormat::Postman20
    } else {
        SourceFormat::Postman21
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
