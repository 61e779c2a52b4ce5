//! What a batch says while it works, and when it is done.

use std::collections::{BTreeMap, BTreeSet};

use super::sitemap::Sitemap;
use crate::domain::delivery::Effect;
use crate::domain::finding::Check;

/// Follows a batch as it goes. `()` ignores it all.
pub trait Watcher: Sync {
    fn stage(&self, _name: &'static str, _total: usize) {}
    fn advanced(&self, _count: usize) {}
    /// Told before a destination is touched.
    fn expect(&self, _effect: &Effect) {}
}

impl Watcher for () {}

#[derive(Debug, Default)]
pub struct Progress {
    /// Every revision that was looked at, whether it moved or not.
    pub revisions: BTreeSet<i64>,
    /// How many things each check examined.
    pub examined: BTreeMap<Check, usize>,
    pub effects: Vec<Effect>,
    pub sitemap: Option<Sitemap>,
    /// What could not be done. None of it stopped the rest.
    pub troubles: Vec<anyhow::Error>,
}

impl Progress {
    /// Keeps a failure for the report, and lets the batch go on.
    pub(super) fn survive<T>(&mut self, result: anyhow::Result<T>) -> Option<T> {
        let is_new =
            |error: &anyhow::Error| self.troubles.iter().all(|known| format!("{known:#}") != format!("{error:#}"));
        match result {
            Err(error) if is_new(&error) => self.troubles.push(error),
            result => return result.ok(),
        }
        None
    }
}
