//! Reviewing, publishing and taking back.
