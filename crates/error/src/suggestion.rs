//! The end of a message about a name that may be misspelt.

/// Follows a message that has no full stop. It is empty where no name is near enough.
pub fn did_you_mean(nearest: Option<&str>) -> String {
    match nearest {
        Some(name) => format!(". Did you mean {name}?"),
        None => String::new(),
    }
}
