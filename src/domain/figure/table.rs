//! How well a claim fits a cell. What a cell is about is its column's name and the rest of its row, in any order.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::read::{Cell, Figure, Kind, Reading, Role, Term};

/// A cell with more terms than this is prose.
const LONGEST_VALUE: usize = 6;
const LONGEST_NAME: usize = 12;
/// How many cells on each side of one are its row.
const ROW_REACH: usize = 24;
const REACH: usize = 40;
/// A subject carries over to the next clause or sentence far more often than back to the last.
const ONWARD: f32 = 0.5;
const BACKWARD: f32 = 0.28;

impl Reading {
    /// The index of the cell whose value holds the term at `place`, unless that is prose.
    fn cell_at(&self, place: u32) -> Option<usize> {
        let index = self.cells.partition_point(|cell| cell.value.end <= place);
        let value = &self.cells.get(index)?.value;
        (value.contains(&place) && value.len() <= LONGEST_VALUE).then_some(index)
    }

    pub fn cell(&self, figure: &Figure) -> Option<&Cell> {
        self.cell_at(figure.term).map(|index| &self.cells[index])
    }

    /// The terms of the row that has a value at `place`.
    pub fn row_at(&self, place: u32) -> Option<Range<u32>> {
        let mut row = self.row(self.cell_at(place)?).map(|cell| &cell.value);
        let first = row.next()?;
        Some(first.start..row.last().unwrap_or(first).end)
    }

    fn row(&self, index: usize) -> impl Iterator<Item = &Cell> {
        let near = &self.cells[index.saturating_sub(ROW_REACH)..self.cells.len().min(index + ROW_REACH + 1)];
        near.iter().filter(move |cell| cell.row == self.cells[index].row)
    }

    fn words(&self, range: &Range<u32>) -> impl Iterator<Item = &Term> {
        let terms = self.terms[range.start as usize..range.end as usize].iter().take(LONGEST_NAME);
        terms.filter(|term| term.role != Role::Function)
    }

    /// What the row of a cell is about. An amount beside it is another measurement, unless it opens the row.
    fn labels(&self, index: usize) -> impl Iterator<Item = &Term> {
        let own = self.cells[index].column;
        self.row(index).filter(|cell| cell.value.len() <= LONGEST_VALUE).flat_map(move |cell| {
            let is_label = move || cell.column != own && (cell.column == 0 || !self.holds_amount(cell));
            self.words(&cell.value).filter(move |term| term.role != Role::Figure || is_label())
        })
    }

    fn holds_amount(&self, cell: &Cell) -> bool {
        let first = self.figures.partition_point(|figure| figure.term < cell.value.start);
        self.figures.get(first).is_some_and(|figure| figure.kind == Kind::Amount)
    }
}

/// What an article says that a figure is about, as the weight of each term.
#[derive(Default)]
pub struct Subject(FxHashMap<u32, f32>);

impl Subject {
    pub fn of(article: &Reading, passage: Range<usize>, claim: &Figure) -> Self {
        let (mut subject, at) = (Self::default(), claim.term as usize);
        if let Some(index) = article.cell_at(claim.term) {
            // The article's table may be the source's turned on its side.
            let terms = article.words(&article.cells[index].name).chain(article.labels(index));
            subject.0.extend(terms.map(|term| (term.key, 1.0)));
        } else {
            let terms = &article.terms;
            let (mut weight, mut sentence_weight) = (1.0, 1.0);
            for place in (passage.start..at).rev().take(REACH) {
                if terms[place].sentence != terms[place + 1].sentence {
                    sentence_weight *= ONWARD;
                    weight = sentence_weight;
                } else if terms[place + 1].opens_clause {
                    weight = (weight * ONWARD).max(sentence_weight * BACKWARD);
                }
                // A new sentence keeps the place or the date of the last, but seldom its measure.
                let term = &terms[place];
                let is_kept =
                    sentence_weight == 1.0 || term.is_capitalised || matches!(term.role, Role::Name | Role::Figure);
                subject.add(term, if is_kept { weight } else { weight * ONWARD });
            }
            weight = 1.0;
            let rest = terms[at + 1..passage.end].iter().take(REACH);
            for term in rest.take_while(|term| term.sentence == terms[at].sentence) {
                weight = if term.opens_clause { BACKWARD } else { weight };
                subject.add(term, weight);
            }
        }
        subject.0.remove(&article.terms[at].key);
        subject
    }

    fn add(&mut self, term: &Term, weight: f32) {
        let best = self.0.entry(term.key).or_default();
        *best = best.max(weight);
    }

    /// About 1 for each word that the claim's own clause shares with the cell. `None` if `stated` is in no cell.
    pub fn fit(&self, source: &Reading, stated: &Figure) -> Option<f32> {
        let index = source.cell_at(stated.term)?;
        let terms = source.words(&source.cells[index].name).chain(source.labels(index));
        let shared: FxHashMap<u32, f32> = terms.filter_map(|term| Some((term.key, *self.0.get(&term.key)?))).collect();
        Some(shared.values().sum())
    }
}
