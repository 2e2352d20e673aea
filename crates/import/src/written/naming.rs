//! One place at which a page names an endpoint.

use crate::observed::Address;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Standing {
    /// A line that says nothing but the endpoint. What follows it is about it.
    Declared,
    /// In a table or list of endpoints.
    Listed,
    /// In a curl command or a raw request, with values in place of placeholders.
    Example,
    /// In the middle of a sentence.
    Mentioned,
}

#[derive(Debug, Clone)]
pub(super) struct Naming {
    pub standing: Standing,
    /// The block's position.
    pub block: usize,
    pub line: usize,
    pub method: String,
    pub address: Address,
    /// What else the line says.
    pub summary: String,
    pub headers: Vec<(String, String)>,
    /// Each piece of a body, with whether it is a multipart field.
    pub data: Vec<(String, bool)>,
}

/// The methods that docs name. Others, such as OPTIONS, are more often ordinary words.
const METHODS: [&str; 6] = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD"];
/// Markup that docs put around a method.
const AROUND_METHOD: [char; 4] = ['`', ' ', '[', ']'];

pub(super) fn is_method(text: &str) -> bool {
    let bare = text.trim_matches(AROUND_METHOD);
    METHODS
        .iter()
        .any(|method| method.eq_ignore_ascii_case(bare))
}

pub(super) fn naming(
    standing: Standing,
    block: usize,
    line: usize,
    method: &str,
    target: &str,
    summary: &str,
) -> Naming {
    let target = target
        .trim_end_matches(['.', ',', ';', ':'])
        .replace("[?", "?")
        .replace("{?", "?")
        .replace("(.:format)", "");
    let summary = summary
        .trim_matches(|letter: char| !letter.is_alphanumeric())
        .replace('`', "");
    let method = method.trim_matches(AROUND_METHOD).to_ascii_uppercase();
    Naming {
        standing,
        block,
        line,
        method,
        address: Address::split(&target),
        summary,
        headers: Vec::new(),
        data: Vec::new(),
    }
}
