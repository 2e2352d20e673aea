//! Inlines the schema graph into the small part of JSON Schema that every client reads.

use footbridge_api::{Combined, Json, Others, Rule, SchemaId, Types};
use footbridge_app::text;
use lazy_regex::regex_is_match;
use rustc_hash::FxHashMap;
use serde_json::{Map, Value, json};

use super::spelled;

/// No schema with more nodes fits the size limit, so writing stops there.
const MAX_NODES: usize = 1_000;

/// How much of a schema to show.
#[derive(Debug, Clone, Copy)]
pub(super) struct Detail {
    /// Levels of objects inside an argument.
    depth: usize,
    /// Characters of description besides its rules, for an argument and for what is inside one.
    /// `None`: no description.
    prose: [Option<usize>; 2],
    choices: usize,
    is_last_resort: bool,
}

impl Detail {
    const fn new(
        depth: usize,
        prose: [Option<usize>; 2],
        choices: usize,
        is_last_resort: bool,
    ) -> Self {
        Self {
            depth,
            prose,
            choices,
            is_last_resort,
        }
    }

    pub const BARE: Self = Self::new(0, [None, None], 10, true);

    /// From the fullest to the barest. Structure outlasts prose, because a call fails without it.
    pub const LADDER: [Self; 8] = [
        Self::new(5, [Some(200), Some(120)], 300, false),
        Self::new(4, [Some(120), Some(0)], 100, false),
        Self::new(4, [Some(0), None], 60, false),
        Self::new(2, [Some(0), None], 40, false),
        Self::new(1, [Some(0), None], 30, false),
        Self::new(0, [Some(0), None], 20, true),
        Self::new(1, [None, None], 20, true),
        Self::BARE,
    ];

    pub fn is_last_resort(self) -> bool {
        self.is_last_resort
    }
}

pub(super) struct Writer<'a> {
    detail: Detail,
    nodes: usize,
    /// The named schemas that are being written, to stop where one contains itself.
    open: Vec<SchemaId>,
    plain: FxHashMap<&'a str, String>,
}

impl Default for Writer<'_> {
    fn default() -> Self {
        Self {
            detail: Detail::BARE,
            nodes: 0,
            open: Vec::new(),
            plain: FxHashMap::default(),
        }
    }
}

impl<'a> Writer<'a> {
    pub fn start(&mut self, detail: Detail) {
        (self.detail, self.nodes) = (detail, 0);
        self.open.clear();
    }

    pub fn prose(&mut self, written: &'a str, depth: usize) -> String {
        let [outer, inner] = self.detail.prose;
        let Some(length) = (if depth == 0 { outer } else { inner }) else {
            return String::new();
        };
        text::shorten(
            self.plain
                .entry(written)
                .or_insert_with(|| text::plain(written)),
            length,
        )
    }

    pub fn argument(
        &mut self,
        schema: &Combined<'a>,
        description: String,
        default: Option<&Json<'_>>,
        can_be_null: bool,
    ) -> Option<Value> {
        self.described(schema, description, default, can_be_null, 0)
    }

    fn described(
        &mut self,
        schema: &Combined<'a>,
        prose: String,
        default: Option<&Json<'_>>,
        can_be_null: bool,
        depth: usize,
    ) -> Option<Value> {
        let mut forms = self.forms(schema, depth)?;
        let is_nullable = can_be_null && schema.says_nullable();
        let facts = spelled::Facts {
            default,
            is_nullable,
            shown_choices: self.detail.choices,
            with_samples: self
                .detail
                .prose
                .get(depth.min(1))
                .is_some_and(Option::is_some),
        };
        let description = spelled::complete(prose, schema, &facts);
        forms.extend(is_nullable.then(|| json!({"type": "null"})));
        let mut node = one_of(forms);
        if let Some(node) = node.as_object_mut().filter(|_| !description.is_empty()) {
            let own = node
                .get("description")
                .and_then(Value::as_str)
                .filter(|own| !description.contains(own));
            node.insert(
                "description".into(),
                format!("{description} {}", own.unwrap_or_default())
                    .trim()
                    .into(),
            );
        }
        Some(node)
    }

