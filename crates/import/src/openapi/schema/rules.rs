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
        if value.json.is_null() {
            return;
        }
        match key {
            "if" => rules.push(Rule::If {
                condition: self.schema_under(schema, "if"),
                then: self.schema_under(schema, "then"),
                otherwise: self.schema_under(schema, "else"),
            }),
            "not" => rules.push(Rule::Not(self.schema(value))),
            "propertyNames" => rules.push(Rule::PropertyNames(self.schema(value))),
            "contains" => rules.push(Rule::Contains {
                schema: self.schema(value),
                min: self.size_under(schema, "minContains").unwrap_or(1),
                max: self.size_under(schema, "maxContains"),
            }),
            "prefixItems" => {
                let items = value.items().map(|item| self.schema(item));
                rules.push(Rule::PrefixItems(items.collect()));
            }
            "patternProperties" => {
                for (pattern, property) in value.members() {
                    rules.push(Rule::PatternProperty(pattern.into(), self.schema(property)));
                }
            }
            "dependentRequired" | "dependentSchemas" | "dependencies" => {
                for (name, needs) in value.members() {
                    rules.push(Rule::Dependent(name.into(), self.dependency(needs)));
                }
            }
            _ => rules.extend(self.limit(schema, key, value)),
        }
    }

    /// A rule that holds no other schema.
    fn limit(&mut self, schema: Node<'a>, key: &str, value: Node<'a>) -> Option<Rule> {
        let is_set = |key| schema.flag(key) == Some(true);
        match key {
            // OpenAPI 3.0 modifies the bound with a flag, and 3.1 gives a number. Sources mix them.
            "exclusiveMinimum" | "exclusiveMaximum" if value.as_flag().is_some() => None,
            "minimum" | "exclusiveMinimum" => Some(Rule::Minimum {
                bound: self.number(value)?,
                exclusive: key == "exclusiveMinimum" || is_set("exclusiveMinimum"),
            }),
            "maximum" | "exclusiveMaximum" => Some(Rule::Maximum {
                bound: self.number(value)?,
                exclusive: key == "exclusiveMaximum" || is_set("exclusiveMaximum"),
            }),
            "multipleOf" => {
                let step = self.number(value)?;
                let is_positive = step.parse().is_ok_and(|step: f64| step > 0.0);
                is_positive.then_some(Rule::MultipleOf(step))
            }
            "minLength" => self.least_size(value).map(Rule::MinLength),
            "maxLength" => self.size(value).map(Rule::MaxLength),
            "minItems" => self.least_size(value).map(Rule::MinItems),
            "maxItems" => self.size(value).map(Rule::MaxItems),
            "minProperties" => self.least_size(value).map(Rule::MinProperties),
            "maxProperties" => self.size(value).map(Rule::MaxProperties),
            "uniqueItems" => is_set(key).then_some(Rule::UniqueItems),
            "pattern" => Some(Rule::Pattern(without_slashes(value.json.as_str()?))),
            _ => None,
        }
    }

    /// A keyword that is absent admits anything.
    fn schema_under(&mut self, holder: Node<'a>, key: &str) -> SchemaId {
        holder
            .get(key)
            .map_or(SchemaId::ANY, |node| self.schema(node))
    }

    fn size_under(&mut self, holder: Node<'a>, key: &str) -> Option<usize> {
        self.size(holder.get(key)?)
    }

    /// A least size of 0 refuses nothing, so it is no rule.
    fn least_size(&mut self, value: Node<'a>) -> Option<usize> {
        self.size(value).filter(|size| *size > 0)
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
