//! Finds the action that a call is for. Footbridge's own tools are answered here.

use footbridge_api::Json;
use footbridge_api::words::nearest;
use footbridge_app::{Level, REQUEST_CAPABILITY, RUN_ACTION, RUN_READ_ACTION, SEARCH_ACTIONS};
use footbridge_engine::{Catalog, CompiledAction, ToolResult, without_secrets};
use footbridge_search::{DEFAULT_RESULTS, MAX_RESULTS};

use super::outcome::{Outcome, Stop, refuse};

pub(super) enum Resolved<'r, 'a> {
    Action {
        /// The position of its app in the catalog.
        app: usize,
        action: &'r CompiledAction,
        arguments: Json<'a>,
    },
    /// By a tool that calls no API.
    Answered(ToolResult),
}

pub(super) fn resolve<'r, 'a>(
    catalog: &'r impl Catalog,
    tool: &str,
    given: Json<'a>,
) -> Result<Resolved<'r, 'a>, Stop> {
    match tool {
        REQUEST_CAPABILITY => request_capability(&given).map(Resolved::Answered),
        SEARCH_ACTIONS if catalog.uses_search() => search(catalog, &given).map(Resolved::Answered),
        RUN_ACTION | RUN_READ_ACTION if catalog.uses_search() => run_by_name(catalog, tool, given),
        _ => {
            let Some((app, action)) = catalog.look_up(tool) else {
                let suggestion = suggestion(catalog, tool);
                return Err(Outcome::UnknownTool(format!(
                    "Unknown tool {tool:.80}.{suggestion}"
                )));
            };
            Ok(Resolved::Action {
                app,
                action,
                arguments: given,
            })
        }
    }
}

fn suggestion(catalog: &impl Catalog, name: &str) -> String {
    let meant = nearest(name, catalog.names());
    meant
        .map(|meant| format!(" Did you mean {meant}?"))
        .unwrap_or_default()
}

/// Gives the text of the argument `required`, and refuses any argument but that and `optional`.
fn required_text<'g>(
    tool: &str,
    given: &'g Json<'_>,
    required: &str,
    optional: Option<&str>,
) -> Result<&'g str, Stop> {
    let names: Vec<_> = [required].into_iter().chain(optional).collect();
    let wrong = |problem: String| {
        let names = names.join(", ");
        refuse(format!(
            "{tool} was not run: {problem}. Its arguments are: {names}."
        ))
    };
    if let Some((unknown, _)) = given
        .members()
        .iter()
        .find(|(name, _)| !names.contains(&&**name))
    {
        return Err(wrong(format!("{unknown:.80} is not an argument")));
    }
    match given.get(required).and_then(Json::as_str).map(str::trim) {
        None | Some("") => Err(wrong(format!("{required} is required, as text"))),
        Some(text) => Ok(text),
    }
}

fn request_capability(given: &Json<'_>) -> Result<ToolResult, Stop> {
    let request = required_text(REQUEST_CAPABILITY, given, "request", None)?;
    let mut request = Json::string(format!("{request:.1000}"));
    without_secrets(&mut request, None);
    tracing::info!("an agent was asked for something that no action does: {request}");
    Ok(ToolResult::text(
        "Noted for the app's owner. Tell the user that this app cannot do it yet.",
    ))
}

fn search(catalog: &impl Catalog, given: &Json<'_>) -> Result<ToolResult, Stop> {
    let query = required_text(SEARCH_ACTIONS, given, "query", Some("limit"))?;
    let Some(limit) = given.get("limit").filter(|limit| !limit.is_null()) else {
        return Ok(catalog.search(query, DEFAULT_RESULTS));
    };
    match limit.scalar_text().and_then(|digits| digits.parse().ok()) {
        Some(limit @ 1..) => Ok(catalog.search(query, limit)),
        _ => Err(refuse(format!(
            "{SEARCH_ACTIONS} was not run: limit must be from 1 to {MAX_RESULTS}."
        ))),
    }
}

fn run_by_name<'r, 'a>(
    catalog: &'r impl Catalog,
    tool: &str,
    mut given: Json<'a>,
) -> Result<Resolved<'r, 'a>, Stop> {
    let name = required_text(tool, &given, "name", Some("arguments"))?;
    let Some((app, action)) = catalog.look_up(name) else {
        let suggestion = suggestion(catalog, name);
        return Err(refuse(format!(
            "There is no action {name:.80} that you may run.{suggestion} \
             Find actions with {SEARCH_ACTIONS}."
        )));
    };
    if tool == RUN_READ_ACTION && action.level() != Level::Read {
        return Err(refuse(format!(
            "{name} was not run: it changes something, so it must be run with {RUN_ACTION}."
        )));
    }
    let mut arguments = given.remove("arguments").unwrap_or_default();
    // Some clients send an object as its text.
    if let Some(parsed) = arguments.as_str().and_then(|text| Json::parse(text).ok()) {
        arguments = parsed.to_static();
    }
    Ok(Resolved::Action {
        app,
        action,
        arguments,
    })
}
