//! The schema graph as JSON Schema and back, for exported apps.
//!
//! A node stands where it is used, unless it has a name or several users: then it is under
//! `schemas`. Writing what was read gives the same text again.

use footbridge_api::{Json, Others, Rule, Schema, SchemaId, Schemas, Types, Warning};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::document::{Documents, Storage};
use crate::{ImportError, NoOtherFiles, openapi};

/// Deeper nodes go under `schemas` too, which keeps the file within the limit on nesting.
const MAX_INLINE_DEPTH: usize = 24;

/// `named` is the value of `schemas`. A flaw is at `/schemas/...`, or at `/used/N/...` for the Nth
/// of `used`.
pub fn read(
    named: Json<'_>,
    used: Vec<Json<'_>>,
) -> Result<(Schemas, Vec<SchemaId>, Vec<Warning>), ImportError> {
    let tree = Json::Object(vec![
        ("schemas".into(), named),
        ("used".into(), Json::Array(used)),
    ]);
    openapi::read_schemas(
        Documents::new(&Storage::default(), &tree, 0, None, &NoOtherFiles),
        "used",
    )
}

pub struct Writer<'g> {
    graph: &'g Schemas,
    uses: FxHashMap<SchemaId, usize>,
    names: FxHashMap<SchemaId, String>,
    taken: FxHashSet<String>,
    /// For each name, the last number that told two nodes of that name apart.
    numbers: FxHashMap<String, usize>,
    unwritten: Vec<(SchemaId, String)>,
}

impl<'g> Writer<'g> {
    /// `roots` has each schema once for every time that [`Self::write`] will be given it.
    pub fn new(graph: &'g Schemas, mut roots: Vec<SchemaId>) -> Self {
        let mut uses = FxHashMap::<_, usize>::default();
        while let Some(id) = roots.pop() {
            if *uses.entry(id).and_modify(|count| *count += 1).or_insert(1) == 1 {
                graph[id].clone().visit_ids(|child| roots.push(*child));
            }
        }
        let (names, taken, numbers, unwritten) = Default::default();
        Self {
            graph,
            uses,
            names,
            taken,
            numbers,
            unwritten,
        }
    }

    pub fn write(&mut self, id: SchemaId) -> Json<'g> {
        self.place(id, 0)
    }

    /// The value of `schemas`.
    pub fn finish(mut self) -> Json<'g> {
        let mut named: Vec<(std::borrow::Cow<'g, str>, _)> = Vec::new();
        while let Some((id, name)) = self.unwritten.pop() {
            named.push((name.into(), self.node(id, 0)));
        }
        named.sort_by(|one, other| one.0.cmp(&other.0));
        Json::Object(named)
    }

    fn place(&mut self, id: SchemaId, depth: usize) -> Json<'g> {
        let schema = &self.graph[id];
        let says_nothing = *schema
            == Schema {
                name: schema.name.clone(),
                ..Schema::default()
            };
        if says_nothing
            || (schema.name.is_none() && self.uses.get(&id) == Some(&1) && depth < MAX_INLINE_DEPTH)
        {
            return self.node(id, depth);
        }
        let name = self.names.entry(id).or_insert_with(|| {
            let own = schema
                .name
                .as_deref()
                .filter(|name| !name.is_empty())
                .unwrap_or("shared");
            let own = own.replace(
                |letter: char| !letter.is_alphanumeric() && letter != '-',
                "_",
            );
            let number = self.numbers.entry(own.clone()).or_insert(1);
            let mut name = own.clone();
            while !self.taken.insert(name.clone()) {
                *number += 1;
                name = format!("{own}-{number}");
            }
            self.unwritten.push((id, name.clone()));
            name
        });
        Json::Object(vec![(
            "$ref".into(),
            Json::string(format!("#/schemas/{name}")),
        )])
    }

    fn node(&mut self, id: SchemaId, depth: usize) -> Json<'g> {
        let schema = &self.graph[id];
        let mut child = |id: &SchemaId| self.place(*id, depth + 1);
        let mut types: Vec<_> = schema
            .types
            .each()
            .map(|(_, name)| Json::string(name))
            .collect();
        let types = match schema.types {
            Types::ANY => None,
            Types::NONE if schema.nullable => Some(Json::string("null")),
            Types::NONE => return Json::Bool(false),
            _ if types.len() == 1 => types.pop(),
            _ => Some(Json::Array(types)),
        };
        let list = |items: Vec<Json<'g>>| (!items.is_empty()).then_some(Json::Array(items));
        let flag = |is_set: bool| is_set.then_some(Json::Bool(true));
        let properties: Vec<_> = schema
            .properties
            .iter()
            .map(|(name, id)| ((&**name).into(), child(id)))
            .collect();
        let keywords = [
            ("type", types),
            ("format", schema.format.as_deref().map(Json::string)),
            (
                "description",
                Some(&*schema.description)
                    .filter(|text| !text.is_empty())
                    .map(Json::string),
            ),
            ("nullable", flag(schema.nullable)),
            ("readOnly", flag(schema.read_only)),
            ("writeOnly", flag(schema.write_only)),
            ("deprecated", flag(schema.deprecated)),
            ("discriminator", flag(schema.has_subtypes)),
            ("x-footbridge-fixed", flag(schema.fixed)),
            ("enum", list(schema.choices.to_vec())),
            ("default", schema.default.as_deref().cloned()),
            ("example", schema.example.as_deref().cloned()),
            (
                "required",
                list(
                    schema
                        .required
                        .iter()
                        .map(|name| Json::string(&**name))
                        .collect(),
                ),
            ),
            (
                "properties",
                (!properties.is_empty()).then_some(Json::Object(properties)),
            ),
            (
                "additionalProperties",
                match &schema.others {
                    Others::Unsaid => None,
                    Others::Forbidden => Some(Json::Bool(false)),
                    Others::Allowed(id) => Some(child(id)),
                },
            ),
            ("items", schema.items.as_ref().map(&mut child)),
            (
                "allOf",
                list(schema.all_of.iter().map(&mut child).collect()),
            ),
        ];
        let mut node = Json::Object(
            keywords
                .into_iter()
                .filter_map(|(key, value)| Some((key.into(), value?)))
                .collect(),
        );
        for group in &schema.alternatives {
            let keyword = if group.exclusive { "oneOf" } else { "anyOf" };
            let branches = group.branches.iter().map(&mut child).map(as_branch);
            node.set(keyword, Json::Array(branches.collect()));
        }
        for rule in &schema.rules {
            add_rule(&mut node, rule, &mut child);
        }
        node
    }
}

