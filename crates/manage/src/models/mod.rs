//! The operator's models, and their allowance.
