//! Following an API as it changes.
