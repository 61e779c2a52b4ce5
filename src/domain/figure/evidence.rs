//! A cited source, read once for all the articles that cite it.

use std::sync::Arc;

use crate::domain::source::Fetched;

/// One of an article's citations, and what it turned out to hold.
#[derive(Clone, Debug)]
pub struct Cited {
    /// A link's target, or a value of `sources:`, as written.
    pub target: String,
    pub source: Arc<Source>,
}

#[derive(Debug)]
pub struct Source {
    fetched: Fetched,
}

impl Source {
    pub fn new(fetched: Fetched) -> Self {
        Self { fetched }
    }

    pub fn fetched(&self) -> &Fetched {
        &self.fetched
    }
}
