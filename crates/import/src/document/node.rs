//! Reading one value of a source, as leniently as real sources need.

use footbridge_api::Json;

/// A value in one of the files.
#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    pub(super) file: usize,
    pub json: &'a Json<'a>,
}

impl<'a> Node<'a> {
    /// Tells this very value from equal ones elsewhere.
    pub fn address(self) -> usize {
        std::ptr::from_ref(self.json).addr()
    }

    pub(super) fn at(self, json: &'a Json<'a>) -> Self {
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
