//! One saved request.

use footbridge_api::{Json, Place, SchemeKind};
use lazy_regex::{regex, regex_is_match};

use super::body::read_body;
use super::members::{describe, description, is_enabled, list, text};
use super::scope::Scope;
use super::variables::is_secret_name;
use crate::observed::{Address, Endpoint, template};

pub(super) struct Found {
    pub at: String,
    pub endpoint: Endpoint,
    /// Its server, or the placeholder that stands for one.
    pub server: Result<String, String>,
    /// The variables that it uses.
    pub uses: Vec<String>,
    pub has_script: bool,
}

/// The address as text, where the file has it in parts or whole.
fn written_url(url: &Json<'_>) -> String {
    let joined = |key, between| match url.get(key)? {
        Json::Array(parts) => Some(
            parts
                .iter()
                .map(|part| part.as_str().unwrap_or_else(|| text(part, "value")))
                .collect::<Vec<_>>()
                .join(between),
        ),
        whole => whole
            .as_str()
            .map(|whole| whole.trim_start_matches('/').to_owned()),
    };
    let Some(host) = joined("host", ".") else {
        return url.as_str().unwrap_or_else(|| text(url, "raw")).to_owned();
    };
    let wrapped = |before: &str, key, after: &str| {
        Some(text(url, key))
            .filter(|text| !text.is_empty())
            .map(|text| format!("{before}{text}{after}"))
            .unwrap_or_default()
    };
    format!(
        "{}{host}{}{}",
        wrapped("", "protocol", "://"),
        wrapped(":", "port", ""),
        joined("path", "/")
            .map(|path| format!("/{path}"))
            .unwrap_or_default()
    )
}

pub(super) fn read(item: &Json<'_>, request: &Json<'_>, scope: &Scope<'_>) -> Found {
    let url = request.get("url").unwrap_or(request);
    let variables = &scope.variables;
    let written = Address::split(&written_url(url));
    let (server, path) = server_and_path(&written, scope);
    let method = Some(text(request, "method"))
        .filter(|method| !method.is_empty())
        .unwrap_or("GET");
    let mut endpoint = Endpoint::new(method, path);
    read_prose(&mut endpoint, item, request, scope);
    if let Some(auth) = scope.auth {
        read_auth(&mut endpoint, auth, scope);
    }
    read_url_inputs(&mut endpoint, url, written);
    let mut media_type = "";
    for row in list(request, "header").iter().filter(|row| is_enabled(row)) {
        let name = text(row, "key");
        let value = text(row, "value");
        if name.eq_ignore_ascii_case("content-type") {
            media_type = value;
        }
        describe(
            endpoint.observe_header(name, &variables.fill(value, &is_fixed), true),
            row,
        );
    }
    if let Some(body) = request
        .get("body")
        .filter(|body| is_enabled(body) && !matches!(&*endpoint.operation.method, "GET" | "HEAD"))
    {
        read_body(&mut endpoint, body, media_type, scope);
    }
    read_answers(&mut endpoint, item);
    let uses = regex!(r"\{\{([^{}]+)\}\}")
        .captures_iter(&(request.to_text() + &scope.auth.map(Json::to_text).unwrap_or_default()))
        .map(|found| found.extract::<1>().1.concat())
        .collect();
    Found {
        at: scope.at.clone(),
        endpoint,
        server,
        uses,
        has_script: scope.has_script,
    }
}

/// Whether a variable is, by its name, the same for every call, and so no input.
fn is_fixed(name: &str) -> bool {
    regex_is_match!(r"(?i-u)version|prefix|base[_-]?(path|url)|^api$", name)
}

