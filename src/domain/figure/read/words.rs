//! Numbers in words, and the scale words that may follow any number.

use rust_decimal::Decimal;
use text2num::LangInterpreter;
use text2num::digit_string::DigitString;
use text2num::error::Error;

use super::figure::{Figure, Form, Kind};
use super::line::{Line, pick};
use crate::domain::figure::language::{Hedge, Meaning};
use crate::domain::figure::token::{Class, Gap};
use crate::domain::figure::unit::{Dimension, SECOND};

const HALF: Decimal = Decimal::from_parts(5, 0, 0, false, 1);

/// The number whose first word is at `at`, before any scale word, and where it ends.
pub fn read(line: &Line, at: usize) -> Option<(Figure, usize)> {
    let amount = |value: Decimal, form, end| Some((Figure::new(value, Kind::Amount, form), end));
    let multiplies =
        |end| line.find_next(line.past_hyphen(end), pick!(Meaning::Scale(_) | Meaning::Group(_) => ())).is_some();
    let measures = |end| {
        let unit = line.find_next(line.past_hyphen(end), pick!(Meaning::Unit(unit) => unit.dimension));
        unit.filter(|_| line.written(line.past_hyphen(end)).len() > 2).map(|(dimension, _)| dimension)
    };
    for (meaning, end) in line.meanings(at) {
        match meaning {
            Meaning::Number(value) => return amount(value.into(), Form::Words, end),
            Meaning::HalfPast(value) => return amount(Decimal::from(value) + HALF, Form::Words, end),
            Meaning::One if multiplies(end) => return amount(Decimal::ONE, Form::Words, end),
            Meaning::One if measures(end) == Some(Dimension::Share) => return amount(Decimal::ONE, Form::Words, end),
            // `a second quake` is no length of time.
            Meaning::One if line.after(end, Meaning::Unit(&SECOND)).is_some() => {}
            Meaning::One if measures(end).is_some() => return amount(Decimal::ONE, Form::Implied, end),
            Meaning::Half if multiplies(end) => return amount(HALF, Form::Words, end),
            Meaning::Half if measures(end).is_some() => return amount(HALF, Form::Implied, end),
            // `millón y medio`, `año y medio`: the one is left unsaid.
            Meaning::Scale(_) if line.after(end, Meaning::AndAHalf).is_some() => {
                return amount(Decimal::ONE, Form::Words, at);
            }
            Meaning::Unit(_) if line.after(end, Meaning::AndAHalf).is_some() => {
                return amount(Decimal::ONE, Form::Implied, at);
            }
            _ => {}
        }
    }
    let (mut figure, mut end) = compound(line, at).filter(|_| line.before(at, Meaning::Several).is_none())?;
    if let Some(mut next) = line.after(end, Meaning::Point) {
        let mut decimals = String::new();
        while let Some((part, after)) =
            compound(line, next).filter(|(part, _)| part.kind == Kind::Amount && decimals.len() < 6)
        {
            decimals.push_str(&part.value.to_string());
            (next, end) = (after, after);
        }
        figure = Figure::new(
            format!("{}.{decimals}", figure.value).trim_end_matches('.').parse().ok()?,
            figure.kind,
            Form::Words,
        );
    }
    Some((figure, end))
}

/// The longest run of words that the speller takes for one number. It stops before a scale word.
pub fn compound(line: &Line, at: usize) -> Option<(Figure, usize)> {
    let lexicon = line.language.lexicon();
    if !line.is(at, Class::Word) || !lexicon.may_be_number(&line.tokens[at]) {
        return None;
    }
    let (mut digits, mut found, mut next) = (DigitString::new(), None, at);
    while line.is(next, Class::Word) && (next == at || line.gap(next) != Gap::Break) {
        let stops = |meaning| match meaning {
            Meaning::Idiom | Meaning::AndAHalf => Some(()),
            Meaning::Scale(_) if next > at => Some(()),
            _ => None,
        };
        if line.find(next, stops).is_some() {
            break;
        }
        let word = line.written(next).to_lowercase();
        match lexicon.speller.apply(&word, &mut digits) {
            Ok(()) if digits.len() < 16 => found = Some((digits.parse(), digits.is_ordinal(), next + 1)),
            Err(Error::Incomplete) => {}
            _ => break,
        }
        // Zeros are read one by one, as in `point zero five`.
        if digits.is_null() {
            break;
        }
        next = line.past_hyphen(next + 1);
    }
    let (value, is_ordinal, end) = found?;
    Some((Figure::new(value.into(), if is_ordinal { Kind::Ordinal } else { Kind::Amount }, Form::Words), end))
}

