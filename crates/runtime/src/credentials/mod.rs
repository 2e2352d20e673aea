//! The credentials with which calls sign in to APIs.
