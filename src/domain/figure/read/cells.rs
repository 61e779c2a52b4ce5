//! The cells of a text's tables, each with the words that name its column.

use std::ops::Range;

use super::line::Line;
use crate::domain::figure::token::Gap;

/// The ranges are of terms.
#[derive(Clone, Debug)]
pub struct Cell {
    pub name: Range<u32>,
    pub value: Range<u32>,
    pub row: u32,
    pub column: u32,
}

#[derive(Default)]
pub struct Cells {
    pub cells: Vec<Cell>,
    /// The first row of the current table.
    head: Vec<Cell>,
    rows: u32,
}

impl Cells {
    /// `places` has the number of terms before each token of `line`, and before its end.
    pub fn add(&mut self, line: &Line, start: usize, places: &[u32]) {
        let is_record = line.is_record();
        let mut breaks = (1..line.tokens.len()).filter(|&at| line.gap(at) == Gap::Break).peekable();
        if breaks.peek().is_none() && !is_record {
            return self.head.clear();
        }
        self.rows += 1;
        let (first, mut from, mut column, mut is_named) = (self.cells.len(), 0_usize, 0, false);
        for to in breaks.chain([line.tokens.len()]) {
            let gap = from.checked_sub(1).map_or(start, |at| line.tokens[at].end)..line.tokens[from].start;
            column += line.text[gap].matches('\t').count() as u32;
            // Data files give `name: value`.
            let colon = (from..to).find(|&at| is_record && line.is_sign(at, ':') && !line.touches(at + 1));
            let value = places[colon.unwrap_or(from)]..places[to];
            let above = self.head.binary_search_by_key(&column, |cell| cell.column);
            let name = match (colon, above) {
                (None, Ok(above)) => self.head[above].value.clone(),
                _ => places[from]..value.start,
            };
            self.cells.push(Cell { name, value, row: self.rows, column });
            (from, is_named) = (to, is_named || colon.is_some());
        }
        if self.head.is_empty() && !is_named {
            self.head = self.cells.split_off(first);
        } else if !is_record && self.cells.len() - first != self.head.len() {
            // A page leaves out empty cells, so nothing says which head is whose.
            self.cells[first..].iter_mut().for_each(|cell| cell.name = 0..0);
        }
    }
}
