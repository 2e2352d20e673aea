//! A source and the files that it refers to, as trees, with warnings that know their place.

mod parse;
mod reference;
mod relaxed;
mod yaml;

use std::borrow::Cow;

use footbridge_api::{Json, Warning};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use typed_arena::Arena;
use url::Url;

use crate::text::decode;
use crate::{ImportError, Loader, MAX_FILES, MAX_SOURCE_BYTES};

pub(crate) use parse::{parse, parse_mending};
pub(crate) use relaxed::{UNKNOWN_VALUE, to_strict};
pub(crate) use yaml::parse as parse_yaml;

/// Keeps the trees of other files in place while more are still being loaded.
pub(crate) type Storage = Arena<Json<'static>>;

/// A value in one of the files.
#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    file: usize,
    pub json: &'a Json<'a>,
}

impl<'a> Node<'a> {
    /// Tells this very value from equal ones elsewhere.
    pub fn address(self) -> usize {
        std::ptr::from_ref(self.json).addr()
    }

    fn at(self, json: &'a Json<'a>) -> Self {
        Self {
            file: self.file,
            json,
        }
    }

    /// Null counts as absent: it is what an empty YAML key, or a generator's unset field, gives.
    pub fn get(self, key: &str) -> Option<Self> {
        self.json
            .get(key)
            .filter(|json| !json.is_null())
            .map(|json| self.at(json))
    }

    pub fn members(self) -> impl Iterator<Item = (&'a str, Self)> {
        self.json
            .members()
            .iter()
            .map(move |(key, json)| (&**key, self.at(json)))
    }

    pub fn items(self) -> impl Iterator<Item = Self> {
        self.json.items().iter().map(move |json| self.at(json))
    }

    /// The items of the list under `key`; a lone value counts as a list of one.
    pub fn list(self, key: &str) -> impl Iterator<Item = Self> + use<'a> {
        let node = self.get(key);
        let lone = node.filter(|node| !node.json.is_array());
        node.into_iter().flat_map(Self::items).chain(lone)
    }

    pub fn texts(self, key: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        self.list(key).filter_map(|node| node.json.scalar_text())
    }

    /// The text under `key`, also where YAML took it for a number.
    pub fn text(self, key: &str) -> Option<&'a str> {
        self.get(key)?.json.scalar_text()
    }

    pub fn prose(self, key: &str) -> String {
        self.text(key).unwrap_or_default().trim().to_owned()
    }

    pub fn flag(self, key: &str) -> Option<bool> {
        self.get(key)?.as_flag()
    }

    /// A boolean, also when it is quoted or in YAML 1.1's words.
    pub fn as_flag(self) -> Option<bool> {
        let text = self.json.scalar_text()?;
        let is_any = |words: [&str; 2]| words.iter().any(|word| text.eq_ignore_ascii_case(word));
        is_any(["true", "yes"])
            .then_some(true)
            .or(is_any(["false", "no"]).then_some(false))
    }
}

struct File<'a> {
    location: Url,
    root: &'a Json<'a>,
}

pub(crate) struct Documents<'a> {
    storage: &'a Storage,
    loader: &'a dyn Loader,
    /// Where the source itself came from, if anywhere.
    pub location: Option<Url>,
    root: Node<'a>,
    files: Vec<File<'a>>,
    loaded: FxHashMap<Url, Result<Node<'a>, String>>,
    bytes_read: usize,
    lookups: reference::Lookups<'a>,
    warnings: IndexSet<(usize, String)>,
    /// A limit that was passed while following a reference, which ends the import.
    pub fatal: Option<ImportError>,
}

impl<'a> Documents<'a> {
    pub fn new(
        storage: &'a Storage,
        tree: &'a Json<'a>,
        size: usize,
        location: Option<&Url>,
        loader: &'a dyn Loader,
    ) -> Self {
        let root = Node {
            file: 0,
            json: tree,
        };
        let mut documents = Self {
            storage,
            loader,
            location: location.cloned(),
            root,
            files: Vec::new(),
            loaded: FxHashMap::default(),
            bytes_read: size,
            lookups: reference::Lookups::default(),
            warnings: IndexSet::new(),
            fatal: None,
        };
        if let Some(mut location) = location
            .cloned()
            .or_else(|| Url::parse("source:///source").ok())
        {
            location.set_fragment(None);
            documents.loaded.insert(location.clone(), Ok(root));
            documents.files.push(File {
                location,
                root: tree,
            });
        }
        documents
    }

