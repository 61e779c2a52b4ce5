//! How alike the words round two figures are.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::read::{Figure, Reading, Role, Term};

/// How many terms on each side are a figure's context.
const REACH: usize = 25;
/// The distance at which a term's weight halves. Translation moves words further.
const HALF_LIFE: f32 = 16.0;
const HALF_LIFE_TRANSLATED: f32 = 30.0;
const ACROSS_SENTENCES: f32 = 0.7;
/// The words beyond another figure are more likely about that one.
const ACROSS_FIGURES: f32 = 0.6;
const OPPOSITE_SIDES: f32 = 0.55;
/// For each identical word running outward from both figures.
const RUN_BONUS: f32 = 0.4;
const LONGEST_RUN: usize = 3;
/// In a source with more figures than this, only those near the claim's rarest words are compared.
const MOST_CANDIDATES: usize = 300;
/// A word that a source uses more often than this leads to no figure in particular.
const COMMONEST_LEAD: usize = 200;

/// Where each term of a text stands.
#[derive(Debug)]
pub struct Concordance {
    /// A term's key in the high half, its place in the low half.
    places: Vec<u64>,
}

impl Concordance {
    pub fn of(reading: &Reading) -> Self {
        let places = reading.terms.iter().zip(0_u64..).map(|(term, place)| u64::from(term.key) << 32 | place);
        let mut places: Vec<u64> = places.collect();
        places.sort_unstable();
        Self { places }
    }

    fn places(&self, key: u32) -> &[u64] {
        let start = self.places.partition_point(|place| (place >> 32) < u64::from(key));
        let rest = &self.places[start..];
        &rest[..rest.partition_point(|place| (place >> 32) == u64::from(key))]
    }
}

/// A claim's context, weighed for one source.
pub struct Context<'a> {
    own: &'a [Term],
    at: usize,
    source: &'a Reading,
    concordance: &'a Concordance,
    /// For each shared term, its slot in `weights`.
    slots: FxHashMap<u32, usize>,
    /// What a term is worth when the source has it before, and after, its figure.
    weights: Vec<[f32; 2]>,
    fading: Fading,
    pub is_translated: bool,
}

impl<'a> Context<'a> {
    /// `passage` is the part of the article's terms that may speak of the claim.
    pub fn of(
        article: &'a Reading,
        passage: Range<usize>,
        claim: &Figure,
        source: &'a Reading,
        concordance: &'a Concordance,
    ) -> Self {
        let is_translated = article.language != source.language;
        let fading = Fading::of(is_translated);
        let (own, at) = (&article.terms[passage.clone()], claim.term as usize - passage.start);
        let (mut slots, mut weights) = (FxHashMap::default(), Vec::<[f32; 2]>::new());
        fading.walk(own, at, |term, side, weight| {
            let count = concordance.places(term.key).len();
            if count == 0 || term.key == own[at].key || is_translated && term.role == Role::Function {
                return;
            }
            let slot = *slots.entry(term.key).or_insert(weights.len());
            weights.resize(weights.len().max(slot + 1), [0.0; 2]);
            let weight = weight * rarity(term, count, source.terms.len());
            for (other, best) in weights[slot].iter_mut().enumerate() {
                *best = best.max(if other == side { weight } else { weight * OPPOSITE_SIDES });
            }
        });
        Self { own, at, source, concordance, slots, weights, fading, is_translated }
    }

    pub fn score(&self, stated: &Figure) -> f32 {
        let at = stated.term as usize;
        let mut shared = [0.0_f32; 2 * REACH];
        self.fading.walk(&self.source.terms, at, |term, side, weight| {
            if let Some(&slot) = self.slots.get(&term.key) {
                shared[slot] = shared[slot].max(weight * self.weights[slot][side]);
            }
        });
        let run = |step: isize| {
            let key = |terms: &[Term], at: usize, distance: usize| {
                let term = terms.get(at.checked_add_signed(step * distance as isize)?)?;
                (term.sentence == terms[at].sentence).then_some(term.key)
            };
            let is_same = |&distance: &usize| {
                key(self.own, self.at, distance).is_some_and(|own| Some(own) == key(&self.source.terms, at, distance))
            };
            (1..=LONGEST_RUN).take_while(is_same).count()
        };
        shared.iter().sum::<f32>() + RUN_BONUS * (run(-1) + run(1)) as f32
    }

    /// Whether the word after the claim, which says what it counts, also follows `stated` within `reach` terms.
    pub fn counts_the_same(&self, stated: &Figure, reach: usize) -> bool {
        let following = self.source.terms.iter().skip(stated.term as usize + 1).take(reach);
        let mut following = following.take_while(|term| term.role != Role::Figure);
        self.own.get(self.at + 1).is_some_and(|noun| following.any(|term| term.key == noun.key))
    }

    /// The source's figures that are worth scoring, by their index.
    pub fn candidates(&self) -> Vec<usize> {
        let figures = &self.source.figures;
        if figures.len() <= MOST_CANDIDATES {
            return (0..figures.len()).collect();
        }
        let mut rarest: Vec<&[u64]> = self.slots.keys().map(|&key| self.concordance.places(key)).collect();
        rarest.retain(|places| places.len() <= COMMONEST_LEAD);
        rarest.sort_unstable_by_key(|places| (places.len(), places[0]));
        let near = |&place: &u64| {
            let place = place as u32 as usize;
            let next = figures.partition_point(|figure| (figure.term as usize) < place);
            let nearby = next.saturating_sub(4)..figures.len().min(next + 4);
            nearby.filter(move |&index| (figures[index].term as usize).abs_diff(place) <= REACH)
        };
        let mut found: Vec<usize> = rarest.into_iter().flatten().flat_map(near).take(2 * MOST_CANDIDATES).collect();
        found.sort_unstable();
        found.dedup();
        found
    }
}

/// What a term's weight is multiplied by on the way out from a figure.
#[derive(Clone, Copy)]
struct Fading {
    per_term: f32,
    per_figure: f32,
}

impl Fading {
    fn of(is_translated: bool) -> Self {
        let (half_life, per_figure) =
            if is_translated { (HALF_LIFE_TRANSLATED, 1.0) } else { (HALF_LIFE, ACROSS_FIGURES) };
        Self { per_term: 0.5_f32.powf(1.0 / half_life), per_figure }
    }

    /// Visits the context of the term at `at`, with each term's side (0 before, 1 after) and weight.
    fn walk(self, terms: &[Term], at: usize, mut visit: impl FnMut(&Term, usize, f32)) {
        let mut side = |side: usize, outward: &mut dyn Iterator<Item = &Term>| {
            let (mut weight, mut sentence) = (1.0, terms[at].sentence);
            for term in outward.take(REACH) {
                if term.sentence != sentence {
                    (weight, sentence) = (weight * ACROSS_SENTENCES, term.sentence);
                }
                visit(term, side, weight);
                weight *= self.per_term * if term.role == Role::Figure { self.per_figure } else { 1.0 };
            }
        };
        side(0, &mut terms[..at].iter().rev());
        side(1, &mut terms[at + 1..].iter());
    }
}

/// 1 for an ordinary word that the source uses once.
fn rarity(term: &Term, count: usize, length: usize) -> f32 {
    let length = length.max(200) as f32;
    let rarity = ((length / count as f32).ln() / length.ln()).powi(2);
    match term.role {
        Role::Function => rarity * 0.15,
        Role::Name => rarity * 1.3,
        Role::Word | Role::Unit | Role::Figure => rarity,
    }
}