/// Splits an address into its server, or the placeholder for one, and its path template.
fn server_and_path(written: &Address, scope: &Scope<'_>) -> (Result<String, String>, String) {
    let variables = &scope.variables;
    let base = Address::split(&variables.fill(&written.start, &|name| !is_secret_name(name)));

    let own = written.segments.iter().flat_map(|segment| {
        variables
            .fill(segment, &is_fixed)
            .split('/')
            .map(str::to_owned)
            .collect::<Vec<_>>()
    });
    // The path that a variable adds to the host belongs to the address, unless it holds a value.
    let base_path = template(&base.segments, &|_, _| false);
    let (prefix, base_path) = if base_path.contains('{') {
        (base.segments.clone(), "")
    } else {
        (Vec::new(), base_path.trim_end_matches('/'))
    };
    let server = base
        .origin()
        .map(|origin| origin + base_path)
        .ok_or_else(|| format!("{:.80}", base.start.rsplit('@').next().unwrap_or_default()));

    let segments: Vec<_> = prefix.into_iter().chain(own).collect();
    (server, template(&segments, &|_, _| false))
}

fn read_prose(endpoint: &mut Endpoint, item: &Json<'_>, request: &Json<'_>, scope: &Scope<'_>) {
    let name = text(item, "name").trim();
    // Postman names a request after its address until someone renames it.
    endpoint.operation.summary = if regex_is_match!(r"://|^\{\{|^([A-Z]+ )?/", name) {
        String::new()
    } else {
        name.to_owned()
    };
    endpoint.operation.description = Some(description(request))
        .filter(|text| !text.is_empty())
        .unwrap_or(description(item))
        .to_owned();
    if !scope.folder.is_empty() {
        endpoint.operation.tags.push(scope.folder.to_owned());
    }
}

fn read_url_inputs(endpoint: &mut Endpoint, url: &Json<'_>, written: Address) {
    for row in list(url, "variable") {
        describe(Some(endpoint.parameter(Place::Path, text(row, "key"))), row);
    }
    if url.get("query").is_none() {
        let query = if written.query.is_empty() {
            Address::split(text(url, "raw")).query
        } else {
            written.query
        };
        for (name, value) in &query {
            endpoint.observe_query(name, value);
        }
    }
    // A disabled row is how a collection shows an input that is optional.
    for row in list(url, "query") {
        let name = percent_encoding::percent_decode_str(text(row, "key")).decode_utf8_lossy();
        let value = text(row, "value");
        let keeps_value = is_enabled(row) || Json::number(value).is_some();
        let value = if keeps_value { value } else { "" };
        describe(endpoint.observe_query(&name, value), row);
    }
}

fn read_answers(endpoint: &mut Endpoint, item: &Json<'_>) {
    for answer in list(item, "response") {
        if let status @ 200..300 = text(answer, "code").parse().unwrap_or(200) {
            endpoint.observe_answer(
                status,
                list(answer, "header").iter().map(|row| text(row, "key")),
                text(answer, "body"),
                &|_| false,
            );
        }
    }
}

fn read_auth(endpoint: &mut Endpoint, auth: &Json<'_>, scope: &Scope<'_>) {
    let kind = text(auth, "type");
    // Format 2.0 has an object where 2.1 has rows.
    let setting = |key: &str| {
        let settings = auth.get(kind)?;
        let value = settings.get(key).or_else(|| {
            settings
                .items()
                .iter()
                .find(|row| text(row, "key") == key)?
                .get("value")
        });
        value?.as_str().filter(|text| !text.is_empty())
    };
    match kind {
        "noauth" => endpoint.is_public = true,
        "bearer" | "oauth2" | "jwt" => endpoint.sign_in(SchemeKind::Bearer, ""),
        "basic" => endpoint.sign_in(SchemeKind::Basic, ""),
        "apikey" => {
            let name = scope
                .variables
                .fill(setting("key").unwrap_or("X-API-Key"), &|name| {
                    name.to_lowercase().contains("name")
                });
            match setting("in") {
                Some("query") => endpoint.sign_in_with_key(Place::Query, name),
                _ if name.eq_ignore_ascii_case("authorization") => {
                    endpoint.observe_header(&name, setting("value").unwrap_or_default(), false);
                }
                _ if http::HeaderName::from_bytes(name.as_bytes()).is_ok() => {
                    endpoint.sign_in_with_key(Place::Header, name)
                }
                _ => endpoint.sign_in(
                    SchemeKind::Unsupported("a key with no valid name".into()),
                    "",
                ),
            }
        }
        other => endpoint.sign_in(SchemeKind::Unsupported(format!("{other:.20}")), ""),
    }
}
