//! A parameter with the value that it has in one call.

use footbridge_api::{Json, Parameter, Place, Style};
use footbridge_check::Problem;

use super::style::{self, Field};
use crate::slot::Slot;

pub(super) struct Given<'c> {
    pub slot: &'c Slot,
    pub parameter: &'c Parameter,
    pub value: &'c Json<'c>,
    /// How it is written in a query or a cookie.
    pub style: Style,
}

impl Given<'_> {
    pub fn problem(&self, message: impl ToString) -> Problem {
        Problem::about(self.slot.name(), message.to_string())
    }

    /// The value as named fields, for a query or a cookie.
    pub fn fields(&self) -> Result<Vec<Field>, Problem> {
        style::fields(&self.parameter.name, self.value, self.style)
            .map_err(|error| self.problem(error))
    }

    /// The value as one text, for a path or a header.
    pub fn inline(&self, style: Style, escape: fn(&str) -> String) -> Result<String, Problem> {
        style::inline(&self.parameter.name, self.value, style, escape)
            .map_err(|error| self.problem(error))
    }
}

pub(super) fn in_path<'g, 'c>(given: &'g [Given<'c>], name: &str) -> Option<&'g Given<'c>> {
    given
        .iter()
        .find(|given| given.parameter.place == Place::Path && given.parameter.name == name)
}
