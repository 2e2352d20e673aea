//! Conversations in which a model uses an app or an agent.
