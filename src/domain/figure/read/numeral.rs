//! The value of digits and their separators.

use rust_decimal::Decimal;
use unicode_normalization::char::decompose_compatible;

use super::figure::{Figure, Form, Kind};
use super::line::{Line, pick};
use crate::domain::figure::language::Meaning;
use crate::domain::figure::token::{self, Class, Gap};

/// More digits than this are an identifier.
const MOST_DIGITS: usize = 21;

/// The decimal mark that most of the unambiguous numbers of `text` use.
pub fn decimal_mark(text: &str) -> Option<char> {
    let bytes = text.as_bytes();
    let mut lead_of_points = 0_i64;
    for at in memchr::memchr2_iter(b'.', b',', bytes) {
        let before = bytes[..at].iter().rev().take(5).take_while(|byte| byte.is_ascii_digit()).count();
        let after = bytes[at + 1..].iter().take(4).take_while(|byte| byte.is_ascii_digit()).count();
        if before == 0 || after == 0 {
            continue;
        }
        let goes_on =
            bytes.get(at + 1 + after) == Some(&bytes[at]) && bytes.get(at + 2 + after).is_some_and(u8::is_ascii_digit);
        let went_before = at > before && bytes[at - before - 1] == bytes[at];
        let vote = if bytes[at] == b'.' { 1 } else { -1 };
        match after {
            3 if goes_on => lead_of_points -= vote,
            1 | 2 if !goes_on && !went_before => lead_of_points += vote,
            _ => {}
        }
    }
    (lead_of_points != 0).then_some(if lead_of_points > 0 { '.' } else { ',' })
}

/// The number whose digits begin at `at`, and where it ends. `None` if they spell no number, as in `1.2.3`.
pub fn read(line: &Line, at: usize, is_money: bool) -> Option<(Figure, usize)> {
    if let Some((value, end)) = fraction(line, at) {
        return Some((Figure::new(value, Kind::Amount, Form::Digits), end));
    }
    if line.is_sign(at, '.') {
        return Some((
            Figure::new(decimal(line, at + 1, at + 2, length(line, at + 1))?, Kind::Amount, Form::Digits),
            at + 2,
        ));
    }
    let (mut end, mark, groups) = thousands(line, at);
    // Spanish handwriting raises the comma: `3'5`.
    let points = if line.language.month_first { &['.', ','][..] } else { &['.', ',', '\''] };
    let point = points.iter().copied().find(|&point| Some(point) != mark && is_joined(line, end, point));
    let mut places = 0;
    if let Some(point) = point {
        if !is_joined(line, end + 2, point) {
            (places, end) = (length(line, end + 1), end + 2);
        } else if point == '.' {
            return None;
        }
    } else if mark == Some('.') && is_joined(line, end, '.') {
        return None;
    }
    // `1,2,3` is a list, whose middle must not be read as `2,3`.
    if groups == 0 && point == Some(',') && at >= 2 && is_joined(line, at - 1, ',') && line.is(at - 2, Class::Digits) {
        (places, end) = (0, at + 1);
    }
    let mut form = Form::Digits;
    if groups == 1 && places == 0 {
        let digits = decimal(line, at, end, 0)?.mantissa() as u32;
        form = Form::Grouped(digits);
        if mark.is_some_and(|mark| marks_decimals(line, mark, digits, is_money || is_priced(line, end))) {
            places = 3;
        }
    }
    let mut figure = Figure::new(decimal(line, at, end, places)?, Kind::Amount, form);
    if let Some((part, after)) = fraction(line, end).filter(|_| places == 0 && line.gap(end) <= Gap::Space) {
        (figure, end) = (Figure::new(figure.value + part, Kind::Amount, Form::Digits), after);
    }
    Some(with_exponent(line, figure, at, end).unwrap_or((figure, end)))
}

/// Where the groups of thousands end, the mark between them, and how many follow the first.
fn thousands(line: &Line, at: usize) -> (usize, Option<char>, usize) {
    let (mut end, mut groups) = (at + 1, 0);
    if length(line, at) > 3 || line.digits(at).is_some_and(|(value, _)| value == 0) {
        return (end, None, 0);
    }
    let mark = [',', '.', '\''].into_iter().find(|&mark| is_joined(line, end, mark));
    let is_group = |at: usize| match mark {
        // In India the groups before the last are pairs: 12,34,567.
        Some(',') => {
            let last = (at..).step_by(2).take(4).find(|&at| !is_joined(line, at, ',') || length(line, at + 1) != 2);
            last.is_some_and(|last| is_joined(line, last, ',') && length(line, last + 1) == 3)
        }
        Some(mark) => is_joined(line, at, mark) && length(line, at + 1) == 3,
        None => matches!(line.gap(at), Gap::Binding | Gap::Space) && length(line, at) == 3 && !is_model(line, at),
    };
    while groups < MOST_DIGITS && is_group(end) {
        end += if mark.is_some() { 2 } else { 1 };
        groups += 1;
    }
    (end, mark.filter(|_| groups > 0), groups)
}

