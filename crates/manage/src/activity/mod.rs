//! What agents did with an app, and what they could not do.
