//! The inputs of all of an API's operations, for the rules that read them all.
//!
//! Many operations may send the same wide record. Its fields are listed once, and each question
//! about them is answered once, so that the cost follows the source's size and not operations times
//! fields.

use std::any::TypeId;
use std::borrow::Cow;
use std::sync::{Arc, Mutex, PoisonError};

use footbridge_api::{Body, BodyKind, Combined, Operation, Schema, SchemaId, Schemas};
use rustc_hash::{FxHashMap, FxHashSet};

use super::input::Input;
use super::list;

/// A record with fewer fields costs little to list again.
const WIDE: usize = 100;

/// All that a body's fields depend on.
#[derive(PartialEq, Eq, Hash)]
struct BodyKey {
    records: Vec<SchemaId>,
    is_json: bool,
    is_optional: bool,
}

struct Fields {
    all: Vec<Input>,
    /// For a single wide record, every name that it lists or requires.
    names: FxHashSet<Box<str>>,
    /// For each test, the positions of the fields that pass it.
    passing: Mutex<FxHashMap<TypeId, Arc<[usize]>>>,
}

impl Fields {
    fn new(body: &Body, records: &[SchemaId], graph: &Schemas) -> Self {
        let names = match records {
            [only] if is_wide(&graph[*only]) => names_in(&graph[*only]).map(Box::from).collect(),
            _ => FxHashSet::default(),
        };
        Self {
            all: list::fields(body, records, graph),
            names,
            passing: Mutex::default(),
        }
    }

    /// The positions of the fields that pass `test`, which is tried only the first time.
    fn positions_passing<T>(&self, test: &T, inputs: &Inputs<'_>) -> Arc<[usize]>
    where
        T: Fn(&Input, &Inputs<'_>) -> bool + 'static,
    {
        let find = || {
            let fields = self.all.iter().enumerate();
            fields
                .filter(|(_, field)| test(field, inputs))
                .map(|(position, _)| position)
                .collect()
        };
        let mut known = self.passing.lock().unwrap_or_else(PoisonError::into_inner);
        known.entry(TypeId::of::<T>()).or_insert_with(find).clone()
    }
}

fn is_wide(record: &Schema) -> bool {
    record.properties.len() >= WIDE
}

/// The bodies of the operations of one schema graph, each listed once.
#[derive(Default)]
pub struct SharedBodies(Mutex<FxHashMap<BodyKey, Arc<Fields>>>);

impl SharedBodies {
    pub fn inputs<'a>(&self, operation: &'a Operation, graph: &'a Schemas) -> Inputs<'a> {
        let mut inputs = Inputs {
            operation,
            graph,
            own: list::besides_fields(operation, graph),
            fields: None,
        };
        let Some((body, schema)) = list::flat_body(operation, graph) else {
            return inputs;
        };
        let has_fields = |id: &SchemaId| names_in(&graph[*id]).next().is_some();
        let records: Vec<_> = schema.ids().iter().copied().filter(has_fields).collect();
        // A wide record is still shared where each operation adds a few fields of its own to it.
        if let Some(wide) = records.iter().find(|id| is_wide(&graph[**id])) {
            let shared = self.fields(body, vec![*wide], graph);
            let others: Vec<_> = records.iter().copied().filter(|id| id != wide).collect();
            let mut added = others.iter().flat_map(|id| names_in(&graph[*id]));
            if added.all(|name| !shared.names.contains(name)) {
                inputs.own.extend(list::fields(body, &others, graph));
                inputs.fields = Some(shared);
                return inputs;
            }
        }
        inputs.fields = Some(self.fields(body, records, graph));
        inputs
    }

    fn fields(&self, body: &Body, records: Vec<SchemaId>, graph: &Schemas) -> Arc<Fields> {
        let key = BodyKey {
            records,
            is_json: body.kind == BodyKind::Json,
            is_optional: body.required == Some(false),
        };
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let fields = known
            .entry(key)
            .or_insert_with_key(|key| Arc::new(Fields::new(body, &key.records, graph)));
        fields.clone()
    }
}

fn names_in(record: &Schema) -> impl Iterator<Item = &str> {
    record
        .properties
        .iter()
        .map(|(name, _)| name)
        .chain(&record.required)
        .map(|name| &**name)
}

/// One operation's inputs, parameters first.
pub struct Inputs<'a> {
    operation: &'a Operation,
    graph: &'a Schemas,
    own: Vec<Input>,
    fields: Option<Arc<Fields>>,
}

impl<'a> Inputs<'a> {
    pub fn new(operation: &'a Operation, graph: &'a Schemas) -> Self {
        SharedBodies::default().inputs(operation, graph)
    }

    /// Those that no other operation shares.
    pub fn own(&self) -> &[Input] {
        &self.own
    }

    /// The rest, all fields of the body: the same slice for operations that share them.
    pub fn fields(&self) -> &[Input] {
        self.fields.as_ref().map_or(&[], |fields| &fields.all)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Input> + Clone {
        self.own.iter().chain(self.fields())
    }

    pub fn to_slice(&self) -> Cow<'_, [Input]> {
        if self.fields().is_empty() {
            Cow::Borrowed(&self.own)
        } else {
            self.iter().cloned().collect()
        }
    }

    pub fn schema(&self, input: &Input) -> Combined<'a> {
        input.schema(self.graph)
    }

    pub fn description(&self, input: &Input) -> &'a str {
        input.description(self.operation, self.graph)
    }

    /// The inputs that pass `test`. It may capture nothing, because its type stands for its
    /// answers.
    pub fn passing<T>(&self, test: T) -> impl Iterator<Item = &Input>
    where
        T: Fn(&Input, &Inputs<'_>) -> bool + 'static,
    {
        const { assert!(size_of::<T>() == 0) };
        let positions = match &self.fields {
            Some(fields) => fields.positions_passing(&test, self),
            None => Arc::default(),
        };
        let fields =
            (0..positions.len()).filter_map(move |at| self.fields().get(*positions.get(at)?));
        self.own
            .iter()
            .filter(move |input| test(input, self))
            .chain(fields)
    }

    pub fn any<T>(&self, test: T) -> bool
    where
        T: Fn(&Input, &Inputs<'_>) -> bool + 'static,
    {
        self.passing(test).next().is_some()
    }
}
