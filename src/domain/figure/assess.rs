//! Decides where each figure of an article stands. The findings and the evidence report both come from this.

use std::cell::OnceCell;

use chrono::NaiveDate;
use rustc_hash::FxHashMap;

use super::FigureRules;
use super::align::Context;
use super::citations::Nearest;
use super::claims::{Body, Claim, Skip};
use super::derivation::Derivation;
use super::evidence::{Cited, Page};
use super::matching::{self, Leeway, Match};
use super::read::{Figure, Form, Kind};
use crate::domain::article::Article;

/// The score at which a page that is not among the nearest may support a claim.
const ALIGNED: f32 = 2.0;
const ALIGNED_TRANSLATED: f32 = 1.2;
/// About what two figures score for their unit alone, which says nothing of what they measure.
const SHARED_UNIT: f32 = 0.8;
/// Of a number that a page repeats more often, only the occurrences near the claim's words are weighed as well.
const MOST_SUPPORTS: usize = 40;

pub struct Assessment<'a> {
    pub article: &'a Article,
    pub cited: &'a [Cited],
    pub body: Body<'a>,
    pub pages: Vec<Page<'a>>,
    pub nearest: Nearest,
    pub claims: Vec<Claim>,
    /// One for each claim.
    pub standings: Vec<Standing>,
    /// The entries of `derived:` that do not hold, by their index.
    pub faults: Vec<(usize, Fault)>,
    /// Few articles have a rival strong enough to need it.
    accounted: OnceCell<FxHashMap<Spot, f32>>,
}

/// A claim and one page. Their context is weighed when it is first needed.
pub(super) struct Pairing<'a> {
    assessment: &'a Assessment<'a>,
    pub claim: &'a Claim,
    pub page: usize,
    context: OnceCell<Context<'a>>,
}

impl<'a> Pairing<'a> {
    pub fn context(&self) -> &Context<'a> {
        self.context.get_or_init(|| self.assessment.context(self.claim, self.page))
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Standing {
    Skipped(Skip),
    Supported(Support),
    /// By this entry of `derived:`.
    Derived(usize),
    Absent,
    /// The source has the number, but says this of another.
    Misplaced(Support, Spot),
    /// Only a page cited for something else has the number, and in another context.
    Elsewhere(Support),
    /// The nearest page has the number, but among none of the claim's words.
    Unrelated(Support),
    UnknownName,
}

/// A figure of one of the pages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Spot {
    pub page: usize,
    pub figure: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct Support {
    pub spot: Spot,
    pub how: Match,
    pub(super) score: f32,
    /// How often its page states the figure.
    pub(super) occurrences: usize,
}

pub enum Fault {
    Malformed(String),
    Miscalculated(Option<f64>),
    Unfounded(String),
}

impl<'a> Assessment<'a> {
    pub fn of(article: &'a Article, cited: &'a [Cited], rules: &FigureRules, today: NaiveDate) -> Self {
        let body = Body::of(article);
        let pages: Vec<Page> = cited.iter().filter_map(Page::of).collect();
        let (nearest, claims) = (Nearest::of(article, &pages), body.claims(rules, today));
        let (standings, faults, accounted) = Default::default();
        let mut it = Self { article, cited, body, pages, nearest, claims, standings, faults, accounted };
        it.standings = it.claims.iter().map(|claim| it.standing(claim)).collect();
        it.derive();
        it
    }

    pub fn nearest_to(&self, claim: &Claim) -> &[usize] {
        self.nearest.to(self.body.place(self.body.figure(claim).span).0)
    }

    pub fn context(&self, claim: &Claim, page: usize) -> Context<'_> {
        let index = self.pages[page].index();
        let figure = self.body.figure(claim);
        Context::of(&self.body.reading, self.body.passage(figure), figure, &index.reading, index.concordance())
    }

    fn pairing<'s>(&'s self, claim: &'s Claim, page: usize) -> Pairing<'s> {
        Pairing { assessment: self, claim, page, context: OnceCell::new() }
    }

    fn nearest_pairings<'s>(&'s self, claim: &'s Claim) -> Vec<Pairing<'s>> {
        self.nearest_to(claim).iter().map(|&page| self.pairing(claim, page)).collect()
    }

    /// How well a source's figure fits the best of the article's own that it supports.
    pub(super) fn accounted(&self, spot: Spot) -> Option<f32> {
        let accounted = self.accounted.get_or_init(|| {
            let stated = self.claims.iter().filter(|it| matches!(it.skip, None | Some(Skip::SmallWord | Skip::Today)));
            let pairings = stated.flat_map(|claim| self.nearest_pairings(claim));
            let mut accounted = FxHashMap::<Spot, f32>::default();
            for support in pairings.flat_map(|pairing| self.supports(&pairing)) {
                let score = accounted.entry(support.spot).or_default();
                *score = score.max(support.score);
            }
            accounted
        });
        accounted.get(&spot).copied()
    }

