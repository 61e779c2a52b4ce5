//! Ranges and lists, whose members share what only one of them spells out.

use super::figure::{Figure, Form, Kind};
use super::line::Line;
use super::{Found, calendar};
use crate::domain::figure::language::{HalfDay, Hedge, Meaning};
use crate::domain::figure::token::Gap;
use crate::domain::figure::unit::Dimension;

#[derive(Clone, Copy, PartialEq)]
enum Link {
    Dash,
    Range,
    List,
}

pub fn share(line: &Line, found: &mut [Found]) {
    // From the right, so that the unit of the last travels down a whole list.
    let (mut in_list, mut end) = (false, found.len());
    for index in (1..found.len()).rev() {
        let [first, second] = &mut found[index - 1..=index] else { continue };
        let link = link(line, first, second, in_list);
        in_list = link == Some(Link::List);
        let Some(link) = link else {
            end = index;
            continue;
        };
        if link != Link::List && second.figure.hedge == Some(Hedge::UpTo) {
            second.figure.hedge = None;
        }
        dates(line, first, second, link);
        if are_amounts(&first.figure, &second.figure, link) {
            amounts(first, second, link);
            (first.figure.is_in_series, second.figure.is_in_series) = (true, true);
        }
        later_days(line, &mut found[index - 1..end]);
    }
}

/// The month of `May 3, 4 and 5` travels the other way.
fn later_days(line: &Line, series: &mut [Found]) {
    let end = series.last().map_or(0, |last| last.to);
    for index in 1..series.len() {
        let [first, second] = &mut series[index - 1..=index] else { continue };
        let (Kind::Day { .. }, Kind::Amount | Kind::Ordinal, Some(day @ ..=31)) =
            (first.figure.kind, second.figure.kind, second.figure.plain())
        else {
            return;
        };
        // `On May 3, 4 or 5 people came`.
        let counts = line.is_content(if line.is_sign(first.to, ',') { end } else { second.to });
        if first.figure.value < day.into() && (line.language.month_first && !counts || line.touches(second.from)) {
            second.figure.kind = first.figure.kind;
        }
    }
}

fn link(line: &Line, first: &Found, second: &Found, in_list: bool) -> Option<Link> {
    let reaches = |end: usize| end == second.from || line.after(end, Meaning::The) == Some(second.from);
    let joins = |at, meaning| line.meanings(at).any(|(it, end)| it == meaning && reaches(end));
    let at = first.to + usize::from(line.language.capitalises_nouns && line.is_sign(first.to, '.'));
    if line.gap(at) == Gap::Break || line.gap(second.from) == Gap::Break {
        return None;
    }
    if second.from == at + 1
        && (line.is_sign(at, '-') || line.is_sign(at, '/') && matches!(first.figure.kind, Kind::Year { .. }))
    {
        return Some(Link::Dash);
    }
    let opening = line.before(first.from, Meaning::The).unwrap_or(first.from);
    // `a 30- to 40-minute wait`.
    if joins(at + usize::from(line.is_sign(at, '-')), Meaning::To) || joins(at, Meaning::To) {
        Some(Link::Range)
    } else if joins(at + usize::from(line.is_sign(at, ',') || line.is_sign(at, '-')), Meaning::And) {
        Some(if line.before(opening, Meaning::Between).is_some() { Link::Range } else { Link::List })
    } else {
        (in_list && line.is_sign(at, ',') && reaches(at + 1)).then_some(Link::List)
    }
}

fn dates(line: &Line, first: &mut Found, second: &mut Found, link: Link) {
    match (first.figure.kind, second.figure.kind, first.figure.plain(), second.figure.plain()) {
        // `2007-11` ends in 2011.
        (Kind::Year { .. }, Kind::Amount, Some(year), Some(end @ ..100))
            if link == Link::Dash && line.written(second.from).len() == 2 =>
        {
            let (century, is_same_century) = (year / 100 * 100, end > year % 100);
            let end = century + end + if is_same_century { 0 } else { 100 };
            if is_same_century || end - year < 50 {
                second.figure = Figure::new(end.into(), Kind::Year { certain: true }, Form::Digits);
            } else {
                // A month, as in `2019-05`.
                second.figure.kind = Kind::Name;
                first.figure.month =
                    line.digits(second.from).map(|(month, _)| month as u8).filter(|month| (1..=12).contains(month));
            }
        }
        (Kind::Amount | Kind::Ordinal, Kind::Day { .. }, Some(day @ 1..), Some(last))
            if day < last && line.digits(second.from).is_some() =>
        {
            *first = Found { figure: Figure { kind: second.figure.kind, ..first.figure }, ..*first }
                .or((link == Link::List).then_some(first.figure));
        }
        (Kind::Amount, Kind::Time { .. }, ..) if link != Link::List => {
            if let Some(time) = hour(first.figure, second.figure) {
                *first = Found { figure: time, ..*first }.or(Some(first.figure));
            }
        }
        _ => {}
    }
}

/// The `9` of `9 to 11 am`, which is the last such hour before `end`.
fn hour(figure: Figure, end: Figure) -> Option<Figure> {
    let hour = figure.plain().filter(|_| figure.form != Form::Implied)?;
    let halves = match end.kind {
        Kind::Time { certain: true } => &[HalfDay::Morning, HalfDay::Afternoon][..],
        _ => &[HalfDay::Unsaid],
    };
    let times = halves.iter().filter_map(|&half| calendar::time_of_day(hour, 0, half));
    times.min_by_key(|time| (time.value >= end.value, -time.value))
}

fn are_amounts(own: &Figure, other: &Figure, link: Link) -> bool {
    // `from 1500 to 2500 metres` begins with no year.
    let is_amount = own.kind == Kind::Amount
        || own.kind == Kind::Year { certain: false }
            && link != Link::List
            && other.unit.is_some()
            && other.scale == 0
            && own.value < other.value;
    is_amount && other.kind == Kind::Amount && own.form != Form::Implied && other.form != Form::Implied
}

fn amounts(first: &mut Found, second: &mut Found, link: Link) {
    let (own, other) = (first.figure, second.figure);
    if own.unit.is_some() && own.dimension() != Some(Dimension::Money) {
        return;
    }
    if link != Link::List && own.value <= other.value {
        second.figure.unit = other.unit.or(own.unit);
    }
    first.figure = inherited(own, other);
    if first.figure.unit != own.unit || first.figure.scale != own.scale {
        // `5 to 10 pounds` and `de 14 a 16 h` have two readings at both ends.
        let likewise =
            second.alternative.filter(|other| other.form != Form::Implied).and_then(|other| match other.kind {
                Kind::Time { .. } => hour(own, other),
                _ => Some(inherited(own, other)),
            });
        let keeps_own = link == Link::List || first.figure.value > other.value;
        first.alternative = likewise.or(keeps_own.then_some(own));
    }
}

/// `own` with the unit of `other`, and its scale if that makes sense.
fn inherited(own: Figure, other: Figure) -> Figure {
    // `from 10 to 5 million` falls, but `from 900 to 2 million` rises.
    let scaled = own.scaled(other.scale).filter(|it| own.scale == 0 && it.magnitude() < 10.0 * other.magnitude());
    Figure { kind: Kind::Amount, unit: own.unit.or(other.unit), ..scaled.unwrap_or(own) }
}
