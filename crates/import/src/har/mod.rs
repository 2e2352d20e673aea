//! HAR recordings. No recorded value is kept.

mod traffic;
mod values;

use footbridge_api::{Api, BodyKind, Json, Place, SourceFormat, Types};
use footbridge_error::Remedy;
use indexmap::IndexSet;
use lazy_regex::{regex, regex_is_match};

use crate::observed::{Endpoint, Endpoints, form_pairs, most_common, template};
use crate::{Hints, ImportError};
use traffic::{Entry, pairs, text};
use values::Values;

pub(crate) fn entries<'j>(root: &'j Json<'j>) -> Option<&'j Json<'j>> {
    root.get("log")?.get("entries")
}

/// The hinted host chooses among several; without it, the one with the most calls is taken.
pub(crate) fn read(recorded: &Json<'_>, hints: &Hints) -> Result<Api, ImportError> {
    let mut entries: Vec<_> = recorded.items().iter().filter_map(Entry::read).collect();
    let hosts: IndexSet<_> = entries
        .iter()
        .map(|entry| entry.host().to_owned())
        .collect();
    let wanted = hints.host.as_deref().map(bare_host);
    let origin = busiest_origin(&entries, wanted.as_deref())
        .ok_or_else(|| no_traffic(wanted.as_deref(), &hosts, recorded.items().len()))?;
    entries.retain(|entry| entry.url.origin() == origin);
    let mut endpoints = Endpoints::default();
    let name = entries
        .first()
        .map(|entry| entry.host().to_owned())
        .unwrap_or_default();
    let others: Vec<_> = hosts.into_iter().filter(|host| *host != name).collect();
    if wanted.is_none() && !others.is_empty() {
        let message = format!("only the calls to {name} were read");
        let remedy = Remedy::ChooseHost { others };
        endpoints.warn("/log/entries", hints.with_remedy(&message, &remedy));
    }
    for endpoint in endpoint_of_each(&entries) {
        endpoints.add(endpoint)?;
    }
    Ok(endpoints.finish(Api {
        name,
        format: SourceFormat::Har,
        base_url: Some(origin.ascii_serialization()),
        ..Api::default()
    }))
}

/// People give a host with a scheme or a slash too.
fn bare_host(given: &str) -> String {
    let after_scheme = given.rsplit("://").next().unwrap_or(given);
    after_scheme.trim_end_matches('/').to_lowercase()
}

fn endpoint_of_each(entries: &[Entry<'_>]) -> Vec<Endpoint> {
    let values = Values::new(entries);
    let mut found: Vec<_> = entries
        .iter()
        .map(|entry| endpoint(entry, &values))
        .collect();
    // A cookie signs in only where nothing else does.
    if found.iter().all(|endpoint| endpoint.schemes.is_empty()) {
        for (endpoint, entry) in found.iter_mut().zip(entries) {
            if let Some(name) = session_cookie(entry) {
                endpoint.sign_in_with_key(Place::Cookie, name);
            }
        }
    }
    found
}

/// The origin with the most calls, among those of the wanted host if there is one.
fn busiest_origin(entries: &[Entry<'_>], wanted: Option<&str>) -> Option<url::Origin> {
    let is_wanted = |entry: &&Entry<'_>| {
        wanted.is_none_or(|host| host == entry.host() || Some(host) == entry.url.host_str())
    };
    most_common(
        entries
            .iter()
            .filter(is_wanted)
            .map(|entry| entry.url.origin()),
    )
}

fn no_traffic(wanted: Option<&str>, hosts: &IndexSet<String>, requests: usize) -> ImportError {
    ImportError::NoTraffic(match wanted {
        Some(host) if !hosts.is_empty() => {
            let hosts = Vec::from_iter(hosts.clone()).join(", ");
            format!("for {host:.100}. Its hosts are: {hosts}")
        }
        _ => format!("among its {requests} requests, only pages, assets, trackers or preflights"),
    })
}

fn session_cookie<'j>(entry: &Entry<'j>) -> Option<&'j str> {
    let in_headers = pairs(entry.request, "headers")
        .filter(|(name, _)| name.eq_ignore_ascii_case("cookie"))
        .flat_map(|(_, all)| all.split(';'));
    let mut names = pairs(entry.request, "cookies")
        .map(|(name, _)| name)
        .chain(in_headers.filter_map(|cookie| Some(cookie.split_once('=')?.0.trim())));
    names.find(|name| {
        regex_is_match!(r"(?i-u)^[\w.-]*(sess|auth|token|jwt|sid$)[\w.-]*$", name)
            && !regex_is_match!(r"(?i-u)[cx]srf", name)
    })
}