    /// The figures of the page that state the claim, each with how well its context fits.
    fn supports(&self, pairing: &Pairing) -> Vec<Support> {
        let Pairing { claim, page, .. } = *pairing;
        let source = &self.pages[page];
        let readings = self.body.reading.readings(claim.figure);
        if readings[0].month.is_some_and(|month| !source.index().concordance().has_month(month)) {
            return Vec::new();
        }
        let stating = readings.iter().flat_map(|reading| source.index().stating(reading));
        let mut stating: Vec<_> =
            stating.filter(|&(figure, _)| !source.is_echo(source.figure(figure))).take(MOST_SUPPORTS).collect();
        if stating.is_empty() {
            return Vec::new();
        }
        let context = pairing.context();
        if stating.len() == MOST_SUPPORTS {
            let states = |figure| Some((figure, self.states(claim, source.figure(figure))?));
            stating.extend(
                context.candidates().into_iter().filter(|&it| !source.is_echo(source.figure(it))).filter_map(states),
            );
        }
        let occurrences = stating.len();
        let support = |(figure, how)| Support {
            spot: Spot { page, figure },
            how,
            occurrences,
            score: context.score(source.figure(figure)),
        };
        stating.into_iter().map(support).collect()
    }

    pub(super) fn states(&self, claim: &Claim, stated: &Figure) -> Option<Match> {
        self.body
            .reading
            .readings(claim.figure)
            .iter()
            .filter_map(|it| matching::compare(it, stated, Leeway::Body))
            .min()
    }

    fn standing(&self, claim: &Claim) -> Standing {
        if let Some(skip) = claim.skip {
            return Standing::Skipped(skip);
        }
        let is_name = self.body.figure(claim).kind == Kind::Name;
        let nearest = self.nearest_to(claim);
        let pairings = self.nearest_pairings(claim);
        let support = best(pairings.iter().flat_map(|pairing| self.supports(pairing)));
        let has = |month| nearest.iter().any(|&page| self.pages[page].index().concordance().has_month(month));
        if support.is_none() && claim.month_of_this_year.is_some_and(has) {
            return Standing::Skipped(Skip::Today);
        }
        let rival = support.filter(|_| !is_name).and_then(|support| self.rival(&pairings, support));
        let is_unrelated = support.is_some_and(|support| !is_name && self.is_unrelated(claim, support));
        if let (Some(support), None, false) = (support, rival, is_unrelated) {
            return Standing::Supported(support);
        }
        let others = (0..self.pages.len()).filter(|page| nearest.binary_search(page).is_err());
        let other = best(others.flat_map(|page| self.supports(&self.pairing(claim, page))));
        let is_aligned = |other: &Support| {
            let is_translated = self.pages[other.spot.page].index().reading.language != self.body.reading.language;
            let for_unit = if self.body.figure(claim).unit.is_some() { SHARED_UNIT } else { 0.0 };
            other.score - for_unit >= if is_translated { ALIGNED_TRANSLATED } else { ALIGNED }
                && self.rival(&pairings, *other).is_none()
                && self.rival(&[self.pairing(claim, other.spot.page)], *other).is_none()
        };
        match (other, support.zip(rival)) {
            (Some(other), _) if is_name || is_aligned(&other) => Standing::Supported(other),
            (_, Some((support, rival))) => Standing::Misplaced(support, rival),
            (_, None) if is_unrelated => support.map_or(Standing::Absent, Standing::Unrelated),
            (Some(other), None) => Standing::Elsewhere(other),
            (None, None) if is_name => Standing::UnknownName,
            (None, None) => Standing::Absent,
        }
    }

    /// In the order written, so that one result may be an operand of the next.
    fn derive(&mut self) {
        for (entry, field) in self.article.derived.iter().enumerate() {
            match self.derivation(&field.value) {
                Err(fault) => self.faults.push((entry, fault)),
                Ok(derivation) => {
                    for index in self.claims_of(&derivation.result).collect::<Vec<_>>() {
                        let is_open = !matches!(self.standings[index], Standing::Supported(_) | Standing::Skipped(_));
                        if is_open && derivation.allows(self.body.figure(&self.claims[index])) {
                            self.standings[index] = Standing::Derived(entry);
                        }
                    }
                }
            }
        }
    }

    fn derivation(&self, written: &str) -> Result<Derivation, Fault> {
        let derivation = Derivation::parse(written, self.body.reading.language).map_err(Fault::Malformed)?;
        if !derivation.allows(&derivation.result) {
            return Err(Fault::Miscalculated(derivation.computed()));
        }
        let is_founded = |index: usize| match self.standings[index] {
            Standing::Supported(_) | Standing::Derived(_) | Standing::Skipped(Skip::Today) => true,
            Standing::Skipped(Skip::SmallWord) => {
                self.nearest_pairings(&self.claims[index]).iter().any(|pairing| !self.supports(pairing).is_empty())
            }
            _ => false,
        };
        match derivation.operands.iter().find(|(operand, _)| !self.claims_of(operand).any(is_founded)) {
            Some((_, written)) => Err(Fault::Unfounded(written.clone())),
            None => Ok(derivation),
        }
    }

    /// The claims that a term of a calculation stands for. It may leave their unit out.
    fn claims_of(&self, term: &Figure) -> impl Iterator<Item = usize> {
        (0..self.claims.len()).filter(move |&index| {
            self.body.reading.readings(self.claims[index].figure).iter().any(|figure| {
                let is_same = figure.value == term.value
                    || matches!(term.form, Form::Grouped(_)) && (figure.form, figure.scale) == (term.form, term.scale);
                matches!(figure.kind, Kind::Amount | Kind::Year { .. })
                    && is_same
                    && (term.unit.is_none() || matching::units_agree(figure, term))
            })
        })
    }
}

/// The best fit, and of equals the strictest match.
fn best(supports: impl Iterator<Item = Support>) -> Option<Support> {
    supports.min_by(|a, b| b.score.total_cmp(&a.score).then(a.how.cmp(&b.how)))
}
