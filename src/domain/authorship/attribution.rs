//! Gives each word of an article to the first who is known to have written it.

use std::cmp::Reverse;

use chrono::{DateTime, Utc};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::fingerprint::Fingerprint;
use super::wording::Wording;
use super::{Author, Kind, Share};

/// The most words in a row that count as a borrowed phrase, such as a name or a source's own wording.
const PHRASE: usize = 15;

/// When a response was given. The number orders responses of the same instant.
pub type Moment = (DateTime<Utc>, i64);

/// What models are on record as having written: for each, the first time it produced each run.
#[derive(Debug, Default)]
pub struct Records(Vec<(Author, FxHashMap<Fingerprint, Moment>)>);

impl Records {
    pub fn add(&mut self, model: &Author, moment: Moment, runs: impl IntoIterator<Item = Fingerprint>) {
        let index = self.0.iter().position(|(known, _)| known == model).unwrap_or_else(|| {
            self.0.push((model.clone(), FxHashMap::default()));
            self.0.len() - 1
        });
        for run in runs {
            let first = self.0[index].1.entry(run).or_insert(moment);
            *first = moment.min(*first);
        }
    }
}

/// Everything that is known about who wrote one revision.
#[derive(Clone, Debug, Default)]
pub struct Testimony<'a> {
    /// Each with the last instant at which a response could have gone into this revision.
    pub records: Vec<(&'a Records, DateTime<Utc>)>,
    pub previous: Option<Previous<'a>>,
    /// An earlier attribution of this same revision, which may rest on fingerprints that are gone.
    pub settled: Option<&'a Attribution>,
    /// Who is said to have written what no record covers: a model, a person or an import.
    pub statement: Option<Author>,
}

#[derive(Clone, Copy, Debug)]
pub struct Previous<'a> {
    pub wording: &'a Wording,
    pub attribution: &'a Attribution,
    pub was_published: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Credit {
    #[serde(flatten)]
    pub author: Author,
    /// The words come unchanged from a published revision, so a later change of models cannot fault them.
    pub published: bool,
}

/// Who wrote each word of one [`Wording`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attribution {
    credits: Vec<Credit>,
    /// In reading order: an index into `credits`, and a number of words.
    stretches: Vec<(usize, usize)>,
}

/// A credit, borrowed.
#[derive(Clone, Copy, PartialEq)]
struct Claim<'a> {
    author: &'a Author,
    published: bool,
}

impl<'a> Claim<'a> {
    fn fresh(author: &'a Author) -> Self {
        Self { author, published: false }
    }

    fn is_a_models_draft(self) -> bool {
        self.author.is_on_record() && !self.published
    }
}

/// When one model first wrote each word of the article, if it did.
struct Coverage<'a> {
    model: &'a Author,
    first: Vec<Option<Moment>>,
}

impl Attribution {
    pub fn of(wording: &Wording, testimony: &Testimony<'_>) -> Self {
        let unknown = Author::unknown();
        let inherited = inherit(wording, testimony.previous);
        let coverages = cover(wording, &testimony.records);
        let mut claims: Vec<_> = (inherited.iter().enumerate())
            .map(|(word, &inherited)| {
                let authors = coverages.iter().filter_map(|coverage| Some((coverage.first[word]?, coverage.model)));
                let recorded = authors.min_by_key(|&(moment, _)| moment).map(|(_, model)| Claim::fresh(model));
                strongest(inherited, recorded, testimony.statement.as_ref()).unwrap_or(Claim::fresh(&unknown))
            })
            .collect();
        for passage in &wording.passages {
            lend_phrases(&mut claims[passage.words.clone()], passage.words.start, &coverages);
        }
        if let Some(settled) = testimony.settled.filter(|settled| settled.word_count() == claims.len()) {
            for (claim, credit) in claims.iter_mut().zip(settled.words()) {
                if credit.author.is_on_record() {
                    *claim = Claim { author: &credit.author, published: credit.published };
                }
            }
        }
        Self::from_claims(&claims)
    }

