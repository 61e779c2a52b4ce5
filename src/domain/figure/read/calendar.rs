//! Dates and times. They are taken first, so that their digits cannot support a quantity.

use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;

use super::figure::{Figure, Form, Kind};
use super::line::{Line, pick};
use super::{Found, periods};
use crate::domain::figure::language::{HalfDay, Meaning};
use crate::domain::figure::token::Gap;
use crate::domain::figure::unit::{HOUR, MINUTE, PERCENT, SECOND, YEAR};

pub const YEARS: std::ops::RangeInclusive<u32> = 1000..=2199;

pub fn whole(value: u32, kind: Kind) -> Figure {
    Figure::new(Decimal::from(value), kind, Form::Digits)
}

fn day(day: u32, month: u32) -> Option<Figure> {
    ((1..=31).contains(&day) && (1..=12).contains(&month)).then(|| whole(day, Kind::Day { month: month as u8 }))
}

/// The digits at `at`, where they are the first of several figures or belong to the letters beside them.
pub fn in_parts(line: &Line, at: usize, free: usize) -> Option<Vec<Found>> {
    if !line.touches(at) && !line.touches(at + 1) {
        return None;
    }
    numeric_date(line, at).or_else(|| periods::read(line, at, free)).or_else(|| score(line, at))
}

/// `2019-05-01`, `1/5/2019`, `1.5.2019`.
fn numeric_date(line: &Line, at: usize) -> Option<Vec<Found>> {
    let mark = ['-', '/', '.'].into_iter().find(|&mark| line.is_sign(at + 1, mark))?;
    let (first, middle) = (line.digits(at)?, line.joined(at + 1, mark)?);
    let Some(last) = line.joined(at + 3, mark) else {
        // `am 3.5.`
        let is_dotted = line.language.capitalises_nouns
            && mark == '.'
            && line.is_sign(at + 3, '.')
            && line.before(at, Meaning::On).is_some();
        return Some(vec![Found::new(day(first.0, middle.0).filter(|_| is_dotted)?, at, at + 3)]);
    };
    if middle.1 > 2 || line.joined(at + 5, mark).is_some() {
        return None;
    }
    let year = |value| YEARS.contains(&value).then(|| whole(value, Kind::Year { certain: true }));
    if first.1 == 4 {
        let day = day(last.0, middle.0)?;
        return Some(vec![Found::new(year(first.0)?, at, at + 1), Found::new(day, at + 2, at + 5)]);
    }
    let year = match last {
        (value, 2) if mark == '/' || (mark == '.' && first.1 == 2 && middle.1 == 2) => year(century_of(value))?,
        (value, _) => year(value)?,
    };
    let mut orders = [day(first.0, middle.0), day(middle.0, first.0).filter(|_| line.language.month_first)];
    orders.reverse();
    let mut orders = orders.into_iter().flatten();
    let day = Found::new(orders.next()?, at, at + 3).or(orders.next());
    Some(vec![day, Found::new(year, at + 4, at + 5)])
}

/// German writes a result as `21:17`, and says `Uhr` or `um` of a time.
fn score(line: &Line, at: usize) -> Option<Vec<Found>> {
    let (own, (other, 2)) = (line.digits(at)?.0, line.joined(at + 1, ':')?) else { return None };
    let is_time = clock(line, at + 3).is_some() || line.before(at, Meaning::At).is_some() || line.is_sign(at + 3, ':');
    let time = time_of_day(own, other, HalfDay::Unsaid).filter(|_| line.language.capitalises_nouns && !is_time)?;
    let part = |value, at| Found::new(whole(value, Kind::Amount), at, at + 1).or(Some(time));
    Some(vec![part(own, at), part(other, at + 2)])
}

pub fn century_of(two_digits: u32) -> u32 {
    two_digits + if two_digits < 40 { 2000 } else { 1900 }
}