/// Takes in what multiplies a number or adds to it: `3.5 million`, `two dozen`, `dos millones trescientos mil`.
pub fn multiplied(line: &Line, figure: Figure, end: usize) -> (Figure, usize) {
    let (mut figure, mut end) = and_a_half(line, figure, end);
    if let Some((size, after)) = line.find_next(line.past_hyphen(end), pick!(Meaning::Group(size) => size))
        && let Some(value) = figure.value.checked_mul(size.into())
    {
        // Where `una veintena` is no exact count, `a hundred` is.
        let hedge = (!line.language.month_first).then_some(Hedge::About);
        (figure, end) = (Figure { value: value.normalize(), precision: 0, hedge, ..figure }, after);
    }
    let scale_at = |at| line.find_next(line.past_hyphen(at), pick!(Meaning::Scale(scale) => scale));
    let mut last = 0;
    while let Some((scale, after)) = scale_at(end).filter(|&(scale, _)| scale > last) {
        let Some(scaled) = figure.scaled(scale) else { break };
        (figure, end) = and_a_half(line, scaled, after);
        last = scale;
        // What follows in words is the rest of the same number, if it is smaller than this scale.
        while figure.form == Form::Words
            && let Some((rest, after)) = remainder(line, end)
        {
            let (rest, after) = match scale_at(after).filter(|&(scale, _)| scale < last) {
                Some((scale, after)) => (rest.scaled(scale).unwrap_or(rest), after),
                None => (rest, after),
            };
            let sum = figure.value.checked_add(rest.value).filter(|_| rest.magnitude() < figure.step());
            let Some(value) = sum else { break };
            (figure, end) = (Figure { value, precision: rest.precision, scale: rest.scale, ..figure }, after);
        }
    }
    (figure, end)
}

fn remainder(line: &Line, at: usize) -> Option<(Figure, usize)> {
    let joined = line.after(at, Meaning::And).and_then(|next| compound(line, next));
    // `between two million and three million` is two numbers.
    let joined = joined.filter(|&(_, end)| line.find_next(end, pick!(Meaning::Scale(scale) => scale)).is_none());
    compound(line, at).or(joined).filter(|(rest, _)| rest.kind == Kind::Amount && line.gap(at) != Gap::Break)
}

pub fn and_a_half(line: &Line, figure: Figure, end: usize) -> (Figure, usize) {
    let added = line.after(end, Meaning::AndAHalf).and_then(|after| {
        let half = Figure::new(HALF, Kind::Amount, Form::Words).scaled(figure.scale)?;
        Some((Figure { value: figure.value.checked_add(half.value)?, precision: half.precision, ..figure }, after))
    });
    added.unwrap_or((figure, end))
}

/// The `XIX` of `siglo XIX` or `XIXe siècle`.
pub fn roman_century(line: &Line, at: usize) -> Option<Figure> {
    let word = line.written(at);
    if !word.starts_with(['I', 'V', 'X']) {
        return None;
    }
    let numeral =
        Some(word.trim_end_matches(['e', 'è', 'm', 'ᵉ'])).filter(|_| line.written(at + 1).starts_with("siècle"));
    let numeral = numeral.or_else(|| line.before(at, Meaning::Century).map(|_| word))?;
    let units = numeral.trim_start_matches('X');
    let tens = numeral.len() - units.len();
    let units = ["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"].iter().position(|it| *it == units)?;
    Some(Figure::new((10 * tens + units).into(), Kind::Ordinal, Form::Words))
}
