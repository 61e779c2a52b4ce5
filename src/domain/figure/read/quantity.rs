//! What stands round a number: its sign, currency, scale, unit and hedge.

use super::figure::{Figure, Form, Kind, Sign};
use super::line::{Line, pick};
use super::{Found, calendar, words};
use crate::domain::figure::language::{Hedge, Meaning};
use crate::domain::figure::token::{Class, Gap};
use crate::domain::figure::unit::{self, Dimension, Unit};

/// How many tokens from a number a word such as "fell" still speaks of it.
const REACH_OF_A_FALL: usize = 12;
/// In bytes. A longer word is not taken apart.
const LONGEST_NOUN: usize = 40;

/// The currency that stands before the number at `at`, and where it begins.
pub fn currency_before(line: &Line, at: usize, free: usize) -> Option<(&'static Unit, usize)> {
    // `$-40`, `USD -40` and `$(40)`.
    let is_between = |sign: usize| line.is_sign(sign, '-') || line.is_sign(sign, '(') && line.touches(sign);
    let at = at - usize::from(line.touches(at) && is_between(at - 1));
    line.find_before(at, pick!(Meaning::Currency(unit) => unit)).filter(|&(_, start)| start >= free)
}

/// Completes the bare number `found`. Tokens before `free` belong to another figure.
pub fn complete(line: &Line, mut found: Found, free: usize) -> Found {
    let number = found.from;
    if let Some((currency, start)) = currency_before(line, number, free) {
        (found.figure.unit, found.from) = (Some(currency), start);
    } else if let Some(end) = ordinal_ending(line, &found) {
        (found.figure.kind, found.to) = (Kind::Ordinal, end);
    }
    if let Some(placed) = calendar::place(line, found, free) {
        return placed;
    }
    if found.figure.kind == Kind::Ordinal {
        // Keyboards that have the ordinal's ring use it for degrees too.
        let degrees = Figure { kind: Kind::Amount, unit: Some(&unit::DEGREE), ..found.figure };
        return found.or(line.is_sign(found.to - 1, 'º').then_some(degrees));
    }
    (found.figure, found.to) = words::multiplied(line, found.figure, found.to);
    found.figure.sign = sign(line, &mut found, number, free);
    found.figure.hedge = hedge_before(line, found.from).or(found.figure.hedge);
    if line.is_sign(found.to, '+') && line.touches(found.to) && !line.is(found.to + 1, Class::Digits) {
        (found.figure.hedge, found.to) = (Some(Hedge::Over), found.to + 1);
    }
    // Accounts put a loss in brackets: `$(4) million`.
    if line.is_sign(number.wrapping_sub(1), '(') && line.is_sign(found.to, ')') && found.from < number {
        (found.figure, found.to) =
            words::multiplied(line, Figure { sign: Sign::Falling, ..found.figure }, found.to + 1);
    }
    found = with_unit(line, with_scale_letter(line, found));
    found.figure.counts = found.figure.unit.is_none() && names_things(line, found.to);
    found.figure.is_headcount = line.after(found.to, Meaning::People).is_some();
    if line.after(number, Meaning::Fortnight).is_some() {
        found = found.or(Some(Figure { unit: Some(&unit::DAY_OF_A_FORTNIGHT), ..found.figure }));
    }
    if line.after(found.to, Meaning::BelowZero).is_some() {
        found.figure.sign = Sign::Minus;
    }
    if let Some((hedge, _)) = line.find_next(found.to, pick!(Meaning::TrailingHedge(hedge) => hedge)) {
        found.figure.hedge.get_or_insert(hedge);
    }
    if found.alternative.is_some() { found } else { calendar::refine(line, found, free) }
}

