//! Runs an agent: its process, its sandbox, its drafts.
