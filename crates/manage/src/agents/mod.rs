//! Agents: named sets of apps.
