//! Schemas that are too large for their room, and refusals that make up for what those leave out.

use footbridge_app::{App, ToolMode};
use footbridge_engine::{LIST_ROOM, MAX_RESULT_CHARS, Release, Search, Tool, search};
use serde_json::{Map, Value, json};

use crate::sample::{app, request, text_of};

const LOOKUPS: [&str; 7] = ["", "__n", "__ic", "__nic", "__isw", "__niew", "__empty"];

/// In the alphabet's order, with the main filters late in it.
fn filter_names(columns: usize) -> Vec<String> {
    let mut stems: Vec<_> = (0..columns).map(|at| format!("airflow{at}")).collect();
    stems.extend(["name", "rack", "status"].map(String::from));
    let mut names = vec!["q".to_owned()];
    for stem in stems {
        names.extend(LOOKUPS.map(|lookup| format!("{stem}{lookup}")));
    }
    names.sort();
    names
}

fn list_with(names: &[String]) -> Value {
    let filter = |name| json!({"name": name, "in": "query", "schema": {"type": "string"}});
    let device = json!({"type": "object", "properties": {"rack": {"type": "string"}}});
    let answer = json!({"application/json": {"schema": {"type": "array", "items": device}}});
    json!({"get": {
        "parameters": names.iter().map(filter).collect::<Value>(),
        "responses": {"200": {"description": "", "content": answer}},
    }})
}

fn devices(columns: usize) -> Release {
    Release::new(app(json!({"/devices": list_with(&filter_names(columns))})))
}

fn record(properties: Value) -> Value {
    json!({"type": "object", "properties": properties})
}

fn posting(path: &str, body: Value) -> App {
    let content = json!({"application/json": {"schema": body}});
    app(json!({path: {"post": {"requestBody": {"required": true, "content": content}}}}))
}

/// A query by POST with a filter for each of many things, each three objects deep.
fn runs() -> Release {
    let any_of = |items: Value| {
        let list = json!({"type": "array", "items": items});
        record(json!({"any_": list, "not_any_": list}))
    };
    let mut filter = Map::new();
    for number in 0..20 {
        let name = format!("aspect_{number}");
        filter.insert(name, any_of(json!({"type": "integer"})));
    }
    let kinds = any_of(json!({"enum": ["PENDING", "FAILED"]}));
    filter.insert("state".into(), record(json!({"type": kinds})));
    let filter = record(filter.into());
    let body = record(json!({"agents": filter, "pools": filter, "runs": filter}));
    Release::new(posting("/runs/filter", body))
}

fn within(release: &Release, aim: usize) -> Tool {
    release.compiled(0).unwrap().tool_within(aim)
}

fn note_of(tool: &Tool) -> &str {
    tool.input_schema["description"].as_str().unwrap()
}

fn refusal(release: &Release, arguments: Value) -> String {
    request(release, &arguments).err().unwrap().message
}

#[test]
fn the_main_filters_outlast_those_that_come_first_in_the_alphabet() {
    let tool = within(&devices(50), 1_000);
    let shown = tool.input_schema["properties"].as_object().unwrap();
    let first: Vec<_> = shown.keys().take(4).collect();
    assert_eq!(first, ["name", "q", "status", "rack"]);
    assert!(shown.keys().all(|name| !name.contains("__")), "{shown:?}");
    assert!(note_of(&tool).contains("more arguments are not shown"));
}

#[test]
fn variants_are_said_once_and_are_still_accepted() {
    let release = devices(50);
    let tool = within(&release, 1_500);
    assert_eq!(note_of(&tool).matches("__niew").count(), 1);
    assert!(note_of(&tool).contains(": name|status|rack"), "{tool:?}");
    assert!(request(&release, &json!({"airflow49__niew": "x"})).is_ok());
}

