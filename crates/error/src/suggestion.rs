//! The end of a message about a name that may be misspelt.

/// Follows a message that has no full stop. It is empty where no name is near enough.
pub fn did_you_mean(nearest: Option<&str>) -> String {
    match nearest {
        Some(name) => format!(". Did you mean {name}?"),
        None => String::new(),
    }
}

/// As [`did_you_mean`], for a message that is a sentence: it ends with a mark in either case.
pub fn sentence_end(nearest: Option<&str>) -> String {
    match nearest {
        Some(_) => did_you_mean(nearest),
        None => ".".into(),
    }
}
