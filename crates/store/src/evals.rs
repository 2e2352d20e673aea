//! Models, and each app's tests with their results.