#[test]
fn operators_are_found_in_any_spelling_and_ordinary_words_are_not() {
    let mut names = vec!["reply_to".to_owned(), "login".into(), "log".into()];
    for operator in ["gt", "gte", "lt", "lte", "not_in", "eq"] {
        names.push(format!("created_{operator}"));
        names.push(format!("filter[price][{operator}]"));
    }
    names.extend(["size", "sizeGreaterThan", "sizeNotIn"].map(String::from));
    let release = Release::new(app(json!({"/devices": list_with(&names)})));
    let tool = within(&release, 900);
    let sets = [
        "+ _gt|_gte|_lt|_lte|_not_in|_eq",
        "size + GreaterThan|NotIn",
    ];
    for said in sets.into_iter().chain(["filter_price", "created"]) {
        assert!(note_of(&tool).contains(said), "{said}: {tool:?}");
    }
    for name in ["reply_to", "login", "log"] {
        assert!(tool.input_schema["properties"][name].is_object(), "{name}");
    }
}

#[test]
fn a_deep_filter_on_the_actions_own_subject_is_sketched_to_its_choices() {
    let tool = within(&runs(), 800);
    let sketch = tool.input_schema["properties"]["runs"]["description"].as_str();
    let state = r#"state?: {type?: {any_|not_any_?: ["PENDING" | "FAILED"]}}"#;
    assert!(sketch.unwrap().contains(state), "{tool:?}");
}

#[test]
fn any_aim_is_reached_with_a_valid_schema() {
    let required: Vec<_> = (0..500).map(|at| format!("column_{at}")).collect();
    let endless =
        json!({"$ref": "#/paths/~1trees/post/requestBody/content/application~1json/schema"});
    let tree = record(json!({"left": endless, "right": endless, "all": {"items": endless}}));
    let mut wide = posting(
        "/rows",
        json!({"properties": {"a": {}}, "required": required}),
    );
    wide.actions[0].settings.description = "必须给出一个值。".repeat(400);
    let trees = Release::new(posting("/trees", tree));
    for release in [devices(300), runs(), trees, Release::new(wide)] {
        for aim in (700..3_000).step_by(230) {
            let tool = within(&release, aim);
            assert!(tool.size() <= aim, "{aim}: {tool:?}");
            let schema = Value::from(tool.input_schema);
            assert!(jsonschema::draft7::meta::is_valid(&schema));
            assert!(!schema["properties"].as_object().unwrap().is_empty());
        }
    }
}

#[test]
fn a_shortened_tool_in_the_list_says_where_the_whole_is() {
    let list = list_with(&filter_names(100));
    let paths = (0..21).map(|at| (format!("/devices{at}"), list.clone()));
    let mut app = app(paths.collect::<Map<_, _>>().into());
    for action in app.actions.iter_mut().take(20) {
        action.settings.set_reach(footbridge_app::Reach::Listed);
    }
    app.actions[20]
        .settings
        .set_reach(footbridge_app::Reach::Searchable);
    let release = Release::new(app.clone());
    let listed = &release.tools()[..20];
    assert!(listed.iter().map(Tool::size).sum::<usize>() <= LIST_ROOM + 3_000);
    assert!(
        listed
            .iter()
            .all(|tool| note_of(tool).contains("search_actions {names}"))
    );

    app.settings.tools = ToolMode::List;
    let release = Release::new(app);
    assert!(note_of(&release.tools()[0]).starts_with("This schema is shortened."));
}

#[test]
fn names_gives_every_input_that_one_result_holds() {
    let whole = |columns| {
        let names = ["action_0".to_owned()];
        let result = search(&devices(columns), &Search::Names(&names)).unwrap();
        let note = result.note.clone().unwrap_or_default();
        assert!(text_of(&result).len() + note.len() <= MAX_RESULT_CHARS);
        let answer: Value = serde_json::from_str(text_of(&result)).unwrap();
        (answer["actions"][0].clone(), note)
    };
    let (action, note) = whole(100);
    let shown = &action["input_schema"]["properties"];
    assert!(filter_names(100).iter().all(|name| shown[name].is_object()));
    assert_eq!((&action["shortened"], &*note), (&Value::Null, ""));

    let (action, note) = whole(300);
    assert_eq!(action["shortened"], true);
    assert!(note.contains("too large for one result"));
}

