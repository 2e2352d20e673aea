//! What a model is told of an app or an action. Every part is cut short, so that a question and its
//! answer fit a small context together.

use footbridge_app::App;
use footbridge_engine::{CompiledAction, InputOutline, Release, Tool};
use serde_json::Value;

use crate::schema;

const APP_DESCRIPTION_CHARS: usize = 300;
const OTHER_ACTIONS: usize = 30;
const ENDPOINT_CHARS: usize = 300;
const DOCS_CHARS: usize = 1_500;
const SHOWN_INPUTS: usize = 25;
const INPUT_DESCRIPTION_CHARS: usize = 200;
/// How many inputs a model may word in one answer.
const WORDED_INPUTS: usize = 10;

/// One line on the app as a whole.
pub fn about_app(app: &App) -> String {
    let name = &app.settings.name;
    let description = &app.settings.description;
    format!("API: {name}. {description:.APP_DESCRIPTION_CHARS$}")
}

/// Up to `most` of the inputs that an agent gives, with the required ones first.
pub fn main_inputs(action: &CompiledAction, most: usize) -> Vec<InputOutline> {
    let mut inputs = action.input_outline();
    inputs.retain(|input| input.is_editable && input.settings.pinned.is_none());
    inputs.sort_by_key(|input| !input.required);
    inputs.truncate(most);
    inputs
}

/// What a model needs to word one action.
pub struct Briefing {
    pub text: String,
    /// The schema for the model's wording of the inputs.
    pub inputs_schema: Value,
}

impl Briefing {
    pub fn new(release: &Release, action: &CompiledAction) -> Self {
        let settings = &action.action().settings;
        let inputs = main_inputs(action, SHOWN_INPUTS);
        let mut text = format!(
            "API: {app}\n\
             Other actions: {others}\n\n\
             Action: {name}\n\
             Endpoint: {endpoint:.ENDPOINT_CHARS$}\n\
             Level: {level}\n\
             Docs: {docs:.DOCS_CHARS$}\n\
             Inputs:\n",
            app = release.app().settings.name,
            others = other_actions(release.app(), &settings.name),
            name = settings.name,
            endpoint = action.action().operation.endpoint(),
            level = settings.level,
            docs = settings.description,
        );
        let tool = action.tool();
        for input in &inputs {
            text += &input_line(&tool, input);
        }
        Self {
            text,
            inputs_schema: inputs_schema(&inputs),
        }
    }
}

fn other_actions(app: &App, own_name: &str) -> String {
    let mut actions: Vec<_> = app.actions_on().collect();
    actions.sort_by_key(|action| !app.is_prominent(action));
    let names: Vec<_> = actions
        .into_iter()
        .map(|action| action.settings.name.as_str())
        .filter(|name| *name != own_name)
        .take(OTHER_ACTIONS)
        .collect();
    names.join(", ")
}

fn input_line(tool: &Tool, input: &InputOutline) -> String {
    let name = &input.name;
    let kind = schema_text(tool, name, "type").unwrap_or_default();
    let description = schema_text(tool, name, "description").unwrap_or_default();
    let required = if input.required { ", required" } else { "" };
    format!("- {name} ({kind}{required}): {description:.INPUT_DESCRIPTION_CHARS$}\n")
}

/// The text of `keyword` in the schema that agents see for `input`.
fn schema_text<'a>(tool: &'a Tool, input: &str, keyword: &str) -> Option<&'a str> {
    let properties = tool.input_schema.get("properties")?;
    properties.get(input)?.get(keyword)?.as_str()
}

fn inputs_schema(inputs: &[InputOutline]) -> Value {
    let names = inputs.iter().map(|input| input.name.as_str());
    let wording = schema::object(&[
        ("name", schema::one_of(names)),
        ("description", schema::text()),
    ]);
    schema::list(wording, inputs.len().clamp(1, WORDED_INPUTS))
}