    pub fn root(&self) -> Node<'a> {
        self.root
    }

    fn load(&mut self, location: Url) -> Result<Node<'a>, String> {
        if let Some(known) = self.loaded.get(&location) {
            return known.clone();
        }
        let loaded = self.read_file(&location);
        self.loaded.insert(location, loaded.clone());
        loaded
    }

    fn read_file(&mut self, location: &Url) -> Result<Node<'a>, String> {
        if self.loaded.len() >= MAX_FILES {
            self.fatal.get_or_insert(ImportError::TooManyFiles);
        }
        if let Some(fatal) = &self.fatal {
            return Err(fatal.to_string());
        }
        let bytes = self.loader.load(location).map_err(why_not_loaded)?;
        self.bytes_read += bytes.len();
        if self.bytes_read > MAX_SOURCE_BYTES {
            return Err(self.fatal.insert(ImportError::TooLarge).to_string());
        }
        let text = decode(&bytes).exact();
        let tree = match text.and_then(|text| Ok(parse(&text)?.to_static())) {
            Ok(tree) => &*self.storage.alloc(tree),
            Err(error @ (ImportError::TooDeep | ImportError::Explodes(_))) => {
                return Err(self.fatal.insert(error).to_string());
            }
            Err(error) => return Err(error.to_string().replacen("the source", "it", 1)),
        };
        self.files.push(File {
            location: location.clone(),
            root: tree,
        });
        Ok(Node {
            file: self.files.len() - 1,
            json: tree,
        })
    }

    pub fn warn(&mut self, node: Node<'a>, message: impl Into<String>) {
        self.warnings.insert((node.address(), message.into()));
    }

    pub fn place_of(&self, node: Node<'a>) -> String {
        self.places(std::iter::once(node.address()))
            .into_values()
            .next()
            .unwrap_or_default()
    }

    pub fn into_warnings(self) -> Vec<Warning> {
        let places = self.places(self.warnings.iter().map(|(address, _)| *address));
        let place = |address| places.get(&address).cloned().unwrap_or_default();
        self.warnings
            .into_iter()
            .map(|(address, message)| Warning {
                at: place(address),
                message,
            })
            .collect()
    }

    /// Finds values' pointers in one walk, so that readers need not carry a path at every step.
    fn places(&self, addresses: impl Iterator<Item = usize>) -> FxHashMap<usize, String> {
        let mut places: FxHashMap<_, _> =
            addresses.map(|address| (address, String::new())).collect();
        if places.is_empty() {
            return places;
        }
        for (number, file) in self.files.iter().enumerate() {
            let mut pointer = match self.files.first().filter(|_| number > 0) {
                Some(source) => {
                    source
                        .location
                        .make_relative(&file.location)
                        .unwrap_or(file.location.to_string())
                        + "#"
                }
                None => String::new(),
            };
            find_places(file.root, &mut pointer, &mut places);
        }
        places
    }
}

/// A loader's error as a part of a warning. Only the operator's own commands read from a folder,
/// so a remedy is worded for the operator.
fn why_not_loaded(error: footbridge_error::Error) -> String {
    match error.remedy().map(|remedy| remedy.for_operator(None)) {
        Some(remedy) if !remedy.is_empty() => format!("{error}; {remedy}"),
        _ => error.to_string(),
    }
}

fn find_places(json: &Json<'_>, pointer: &mut String, places: &mut FxHashMap<usize, String>) {
    if let Some(place) = places.get_mut(&std::ptr::from_ref(json).addr()) {
        place.clone_from(pointer);
    }
    let keyed = json.members().iter().map(|(key, value)| {
        let escaped = key
            .contains(['~', '/'])
            .then(|| key.replace('~', "~0").replace('/', "~1"));
        (escaped.map_or(Cow::Borrowed(&**key), Cow::Owned), value)
    });
    let numbered = json
        .items()
        .iter()
        .enumerate()
        .map(|(at, item)| (Cow::Owned(at.to_string()), item));
    let length = pointer.len();
    for (step, child) in keyed.chain(numbered) {
        pointer.push('/');
        pointer.push_str(&step);
        find_places(child, pointer, places);
        pointer.truncate(length);
    }
}
