//! A call at an agent's address becomes a call to one of its apps.

use footbridge_api::Json;
use footbridge_app::REQUEST_CAPABILITY;

use super::outcome::{Outcome, Stop, parse_arguments, refuse};
use super::resolve::{Resolved, resolve};
use crate::access::{AgentPart, Toolset};

/// The call as the app knows it.
pub(super) struct Routed<'t> {
    pub app: &'t AgentPart,
    pub tool: String,
    pub arguments: String,
}

pub(super) fn route<'t>(
    toolset: &'t Toolset,
    tool: &str,
    arguments: &str,
) -> Result<Routed<'t>, Stop> {
    let catalog = &toolset.catalog;
    let given = parse_arguments(arguments)?;
    let routed = |position: usize, tool: &str, arguments: String| {
        let app = catalog.apps().get(position);
        let (_, app) = app.ok_or_else(|| refuse("This agent has no app that you may use."))?;
        Ok(Routed {
            app,
            tool: tool.to_owned(),
            arguments,
        })
    };
    if tool == REQUEST_CAPABILITY {
        // The report goes to the owner of the app that comes nearest.
        let request = given
            .get("request")
            .and_then(Json::as_str)
            .unwrap_or_default();
        let nearest = catalog.nearest_app(request).unwrap_or(0);
        return routed(nearest, tool, arguments.to_owned());
    }
    match resolve(catalog, tool, given)? {
        Resolved::Action {
            app,
            action,
            arguments,
        } => routed(app, action.name(), arguments.to_text()),
        Resolved::Answered(result) => Err(Outcome::Done(result)),
    }
}
