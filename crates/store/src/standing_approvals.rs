//! The actions that a person has chosen always to allow.
