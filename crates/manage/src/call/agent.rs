//! A call at an agent's address, which becomes a call to one of its apps.

use footbridge_actions::REQUEST_CAPABILITY;
use footbridge_api::Json;

use super::built_in::{self, Target};
use super::{Call, Gateway, Outcome, Stop, parse, refuse};
use crate::admitted::{Part, Toolset};
use crate::{Access, Admitted};

/// The app, and the tool and arguments there.
fn route<'t>(
    toolset: &'t Toolset,
    tool: &str,
    arguments: &str,
) -> Result<(&'t Part, String, String), Stop> {
    let (given, actions) = (parse(arguments)?, &toolset.actions);
    let (app, tool, arguments) = match tool {
        // The report goes to the owner of the app that comes nearest.
        REQUEST_CAPABILITY => {
            let nearest = actions.find(
                given
                    .get("request")
                    .and_then(Json::as_str)
                    .unwrap_or_default(),
                1,
            );
            (
                nearest.first().map_or(0, |(app, _)| *app),
                tool,
                arguments.to_owned(),
            )
        }
        _ => match built_in::resolve(actions, tool, given)? {
            Target::Action(app, action, given) => (app, action.name(), given.to_text()),
            Target::Answer(result) => return Err(Outcome::Done(result)),
        },
    };
    let (_, part) = actions
        .apps()
        .get(app)
        .ok_or_else(|| refuse("This agent has no app that you may use."))?;
    Ok((part, tool.to_owned(), arguments))
}

impl Gateway {
    pub async fn call_at(&self, admitted: &Admitted, call: Call<'_>) -> Outcome {
        let (agent, toolset) = match admitted {
            Admitted::App(access) => return self.call(access, call).await,
            Admitted::Agent(agent) => (agent, agent.toolset()),
        };
        match route(&toolset, call.tool, call.arguments) {
            Ok((part, tool, arguments)) => {
                self.call_in(
                    &part.access,
                    &part.live,
                    Call {
                        tool: &tool,
                        arguments: &arguments,
                        ..call
                    },
                )
                .await
            }
            Err(stop) => self
                .calls
                .count(&agent.caller)
                .map_or_else(refuse, |()| stop),
        }
    }

    /// The app that a call is for, and the request that it would make there.
    pub(crate) fn planned(
        &self,
        admitted: &Admitted,
        tool: &str,
        arguments: &str,
    ) -> Option<(Access, String)> {
        let (access, tool, arguments) = match admitted {
            Admitted::App(access) => (access.clone(), tool.to_owned(), arguments.to_owned()),
            Admitted::Agent(agent) => route(&agent.toolset(), tool, arguments)
                .ok()
                .map(|(part, tool, arguments)| (part.access.clone(), tool, arguments))?,
        };
        let request = self.dry_run(&access, &tool, &arguments).ok()?.describe();
        Some((access, request))
    }
}
