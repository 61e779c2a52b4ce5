//! The periods of a financial year.

use super::Found;
use super::calendar::{YEARS, century_of, whole};
use super::figure::Kind;
use super::line::Line;
use crate::domain::figure::language::Meaning;
use crate::domain::figure::token::Class;

/// `Q3`, `3T`, `3Q24`, `FY2024`: a quarter is an ordinal, and a fiscal year a year.
pub fn read(line: &Line, at: usize, free: usize) -> Option<Vec<Found>> {
    let (value, length) = line.digits(at)?;
    let is_whole = |from, to| {
        !(line.touches(from) && !line.is(from - 1, Class::Sign)
            || line.touches(to) && !line.is(to, Class::Sign)
            || line.joined(to, '.').is_some())
    };
    let year = |at| {
        let value = match line.digits(at)? {
            (value, 2) => century_of(value),
            (value, _) => value,
        };
        YEARS.contains(&value).then(|| whole(value, Kind::Year { certain: true }))
    };
    if let Some(from) = line.before(at, Meaning::FiscalYear).filter(|&from| from >= free) {
        return Some(vec![Found::new(year(at)?, from, at + 1)]);
    }
    let before = line.before(at, Meaning::Quarter).filter(|&from| line.touches(at) && from >= free);
    let after = line.after(at + 1, Meaning::Quarter).filter(|_| line.touches(at + 1));
    let (from, to) = before.map(|from| (from, at + 1)).or(after.map(|to| (at, to)))?;
    let quarter = Found::new(whole(value, Kind::Ordinal), from, to);
    let year = year(to).filter(|_| line.touches(to)).map(|year| Found::new(year, to, to + 1));
    // Outside English `T4` is as often a chip or a terminal.
    let is_dated = line.digits(line.after(to, Meaning::Of).unwrap_or(to)).is_some();
    let is_quarter = (before.is_none() || line.language.month_first || is_dated)
        && length == 1
        && (1..=4).contains(&value)
        && is_whole(from, year.map_or(to, |year| year.to));
    is_quarter.then(|| [quarter].into_iter().chain(year).collect())
}