/// Whether the word at `at` names things that are counted, and not measured.
fn names_things(line: &Line, at: usize) -> bool {
    let word = line.written(at);
    // `Dienstjahre` and `Höhenmeter` measure, as their last part does.
    let is_unit = |(cut, _)| line.language.lexicon().meanings_of(&word[cut..]).any(|it| matches!(it, Meaning::Unit(_)));
    let is_plural = if line.is_in_table(at) {
        line.is_irregular_plural(at)
    } else if line.language.capitalises_nouns {
        let is_noun = line.gap(at) != Gap::Break && line.is_capitalised(at) && word.len() < LONGEST_NOUN;
        is_noun && word.ends_with(['e', 'n', 'r']) && !word.char_indices().any(is_unit)
    } else {
        line.is_plural(at)
    };
    is_plural && line.find_next(at + 1, pick!(Meaning::Unit(_) => ())).is_none()
}

fn ordinal_ending(line: &Line, found: &Found) -> Option<usize> {
    let value = found.figure.plain().filter(|_| line.touches(found.to))?;
    // `20ºC`, `5A`.
    let is_unit = || line.find(found.to, pick!(Meaning::Unit(_) => ())).is_some();
    let written = line.after(found.to, Meaning::OrdinalEnding).filter(|_| !is_unit());
    // `der 65. Minute`, but not a sentence that ends in a number.
    let is_dotted = line.language.capitalises_nouns
        && line.is_sign(found.to, '.')
        && line.before(found.from, Meaning::Function).is_some()
        && line.is_content(found.to + 1);
    written.or((is_dotted && value < 1000).then_some(found.to + 1))
}

fn sign(line: &Line, found: &mut Found, number: usize, free: usize) -> Sign {
    if number > found.from && line.is_sign(number - 1, '-') {
        return Sign::Minus;
    }
    let before = found.from.wrapping_sub(1);
    let opens =
        |at: usize| !line.touches(at) || ['(', '[', ':', '=', '~', '/'].iter().any(|&it| line.is_sign(at - 1, it));
    // After a number, `30 -50` is a range.
    if found.from > free
        && line.touches(found.from)
        && opens(before)
        && (before > free || free == 0 || line.gap(before) == Gap::Break)
    {
        let sign = match line.written(before) {
            "+" => Sign::Plus,
            // At the start of a line it may be a bullet, and a long dash may be punctuation.
            "-" if before == 0 && line.is_content(found.to) && !line.is_in_table(found.to) => Sign::Falling,
            "–" => Sign::Falling,
            _ if line.is_sign(before, '-') => Sign::Minus,
            _ => Sign::None,
        };
        if sign != Sign::None {
            found.from = before;
            return sign;
        }
    }
    if line.before(found.from, Meaning::Minus).is_some() {
        return Sign::Minus;
    }
    let mut near = found.from.saturating_sub(REACH_OF_A_FALL)..found.to + REACH_OF_A_FALL / 2 + 1;
    if near.any(|at| line.after(at, Meaning::Fall).is_some()) { Sign::Falling } else { Sign::None }
}

fn hedge_before(line: &Line, at: usize) -> Option<Hedge> {
    let before = |at| line.find_before(at, pick!(Meaning::Hedge(hedge) => hedge));
    before(at).or_else(|| before(line.before(at, Meaning::The)?)).map(|(hedge, _)| hedge)
}

/// `$5m` and `5 M€` are millions; `5m` alone is millions or metres.
fn with_scale_letter(line: &Line, found: Found) -> Found {
    let Some((scale, end)) = line.find_next(found.to, pick!(Meaning::ScaleLetter(scale) => scale)) else {
        return found;
    };
    let unit_end = line.find(found.to, pick!(Meaning::Unit(_) => ())).map(|((), end)| end);
    let runs_on = line.touches(end) && (line.is(end, Class::Digits) || line.is_sign(end, '&'));
    let Some(scaled) = found.figure.scaled(scale).filter(|_| found.figure.scale == 0 && !runs_on) else { return found };
    let scaled = Found { figure: scaled, to: end, ..found };
    let is_money = found.figure.unit.is_some() || with_unit(line, scaled).figure.dimension() == Some(Dimension::Money);
    let is_capital = line.is_capitalised(found.to);
    match unit_end {
        _ if is_money => scaled,
        Some(unit_end) if unit_end > end => found,
        Some(_) if line.touches(found.to) && !is_capital => scaled.or(Some(with_unit(line, found).figure)),
        _ if line.touches(found.to) && (is_capital || scale == 3) => scaled,
        _ if is_capital && scale == 6 => scaled,
        _ => found,
    }
}

