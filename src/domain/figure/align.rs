//! How alike the words round two figures are.

use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::concordance::Concordance;
use super::read::{Figure, Reading, Role, Term};
use super::table::Subject;

/// How many terms on each side are a figure's context.
const REACH: usize = 25;
/// The distance at which a term's weight halves. Translation moves words further.
const HALF_LIFE: f32 = 16.0;
const HALF_LIFE_TRANSLATED: f32 = 30.0;
const ACROSS_SENTENCES: f32 = 0.73;
/// The words beyond another figure are more likely about that one.
const ACROSS_FIGURES: f32 = 0.5;

/// What a word is worth that the claim's clause shares with a cell's column or row.
const CELL: f32 = 1.5;
const OPPOSITE_SIDES: f32 = 0.55;
/// For each identical word running outward from both figures.
const RUN_BONUS: f32 = 0.45;
const LONGEST_RUN: usize = 6;
/// When the nearest word that says something is the same after both figures, and on both sides of them.
const SAME_AFTER: f32 = 0.2;
const SAME_ROUND: f32 = 0.9;
/// In a source with more figures than this, only those near the claim's rarest words are compared.
const MOST_CANDIDATES: usize = 300;
/// A word that a source uses more often than this leads to no figure in particular.
const COMMONEST_LEAD: usize = 200;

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
    /// What all the shared terms are worth together, at best.
    most_shared: f32,
    fading: Fading,
    subject: Subject,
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
        let mut slots = FxHashMap::with_capacity_and_hasher(2 * REACH, FxBuildHasher);
        let mut weights = Vec::<[f32; 2]>::with_capacity(2 * REACH);
        fading.walk(own, at, |term, side, weight| {
            let Some(rarity) = concordance.rarity(term.key) else { return };
            if term.key == own[at].key || is_translated && term.role == Role::Function {
                return;
            }
            let slot = *slots.entry(term.key).or_insert(weights.len());
            weights.resize(weights.len().max(slot + 1), [0.0; 2]);
            let weight = weight * (rarity * worth(term.role));
            for (other, best) in weights[slot].iter_mut().enumerate() {
                *best = best.max(if other == side { weight } else { weight * OPPOSITE_SIDES });
            }
        });
        let subject = if source.cells.is_empty() { Subject::default() } else { Subject::of(article, passage, claim) };
        let most_shared = weights.iter().map(|[before, after]| before.max(*after)).sum();
        Self { own, at, source, concordance, slots, weights, most_shared, fading, subject, is_translated }
    }

    pub fn score(&self, stated: &Figure) -> f32 {
        if let Some(fit) = self.subject.fit(self.source, stated) {
            return CELL * fit;
        }
        let at = stated.term as usize;
        let mut shared = [0.0_f32; 2 * REACH];
        self.fading.walk(&self.source.terms, at, |term, side, weight| {
            if let Some(&slot) = self.slots.get(&term.key) {
                shared[slot] = shared[slot].max(weight * self.weights[slot][side]);
            }
        });
        shared.iter().sum::<f32>() + self.bonus(stated)
    }

    /// The most that `stated` could score, which is far cheaper to tell than its score.
    pub fn ceiling(&self, stated: &Figure) -> f32 {
        if self.source.cells.is_empty() { self.most_shared + self.bonus(stated) } else { f32::INFINITY }
    }

    /// For the words right beside both figures.
    fn bonus(&self, stated: &Figure) -> f32 {
        let at = stated.term as usize;
        let is_same = |step| {
            neighbour(self.own, self.at, step).is_some_and(|own| Some(own) == neighbour(&self.source.terms, at, step))
        };
        let beside = match (is_same(-1), is_same(1)) {
            (true, true) => SAME_ROUND,
            (false, true) => SAME_AFTER,
            (_, false) => 0.0,
        };
        RUN_BONUS * self.run(stated) as f32 + beside
    }

    /// How many identical words run outward from the claim and from `stated`.
    fn run(&self, stated: &Figure) -> usize {
        let at = stated.term as usize;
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
        run(-1) + run(1)
    }

    /// Whether the word after the claim, which says what it counts, also follows `stated` within `reach` terms.
    pub fn counts_the_same(&self, stated: &Figure, reach: usize) -> bool {
        let following = self.source.terms.iter().skip(stated.term as usize + 1).take(reach);
        let mut following = following.take_while(|term| term.role != Role::Figure);
        self.own.get(self.at + 1).is_some_and(|noun| following.any(|term| term.key == noun.key))
    }

    /// How many words of the claim's sentence say something.
    pub fn words(&self) -> usize {
        let sentence = self.own[self.at].sentence;
        let near = &self.own[self.at.saturating_sub(REACH)..self.own.len().min(self.at + REACH)];
        near.iter().filter(|term| term.sentence == sentence && matches!(term.role, Role::Word | Role::Name)).count()
    }

    /// The source's figures that are worth scoring, by their index.
    pub fn candidates(&self) -> Vec<usize> {
        let figures = &self.source.figures;
        if figures.len() <= MOST_CANDIDATES {
            return (0..figures.len()).collect();
        }
        let mut rarest: Vec<_> = self.slots.keys().map(|&key| (self.concordance.count(key), key)).collect();
        rarest.retain(|&(count, _)| count <= COMMONEST_LEAD);
        rarest.sort_unstable();
        let near = |place: usize| {
            let first_from = |place: usize| figures.partition_point(|figure| (figure.term as usize) < place);
            if let Some(row) = self.source.row_at(place as u32) {
                return first_from(row.start as usize)..first_from(row.end as usize);
            }
            let next = first_from(place);
            first_from(place.saturating_sub(REACH)).max(next.saturating_sub(4))
                ..first_from(place + REACH + 1).min(next + 4)
        };
        let places = rarest.into_iter().flat_map(|(_, key)| self.concordance.places(key));
        let mut found: Vec<usize> = places.flat_map(near).take(2 * MOST_CANDIDATES).collect();
        found.sort_unstable();
        found.dedup();
        found
    }
}

/// The key of the nearest word or figure in the direction of `step`, within the sentence.
fn neighbour(terms: &[Term], at: usize, step: isize) -> Option<u32> {
    let outward = (1..=4).map_while(|distance| terms.get(at.checked_add_signed(step * distance)?));
    let mut outward = outward.take_while(|term| term.sentence == terms[at].sentence);
    outward.find(|term| !matches!(term.role, Role::Function | Role::Unit)).map(|term| term.key)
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
        self.walk_out(terms[at].sentence, terms[..at].iter().rev(), |term, weight| visit(term, 0, weight));
        self.walk_out(terms[at].sentence, terms[at + 1..].iter(), |term, weight| visit(term, 1, weight));
    }

    fn walk_out<'t>(
        self,
        mut sentence: u32,
        outward: impl Iterator<Item = &'t Term>,
        mut visit: impl FnMut(&Term, f32),
    ) {
        let mut weight = 1.0;
        for term in outward.take(REACH) {
            if term.sentence != sentence {
                (weight, sentence) = (weight * ACROSS_SENTENCES, term.sentence);
            }
            visit(term, weight);
            weight *= self.per_term * if term.role == Role::Figure { self.per_figure } else { 1.0 };
        }
    }
}

fn worth(role: Role) -> f32 {
    match role {
        Role::Function => 0.25,
        Role::Name => 1.75,
        Role::Word | Role::Unit | Role::Figure => 1.0,
    }
}