    /// The ways to give a value, each with one type.
    fn forms(&mut self, schema: &Combined<'a>, depth: usize) -> Option<Vec<Value>> {
        self.nodes += 1;
        if self.nodes > MAX_NODES || self.open.len() > 100 {
            return None;
        }
        let mut forms = Vec::new();
        if schema.open_choice().is_some() && !spelled::only_says_what_to_give(schema) {
            self.open.push(SchemaId::ANY);
            for branch in schema.branches() {
                for form in self.forms(&branch, depth)? {
                    add_form(&mut forms, form);
                }
            }
            self.open.pop();
            return Some(forms);
        }
        let types = match schema.likely_types() {
            Types::ANY if schema.format().is_some() => Types::STRING,
            types => types,
        };
        for (one, name) in types.each() {
            let mut form = Map::from_iter([("type".to_owned(), name.into())]);
            match one {
                Types::OBJECT => self.object(schema, depth, &mut form)?,
                Types::ARRAY => drop(form.insert("items".into(), self.items(schema, depth)?)),
                Types::STRING => self.string(schema, &mut form),
                _ => {}
            }
            form.extend(
                schema
                    .rules()
                    .filter_map(|rule| keyword(rule, one))
                    .map(|(key, value)| (key.to_owned(), value)),
            );
            forms.push(form.into());
        }
        Some(forms)
    }

    fn string(&self, schema: &Combined<'a>, form: &mut Map<String, Value>) {
        let choices: indexmap::IndexSet<_> = schema
            .choices()
            .into_iter()
            .flatten()
            .filter_map(Json::as_str)
            .collect();
        if (1..=self.detail.choices).contains(&choices.len()) {
            form.insert("enum".into(), choices.into_iter().collect());
        }
        if footbridge_check::true_format(schema) == Some("date-time") {
            form.insert("format".into(), "date-time".into());
        }
    }

    fn items(&mut self, schema: &Combined<'a>, depth: usize) -> Option<Value> {
        let items = schema.items();
        let is_tuple = schema
            .rules()
            .any(|rule| matches!(rule, Rule::PrefixItems(_)));
        let is_inside_itself = items
            .ids()
            .iter()
            .any(|id| self.open.iter().filter(|open| *open == id).count() > 1);
        if is_tuple
            || (items.likely_types() == Types::ANY && items.open_choice().is_none())
            || (is_inside_itself && items.likely_types() != Types::OBJECT)
        {
            return Some(
                json!({"anyOf": [{"type": "string"}, {"type": "number"}, {"type": "boolean"}, {"type": "object"}]}),
            );
        }
        let before = self.open.len();
        self.open.extend(schema.ids());
        let prose = self.prose(items.description(), depth + 1);
        let node = self.described(&items, prose, None, true, depth);
        self.open.truncate(before);
        node
    }

