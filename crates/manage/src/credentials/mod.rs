//! Giving an app its credentials.
