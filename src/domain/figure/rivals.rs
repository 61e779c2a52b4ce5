//! Whether the source says of another figure what the article says of this one.

use rustc_hash::FxHashMap;

use super::align::Context;
use super::assess::{Assessment, Spot, Support};
use super::claims::Claim;
use super::matching::{self, Leeway, Match};
use super::read::{Figure, Form, Kind};

/// By how much another figure must fit the context better before the claim is called misplaced.
const LEAD: f32 = 1.07;
const MARGIN: f32 = 1.65;
/// Writers take a year from a dateline and an ordinal from a count, far from the words that they put round it.
const MARGIN_FOR_YEARS: f32 = 2.0;
const MARGIN_FOR_ORDINALS: f32 = 3.0;
const MARGIN_TRANSLATED: f32 = 0.7;
/// Between two cells, where the words that count are few and certain.
const MARGIN_IN_TABLE: f32 = 0.45;
/// A figure that the source keeps repeating belongs to its whole story. For each doubling, up to eight times.
const MORE_IF_REPEATED: f32 = 0.24;
/// A writer who also states the rival has probably not confused the two.
const MORE_IF_STATED: f32 = 0.25;
/// When the support shares nothing with the claim; less as it shares more.
const LESS_IF_WEAK: f32 = 0.55;
/// Two figures of one sentence share most of their context, so a small lead says more.
const LESS_IN_ONE_SENTENCE: f32 = 0.3;
/// `40 recipes`, where the source has `40 books`.
const LESS_IF_COUNTING_OTHER: f32 = 1.2;
const LEAST_LEAD: f32 = 0.3;
/// Discounts a rival that has a unit when the claim has none, or the reverse.
const UNLIKE_RIVAL: f32 = 0.8;
/// How much better a rival must fit this claim than it fits a claim that it supports.
const ACCOUNTED: f32 = 1.45;
/// What a number under 100 must share with its source, since most pages have it by chance.
const LEAST_FOR_SMALL: f32 = 0.4;
const LEAST_FOR_SMALL_AND_LOOSE: f32 = 0.15;
/// A sentence with fewer words that say something can hardly share any.
const FEWEST_WORDS: usize = 3;
/// A page with fewer figures seldom has the right one by chance, so there the claim is a paraphrase.
const FEWEST_FIGURES: usize = 12;

impl Assessment<'_> {
    /// A figure of the same kind and another value that fits the claim's context clearly better than its support does.
    pub(super) fn rival(
        &self,
        claim: &Claim,
        pages: &[usize],
        support: Support,
        accounted: &FxHashMap<Spot, f32>,
    ) -> Option<Spot> {
        let figure = self.body.figure(claim);
        let stated = self.pages[support.spot.page].figure(support.spot.figure);
        let mut best = None;
        for &page in pages {
            let (reading, context) = (&self.pages[page].index().reading, self.context(claim, page));
            let is_same_page = page == support.spot.page;
            let cell = reading.cell(stated).filter(|_| is_same_page);
            let counts_other = is_same_page && figure.counts && stated.counts && !context.counts_the_same(stated, 4);
            let sentence = |figure: &Figure| reading.terms[figure.term as usize].sentence;
            for index in context.candidates() {
                let (spot, other) = (Spot { page, figure: index }, &reading.figures[index]);
                let columns = cell.and_then(|cell| Some([cell.column, reading.cell(other)?.column]));
                let is_in_column = columns.is_some_and(|[a, b]| a == b) && other.form != Form::Implied;
                if !is_in_column && !is_same_kind(figure, other) {
                    continue;
                }
                let taken = accounted.get(&spot);
                let bar = if columns.is_some() {
                    (support.score + MARGIN_IN_TABLE).max(taken.copied().unwrap_or_default())
                } else {
                    let is_beside = is_same_page && sentence(stated) == sentence(other);
                    // `165 witnesses`, where the source has `165 counts` and `92 witnesses`.
                    let lead = if counts_other && context.counts_the_same(other, 1) {
                        0.0
                    } else {
                        lead(figure, support, &context, is_beside, counts_other)
                    };
                    let bar = support.score + lead;
                    taken.map_or(bar, |taken| (bar + MORE_IF_STATED).max(taken * ACCOUNTED))
                };
                let bar = bar.max(best.map_or(0.0, |(_, score)| score));
                let is_like = columns.is_some() || figure.unit.is_some() == other.unit.is_some();
                let discount = if is_like { 1.0 } else { UNLIKE_RIVAL };
                if discount * context.ceiling(other) <= bar {
                    continue;
                }
                let score = discount * context.score(other);
                if score > bar && !self.agrees(claim, other) {
                    best = Some((spot, score));
                }
            }
        }
        best.map(|(spot, _)| spot)
    }

    /// Whether `other` is the claim again, perhaps in rounder form: `more than 130` for 131.
    fn agrees(&self, claim: &Claim, other: &Figure) -> bool {
        let figure = self.body.figure(claim);
        other.value == figure.value
            || self.states(claim, other).is_some()
            || other.hedge.is_some() && matching::compare(other, figure, Leeway::Body).is_some()
    }

    /// Whether a small number stands in the source among none of the claim's words.
    pub(super) fn is_unrelated(&self, claim: &Claim, support: Support) -> bool {
        let (figure, reading) = (self.body.figure(claim), &self.pages[support.spot.page].index().reading);
        let stated = &reading.figures[support.spot.figure];
        let is_firm =
            support.how == Match::Exact && stated.kind == figure.kind && stated.unit.is_some() == figure.unit.is_some();
        let least = match (is_firm, figure.plain()) {
            (false, _) => LEAST_FOR_SMALL_AND_LOOSE,
            (true, Some(_)) => LEAST_FOR_SMALL,
            (true, None) => 0.0,
        };
        // Other languages share few words, and a column may be named in any way.
        let can_tell = || {
            let context = self.context(claim, support.spot.page);
            !context.is_translated && reading.cell(stated).is_none() && context.words() >= FEWEST_WORDS
        };
        matches!(figure.kind, Kind::Amount | Kind::Ordinal)
            && figure.magnitude() < 100.0
            && support.score < least
            && reading.figures.len() >= FEWEST_FIGURES
            && can_tell()
    }
}

/// By how much a rival in prose must beat the support.
fn lead(claim: &Figure, support: Support, context: &Context, is_beside: bool, counts_other: bool) -> f32 {
    let share = support.score * (LEAD - 1.0);
    let margin = match claim.kind {
        _ if context.is_translated => return share + MARGIN_TRANSLATED,
        Kind::Ordinal => MARGIN_FOR_ORDINALS,
        Kind::Year { .. } => MARGIN_FOR_YEARS,
        _ => MARGIN,
    };
    let more = MORE_IF_REPEATED * (support.occurrences.min(8) as f32).log2();
    let less = LESS_IF_WEAK * (1.0 - support.score).max(0.0)
        + LESS_IN_ONE_SENTENCE * f32::from(is_beside)
        + LESS_IF_COUNTING_OTHER * f32::from(counts_other);
    (share + margin + more - less).max(LEAST_LEAD)
}

pub fn is_same_kind(claim: &Figure, other: &Figure) -> bool {
    match (claim.kind, other.kind) {
        _ if other.form == Form::Implied || other.form == Form::Words && other.magnitude() < 2.0 => false,
        (Kind::Amount, Kind::Amount) => matching::units_agree(claim, other),
        (a, b) => std::mem::discriminant(&a) == std::mem::discriminant(&b),
    }
}