/// A reader takes a bare null branch for "nullable", and would write that differently.
fn as_branch(node: Json<'_>) -> Json<'_> {
    let is_only_null = node.get("type").and_then(Json::as_str) == Some("null")
        || (node.members().len() == 1 && node.get("nullable").is_some());
    if is_only_null {
        Json::Object(vec![("allOf".into(), Json::Array(vec![node]))])
    } else {
        node
    }
}

fn add_rule<'g>(
    node: &mut Json<'g>,
    rule: &'g Rule,
    child: &mut impl FnMut(&SchemaId) -> Json<'g>,
) {
    let number = |digits: &'g String| Json::Number(digits.into());
    let size = |size: &usize| Json::count(*size as u64);
    let mut with_member = |key, name: &'g String, id| {
        let mut members = node.remove(key).unwrap_or(Json::Object(Vec::new()));
        members.set(name, child(id));
        (key, members)
    };
    let (key, value) = match rule {
        Rule::PatternProperty(pattern, id) => with_member("patternProperties", pattern, id),
        Rule::Dependent(name, id) => with_member("dependentSchemas", name, id),
        Rule::Minimum { bound, exclusive } => (
            if *exclusive {
                "exclusiveMinimum"
            } else {
                "minimum"
            },
            number(bound),
        ),
        Rule::Maximum { bound, exclusive } => (
            if *exclusive {
                "exclusiveMaximum"
            } else {
                "maximum"
            },
            number(bound),
        ),
        Rule::MultipleOf(step) => ("multipleOf", number(step)),
        Rule::MinLength(least) => ("minLength", size(least)),
        Rule::MaxLength(most) => ("maxLength", size(most)),
        Rule::MinItems(least) => ("minItems", size(least)),
        Rule::MaxItems(most) => ("maxItems", size(most)),
        Rule::MinProperties(least) => ("minProperties", size(least)),
        Rule::MaxProperties(most) => ("maxProperties", size(most)),
        Rule::Pattern(pattern) => ("pattern", Json::string(pattern)),
        Rule::UniqueItems => ("uniqueItems", Json::Bool(true)),
        Rule::PrefixItems(ids) => ("prefixItems", Json::Array(ids.iter().map(child).collect())),
        Rule::PropertyNames(id) => ("propertyNames", child(id)),
        Rule::Not(id) => ("not", child(id)),
        Rule::Contains { schema, min, max } => {
            node.set("minContains", size(min));
            if let Some(max) = max {
                node.set("maxContains", size(max));
            }
            ("contains", child(schema))
        }
        Rule::If {
            condition,
            then,
            otherwise,
        } => {
            node.set("if", child(condition));
            node.set("then", child(then));
            ("else", child(otherwise))
        }
    };
    node.set(key, value);
}
