//! One quantity in several parts: `6 ft 2 in`, `1 hour 30 minutes`, `one in five`.

use rust_decimal::Decimal;

use super::figure::{Figure, Form, Kind};
use super::line::{Line, pick};
use super::{Found, quantity, words};
use crate::domain::figure::language::Meaning;
use crate::domain::figure::token::Gap;
use crate::domain::figure::unit::{self, Unit};

/// A unit, the one in which its remainder is written, and how many of those it has.
const SUBDIVISIONS: [(&Unit, &Unit, u32); 7] = [
    (&unit::FOOT, &unit::INCH, 12),
    (&unit::HOUR, &unit::MINUTE, 60),
    (&unit::MINUTE, &unit::SECOND, 60),
    (&unit::POUND, &unit::OUNCE, 16),
    (&unit::STONE, &unit::POUND, 14),
    (&unit::METRE, &unit::CENTIMETRE, 100),
    (&unit::EURO, &unit::CENT, 100),
];

/// Gives each part the whole as its other reading, so that either spelling states the other.
pub fn join(line: &Line, found: &mut [Found]) {
    // The first part of the quantity that ends at the last figure, and its sum so far.
    let mut open: Option<(usize, Figure)> = None;
    for index in 1..found.len() {
        let [first, second] = &mut found[index - 1..=index] else { continue };
        let so_far = open.take();
        let is_near = second.from <= first.to + 3 && (first.to..=second.from).all(|at| line.gap(at) != Gap::Break);
        if !is_near || first.figure.kind != Kind::Amount || second.figure.kind != Kind::Amount {
            continue;
        }
        let sum = subdivided(line, first, second, so_far.map(|(_, sum)| sum.value));
        let Some(whole) = sum.or_else(|| proportion(line, first, second)) else { continue };
        let start = so_far.map_or(index - 1, |(start, _)| start);
        let whole = Figure { hedge: found[start].figure.hedge, ..whole };
        found[start..=index].iter_mut().for_each(|part| part.alternative = Some(whole));
        open = sum.map(|sum| (start, sum));
    }
}

/// The sum in the unit of `second`. `so_far` is that of `first` and the parts before it.
fn subdivided(line: &Line, first: &mut Found, second: &mut Found, so_far: Option<Decimal>) -> Option<Figure> {
    let is_marked = line.touches(first.to) && ['\'', '′'].iter().any(|&sign| line.is_sign(first.to, sign));
    let is_height = is_marked && first.figure.plain().is_some_and(|feet| feet < 9) && line.language.month_first;
    let (larger, &(unit, part, parts)) = SUBDIVISIONS.iter().find_map(|row| {
        let larger = if is_height && *row.0 == unit::FOOT { Some(first.figure) } else { read_in(first, row.0) };
        Some((larger?, row))
    })?;
    let is_adjacent =
        second.from == first.to + usize::from(is_height || line.is_sign(first.to, '-') && *unit == unit::FOOT);
    let next = first.to + usize::from(line.is_sign(first.to, ','));
    let is_listed = line.after(next, Meaning::And).unwrap_or(next) == second.from;
    // Only `1 m 88` and `6 foot 2` leave the smaller unit out.
    let may_be_bare = *unit == unit::FOOT || !line.language.month_first && second.figure.magnitude() >= 10.0;
    let smaller = match second.figure.unit {
        Some(_) => read_in(second, part).filter(|_| is_adjacent || is_listed)?,
        None => Some(second.figure).filter(|it| is_adjacent && may_be_bare && !it.counts)?,
    };
    if larger.precision != 0 || smaller.value >= parts.into() {
        return None;
    }
    let value = so_far.unwrap_or(larger.value).checked_mul(parts.into())?.checked_add(smaller.value)?;
    (first.figure, second.figure) = (Figure { unit: Some(unit), ..larger }, Figure { unit: Some(part), ..smaller });
    Some(Figure { unit: Some(part), ..Figure::new(value, Kind::Amount, Form::Implied) })
}

