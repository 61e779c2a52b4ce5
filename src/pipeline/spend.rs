//! The spend of agents.