fn with_unit(line: &Line, mut found: Found) -> Found {
    if found.alternative.is_some() {
        return found;
    }
    // `dos millones de euros`.
    let at = line.after(found.to, Meaning::Of).filter(|_| found.figure.scale > 0 && !line.language.month_first);
    let at = at.unwrap_or_else(|| line.past_hyphen(found.to));
    let mut units = line.meanings(at).filter_map(|(meaning, end)| match meaning {
        Meaning::Unit(unit) | Meaning::Currency(unit) => Some((unit, end)),
        Meaning::Suffix(unit) if line.touches(at) => Some((unit, end)),
        _ => None,
    });
    let Some((unit, end)) = units.next().filter(|&(unit, end)| belongs(line, &found, unit, at, end)) else {
        return found;
    };
    found.to = end;
    if found.figure.unit.is_none_or(|currency| *currency == unit::DOLLAR && unit.may_be(currency)) {
        found.figure.unit = Some(unit);
        (found.figure, found.to) = words::and_a_half(line, found.figure, end);
        // Pounds are money or weight.
        let other = units.find(|&(other, other_end)| other_end == end && other != unit && line.written(at).len() > 4);
        found = found.or(other.map(|(other, _)| Figure { unit: Some(other), ..found.figure }));
    }
    found
}

/// Whether the unit from `at` to `end` is this number's.
fn belongs(line: &Line, found: &Found, unit: &Unit, at: usize, end: usize) -> bool {
    let is_letter = end == at + 1 && line.is(at, Class::Word) && line.written(at).len() == 1;
    let is_prefix = line.is(end, Class::Digits)
        && (line.touches(end) || !line.touches(at) && found.figure.plain().is_some_and(|it| it > 1900));
    let is_currency = line.find(at, pick!(Meaning::Currency(_) => ())).is_some();
    let is_elision =
        is_letter && line.touches(end) && (line.is_sign(end, '\'') || line.is_sign(end, '-') && !line.touches(at));
    let is_initial = is_letter && line.is_capitalised(at) && !line.touches(at);
    // `12 V8 engines`, `12 A roads`, `40 bar owners`.
    let is_word = matches!(line.written(at), "A" | "bar") && !line.touches(at);
    let begins_name = is_initial && line.is(end, Class::Digits) && line.touches(end) || is_word && line.is_content(end);
    // `F-35A`, but not the range `12V-24V`.
    let hyphen = found.from.wrapping_sub(1);
    let is_model = line.is_sign(hyphen, '-') && line.touches(hyphen) && line.is_capitalised(hyphen.wrapping_sub(1));
    let ends_name = is_letter
        && line.is_capitalised(at)
        && is_model
        && !(line.touches(hyphen - 1) && line.is(hyphen - 2, Class::Digits));
    // In `the 2019 season`, `2018 year` or `2019 A. Smith`, four digits date what follows; `5G` is no weight.
    let is_period = matches!(unit.dimension, Dimension::Calendar | Dimension::Duration) && line.written(at).len() > 2;
    let dates_it = (is_period || is_initial || is_word)
        && found.figure.form == Form::Digits
        && found.figure.plain().is_some_and(|value| (1900..2100).contains(&value) && value != 2000);
    let is_of_next = is_prefix && is_currency;

    line.gap(at) != Gap::Break
        && !is_of_next
        && !is_elision
        && !begins_name
        && !ends_name
        && !dates_it
        && !(is_letter && (found.figure.form == Form::Words || matches!(line.written(at), "G" | "S" | "H")))
        && found.figure.unit.is_none_or(|_| unit.dimension == Dimension::Money)
}
