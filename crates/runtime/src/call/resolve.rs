//! Finds the action that a call is for.

use footbridge_api::Json;
use footbridge_api::words::nearest;
use footbridge_app::{Level, REQUEST_CAPABILITY, RUN_ACTION, RUN_READ_ACTION, SEARCH_ACTIONS};
use footbridge_engine::{Catalog, CompiledAction, ToolResult};
use footbridge_error::sentence_end;

use super::built_in::{Arguments, request_capability, search};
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
                refuse_if_blocked(catalog, tool)?;
                let suggestion = suggestion(catalog, tool);
                return Err(Outcome::UnknownTool(format!(
                    "Unknown tool {tool:.80}{suggestion}"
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

fn refuse_if_blocked(catalog: &impl Catalog, name: &str) -> Result<(), Stop> {
    match catalog.entry(name).and_then(|entry| entry.why_blocked()) {
        Some(why) => Err(refuse(format!(
            "{name} was not run: it is blocked. {why} Tell the user so, and do not use another \
             action in its place."
        ))),
        None => Ok(()),
    }
}

fn suggestion(catalog: &impl Catalog, name: &str) -> String {
    sentence_end(nearest(name, catalog.names()))
}

fn run_by_name<'r, 'a>(
    catalog: &'r impl Catalog,
    tool: &str,
    mut given: Json<'a>,
) -> Result<Resolved<'r, 'a>, Stop> {
    let name = Arguments::new(tool, &given, &["name", "arguments"])?.required_text("name")?;
    let Some((app, action)) = catalog.look_up(name) else {
        refuse_if_blocked(catalog, name)?;
        let suggestion = suggestion(catalog, name);
        return Err(refuse(format!(
            "There is no action {name:.80} that you may run{suggestion} \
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