/// `17:30`, `5.30pm`, `17h30`.
pub fn time(line: &Line, at: usize) -> Option<Found> {
    let (hour, ..=2) = line.digits(at)? else { return None };
    if let Some(timing) = timing(line, at) {
        let time = line.joined(at + 1, ':').and_then(|(minute, _)| time_of_day(hour, minute, HalfDay::Unsaid));
        return Some(timing.or(time.map(|time| Figure { form: Form::Implied, ..time })));
    }
    let (minute, mut end) = if let Some((minute, 2)) = line.joined(at + 1, ':') {
        (minute, at + if line.joined(at + 3, ':').is_some() { 5 } else { 3 })
    } else if let Some((minute, 2)) = line.joined(at + 1, '.') {
        // `a las 20.30`, where a point marks no decimals.
        let measure =
            pick!(Meaning::Unit(_) | Meaning::Currency(_) | Meaning::Scale(_) | Meaning::ScaleLetter(_) => ());
        let is_announced = line.language.decimal_mark == ','
            && line.before(at, Meaning::At).is_some()
            && (line.after(at + 3, Meaning::Unit(&HOUR)).is_some() || line.find_next(at + 3, measure).is_none());
        (minute, (is_announced || clock(line, at + 3).is_some()).then_some(at + 3)?)
    } else if let ("h", Some((minute, 2))) = (line.written(at + 1), line.digits(at + 2)) {
        (minute, Some(at + 3).filter(|_| line.gap(at + 2) != Gap::Break)?)
    } else {
        return None;
    };
    if clock(line, end).is_none() {
        end = line.after(end, Meaning::Unit(&HOUR)).unwrap_or(end);
    }
    let (half, end) = clock(line, end).unwrap_or((HalfDay::Unsaid, end));
    let time = time_of_day(hour, minute, half_of(line, at, half))?;
    // `1h30` is as often a length of time.
    let length = Figure { unit: Some(&MINUTE), ..whole(hour * 60 + minute, Kind::Amount) };
    Some(Found::new(time, at, end).or((line.written(at + 1) == "h").then_some(length)))
}

/// `1:23.456` on a stopwatch, and `2:14:04` unless it has two digits of hours or a half of the day.
fn timing(line: &Line, at: usize) -> Option<Found> {
    let ((first, length), (second @ ..60, 2)) = (line.digits(at)?, line.joined(at + 1, ':')?) else { return None };
    let (mut seconds, mut end) = (Decimal::from(first * 60 + second), at + 3);
    if let Some((third, 2)) = line.joined(end, ':').filter(|_| length == 1 && clock(line, end + 2).is_none()) {
        (seconds, end) = (seconds * Decimal::from(60) + Decimal::from(third), end + 2);
    }
    if let Some((part, places @ ..=3)) =
        line.joined(end, '.').or_else(|| line.joined(end, ',').filter(|_| line.language.decimal_mark == ','))
    {
        (seconds, end) = (seconds + Decimal::new(part.into(), places as u32), end + 2);
    }
    (end > at + 3).then(|| {
        Found::new(Figure { unit: Some(&SECOND), ..Figure::new(seconds, Kind::Amount, Form::Digits) }, at, end)
    })
}

fn clock(line: &Line, at: usize) -> Option<(HalfDay, usize)> {
    line.find_next(at, pick!(Meaning::Clock(half) => half))
}

/// Only the 24-hour clock pads an hour with a zero and says no more.
fn half_of(line: &Line, hour: usize, said: HalfDay) -> HalfDay {
    if said == HalfDay::Unsaid && line.written(hour).starts_with('0') { HalfDay::Morning } else { said }
}

pub fn time_of_day(hour: u32, minute: u32, half: HalfDay) -> Option<Figure> {
    let certain = half != HalfDay::Unsaid || !(1..=12).contains(&hour);
    let hour = match half {
        HalfDay::Morning | HalfDay::Night if hour == 12 => 0,
        HalfDay::Night if (5..12).contains(&hour) => hour + 12,
        HalfDay::Afternoon if hour < 12 => hour + 12,
        _ => hour,
    };
    (hour <= 24 && minute < 60).then(|| whole(hour % 24 * 60 + minute, Kind::Time { certain }))
}

