//! One schema's bounds, patterns and conditions.

use footbridge_api::{Json, Rule, Schema, SchemaId};

use crate::document::Node;
use crate::openapi::Reader;

impl<'a> Reader<'a> {
    /// Keywords that are not listed here or in `keywords` say nothing about valid values.
    pub(super) fn read_rule(
        &mut self,
        schema: Node<'a>,
        key: &str,
        value: Node<'a>,
        rules: &mut Vec<Rule>,
    ) {
        let mut sibling = |key| {
            schema
                .get(key)
                .map_or(SchemaId::ANY, |node| self.schema(node))
        };
        let is_set = |key| schema.flag(key) == Some(true);
        let rule =
            match key {
                _ if value.json.is_null() => None,
                "if" => Some(Rule::If {
                    condition: sibling("if"),
                    then: sibling("then"),
                    otherwise: sibling("else"),
                }),
                "not" => Some(Rule::Not(sibling(key))),
                "propertyNames" => Some(Rule::PropertyNames(sibling(key))),
                "contains" => Some(Rule::Contains {
                    schema: sibling(key),
                    min: schema
                        .get("minContains")
                        .and_then(|node| self.size(node))
                        .unwrap_or(1),
                    max: schema.get("maxContains").and_then(|node| self.size(node)),
                }),
                // OpenAPI 3.0 modifies the bound with a flag, and 3.1 gives a number. Sources mix
                // them.
                "exclusiveMinimum" | "exclusiveMaximum" if value.as_flag().is_some() => None,
                "minimum" | "exclusiveMinimum" => self.number(value).map(|bound| Rule::Minimum {
                    bound,
                    exclusive: key != "minimum" || is_set("exclusiveMinimum"),
                }),
                "maximum" | "exclusiveMaximum" => self.number(value).map(|bound| Rule::Maximum {
                    bound,
                    exclusive: key != "maximum" || is_set("exclusiveMaximum"),
                }),
                "multipleOf" => self
                    .number(value)
                    .filter(|step| step.parse().is_ok_and(|step: f64| step > 0.0))
                    .map(Rule::MultipleOf),
                "minLength" => self
                    .size(value)
                    .filter(|size| *size > 0)
                    .map(Rule::MinLength),
                "maxLength" => self.size(value).map(Rule::MaxLength),
                "minItems" => self
                    .size(value)
                    .filter(|size| *size > 0)
                    .map(Rule::MinItems),
                "maxItems" => self.size(value).map(Rule::MaxItems),
                "minProperties" => self
                    .size(value)
                    .filter(|size| *size > 0)
                    .map(Rule::MinProperties),
                "maxProperties" => self.size(value).map(Rule::MaxProperties),
                "uniqueItems" => is_set(key).then_some(Rule::UniqueItems),
                "pattern" => value
                    .json
                    .as_str()
                    .map(|pattern| Rule::Pattern(without_slashes(pattern))),
                "prefixItems" => Some(Rule::PrefixItems(
                    value.items().map(|item| self.schema(item)).collect(),
                )),
                "patternProperties" => {
                    rules.extend(value.members().map(|(pattern, one)| {
                        Rule::PatternProperty(pattern.into(), self.schema(one))
                    }));
                    None
                }
                "dependentRequired" | "dependentSchemas" | "dependencies" => {
                    rules.extend(
                        value.members().map(|(name, needs)| {
                            Rule::Dependent(name.into(), self.dependency(needs))
                        }),
                    );
                    None
                }
                _ => None,
            };
        rules.extend(rule);
    }

    fn dependency(&mut self, needs: Node<'a>) -> SchemaId {
        if !needs.json.is_array() {
            return self.schema(needs);
        }
        let required = needs
            .json
            .items()
            .iter()
            .filter_map(Json::as_str)
            .map(Into::into)
            .collect();
        self.graph.schemas.add(Schema {
            required,
            ..Schema::default()
        })
    }

    /// A number, also when it is quoted.
    fn number(&mut self, value: Node<'a>) -> Option<String> {
        let text = value
            .json
            .scalar_text()
            .map(|text| text.trim().trim_start_matches('+'));
        let number = text.filter(|text| Json::number(text).is_some());
        if number.is_none() {
            self.documents
                .warn(value, "this limit is not a number, so it is not enforced");
        }
        number.map(str::to_owned)
    }

    /// A size beyond what a machine can hold is no limit at all, so the conversion saturates.
    fn size(&mut self, value: Node<'a>) -> Option<usize> {
        self.number(value)?
            .parse::<f64>()
            .ok()
            .filter(|size| *size >= 0.0)
            .map(|size| size as usize)
    }
}

/// JavaScript, PHP and Ruby authors write `/^[a-z]+$/i`, which as a pattern would match nothing.
fn without_slashes(pattern: &str) -> String {
    match lazy_regex::regex_captures!(r"^/(\^.*|\\A.*|.*\$)/([gimsu]*)$", pattern) {
        Some((_, inner, flags)) if flags.contains('i') => format!("(?i){inner}"),
        Some((_, inner, _)) => inner.to_owned(),
        None => pattern.to_owned(),
    }
}