    fn object(
        &mut self,
        schema: &Combined<'a>,
        depth: usize,
        form: &mut Map<String, Value>,
    ) -> Option<()> {
        let graph = schema.graph();
        let mut properties = schema.properties();
        properties.retain(|_, ids| !graph.combine(ids).is_read_only());
        let required: Vec<_> = schema
            .required()
            .into_iter()
            .filter(|name| properties.contains_key(name))
            .collect();
        let is_own = |id: &SchemaId| !graph[*id].properties.is_empty() && self.open.contains(id);
        if depth >= self.detail.depth || schema.ids().iter().any(is_own) {
            if !properties.is_empty() {
                form.insert(
                    "description".into(),
                    spelled::field_names(
                        properties.keys().copied(),
                        &required,
                        self.detail.choices,
                    )
                    .into(),
                );
            }
            return Some(());
        }
        let before = self.open.len();
        self.open.extend(schema.ids());
        let mut written = Map::new();
        for (name, ids) in properties {
            let property = graph.combine(&ids);
            let prose = self.prose(property.description(), depth + 1);
            written.insert(
                name.to_owned(),
                self.described(&property, prose, None, true, depth + 1)?,
            );
        }
        if !written.is_empty() {
            form.insert("properties".into(), written.into());
        }
        if !required.is_empty() {
            form.insert("required".into(), required.into());
        }
        if let Others::Allowed(id) = schema.others()
            && graph.combined(id).likely_types() != Types::ANY
        {
            form.insert(
                "additionalProperties".into(),
                self.described(&graph.combined(id), String::new(), None, true, depth + 1)?,
            );
        }
        self.open.truncate(before);
        Some(())
    }
}

fn one_of(mut forms: Vec<Value>) -> Value {
    match forms.len() {
        0 => json!({"type": "string"}),
        1 => forms.remove(0),
        _ => json!({"anyOf": forms}),
    }
}

/// Branches that are each one documented word become one list of choices.
fn add_form(forms: &mut Vec<Value>, form: Value) {
    let choices = |form: &Value| {
        form.get("enum")?
            .as_array()
            .cloned()
            .filter(|_| form.as_object().is_some_and(|all| all.len() == 2))
    };
    if forms.contains(&form) {
        return;
    }
    let merged = forms
        .iter_mut()
        .find(|known| choices(known).is_some())
        .and_then(|known| known.get_mut("enum")?.as_array_mut());
    match (merged, choices(&form)) {
        (Some(known), Some(more)) => {
            let new: Vec<_> = more
                .into_iter()
                .filter(|choice| !known.contains(choice))
                .collect();
            known.extend(new);
        }
        _ => forms.push(form),
    }
}

fn keyword(rule: &Rule, of: Types) -> Option<(&'static str, Value)> {
    let is_number = Types::NUMBER.has(of);
    let number = |bound: &str| {
        bound
            .parse::<serde_json::Number>()
            .ok()
            .filter(|_| spelled::is_real_bound(bound))
            .map(Value::from)
    };
    let count = |count: &usize| spelled::is_real_size(*count).then(|| Value::from(*count));
    Some(match rule {
        Rule::Minimum { bound, exclusive } if is_number => (
            if *exclusive {
                "exclusiveMinimum"
            } else {
                "minimum"
            },
            number(bound)?,
        ),
        Rule::Maximum { bound, exclusive } if is_number => (
            if *exclusive {
                "exclusiveMaximum"
            } else {
                "maximum"
            },
            number(bound)?,
        ),
        Rule::MinLength(least) if of == Types::STRING => ("minLength", count(least)?),
        Rule::MaxLength(most) if of == Types::STRING => ("maxLength", count(most)?),
        Rule::MinItems(least) if of == Types::ARRAY => ("minItems", count(least)?),
        Rule::MaxItems(most) if of == Types::ARRAY => ("maxItems", count(most)?),
        Rule::Pattern(pattern) if of == Types::STRING && is_portable(pattern) => {
            ("pattern", pattern.as_str().into())
        }
        _ => return None,
    })
}

/// Whether every client's regular expressions read the pattern, and read it alike.
fn is_portable(pattern: &str) -> bool {
    pattern.len() <= 120
        && regex_is_match!(
            r"^(?:\\[dDwWsS.+*?()\[\]{}|^$\\/]|\{[0-9]+(?:,[0-9]*)?\}|[ -Z\[\]-z|~])*$",
            pattern
        )
        && !regex_is_match!(
            r"\(\?[^:]|\[[^\]]*\[|[+*?}]\+|\\[dwsDWS]-[^\]]|&&|--",
            pattern
        )
        && lazy_regex::Regex::new(pattern).is_ok()
}
