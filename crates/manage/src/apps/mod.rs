//! Making, editing and removing apps.