/// The `737` of `12 737 MAX` or `3 100-metre races` begins something new.
fn is_model(line: &Line, at: usize) -> bool {
    let next = line.written(at + 1);
    let is_acronym = next.len() > 1 && next.chars().all(|c| c.is_ascii_uppercase()) && !line.is_in_table(at + 1);
    let is_compound = line.past_hyphen(at + 1) > at + 1 && line.language.decimal_mark == '.';
    line.gap(at) == Gap::Space && !line.written(at).starts_with('0') && (is_acronym || is_compound)
}

/// One mark before exactly three digits. The document's habit decides, then its language.
fn marks_decimals(line: &Line, mark: char, digits: u32, is_money: bool) -> bool {
    let by_language = line.language.decimal_mark;
    // Where the comma is the decimal mark, writers borrow English groups; nobody pads a price to three decimals.
    let looks_grouped = if by_language == ',' { is_money || digits.is_multiple_of(10) } else { mark == ',' };
    mark == line.decimal_mark.unwrap_or(by_language) && !looks_grouped
}

fn is_priced(line: &Line, end: usize) -> bool {
    let unit = line.find_next(end, pick!(Meaning::Unit(unit) | Meaning::Currency(unit) => unit));
    unit.is_some_and(|(unit, _)| unit.dimension == crate::domain::figure::unit::Dimension::Money)
}

/// `½`, or a small proper fraction such as `3/4`.
pub fn fraction(line: &Line, at: usize) -> Option<(Decimal, usize)> {
    let (above, below, end) = if line.is(at, Class::Sign) {
        let mut parts = Vec::new();
        line.written(at)
            .chars()
            .filter(|c| c.is_numeric())
            .for_each(|c| decompose_compatible(c, |part| parts.push(part)));
        let [above, '⁄', below] = parts[..] else { return None };
        (above.to_digit(10)?, below.to_digit(10)?, at + 1)
    } else {
        let (below, 1) = line.joined(at + 1, '/')? else { return None };
        let (above, 1) = line.digits(at)? else { return None };
        let goes_on = ['/', '.', ','].into_iter().any(|sign| is_joined(line, at + 3, sign));
        (above, Some(below).filter(|below| !goes_on && [2, 3, 4, 8].contains(below))?, at + 3)
    };
    (0 < above && above < below).then(|| ((Decimal::from(above) / Decimal::from(below)).round_dp(3).normalize(), end))
}

/// `1.5e6`, `3 × 10⁸`, `3 x 10^8`, `10⁸`.
fn with_exponent(line: &Line, figure: Figure, start: usize, end: usize) -> Option<(Figure, usize)> {
    let signed = |at: usize| {
        let skip = usize::from(line.is_sign(at, '-') || line.is_sign(at, '+'));
        let (power, _) = line.digits(at + skip).filter(|_| line.touches(at) && line.touches(at + skip))?;
        Some((line.is_sign(at, '-'), power, at + skip + 1))
    };
    let power_of_ten = |at: usize| {
        if line.written(at) != "10" {
            return None;
        }
        if line.is_sign(at + 1, '^') {
            return signed(at + 2);
        }
        let raised = line.written(at + 1);
        let power = raised.chars().filter_map(token::digit).take(3).fold(0, |power, it| power * 10 + u32::from(it));
        line.is(at + 1, Class::Raised).then_some((raised.starts_with('⁻'), power, at + 2))
    };
    let (figure, (is_negative, power, end)) = match line.written(end) {
        "e" | "E" if line.touches(end) => {
            (figure, signed(end + 1).filter(|&(.., end)| !(line.touches(end) && line.is(end, Class::Word)))?)
        }
        "×" | "x" | "·" => (figure, power_of_ten(end + 1)?),
        _ => (Figure { value: Decimal::ONE, ..figure }, power_of_ten(start)?),
    };
    if !is_negative {
        return Some((figure.scaled(power.try_into().ok()?)?, end));
    }
    let mut value = figure.value;
    value.set_scale(value.scale() + power).ok()?;
    Some((Figure::new(value, Kind::Amount, Form::Digits), end))
}

fn is_joined(line: &Line, at: usize, sign: char) -> bool {
    line.is_sign(at, sign) && line.touches(at) && line.touches(at + 1) && line.is(at + 1, Class::Digits)
}

fn length(line: &Line, at: usize) -> usize {
    if line.is(at, Class::Digits) { line.written(at).chars().filter_map(token::digit).count() } else { 0 }
}

/// All the digits from `from` to `to`, of which the last `places` are decimals.
fn decimal(line: &Line, from: usize, to: usize, places: usize) -> Option<Decimal> {
    let mut digits = line.span(from, to).of(line.text).chars().filter_map(token::digit);
    let mantissa = digits.by_ref().take(MOST_DIGITS).fold(0_i128, |value, digit| value * 10 + i128::from(digit));
    let left_out = digits.count();
    Decimal::try_from_i128_with_scale(mantissa, places.checked_sub(left_out)?.try_into().ok()?).ok()
}