    fn from_claims(claims: &[Claim<'_>]) -> Self {
        let mut attribution = Self::default();
        for stretch in claims.chunk_by(PartialEq::eq) {
            let credit = Credit { author: stretch[0].author.clone(), published: stretch[0].published };
            let index = attribution.credits.iter().position(|known| *known == credit).unwrap_or_else(|| {
                attribution.credits.push(credit);
                attribution.credits.len() - 1
            });
            attribution.stretches.push((index, stretch.len()));
        }
        attribution
    }

    /// The credit for each word, in reading order.
    pub fn words(&self) -> impl Iterator<Item = &Credit> {
        self.stretches.iter().flat_map(|&(credit, words)| std::iter::repeat_n(&self.credits[credit], words))
    }

    fn word_count(&self) -> usize {
        self.stretches.iter().map(|&(_, words)| words).sum()
    }

    /// Each author's share, the largest first.
    pub fn shares(&self) -> Vec<Share> {
        let total = self.word_count() as f64;
        let share = |(author, words): (&Author, usize)| Share {
            author: author.to_string(),
            kind: author.kind,
            share: words as f64 / total,
        };
        tally(self.words().map(|credit| &credit.author)).into_iter().map(share).collect()
    }
}

/// How often each author occurs, the most frequent first.
pub fn tally<'a>(authors: impl IntoIterator<Item = &'a Author>) -> Vec<(&'a Author, usize)> {
    let mut counts: Vec<(&Author, usize)> = Vec::new();
    for author in authors {
        match counts.iter_mut().find(|(known, _)| *known == author) {
            Some((_, count)) => *count += 1,
            None => counts.push((author, 1)),
        }
    }
    counts.sort_by_key(|&(_, count)| Reverse(count));
    counts
}

/// Unchanged text keeps its author, except that a record outranks the operator's word about an unpublished text.
fn strongest<'a>(
    inherited: Option<Claim<'a>>,
    recorded: Option<Claim<'a>>,
    statement: Option<&'a Author>,
) -> Option<Claim<'a>> {
    let Some(inherited) = inherited else { return recorded.or(statement.map(Claim::fresh)) };
    match inherited.author.kind {
        _ if inherited.published => Some(inherited),
        // A person is credited with what they changed, and does not vouch for the rest.
        Kind::Unknown => recorded.or(statement.filter(|author| author.kind != Kind::Person).map(Claim::fresh)),
        Kind::Stated => recorded.or(Some(inherited)),
        _ => Some(inherited),
    }
}

/// The previous revision's credit for each word that is unchanged.
fn inherit<'a>(wording: &Wording, previous: Option<Previous<'a>>) -> Vec<Option<Claim<'a>>> {
    let mut claims = vec![None; wording.word_count()];
    let Some(previous) = previous else { return claims };
    let credits: Vec<_> = previous.attribution.words().collect();
    let places: FxHashMap<_, _> = previous.wording.runs().collect();
    for (run, words) in wording.runs() {
        let Some(credits) = places.get(&run).and_then(|place| credits.get(place.clone())) else { continue };
        for (claim, credit) in claims[words].iter_mut().zip(credits) {
            claim
                .get_or_insert(Claim { author: &credit.author, published: credit.published || previous.was_published });
        }
    }
    claims
}

fn cover<'a>(wording: &Wording, records: &[(&'a Records, DateTime<Utc>)]) -> Vec<Coverage<'a>> {
    let models = records.iter().flat_map(|(records, until)| records.0.iter().map(move |model| (model, until)));
    let coverage = |((model, runs), until): (&'a (Author, FxHashMap<Fingerprint, Moment>), _)| {
        let mut first = vec![None; wording.word_count()];
        for (run, words) in wording.runs() {
            let Some(&moment) = runs.get(&run).filter(|(at, _)| at <= until) else { continue };
            for first in &mut first[words] {
                *first = Some(first.map_or(moment, |known: Moment| known.min(moment)));
            }
        }
        Coverage { model, first }
    };
    models.map(coverage).collect()
}

/// A model that writes a passage round a few phrases from another's notes is the author of all of it.
fn lend_phrases<'a>(claims: &mut [Claim<'a>], start: usize, coverages: &[Coverage<'a>]) {
    let length = claims.len();
    let wrote = |coverage: &&Coverage<'_>| coverage.first[start..start + length].iter().flatten().count();
    let Some(writer) = coverages.iter().max_by_key(wrote) else { return };
    let borrowed = claims.iter().filter(|claim| claim.is_a_models_draft() && claim.author != writer.model).count();
    if borrowed * 4 >= wrote(&writer) * 3 {
        return;
    }
    let mut word = start;
    for stretch in claims.chunk_by_mut(|a, b| a == b) {
        let repeated = writer.first[word..word + stretch.len()].iter().all(Option::is_some);
        if repeated && stretch.len() <= PHRASE && stretch[0].is_a_models_draft() {
            stretch.fill(Claim::fresh(writer.model));
        }
        word += stretch.len();
    }
}