#[test]
fn a_refusal_shows_the_shape_of_the_value_that_was_wrong() {
    let wanted = r#"runs.state: wants {type?: {any_|not_any_?: ["PENDING" | "FAILED"]}}"#;
    for state in [json!("FAILED"), json!({"typ": {}})] {
        let message = refusal(&runs(), json!({"runs": {"state": state}}));
        assert_eq!(message.lines().last(), Some(wanted));
    }
    let choice = json!({"runs": {"state": {"type": {"any_": ["LOST"]}}}});
    assert!(!refusal(&runs(), choice).contains("wants"));
}

#[test]
fn a_refusal_shows_the_forms_of_a_union_once_for_a_whole_list() {
    let form = |name: &str| json!({"properties": {name: {"type": "string"}}, "required": [name]});
    let schedules = json!({"type": "array", "items": {"oneOf": [form("cron"), form("rrule")]}});
    let release = Release::new(posting("/jobs", record(json!({"schedules": schedules}))));
    let message = refusal(&release, json!({"schedules": ["daily", {}]}));
    assert_eq!(message.matches("wants").count(), 1, "{message}");
    assert!(message.ends_with("schedules[0]: wants {cron: string} | {rrule: string}"));
}

#[test]
fn an_unknown_argument_among_hundreds_is_told_the_main_and_the_nearest() {
    let message = refusal(&devices(50), json!({"name__contains": "core"}));
    assert!(message.contains("The main ones are: name, q, status, rack,"));
    assert!(message.contains("The nearest are: name, name__empty, name__ic,"));
    assert!(!message.contains("airflow0__"), "{message}");
}

#[test]
fn a_default_that_an_agent_would_not_assume_outlasts_shortening() {
    let mut inputs = Map::new();
    for number in 0..30 {
        let about = "Narrows what is cleared to the tasks that have this aspect.";
        let input = json!({"type": "string", "description": about});
        inputs.insert(format!("aspect{number}_id"), input);
    }
    let about = "Whether the default queue is only asked what it would do.";
    let flag = json!({"type": "boolean", "default": true, "description": about});
    inputs.insert("dry_run".into(), flag);
    inputs.insert("scope".into(), json!({"type": "string", "default": "all"}));
    let release = Release::new(posting("/clear", record(inputs.into())));
    for aim in (700..6_000).step_by(100) {
        let shown = &within(&release, aim).input_schema["properties"];
        for (name, said) in [("dry_run", "Default true"), ("scope", "Default all")] {
            let description = shown[name]["description"].as_str().unwrap_or_default();
            assert_eq!(description.matches(said).count(), 1, "{aim}: {shown}");
        }
    }
}

#[test]
fn variants_have_the_longest_stem_that_they_share() {
    let mut names = filter_names(12);
    names.extend(["gte", "gt", "lte", "lt"].map(|bound| format!("run_after_{bound}")));
    let release = Release::new(app(json!({"/runs": list_with(&names)})));
    let tool = within(&release, 1_800);
    let note = note_of(&tool);
    assert!(note.contains("run_after + _gte|_gt|_lte|_lt"), "{note}");
}

#[test]
fn a_missing_input_that_may_be_null_says_so() {
    let date = json!({"anyOf": [{"type": "string"}, {"type": "null"}]});
    let mut body = record(json!({"date": date, "name": {"type": "string"}}));
    body["required"] = json!(["date", "name"]);
    let release = Release::new(posting("/runs", body));
    let message = refusal(&release, json!({}));
    assert!(
        message.contains("date is required, but may be null"),
        "{message}"
    );
    assert_eq!(message.matches("may be null").count(), 1, "{message}");
    assert!(request(&release, &json!({"date": null, "name": "a"})).is_ok());
}
