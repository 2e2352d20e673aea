//! The call path, with its cache of releases, its credentials and its approvals.

pub mod credentials;
