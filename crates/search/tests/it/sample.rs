//! Apps that are made of a few lines.

use footbridge_api::{Operation, Parameter, Place, SchemaId, Schemas, Style, Template};
use footbridge_app::{Action, App, AppSettings, SourceInfo};
use serde_json::json;

/// Each line has a method, a path, a name and perhaps a tag. The name is the description too.
pub fn app_of(lines: &[impl AsRef<str>]) -> App {
    App {
        settings: AppSettings {
            name: "Shop".into(),
            ..AppSettings::default()
        },
        source: SourceInfo::default(),
        schemes: Vec::new(),
        actions: lines.iter().map(|line| action(line.as_ref())).collect(),
        schemas: Schemas::default(),
        warnings: Vec::new(),
    }
}

fn action(line: &str) -> Action {
    let parts: Vec<_> = line.split(' ').collect();
    let in_path = |name: &str| parameter(name, Place::Path, SchemaId::TEXT);
    let template = Template::parse(parts[1]);
    let operation = Operation {
        method: parts[0].into(),
        path: parts[1].into(),
        parameters: template.path_inputs().map(in_path).collect(),
        tags: parts[3..].iter().map(|tag| (*tag).to_owned()).collect(),
        ..Operation::default()
    };
    let name = parts[2];
    let level = if parts[0] == "GET" { "read" } else { "write" };
    let settings = json!({"name": name, "description": name.replace('_', " "), "level": level});
    Action::new(operation, serde_json::from_value(settings).unwrap())
}

pub fn parameter(name: &str, place: Place, schema: SchemaId) -> Parameter {
    Parameter {
        name: name.to_owned(),
        place,
        description: String::new(),
        required: place == Place::Path,
        deprecated: false,
        schema,
        style: Style::Exploded,
        allow_reserved: false,
    }
}
