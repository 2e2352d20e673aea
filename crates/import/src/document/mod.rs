//! A source and the files that it refers to, as trees, with warnings that know their place.

mod lookups;
mod node;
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

pub(crate) use node::Node;
pub(crate) use parse::{parse, parse_mending};
pub(crate) use relaxed::{UNKNOWN_VALUE, to_strict};
pub(crate) use yaml::parse as parse_yaml;

/// Keeps the trees of other files in place while more are still being loaded.
pub(crate) type Storage = Arena<Json<'static>>;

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
    lookups: lookups::Lookups<'a>,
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
            lookups: lookups::Lookups::default(),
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
