//! The links that were found.

use indexmap::IndexSet;
use url::Url;

#[derive(Debug, Default)]
pub struct SpecLinks {
    /// A description that stands in the page itself.
    pub inline: Option<String>,
    pub descriptions: IndexSet<Url>,
    /// Scripts and settings that name the descriptions. What they name is relative to the page.
    pub settings: IndexSet<Url>,
    /// Links that look as if they led to API docs, the likeliest first.
    pub pages: IndexSet<Url>,
}
