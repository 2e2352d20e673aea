//! Reads the arguments of Footbridge's own tools, and answers those that call no API.

use footbridge_api::Json;
use footbridge_app::{REQUEST_CAPABILITY, SEARCH_ACTIONS};
use footbridge_engine::{Catalog, Search, ToolResult, without_secrets};
use footbridge_search::{DEFAULT_RESULTS, MAX_RESULTS};

use super::outcome::{Stop, refuse};

/// What was given to one of the tools.
pub(super) struct Arguments<'g> {
    tool: &'g str,
    given: &'g Json<'g>,
    known: &'g [&'g str],
}

impl<'g> Arguments<'g> {
    /// Refuses any argument that is not `known`.
    pub fn new(tool: &'g str, given: &'g Json<'g>, known: &'g [&'g str]) -> Result<Self, Stop> {
        let arguments = Self { tool, given, known };
        let mut names = given.members().iter().map(|(name, _)| &**name);
        match names.find(|name| !known.contains(name)) {
            Some(unknown) => Err(arguments.wrong(&format!("{unknown:.80} is not an argument"))),
            None => Ok(arguments),
        }
    }

    pub fn required_text(&self, name: &str) -> Result<&'g str, Stop> {
        let text = self.text(name).ok().flatten();
        text.ok_or_else(|| self.wrong(&format!("{name} is required, as text")))
    }

    /// Models often fill in the arguments that they do not need with `null` or `""`.
    fn get(&self, name: &str) -> Option<&'g Json<'g>> {
        let value = self.given.get(name)?;
        let is_blank = value.as_str().is_some_and(|text| text.trim().is_empty());
        (!value.is_null() && !is_blank).then_some(value)
    }

    fn text(&self, name: &str) -> Result<Option<&'g str>, Stop> {
        match self.get(name).map(Json::as_str) {
            Some(None) => Err(self.wrong(&format!("{name} must be text"))),
            text => Ok(text.flatten().map(str::trim)),
        }
    }

    /// Some clients send a list as its text, and some models send one name alone.
    fn names(&self) -> Result<Vec<String>, Stop> {
        let wrong = || self.wrong("names must be a list of actions' names");
        let mut names = Vec::new();
        match self.get("names") {
            None => {}
            Some(Json::Array(items)) => {
                for item in items {
                    names.push(item.as_str().ok_or_else(wrong)?.trim().to_owned());
                }
            }
            Some(other) => {
                let text = other.as_str().ok_or_else(wrong)?;
                let pieces = text.split(['[', ']', '"', ',', ' ']);
                names.extend(pieces.map(str::to_owned));
            }
        }
        names.retain(|name| !name.is_empty());
        Ok(names)
    }

    fn limit(&self) -> Result<usize, Stop> {
        let Some(limit) = self.get("limit") else {
            return Ok(DEFAULT_RESULTS);
        };
        match limit.scalar_text().and_then(|digits| digits.parse().ok()) {
            Some(limit @ 1..) => Ok(limit),
            _ => Err(self.wrong(&format!("limit must be from 1 to {MAX_RESULTS}"))),
        }
    }

    fn wrong(&self, problem: &str) -> Stop {
        refuse(format!(
            "{} was not run: {problem}. Its arguments are: {}.",
            self.tool,
            self.known.join(", ")
        ))
    }
}

pub(super) fn request_capability(given: &Json<'_>) -> Result<ToolResult, Stop> {
    let arguments = Arguments::new(REQUEST_CAPABILITY, given, &["request"])?;
    let mut request = Json::string(format!("{:.1000}", arguments.required_text("request")?));
    without_secrets(&mut request, None);
    tracing::info!("an agent was asked for something that no action does: {request}");
    Ok(ToolResult::text(
        "Noted for the app's owner. Tell the user that this app cannot do it yet.",
    ))
}

pub(super) fn search(catalog: &impl Catalog, given: &Json<'_>) -> Result<ToolResult, Stop> {
    let arguments = Arguments::new(SEARCH_ACTIONS, given, &["query", "topic", "names", "limit"])?;
    let query = arguments.text("query")?;
    let topic = arguments.text("topic")?;
    let names = arguments.names()?;
    let limit = arguments.limit()?;

    // Names say exactly what is wanted, so a query or a topic beside them adds nothing.
    let asked = match (query, topic) {
        _ if !names.is_empty() => Search::Names(&names),
        (Some(query), topic) => Search::Query {
            query,
            limit,
            topic,
        },
        (None, Some(topic)) => Search::Topic(topic),
        (None, None) => Search::Topics,
    };
    footbridge_engine::search(catalog, &asked).map_err(refuse)
}