/// Reads a bare whole number as an hour, a day, a decade or a year where its neighbours say so. Tokens before `free`
/// belong to another figure.
pub fn place(line: &Line, found: Found, free: usize) -> Option<Found> {
    // The one of `in May a year ago` is no day.
    let value = found.figure.plain().filter(|_| found.figure.form != Form::Implied)?;
    let is_cardinal = found.figure.kind == Kind::Amount;
    let placed = |figure: Figure, from, to| Found::new(Figure { form: found.figure.form, ..figure }, from, to);
    if is_cardinal && let Some((half, end)) = clock(line, found.to) {
        // `0930 GMT`.
        let has_minutes = matches!(line.digits(found.from), Some((_, 3..)));
        let (hour, minute) = if has_minutes { (value / 100, value % 100) } else { (value, 0) };
        if let Some(time) = time_of_day(hour, minute, half_of(line, found.from, half)) {
            return Some(placed(time, found.from, end));
        }
    }
    if let Some((month, start)) = month_before(line, found.from).filter(|&(_, start)| start >= free)
        && let Some(day) = day(value, month).filter(|_| line.language.month_first && !is_measured(line, found.to))
    {
        // `In March 15 people died`.
        let may_count = line.before(start, Meaning::In).is_some() && is_cardinal && line.is_content(found.to);
        return Some(placed(day, start, found.to).or(may_count.then_some(found.figure)));
    }
    if let Some((month, end)) = month_after(line, found.to)
        && let Some(day) = day(value, month)
    {
        return Some(placed(day, found.from, end));
    }
    is_cardinal.then(|| decade(line, found, value))?
}

fn is_measured(line: &Line, at: usize) -> bool {
    line.after(at, Meaning::Unit(&PERCENT)).is_some()
        || line.find_next(at, pick!(Meaning::Scale(_) | Meaning::Group(_) => ())).is_some()
}

fn month_before(line: &Line, at: usize) -> Option<(u32, usize)> {
    let at = line.before(at, Meaning::The).unwrap_or(at);
    let named = line.find_before(at, pick!(Meaning::Month(month) => month.into()));
    named.or_else(|| {
        // Pages glue a label to a date: `SoccerMay 1`.
        let word = line.written(at.checked_sub(1)?);
        let tail = &word[word.rfind(char::is_uppercase).filter(|&start| start > 0)?..];
        let month = line.language.lexicon().meanings_of(tail).find_map(pick!(Meaning::Month(month) => month.into()));
        Some((month?, at - 1))
    })
}

fn month_after(line: &Line, at: usize) -> Option<(u32, usize)> {
    let at = at + usize::from(line.language.capitalises_nouns && line.is_sign(at, '.'));
    let at = line.after(at, Meaning::Of).unwrap_or_else(|| line.past_hyphen(at));
    line.find_next(at, pick!(Meaning::Month(month) => month.into()))
}

fn decade(line: &Line, found: Found, value: u32) -> Option<Found> {
    if !value.is_multiple_of(10) || !(YEARS.contains(&value) || (20..100).contains(&value)) {
        return None;
    }
    let decade = whole(value, Kind::Decade);
    match line.after(found.to, Meaning::DecadeEnding).filter(|_| line.touches(found.to)) {
        Some(end) => {
            // `30s` is as often seconds.
            let unit = line.find(found.to, pick!(Meaning::Unit(unit) => unit)).map(|(unit, _)| unit);
            Some(Found::new(decade, found.from, end).or((value < 100).then_some(Figure { unit, ..found.figure })))
        }
        None if line.before(found.from, Meaning::DecadeBefore).is_some() => {
            Some(Found { figure: decade, ..found }.or(Some(found.figure)))
        }
        None => None,
    }
}

