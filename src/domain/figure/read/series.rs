//! Ranges and lists, whose members share what only one of them spells out.

use super::Found;
use super::figure::{Figure, Form, Kind};
use super::line::Line;
use crate::domain::figure::language::{Hedge, Meaning};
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
    let mut in_list = false;
    for index in (1..found.len()).rev() {
        let [first, second] = &mut found[index - 1..=index] else { continue };
        let link = link(line, first, second, in_list);
        in_list = link == Some(Link::List);
        let Some(link) = link else { continue };
        if link != Link::List && second.figure.hedge == Some(Hedge::UpTo) {
            second.figure.hedge = None;
        }
        let shared = dates(line, first, second, link) || amounts(first, second, link);
        first.figure.is_in_series |= shared;
        second.figure.is_in_series |= shared;
    }
    // `May 3, 4 and 5` runs the other way.
    for index in 1..found.len() {
        let [first, second] = &mut found[index - 1..=index] else { continue };
        let link = link(line, first, second, false)
            .filter(|_| line.language.month_first && !line.is_content(second.to) || line.touches(second.from));
        if let (Some(_), Kind::Day { .. }, Some(day @ ..=31)) = (link, first.figure.kind, second.figure.plain())
            && matches!(second.figure.kind, Kind::Amount | Kind::Ordinal)
            && first.figure.value < day.into()
        {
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

fn dates(line: &Line, first: &mut Found, second: &mut Found, link: Link) -> bool {
    match (first.figure.kind, second.figure.kind, first.figure.plain(), second.figure.plain()) {
        // `2007-11` ends in 2011.
        (Kind::Year { .. }, Kind::Amount, Some(year), Some(end @ ..100))
            if link == Link::Dash && line.written(second.from).len() == 2 =>
        {
            let end = year / 100 * 100 + end + if end <= year % 100 { 100 } else { 0 };
            if end - year < 50 {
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
        (Kind::Amount, Kind::Time { .. }, Some(hour @ 1..=24), _) if link != Link::List => {
            let time = Figure::new((hour % 24 * 60).into(), Kind::Time { certain: hour > 12 }, first.figure.form);
            *first = Found { figure: time, ..*first }.or(Some(first.figure));
        }
        (Kind::Year { .. }, Kind::Year { .. }, ..) => {}
        _ => return false,
    }
    true
}

fn amounts(first: &mut Found, second: &mut Found, link: Link) -> bool {
    let (own, other) = (first.figure, second.figure);
    let is_amount = own.kind == Kind::Amount
        || own.kind == Kind::Year { certain: false }
            && link != Link::List
            && other.unit.is_some()
            && other.scale == 0
            && own.value < other.value;
    if !is_amount || other.kind != Kind::Amount || own.form == Form::Implied || other.form == Form::Implied {
        return false;
    }
    let is_money = own.dimension() == Some(Dimension::Money);
    if is_money && other.unit.is_none() && link != Link::List && own.value <= other.value {
        second.figure.unit = own.unit;
    }
    if own.unit.is_some() && !is_money {
        return own.unit == other.unit;
    }
    first.figure = inherited(own, other, link);
    if first.figure.unit != own.unit || first.figure.scale != own.scale {
        let keeps_own = link == Link::List || first.figure.value > other.value;
        first.alternative = second.alternative.map(|other| inherited(own, other, link)).or(keeps_own.then_some(own));
    }
    true
}

/// `own` with the unit of `other`, and its scale if that makes sense.
fn inherited(own: Figure, other: Figure, link: Link) -> Figure {
    let scaled = own.scaled(other.scale).filter(|scaled| own.scale == 0 && scaled.value <= other.value);
    // `from 10 to 5 million` falls, but `from 900 to 2 million` rises.
    let falling = own.scaled(other.scale).filter(|it| own.scale == 0 && it.magnitude() < 10.0 * other.magnitude());
    Figure {
        kind: Kind::Amount,
        unit: own.unit.or(other.unit),
        ..scaled.or(falling.filter(|_| link == Link::Range)).unwrap_or(own)
    }
}