/// The reading of `found` that has this unit: the pounds of `7 pounds 8 ounces` are no money.
fn read_in(found: &Found, unit: &Unit) -> Option<Figure> {
    let other = found.alternative.filter(|other| other.form != Form::Implied);
    std::iter::once(found.figure).chain(other).find(|figure| figure.unit == Some(unit))
}

fn proportion(line: &Line, first: &Found, second: &Found) -> Option<Figure> {
    let (above, below) = (first.figure.plain()?, second.figure.plain()?);
    let is_joined = line.after(first.to, Meaning::OutOf) == Some(second.from);
    (is_joined && above < below && [3, 4, 5, 10, 20, 100].contains(&below)).then(|| share(above, below))?
}

fn share(above: u32, below: u32) -> Option<Figure> {
    let per_cent = Decimal::from(100 * above).checked_div(below.into())?.round_dp(2).normalize();
    Some(Figure { unit: Some(&unit::PERCENT), ..Figure::new(per_cent, Kind::Amount, Form::Implied) })
}

/// `two thirds`, which is a share, or `a quarter of a million`, which is an amount.
pub fn fraction(line: &Line, at: usize, free: usize) -> Option<Found> {
    line.find(line.past_hyphen(at + 1), pick!(Meaning::Part(_) => ()))?;
    let counted = || words::compound(line, at).filter(|(count, _)| count.kind == Kind::Amount);
    let article = line.after(at, Meaning::One).map(|end| (1, end));
    let (above, end) = article.or_else(|| counted().and_then(|(count, end)| Some((count.plain()?, end))))?;
    let (below, end) = line.find_next(line.past_hyphen(end), pick!(Meaning::Part(below) => u32::from(below)))?;
    // Nobody says `two quarters` for a half.
    if above >= below || 2 * above == below {
        return None;
    }
    let part =
        Figure::new((Decimal::from(above) / Decimal::from(below)).round_dp(3).normalize(), Kind::Amount, Form::Implied);
    let of = line.after(end, Meaning::Of).unwrap_or(end);
    let whole = line.after(of, Meaning::One).unwrap_or(of);
    let is_quantity = line.written(whole).len() > 2
        && line.find_next(whole, pick!(Meaning::Scale(_) | Meaning::Unit(_) => ())).is_some();
    // `a third year` and `a fifth title` are ordinals.
    if is_quantity && (of > end || below == 4) {
        let mut found = quantity::complete(line, Found::new(part, at, whole), free);
        found.figure.form = if found.figure.scale > 0 { Form::Words } else { Form::Implied };
        return Some(found);
    }
    let ordinal = article.and(words::compound(line, end - 1)).map(|(it, _)| Figure { form: Form::Implied, ..it });
    // `for three quarters` counts them.
    let count = (below == 4 && above > 1 && of == end).then(|| Figure::new(above.into(), Kind::Amount, Form::Implied));
    (above > 1 || !line.is_content(end))
        .then_some(Found::new(share(above, below)?, at, end).or(ordinal.or(count).or(Some(part))))
}

/// German joins a number to its unit: `zwölfjährig`.
pub fn glued(line: &Line, at: usize) -> Option<Found> {
    let lexicon = line.language.lexicon();
    let may_be = line.language.capitalises_nouns && lexicon.may_be_number(&line.tokens[at]);
    let word = Some(line.written(at)).filter(|word| may_be && word.len() < 40)?.to_lowercase();
    word.char_indices().skip(3).find_map(|(cut, _)| {
        let (number, ending) = word.split_at(cut);
        let unit =
            lexicon.meanings_of(ending).find_map(pick!(Meaning::Unit(unit) => unit)).filter(|_| ending.len() > 2)?;
        let value = text2num::text2digits(number, &lexicon.speller).ok()?.parse().ok()?;
        Some(Found::new(Figure { unit: Some(unit), ..Figure::new(value, Kind::Amount, Form::Words) }, at, at + 1))
    })
}
