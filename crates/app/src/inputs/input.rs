//! One value that a request can carry.

use footbridge_api::{Combined, Operation, Parameter, Place, SchemaId, Schemas};

#[derive(Debug, Clone)]
pub struct Input {
    pub place: Place,
    /// The name on the wire. Empty for an input that is the whole body.
    pub wire: String,
    /// The value must fit all of them.
    pub schemas: Vec<SchemaId>,
    pub required: bool,
    /// The position among the operation's parameters, for all but the body.
    pub parameter: Option<usize>,
}

impl Input {
    /// What settings know the input by, whatever it is called for agents.
    pub fn key(&self) -> String {
        if self.is_whole_body() {
            "body".into()
        } else {
            format!("{}.{}", self.place.as_str(), self.wire)
        }
    }

    pub fn is_whole_body(&self) -> bool {
        self.place == Place::Body && self.wire.is_empty()
    }

    pub fn schema<'a>(&self, graph: &'a Schemas) -> Combined<'a> {
        graph.combine(&self.schemas)
    }

    /// The docs' words for the input, or else for its schema.
    pub fn description<'a>(&self, operation: &'a Operation, graph: &'a Schemas) -> &'a str {
        let own = match (self.parameter_in(operation), &operation.body) {
            (Some(parameter), _) => parameter.description.as_str(),
            (None, Some(body)) if self.is_whole_body() => body.description.as_str(),
            (None, _) => "",
        };
        if own.is_empty() {
            self.schema(graph).description()
        } else {
            own
        }
    }

    pub fn is_deprecated(&self, operation: &Operation, graph: &Schemas) -> bool {
        let parameter = self.parameter_in(operation);
        parameter.is_some_and(|parameter| parameter.deprecated)
            || self.schema(graph).is_deprecated()
    }

    pub fn parameter_in<'a>(&self, operation: &'a Operation) -> Option<&'a Parameter> {
        operation.parameters.get(self.parameter?)
    }
}
