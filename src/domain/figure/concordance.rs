//! Where each term of a source stands, and how rare it is there.

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::read::{Reading, Term};

/// A shorter text is weighed as one of this many terms, or a word used twice would already be common.
const SHORTEST_TEXT: usize = 200;

#[derive(Debug)]
pub struct Concordance {
    uses: FxHashMap<u32, Uses>,
    /// For each place, the next one with the same term.
    next: Vec<u32>,
    /// By the number of uses.
    rarities: Vec<f32>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Uses {
    first: u32,
    count: u32,
}

impl Concordance {
    pub fn of(Reading { terms, .. }: &Reading) -> Self {
        let mut all = FxHashMap::<u32, Uses>::with_capacity_and_hasher(terms.len().min(1024), FxBuildHasher);
        let mut next = vec![0; terms.len()];
        for (place, term) in terms.iter().enumerate().rev() {
            let uses = all.entry(term.key).or_default();
            next[place] = uses.first;
            *uses = Uses { first: place as u32, count: uses.count + 1 };
        }
        let log_length = (terms.len().max(SHORTEST_TEXT) as f32).ln();
        let most = all.values().map(|uses| uses.count).max().unwrap_or_default();
        let rarities = (0..=most).map(|count| (1.0 - (count as f32).ln() / log_length).powf(1.75)).collect();
        Self { uses: all, next, rarities }
    }

    pub fn has_month(&self, month: u8) -> bool {
        self.uses.contains_key(&Term::month_key(month))
    }

    pub fn count(&self, key: u32) -> usize {
        self.uses.get(&key).map_or(0, |uses| uses.count as usize)
    }

    /// 1 for a term that the source uses once, and `None` for one that it lacks.
    pub fn rarity(&self, key: u32) -> Option<f32> {
        self.uses.get(&key).map(|uses| self.rarities[uses.count as usize])
    }

    /// In the order of the text.
    pub fn places(&self, key: u32) -> impl Iterator<Item = usize> {
        let Uses { first, count } = self.uses.get(&key).copied().unwrap_or_default();
        std::iter::successors(Some(first as usize), |&place| Some(self.next[place] as usize)).take(count as usize)
    }
}
