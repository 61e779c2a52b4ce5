//! Real site generators.
