//! A table may say "per cent" or "millions" once, at the head of a column.

use super::Found;
use super::figure::{Figure, Kind};
use super::line::{Line, pick};
use crate::domain::figure::language::Meaning;
use crate::domain::figure::token::Gap;
use crate::domain::figure::unit::PERCENT;

#[derive(Default)]
pub struct Columns {
    /// For each cell of the current table's first row, what it says of the numbers below.
    heads: Vec<Option<Head>>,
}

#[derive(Clone, Copy)]
enum Head {
    Share,
    Scale(u8),
}

impl Head {
    fn at(line: &Line, at: usize) -> Option<Self> {
        let is_currency = |at| line.find(at, pick!(Meaning::Currency(_) => ())).is_some();
        line.meanings(at).find_map(|(meaning, end)| match meaning {
            Meaning::Unit(unit) if *unit == PERCENT => Some(Self::Share),
            Meaning::Scale(scale) => Some(Self::Scale(scale)),
            Meaning::Thousands => Some(Self::Scale(3)),
            Meaning::ScaleLetter(scale) if is_currency(end) || is_currency(at.wrapping_sub(1)) => {
                Some(Self::Scale(scale))
            }
            _ => None,
        })
    }

    fn applied_to(self, figure: Figure) -> Option<Figure> {
        let is_number = matches!(figure.kind, Kind::Amount | Kind::Year { certain: false }) && figure.scale == 0;
        let figure = Some(Figure { kind: Kind::Amount, ..figure }).filter(|_| is_number)?;
        match self {
            Self::Share => figure.unit.is_none().then_some(Figure { unit: Some(&PERCENT), ..figure }),
            Self::Scale(scale) => figure.scaled(scale),
        }
    }
}

impl Columns {
    /// Lets each bare number under such a head, or after such a name in its own cell, also be read that way.
    pub fn apply(&mut self, line: &Line, found: &mut [Found]) {
        if !line.is_record() && line.tokens.iter().skip(1).all(|token| token.gap != Gap::Break) {
            return self.heads.clear();
        }
        let mut cells = Vec::new();
        let mut figures = found.iter_mut().peekable();
        let mut at = 0;
        while at < line.tokens.len() {
            if line.gap(at) == Gap::Break {
                cells.push(None);
            }
            let column = cells.len().saturating_sub(1);
            let Some(found) = figures.next_if(|found| found.from <= at) else {
                cells[column] = cells[column].or_else(|| Head::at(line, at));
                at += 1;
                continue;
            };
            // A cell with a name of its own stands under no head.
            let is_named = line.is_record() && line.is_sign(found.from.wrapping_sub(1), ':');
            let head = cells[column].or(self.heads.get(column).copied().flatten().filter(|_| !is_named));
            if let Some(head) = head.filter(|_| line.gap(found.to) == Gap::Break) {
                *found = found.or(head.applied_to(found.figure));
            }
            at = found.to.max(at + 1);
        }
        if self.heads.is_empty() {
            self.heads = cells;
        }
    }
}
