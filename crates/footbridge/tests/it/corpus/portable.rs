//! The rules for a tool that every client accepts, written apart from the code that meets them.

use std::collections::HashSet;

use lazy_regex::regex_is_match;
use serde_json::Value;

pub fn faults(actions: &[Value]) -> Vec<String> {
    let mut names = HashSet::new();
    let mut all = Vec::new();
    for action in actions {
        let name = action["name"].as_str().unwrap();
        let schema = &action["input_schema"];
        let arguments = schema["properties"].as_object();
        let mut broken: Vec<_> = [
            (
                regex_is_match!("^[a-z][a-z0-9_]{0,39}$", name) && names.insert(name),
                "name",
            ),
            (
                (1..=1024).contains(&action["description"].as_str().unwrap().chars().count()),
                "description",
            ),
            (
                schema["type"] == "object" && arguments.is_some(),
                "root type",
            ),
            (
                ["anyOf", "enum"]
                    .iter()
                    .all(|key| schema.get(key).is_none()),
                "root keyword",
            ),
            (
                arguments
                    .into_iter()
                    .flatten()
                    .all(|(name, _)| regex_is_match!("^[a-zA-Z0-9_.-]{1,64}$", name)),
                "argument",
            ),
            (schema.to_string().len() <= 16_384, "size"),
            (jsonschema::draft7::meta::is_valid(schema), "draft 7"),
            (
                jsonschema::draft202012::meta::is_valid(schema),
                "draft 2020-12",
            ),
        ]
        .into_iter()
        .filter_map(|(holds, rule)| (!holds).then_some(rule))
        .collect();
        check_node(schema, &mut broken);
        all.extend(broken.into_iter().map(|rule| format!("{name}: {rule}")));
    }
    all
}

fn check_node(node: &Value, broken: &mut Vec<&'static str>) {
    let Some(keywords) = node.as_object() else {
        return broken.push("boolean schema");
    };
    let is_banned = |key: &String| regex_is_match!(r"^(\$ref|allOf|oneOf|not|const|x-.*)$", key);
    let are_distinct_strings = |choices: &Vec<Value>| {
        choices
            .iter()
            .filter_map(Value::as_str)
            .collect::<HashSet<_>>()
            .len()
            == choices.len()
    };
    let rules = [
        (!keywords.keys().any(is_banned), "banned keyword"),
        (node["type"].is_string() || node["anyOf"].is_array(), "type"),
        (
            node["type"] != "array" || node["items"].is_object(),
            "items",
        ),
        (
            node["enum"].as_array().is_none_or(are_distinct_strings),
            "enum",
        ),
        (
            node["pattern"]
                .as_str()
                .is_none_or(|pattern| !regex_is_match!(r"\(\?<?[=!]", pattern)),
            "look-around",
        ),
    ];
    broken.extend(
        rules
            .into_iter()
            .filter_map(|(holds, rule)| (!holds).then_some(rule)),
    );
    let properties = node["properties"]
        .as_object()
        .into_iter()
        .flat_map(|properties| properties.values());
    let others = node["anyOf"]
        .as_array()
        .into_iter()
        .flatten()
        .chain(node.get("items"));
    properties
        .chain(others)
        .chain(node.get("additionalProperties"))
        .for_each(|inner| check_node(inner, broken));
}
