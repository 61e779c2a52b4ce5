//! A cited source, read once for all the articles that cite it.

use std::sync::{Arc, OnceLock};

use rust_decimal::Decimal;

use super::concordance::Concordance;
use super::language::Language;
use super::matching::{self, Leeway, Match};
use super::read::{Figure, Kind, Reading};
use crate::domain::source::{Fetched, Snapshot};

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
    index: OnceLock<Index>,
}

impl Source {
    pub fn new(fetched: Fetched) -> Self {
        Self { fetched, index: OnceLock::new() }
    }

    pub fn fetched(&self) -> &Fetched {
        &self.fetched
    }
}

/// A text's figures, arranged for look-up.
#[derive(Debug)]
pub struct Index {
    pub reading: Reading,
    by_value: Vec<(f64, u32)>,
    by_name: Vec<(u64, u32)>,
    concordance: OnceLock<Concordance>,
}

impl Index {
    pub fn of(reading: Reading) -> Self {
        let figures = || reading.figures.iter().zip(0..);
        let values = figures().filter(|(figure, _)| figure.kind != Kind::Name);
        let mut by_value: Vec<_> = values.map(|(figure, index)| (figure.magnitude(), index)).collect();
        // No value is negative, so the bits are in the order of the values.
        by_value.sort_unstable_by_key(|&(value, index)| (value.to_bits(), index));
        let mut by_name: Vec<_> = figures().filter_map(|(figure, index)| Some((figure.name?, index))).collect();
        by_name.sort_unstable();
        Self { reading, by_value, by_name, concordance: OnceLock::new() }
    }

    pub fn concordance(&self) -> &Concordance {
        self.concordance.get_or_init(|| Concordance::of(&self.reading))
    }

    /// The figures whose value lies in `values`, by their index.
    pub fn valued(&self, values: std::ops::RangeInclusive<f64>) -> impl Iterator<Item = usize> {
        let start = self.by_value.partition_point(|(value, _)| value < values.start());
        let within = self.by_value[start..].iter().take_while(move |(value, _)| value <= values.end());
        within.map(|&(_, index)| index as usize)
    }

    /// The figures that state `claim`, and how.
    pub fn stating(&self, claim: &Figure) -> impl Iterator<Item = (usize, Match)> {
        let start = self.by_name.partition_point(|&(name, _)| Some(name) < claim.name);
        let named = self.by_name[start..].iter().take_while(|&&(name, _)| Some(name) == claim.name);
        let is_name = move |&index: &usize| claim.kind == Kind::Name || self.reading.figures[index].kind == Kind::Name;
        let named = named.take(MOST_NAMESAKES).map(|&(_, index)| index as usize).filter(is_name);
        let valued = matching::reach(claim).into_iter().flat_map(|values| self.valued(values));
        let stated = move |index| Some((index, matching::compare(claim, &self.reading.figures[index], Leeway::Body)?));
        named.chain(valued).filter_map(stated)
    }
}

const MOST_NAMESAKES: usize = 1000;

/// A readable source, as one article cites it.
pub struct Page<'a> {
    pub target: &'a str,
    pub snapshot: &'a Snapshot,
    index: &'a OnceLock<Index>,
    /// The numbers in the URL's query. Whoever writes the link can put those on the page.
    echoes: OnceLock<Vec<Decimal>>,
}

impl<'a> Page<'a> {
    pub fn of(cited: &'a Cited) -> Option<Self> {
        let Fetched::Page(snapshot) = &cited.source.fetched else { return None };
        Some(Self { target: &cited.target, snapshot, index: &cited.source.index, echoes: OnceLock::new() })
    }

    pub fn index(&self) -> &'a Index {
        let content = &self.snapshot.content;
        self.index
            .get_or_init(|| Index::of(Reading::of(&content.text, Language::of(&content.text, content.lang.as_deref()))))
    }

    pub fn figure(&self, index: usize) -> &'a Figure {
        &self.index().reading.figures[index]
    }

    pub fn is_echo(&self, figure: &Figure) -> bool {
        let echoes = self.echoes.get_or_init(|| {
            let queries =
                [self.target, &self.snapshot.url].into_iter().filter_map(|url| url.split('#').next()?.split_once('?'));
            let pairs = queries.flat_map(|(_, query)| form_urlencoded::parse(query.as_bytes()));
            let asked: String = pairs.map(|(key, value)| format!("{key}\n{value}\n")).collect();
            let figures = Reading::of(&asked, self.index().reading.language).figures;
            figures.iter().filter(|figure| figure.kind != Kind::Name).flat_map(spellings).collect()
        });
        !echoes.is_empty() && figure.kind != Kind::Name && spellings(figure).iter().any(|value| echoes.contains(value))
    }
}

/// Its value, and its value without the scale and separators that the page may have supplied.
fn spellings(figure: &Figure) -> [Decimal; 2] {
    let unscaled = figure.value / Decimal::from_i128_with_scale(10_i128.pow(figure.scale.min(27).into()), 0);
    match figure.form {
        super::read::Form::Grouped(digits) => [figure.value, digits.into()],
        _ => [figure.value, unscaled],
    }
}