fn endpoint(entry: &Entry<'_>, values: &Values) -> Endpoint {
    let segments: Vec<_> = entry
        .url
        .path()
        .split('/')
        .skip(1)
        .map(|segment| {
            segment
                .split(';')
                .next()
                .unwrap_or_default()
                .replace("%7B", "%257B")
        })
        .collect();
    let mut endpoint = Endpoint::new(
        text(entry.request, "method"),
        template(&segments, &|before, segment| {
            values.is_value(before, segment)
        }),
    );
    let is_data = |key: &str| values.is_data(key);
    for (name, value) in entry.url.query_pairs() {
        endpoint.observe_query(&name, &value);
    }
    for (name, value) in pairs(entry.request, "headers") {
        endpoint.observe_header(&name.to_ascii_lowercase(), value, false);
    }
    observe_body(&mut endpoint, entry, &is_data);
    if (200..300).contains(&entry.status) {
        endpoint.observe_answer(
            entry.status,
            pairs(entry.response, "headers").map(|(name, _)| name),
            &entry.answer,
            &is_data,
        );
    }
    endpoint
}

fn observe_body(endpoint: &mut Endpoint, entry: &Entry<'_>, is_data: &dyn Fn(&str) -> bool) {
    let media_type = text(entry.request, "postData.mimeType");
    let body = &*entry.body;
    let listed = entry
        .request
        .get("postData")
        .and_then(|data| data.get("params"))
        .map(Json::items)
        .unwrap_or_default();
    if let Some(value) = Json::parse(body)
        .ok()
        .filter(|value| value.is_object() || value.is_array())
    {
        endpoint.observe_json(media_type, &value, None, is_data);
    } else if media_type.starts_with("multipart/") {
        observe_parts(endpoint, body, listed);
    } else if media_type.contains("urlencoded") {
        let fields = if body.is_empty() {
            listed
                .iter()
                .map(|one| (text(one, "name").into(), text(one, "value").into()))
                .collect()
        } else {
            form_pairs(body)
        };
        for (name, value) in &fields {
            endpoint.observe_form(false, name, value);
        }
    } else if regex_is_match!(r"^(image|audio|video)/|octet-stream|pdf|zip", media_type) {
        endpoint.body("application/octet-stream", BodyKind::File);
    } else if !body.is_empty() {
        endpoint.observe_text(media_type, body);
    }
}

/// Recorders write a multipart body out, or list its parts, or both.
fn observe_parts(endpoint: &mut Endpoint, body: &str, listed: &[Json<'_>]) {
    let written = regex!(r#"(?i-u)content-disposition: form-data; name="([ !#-~]*)"(; filename)?"#)
        .captures_iter(body);
    let written = written.filter_map(|part| Some((part.get(1)?.as_str(), part.get(2).is_some())));
    for (name, is_file) in written.chain(
        listed
            .iter()
            .map(|part| (text(part, "name"), part.get("fileName").is_some())),
    ) {
        if let Some(field) = endpoint.observe_form(true, name, "") {
            field.required |= is_file;
            field.shape.is_file |= is_file;
            field.shape.admit(Types::STRING);
        }
    }
}
