//! The tokens of agents.
