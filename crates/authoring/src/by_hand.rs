//! An action for an endpoint that no source describes.

use std::str::FromStr;

use footbridge_api::{
    Body, BodyKind, Operation, Parameter, Place, Schema, SchemaId, Style, Template, Types,
};
use footbridge_app::{Action, App};

use crate::draft;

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
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (head, description) = text.split_once('=').unwrap_or((text, ""));
        let (head, required) = head
            .trim()
            .strip_suffix('!')
            .map_or((head.trim(), false), |head| (head, true));
        let (name, type_name) = head.rsplit_once(':').unwrap_or((head, "string"));
        let types = Types::named(type_name).ok_or_else(|| {
            format!(
                "{type_name:?} is not a type. The types are: string, integer, number, boolean, \
                 array, object"
            )
        })?;
        let places = [
            Place::Path,
            Place::Query,
            Place::Header,
            Place::Cookie,
            Place::Body,
        ];
        let placed = places.into_iter().find_map(|place| {
            Some((
                Some(place),
                name.strip_prefix(place.as_str())?.strip_prefix('.')?,
            ))
        });
        match placed.unwrap_or((None, name)) {
            (_, "") => Err("an input needs a name".into()),
            (place, name) => Ok(Self {
                place,
                name: name.to_owned(),
                types,
                required,
                description: description.trim().to_owned(),
            }),
        }
    }
}

/// `endpoint` is such as `GET /notes/{id}`. Gives the name that the rules chose.
pub fn add_by_hand(app: &mut App, endpoint: &str, inputs: &[HandInput]) -> Result<String, String> {
    let parts = endpoint
        .trim()
        .split_once(' ')
        .map(|(method, path)| (method.to_ascii_uppercase(), path.trim()));
    let (method, path) = parts
        .filter(|(_, path)| path.starts_with('/'))
        .ok_or("give a method and a path under the API's address, as in GET /notes/{id}")?;
    let template = Template::parse(path);
    let mut operation = Operation {
        method,
        path: path.to_owned(),
        by_hand: true,
        ..Operation::default()
    };
    let usual = if matches!(operation.method.as_str(), "POST" | "PUT" | "PATCH") {
        Place::Body
    } else {
        Place::Query
    };
    let in_query = template
        .query
        .iter()
        .flat_map(|(_, value)| value.iter().flatten())
        .filter_map(|part| part.input());
    let placeholders: Vec<_> = template.path_inputs().chain(in_query).collect();
    let place_of = |input: &HandInput| {
        input
            .place
            .unwrap_or(if placeholders.contains(&&*input.name) {
                Place::Path
            } else {
                usual
            })
    };
    let mut inputs = inputs.to_vec();
    for name in &placeholders {
        if !inputs
            .iter()
            .any(|input| input.name == *name && place_of(input) == Place::Path)
        {
            inputs.push(HandInput {
                place: Some(Place::Path),
                name: (*name).to_owned(),
                types: Types::STRING | Types::INTEGER,
                required: true,
                description: String::new(),
            });
        }
    }
    let mut properties = Vec::new();
    let mut required_fields = Vec::new();
    let mut seen = std::collections::HashSet::new();
    for input in inputs {
        let place = place_of(&input);
        let HandInput {
            name,
            types,
            required,
            description,
            ..
        } = input;
        if !seen.insert((place, name.clone())) {
            return Err(format!("the input {name} is given twice"));
        } else if place == Place::Path && !placeholders.contains(&&*name) {
            return Err(format!("the path has no {{{name}}}"));
        }
        let items = (types == Types::ARRAY).then_some(SchemaId::ANY);
        let schema = app.schemas.add(Schema {
            description: description.into(),
            items,
            ..Schema::of(types)
        });
        if place == Place::Body {
            required_fields.extend(required.then(|| name.as_str().into()));
            properties.push((name.into(), schema));
        } else {
            let required = required || place == Place::Path;
            operation.parameters.push(Parameter {
                name,
                place,
                description: String::new(),
                required,
                deprecated: false,
                schema,
                style: Style::Exploded,
                allow_reserved: false,
            });
        }
    }
    operation.body = (!properties.is_empty()).then(|| Body {
        media_type: "application/json".into(),
        kind: BodyKind::Json,
        description: String::new(),
        required: Some(true),
        schema: app.schemas.add(Schema {
            properties: properties.into(),
            required: required_fields.into(),
            ..Schema::of(Types::OBJECT)
        }),
        styles: Vec::new(),
    });
    Ok(add_action(app, operation))
}

/// Adds an operation as an action that is on, and gives its name.
pub fn add_action(app: &mut App, operation: Operation) -> String {
    let mut settings = draft::settings_within(app, &operation);
    settings
        .left_out
        .take_if(|left_out| left_out.reason.is_callable());
    let name = settings.name.clone();
    app.actions.push(Action::new(operation, settings));
    app.assign_ids();
    name
}
