//! An action for an endpoint that no source describes.

use std::collections::HashSet;
use std::str::FromStr;

use footbridge_api::{
    Body, BodyKind, Operation, Parameter, Place, Schema, SchemaId, Schemas, Style, Template, Types,
};
use footbridge_app::{Action, App, Reach};

use crate::draft;

/// The places that can be written before an input's name, as in `query.limit`.
const PLACES: [Place; 5] = [
    Place::Path,
    Place::Query,
    Place::Header,
    Place::Cookie,
    Place::Body,
];
/// With these methods, an input that names no place goes in the body. With others, in the query.
const METHODS_WITH_BODY: [&str; 3] = ["POST", "PUT", "PATCH"];

/// Why an endpoint or one of its inputs cannot be taken as it is written.
#[derive(Debug, thiserror::Error)]
pub enum ByHandError {
    #[error("{0:?} is not a type. The types are: string, integer, number, boolean, array, object")]
    UnknownType(String),
    #[error("an input needs a name")]
    NamelessInput,
    #[error("give a method and a path under the API's address, as in GET /notes/{{id}}")]
    NotAnEndpoint,
    #[error("the input {0} is given twice")]
    RepeatedInput(String),
    #[error("the path has no {{{0}}}")]
    NotInPath(String),
}

impl footbridge_error::Cause for ByHandError {}

/// Written as `[PLACE.]NAME[:TYPE][!][=DESCRIPTION]`, such as `query.limit:integer` or `title!=What
/// to call it`.
#[derive(Debug, Clone)]
pub struct HandInput {
    place: Option<Place>,
    name: String,
    types: Types,
    required: bool,
    description: String,
}

impl FromStr for HandInput {
    type Err = ByHandError;

    fn from_str(text: &str) -> Result<Self, ByHandError> {
        let (head, description) = text.split_once('=').unwrap_or((text, ""));
        let head = head.trim();
        let required = head.ends_with('!');
        let head = head.strip_suffix('!').unwrap_or(head);
        let (name, type_name) = head.rsplit_once(':').unwrap_or((head, "string"));
        let Some(types) = Types::named(type_name) else {
            return Err(ByHandError::UnknownType(type_name.to_owned()));
        };
        let (place, name) = split_place(name);
        if name.is_empty() {
            return Err(ByHandError::NamelessInput);
        }
        Ok(Self {
            place,
            name: name.to_owned(),
            types,
            required,
            description: description.trim().to_owned(),
        })
    }
}

/// Takes the place off the front of a name. Any other dot is part of the name.
fn split_place(written: &str) -> (Option<Place>, &str) {
    if let Some((prefix, name)) = written.split_once('.')
        && let Some(place) = PLACES.into_iter().find(|place| place.as_str() == prefix)
    {
        return (Some(place), name);
    }
    (None, written)
}

impl HandInput {
    /// The input for a placeholder of the path that the owner did not describe.
    fn for_placeholder(name: &str) -> Self {
        Self {
            place: Some(Place::Path),
            name: name.to_owned(),
            types: Types::STRING | Types::INTEGER,
            required: true,
            description: String::new(),
        }
    }

    fn place_in(&self, method: &str, placeholders: &[&str]) -> Place {
        match self.place {
            Some(place) => place,
            None if placeholders.contains(&self.name.as_str()) => Place::Path,
            None if METHODS_WITH_BODY.contains(&method) => Place::Body,
            None => Place::Query,
        }
    }

    fn schema(&self) -> Schema {
        Schema {
            description: self.description.as_str().into(),
            items: (self.types == Types::ARRAY).then_some(SchemaId::ANY),
            ..Schema::of(self.types)
        }
    }
}

/// `endpoint` is such as `GET /notes/{id}`. Gives the name that the rules chose.
pub fn add_by_hand(
    app: &mut App,
    endpoint: &str,
    inputs: &[HandInput],
) -> Result<String, ByHandError> {
    let mut operation = read_endpoint(endpoint).ok_or(ByHandError::NotAnEndpoint)?;
    let mut properties = Vec::new();
    let mut required_fields = Vec::new();
    for (place, input) in place_inputs(&operation, inputs)? {
        let schema = app.schemas.add(input.schema());
        if place == Place::Body {
            if input.required {
                required_fields.push(input.name.as_str().into());
            }
            properties.push((input.name.into(), schema));
        } else {
            operation.parameters.push(Parameter {
                name: input.name,
                place,
                description: String::new(),
                required: input.required || place == Place::Path,
                deprecated: false,
                schema,
                style: Style::Exploded,
                allow_reserved: false,
            });
        }
    }
    if !properties.is_empty() {
        let fields = Schema {
            properties: properties.into(),
            required: required_fields.into(),
            ..Schema::of(Types::OBJECT)
        };
        operation.body = Some(json_body(fields, &mut app.schemas));
    }
    Ok(add_action(app, operation))
}

/// An operation with the endpoint's method and path, and no inputs yet.
fn read_endpoint(endpoint: &str) -> Option<Operation> {
    let (method, path) = endpoint.trim().split_once(' ')?;
    let path = path.trim();
    path.starts_with('/').then(|| Operation {
        method: method.to_ascii_uppercase(),
        path: path.to_owned(),
        by_hand: true,
        ..Operation::default()
    })
}

/// The given inputs with their places, and then one for each placeholder that they leave unfilled.
fn place_inputs(
    operation: &Operation,
    given: &[HandInput],
) -> Result<Vec<(Place, HandInput)>, ByHandError> {
    let template = Template::parse(&operation.path);
    let placeholders: Vec<_> = template
        .path_inputs()
        .chain(template.query_inputs())
        .collect();
    let mut placed = Vec::new();
    let mut seen = HashSet::new();
    for input in given {
        let name = input.name.as_str();
        let place = input.place_in(&operation.method, &placeholders);
        if !seen.insert((place, name)) {
            return Err(ByHandError::RepeatedInput(name.to_owned()));
        }
        if place == Place::Path && !placeholders.contains(&name) {
            return Err(ByHandError::NotInPath(name.to_owned()));
        }
        placed.push((place, input.clone()));
    }
    for name in placeholders {
        if seen.insert((Place::Path, name)) {
            placed.push((Place::Path, HandInput::for_placeholder(name)));
        }
    }
    Ok(placed)
}

fn json_body(fields: Schema, schemas: &mut Schemas) -> Body {
    Body {
        media_type: "application/json".into(),
        kind: BodyKind::Json,
        description: String::new(),
        required: Some(true),
        schema: schemas.add(fields),
        styles: Vec::new(),
    }
}

/// Adds an operation as an action that is on, and gives its name.
pub fn add_action(app: &mut App, operation: Operation) -> String {
    let mut settings = draft::settings_within(app, &operation);
    if settings.can_be_called() {
        let has_room = app.has_room_in_list();
        settings.set_reach(if has_room {
            Reach::Listed
        } else {
            Reach::Searchable
        });
    }
    let name = settings.name.clone();
    app.actions.push(Action::new(operation, settings));
    app.assign_ids();
    name
}
