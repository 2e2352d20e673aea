//! The tools that are Footbridge's own, and which action a call is for.

use footbridge_actions::{
    Catalog, CompiledAction, DEFAULT_RESULTS, Level, MAX_RESULTS, REQUEST_CAPABILITY, RUN_ACTION,
    RUN_READ_ACTION, SEARCH_ACTIONS, ToolResult, nearest,
};
use footbridge_api::Json;

use super::{Outcome, Stop, refuse};

pub(super) enum Target<'r, 'a> {
    /// With the position of its app.
    Action(usize, &'r CompiledAction, Json<'a>),
    Answer(ToolResult),
}

pub(super) fn resolve<'r, 'a>(
    catalog: &'r impl Catalog,
    tool: &str,
    given: Json<'a>,
) -> Result<Target<'r, 'a>, Stop> {
    match tool {
        REQUEST_CAPABILITY => request_capability(&given).map(Target::Answer),
        SEARCH_ACTIONS if catalog.uses_search() => search(catalog, &given).map(Target::Answer),
        RUN_ACTION | RUN_READ_ACTION if catalog.uses_search() => run(catalog, tool, given),
        _ => match catalog.look_up(tool) {
            Some((app, action)) => Ok(Target::Action(app, action, given)),
            None => Err(Outcome::UnknownTool(format!(
                "Unknown tool {tool:.80}.{}",
                suggestion(catalog, tool)
            ))),
        },
    }
}

fn suggestion(catalog: &impl Catalog, name: &str) -> String {
    nearest(name, catalog.names())
        .map(|meant| format!(" Did you mean {meant}?"))
        .unwrap_or_default()
}

/// The text of the first of `names`, which is required. Any argument besides `names` is refused.
fn main_text<'g>(tool: &str, given: &'g Json<'_>, names: &[&str]) -> Result<&'g str, Stop> {
    let wrong = |problem: String| {
        refuse(format!(
            "{tool} was not run: {problem}. Its arguments are: {}.",
            names.join(", ")
        ))
    };
    if let Some((unknown, _)) = given
        .members()
        .iter()
        .find(|(name, _)| !names.contains(&&**name))
    {
        return Err(wrong(format!("{unknown:.80} is not an argument")));
    }
    let name = names.first().copied().unwrap_or_default();
    let text = given
        .get(name)
        .and_then(Json::as_str)
        .map(str::trim)
        .filter(|text| !text.is_empty());
    text.ok_or_else(|| wrong(format!("{name} is required, as text")))
}

fn request_capability(given: &Json<'_>) -> Result<ToolResult, Stop> {
    let mut request = Json::string(format!(
        "{:.1000}",
        main_text(REQUEST_CAPABILITY, given, &["request"])?
    ));
    footbridge_actions::without_secrets(&mut request, None);
    tracing::info!("an agent was asked for something that no action does: {request}");
    Ok(ToolResult::text(
        "Noted for the app's owner. Tell the user that this app cannot do it yet.",
    ))
}

fn search(catalog: &impl Catalog, given: &Json<'_>) -> Result<ToolResult, Stop> {
    let query = main_text(SEARCH_ACTIONS, given, &["query", "limit"])?;
    let limit = match given.get("limit").filter(|limit| !limit.is_null()) {
        Some(limit) => limit
            .scalar_text()
            .and_then(|digits| digits.parse().ok())
            .filter(|limit| *limit > 0),
        None => Some(DEFAULT_RESULTS),
    };
    let limit: usize = limit.ok_or_else(|| {
        refuse(format!(
            "{SEARCH_ACTIONS} was not run: limit must be from 1 to {MAX_RESULTS}."
        ))
    })?;
    Ok(catalog.search(query, limit))
}

fn run<'r, 'a>(
    catalog: &'r impl Catalog,
    tool: &str,
    mut given: Json<'a>,
) -> Result<Target<'r, 'a>, Stop> {
    let name = main_text(tool, &given, &["name", "arguments"])?;
    let (app, action) = catalog.look_up(name).ok_or_else(|| {
        refuse(format!(
            "There is no action {name:.80} that you may run.{} Find actions with {SEARCH_ACTIONS}.",
            suggestion(catalog, name)
        ))
    })?;
    if tool == RUN_READ_ACTION && action.level() != Level::Read {
        return Err(refuse(format!(
            "{name} was not run: it changes something, so it must be run with {RUN_ACTION}."
        )));
    }
    let arguments = given.remove("arguments").unwrap_or_default();
    let sent_as_text = arguments
        .as_str()
        .and_then(|text| Some(Json::parse(text).ok()?.to_static()));
    Ok(Target::Action(
        app,
        action,
        sent_as_text.unwrap_or(arguments),
    ))
}
