//! A table may say "per cent" once, at the head of a column.

use super::Found;
use super::figure::{Figure, Kind};
use super::line::Line;
use crate::domain::figure::language::Meaning;
use crate::domain::figure::token::Gap;
use crate::domain::figure::unit::PERCENT;

#[derive(Default)]
pub struct Columns {
    /// For each cell of the current table's first row, whether it says per cent.
    are_shares: Vec<bool>,
}

impl Columns {
    /// Lets each bare number under such a head, or after such a name in its own cell, also be read as a per cent.
    pub fn apply(&mut self, line: &Line, found: &mut [Found]) {
        if line.tokens.iter().skip(1).all(|token| token.gap != Gap::Break) {
            return self.are_shares.clear();
        }
        let mut cells = Vec::new();
        let mut figures = found.iter_mut().peekable();
        let mut at = 0;
        while at < line.tokens.len() {
            if line.gap(at) == Gap::Break {
                cells.push(false);
            }
            let column = cells.len().saturating_sub(1);
            let Some(found) = figures.next_if(|found| found.from <= at) else {
                cells[column] |= line.after(at, Meaning::Unit(&PERCENT)).is_some();
                at += 1;
                continue;
            };
            let is_share = cells[column] || self.are_shares.get(column) == Some(&true);
            if is_share
                && found.figure.kind == Kind::Amount
                && found.figure.unit.is_none()
                && line.gap(found.to) == Gap::Break
            {
                *found = found.or(Some(Figure { unit: Some(&PERCENT), ..found.figure }));
            }
            at = found.to.max(at + 1);
        }
        if self.are_shares.is_empty() {
            self.are_shares = cells;
        }
    }
}
