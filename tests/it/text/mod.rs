//! Drafts, sources and `check`.
