//! Whether the source says of another figure what the article says of this one.

use std::mem::discriminant;

use super::align::Context;
use super::assess::{Assessment, Pairing, Spot, Support};
use super::claims::Claim;
use super::matching::{self, Leeway, Match};
use super::read::{Cell, Figure, Form, Kind, Reading};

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
    pub(super) fn rival(&self, pairings: &[Pairing], support: Support) -> Option<Spot> {
        let mut best = None;
        for pairing in pairings {
            let contest = self.contest(pairing, support);
            for figure in contest.context.candidates() {
                let (spot, other) = (Spot { page: pairing.page, figure }, &contest.source.figures[figure]);
                let to_beat = best.map_or(0.0, |(_, score)| score);
                // Being accounted for only raises the bar, so that is asked last.
                if contest.winning_score(other, None, to_beat).is_some()
                    && !self.agrees(pairing.claim, other)
                    && let Some(score) = contest.winning_score(other, self.accounted(spot), to_beat)
                {
                    best = Some((spot, score));
                }
            }
        }
        best.map(|(spot, _)| spot)
    }

    fn contest<'s>(&'s self, pairing: &'s Pairing, support: Support) -> Contest<'s> {
        let Pairing { claim, page, .. } = *pairing;
        let (source, context) = (&self.pages[page].index().reading, pairing.context());
        let claim = self.body.figure(claim);
        let stated = (page == support.spot.page).then(|| &source.figures[support.spot.figure]);
        let says_what = |figure: &Figure| figure.counts && !figure.is_headcount;
        let counts_other =
            stated.is_some_and(|it| says_what(claim) && says_what(it) && !context.counts_the_same(it, 4));
        Contest { claim, support, source, context, stated, cell: stated.and_then(|it| source.cell(it)), counts_other }
    }

    /// Whether `other` is the claim again, perhaps in rounder form: `more than 130` for 131, `10 miles` for 16.3 km.
    fn agrees(&self, claim: &Claim, other: &Figure) -> bool {
        let figure = self.body.figure(claim);
        let is_loose = |how| other.hedge.is_some() || how == Match::Converted;
        self.states(claim, other).is_some() || matching::compare(other, figure, Leeway::Body).is_some_and(is_loose)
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

/// A claim's support, against the figures of one page.
struct Contest<'a> {
    claim: &'a Figure,
    support: Support,
    source: &'a Reading,
    context: &'a Context<'a>,
    /// The supporting figure and its cell, if they are on this page.
    stated: Option<&'a Figure>,
    cell: Option<&'a Cell>,
    /// Whether the supporting figure counts something else than the claim does.
    counts_other: bool,
}

impl Contest<'_> {
    /// The score of `other`, if it beats both the support and `to_beat`. `taken` is how well it fits a claim that it
    /// supports.
    fn winning_score(&self, other: &Figure, taken: Option<f32>, to_beat: f32) -> Option<f32> {
        let columns = self.cell.and_then(|cell| Some([cell.column, self.source.cell(other)?.column]));
        let is_in_column = columns.is_some_and(|[a, b]| a == b) && other.form != Form::Implied;
        if !(is_in_column || is_same_kind(self.claim, other) || is_in_other_unit(self.claim, other)) {
            return None;
        }
        let (bar, discount) = if columns.is_some() {
            ((self.support.score + MARGIN_IN_TABLE).max(taken.unwrap_or_default()), 1.0)
        } else {
            let bar = self.support.score + self.lead(other);
            let is_like = self.claim.unit.is_some() == other.unit.is_some();
            let bar = taken.map_or(bar, |taken| (bar + MORE_IF_STATED).max(taken * ACCOUNTED));
            (bar, if is_like { 1.0 } else { UNLIKE_RIVAL })
        };
        let bar = bar.max(to_beat);
        if discount * self.context.ceiling(other) <= bar {
            return None;
        }
        Some(discount * self.context.score(other)).filter(|&score| score > bar)
    }

    /// By how much `other` must beat the support in prose.
    fn lead(&self, other: &Figure) -> f32 {
        // `165 witnesses`, where the source has `165 counts` and `92 witnesses`.
        if self.counts_other && self.context.counts_the_same(other, 1) {
            return 0.0;
        }
        let share = self.support.score * (LEAD - 1.0);
        let margin = match self.claim.kind {
            _ if self.context.is_translated => return share + MARGIN_TRANSLATED,
            Kind::Ordinal => MARGIN_FOR_ORDINALS,
            Kind::Year { .. } => MARGIN_FOR_YEARS,
            _ => MARGIN,
        };
        let sentence = |figure: &Figure| self.source.terms[figure.term as usize].sentence;
        let is_beside = self.stated.is_some_and(|stated| sentence(stated) == sentence(other));
        let more = MORE_IF_REPEATED * (self.support.occurrences.min(8) as f32).log2();
        let less = LESS_IF_WEAK * (1.0 - self.support.score).max(0.0)
            + LESS_IN_ONE_SENTENCE * f32::from(is_beside)
            + LESS_IF_COUNTING_OTHER * f32::from(self.counts_other);
        (share + margin + more - less).max(LEAST_LEAD)
    }
}

pub fn is_same_kind(claim: &Figure, other: &Figure) -> bool {
    match (claim.kind, other.kind) {
        _ if is_commonplace(other) => false,
        (Kind::Amount, Kind::Amount) => matching::units_agree(claim, other),
        _ => discriminant(&claim.kind) == discriminant(&other.kind),
    }
}

/// `3 hours` is as much a rival to `45 minutes` as `180 minutes` is.
fn is_in_other_unit(claim: &Figure, other: &Figure) -> bool {
    claim.unit.zip(other.unit).is_some_and(|(own, unit)| unit.convert(1.0, own).is_some()) && !is_commonplace(other)
}

/// `one` and `both` are in every text.
fn is_commonplace(figure: &Figure) -> bool {
    figure.form == Form::Implied || figure.form == Form::Words && figure.magnitude() < 2.0
}
