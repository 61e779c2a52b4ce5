//! Numbers in words, and the scale words that may follow any number.

use rust_decimal::Decimal;
use text2num::LangInterpreter;
use text2num::digit_string::DigitString;
use text2num::error::Error;

use super::figure::{Figure, Form, Kind};
use super::line::{Line, pick};
use crate::domain::figure::language::{Hedge, Meaning};
use crate::domain::figure::token::{self, Class, Gap, mix};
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
            // `a hundred and fifty`.
            Meaning::One if line.after(end, Meaning::Group(100)).is_some() && compound(line, end).is_some() => {
                return compound(line, end);
            }
            Meaning::One if multiplies(end) => return amount(Decimal::ONE, Form::Words, end),
            Meaning::One if measures(end) == Some(Dimension::Share) => return amount(Decimal::ONE, Form::Words, end),
            // `a second quake` is no length of time.
            Meaning::One if line.after(end, Meaning::Unit(&SECOND)).is_some() => {}
            Meaning::One if measures(end).is_some() => return amount(Decimal::ONE, Form::Implied, end),
            Meaning::Half if multiplies(end) => return amount(HALF, Form::Words, end),
            Meaning::Half if measures(end).is_some() => return amount(HALF, Form::Implied, end),
            // `millón y medio`, `año y medio`: the one is left unsaid.
            Meaning::Scale(scale) if line.after(end, Meaning::AndAHalf).is_some() => {
                return Some(and_a_half(
                    line,
                    Figure::new(Decimal::ONE, Kind::Amount, Form::Words).scaled(scale)?,
                    end,
                ));
            }
            Meaning::Unit(_) if line.after(end, Meaning::AndAHalf).is_some() => {
                return amount(Decimal::ONE, Form::Implied, at);
            }
            _ => {}
        }
    }
    let Some((mut figure, mut end)) = compound(line, at).filter(|_| line.before(at, Meaning::Several).is_none()) else {
        // The `X` of `siglo X` comes here, since it is also a unit.
        return Some((roman_numeral(line, at)?, at + 1));
    };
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
        let word = token::spelling(line.written(next));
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
    while let Some((scale, after)) = scale_at(end).filter(|&(scale, _)| scale >= last) {
        let Some(scaled) = figure.scaled(scale) else { break };
        (figure, end) = and_a_half(line, scaled, after);
        last = scale;
        // What follows is the rest of the same number, if it is smaller than this scale.
        while let Some((rest, after)) = remainder(line, end, &figure) {
            let sum = figure.value.checked_add(rest.value).filter(|_| rest.magnitude() < figure.step());
            let Some(value) = sum else { break };
            (figure, end) = (Figure { value, precision: rest.precision, scale: rest.scale, ..figure }, after);
        }
    }
    (figure, end)
}

/// What may go on from `figure`, whose scale word ends at `at`.
fn remainder(line: &Line, at: usize, figure: &Figure) -> Option<(Figure, usize)> {
    let Figure { form, scale, .. } = *figure;
    let scale_at = |at| line.find_next(line.past_hyphen(at), pick!(Meaning::Scale(scale) => scale));
    let (rest, end) = if form == Form::Words {
        let joined = line.after(at, Meaning::And).and_then(|next| compound(line, next));
        // `between two million and three million` is two numbers.
        compound(line, at).or(joined.filter(|&(_, end)| scale_at(end).is_none_or(|(next, _)| next < scale)))?
    } else {
        // Mexican papers write `2 millones 300 mil 500`, but `2 millones 15 días después` is two numbers.
        let (value, _) = line.digits(at).filter(|&(_, length)| length <= 3 && !line.language.month_first)?;
        let stands_alone = ['.', ',', ':', '/'].iter().all(|&sign| line.joined(at + 1, sign).is_none());
        let is_next_part = scale == 3 || scale_at(at + 1).is_some();
        (stands_alone && is_next_part).then(|| (Figure::new(value.into(), Kind::Amount, form), at + 1))?
    };
    if rest.kind != Kind::Amount || line.gap(at) == Gap::Break {
        return None;
    }
    match scale_at(end).filter(|&(next, _)| next < scale) {
        Some((next, end)) => Some((rest.scaled(next)?, end)),
        None => Some((rest, end)),
    }
}

pub fn and_a_half(line: &Line, figure: Figure, end: usize) -> (Figure, usize) {
    let added = line.after(end, Meaning::AndAHalf).and_then(|after| {
        let half = Figure::new(HALF, Kind::Amount, Form::Words).scaled(figure.scale)?;
        Some((Figure { value: figure.value.checked_add(half.value)?, precision: half.precision, ..figure }, after))
    });
    added.unwrap_or((figure, end))
}

/// The `XIX` of `siglo XIX` or `XIXe siècle`. After a name, as in `Super Bowl LVIII`, it states only `Bowl 58`.
pub fn roman_numeral(line: &Line, at: usize) -> Option<Figure> {
    let word = line.written(at);
    if !word.starts_with(['I', 'V', 'X', 'L']) {
        return None;
    }
    let century = |numeral| Some(Figure::new(roman(numeral)?.into(), Kind::Ordinal, Form::Words));
    if line.written(at + 1).starts_with("siècle") && word != "Le" {
        return century(word.trim_end_matches(['e', 'è', 'm', 'r', 'ᵉ']));
    }
    if line.before(at, Meaning::Century).is_some() {
        return century(word);
    }
    // A single letter is more often an initial.
    let value = roman(word).filter(|_| word.len() > 1 && line.is_capitalised(at.wrapping_sub(1)))?;
    let mut name = mix(1, line.tokens[at - 1].key);
    token::split(&value.to_string(), 0, |digits| name = mix(name, digits.key));
    Some(Figure { name: Some(name), ..Figure::new(Decimal::ZERO, Kind::Name, Form::Implied) })
}

/// Up to 89. With a `C`, `D` or `M` it is more often an abbreviation.
fn roman(numeral: &str) -> Option<usize> {
    let (tens, units) = numeral.split_at(numeral.bytes().take_while(|letter| b"XL".contains(letter)).count());
    let tens = ["", "X", "XX", "XXX", "XL", "L", "LX", "LXX", "LXXX"].iter().position(|it| *it == tens)?;
    let units = ["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"].iter().position(|it| *it == units)?;
    Some(10 * tens + units)
}