/// Reads an amount that has turned out to have no unit as a year or an age, or also as an hour.
pub fn refine(line: &Line, found: Found, free: usize) -> Found {
    let figure = found.figure;
    let is_hours = figure.unit == Some(&HOUR) && figure.precision == 0;
    // `a las diez y media`.
    if figure.form == Form::Words
        && figure.value.fract() == Decimal::new(5, 1)
        && let Some(hour) = figure.value.to_u32().filter(|_| figure.unit.is_none())
        && line.before(found.from, Meaning::At).is_some()
    {
        return found.or(time_of_day(hour, 30, clock(line, found.to).map_or(HalfDay::Unsaid, |(half, _)| half)));
    }
    let Some(value) = Figure { unit: figure.unit.filter(|_| !is_hours), ..figure }.plain() else { return found };
    if figure.kind != Kind::Amount || figure.form == Form::Implied {
        return found;
    }
    let is_at = line.before(found.from, Meaning::At).is_some() && (is_hours || !line.is_content(found.to));
    if is_at || (is_hours && line.written(found.to - 1) == "h") {
        return found.or(time_of_day(value, 0, HalfDay::Unsaid).map(|time| Figure { form: figure.form, ..time }));
    }
    // `en los 90`. English has an ending for that, and `of the 90` counts.
    let opens = line
        .before(found.from, Meaning::The)
        .filter(|_| !line.language.month_first)
        .filter(|&the| line.before(the, Meaning::In).or(line.before(the, Meaning::Of)).is_some());
    if opens.is_some() && !is_hours && value >= 20 && value.is_multiple_of(10) && !line.is_content(found.to) {
        return found.or(Some(whole(value, Kind::Decade)));
    }
    if is_hours || figure.form != Form::Digits {
        return found;
    }
    let before = found.from.wrapping_sub(1);
    if YEARS.contains(&value) {
        let counts = line.is_content(found.to) && !line.is_capitalised(found.to);
        let after_date =
            line.before(found.from, Meaning::Of).unwrap_or(found.from - usize::from(line.is_sign(before, ',')));
        let is_dated =
            month_before(line, after_date).is_some() || month_before(line, after_date.saturating_sub(1)).is_some();
        let certain = is_dated || (line.before(found.from, Meaning::In).is_some() && !counts && value >= 1500);
        if certain || !(value < 1500 || value.is_multiple_of(100) && (counts || figure.hedge.is_some())) {
            let named =
                line.find_before(after_date, pick!(Meaning::Month(month) => month)).filter(|&(_, start)| start >= free);
            let (month, from) = (named.map(|(month, _)| month), named.map_or(found.from, |(_, start)| start));
            // `05/2019`.
            let in_digits = line
                .joined(before, '/')
                .and(line.digits(before.wrapping_sub(1)))
                .filter(|&(month, _)| (1..=12).contains(&month));
            let month = month.or(in_digits.map(|(month, _)| month as u8));
            return Found {
                figure: Figure { kind: Kind::Year { certain }, month, hedge: None, ..figure },
                from,
                ..found
            };
        }
    }
    if line.is_sign(before, '\'')
        && !line.touches(before)
        && line.digits(found.from).is_some_and(|(_, count)| count == 2)
    {
        return found.or(Some(whole(century_of(value), Kind::Year { certain: true })));
    }
    let is_set_off = value < 120
        && line.is_sign(before, ',')
        && line.is_capitalised(before.wrapping_sub(1))
        && [',', '.', ')', ';'].iter().any(|&sign| line.is_sign(found.to, sign));
    if is_set_off || line.before(found.from, Meaning::Aged).is_some() {
        return Found { figure: Figure { unit: Some(&YEAR), ..figure }, ..found }.or(is_set_off.then_some(figure));
    }
    found
}
