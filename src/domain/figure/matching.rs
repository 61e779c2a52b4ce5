//! Whether one figure states another, leaving aside what each is about.

use std::ops::RangeInclusive;

use serde::Serialize;

use super::language::Hedge;
use super::read::{Figure, Form, Kind, Sign};
use super::unit::{self, Dimension, Unit};

/// How a figure is stated, from the strictest way to the most lenient.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Match {
    Exact,
    /// The same digits in the same groups, with other separators.
    Separators,
    /// A decade, by a year in it.
    Decade,
    Converted,
    Rounded,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Leeway {
    Body,
    /// A headline may round or cut without saying so.
    Headline,
}

const ROUNDING: f64 = 0.05;
const HEDGED_ROUNDING: f64 = 0.10;
/// Absorbs the error of binary arithmetic at the very edge of a tolerance.
const SLACK: f64 = 1.0 + 1e-9;
/// In minutes.
const HALF_DAY: f64 = 720.0;

pub fn compare(claim: &Figure, stated: &Figure, leeway: Leeway) -> Option<Match> {
    match (claim.kind, stated.kind) {
        // `3.5 million` and `3.5%` have the digits of `GPT-3.5`, and are plainly not it.
        (Kind::Name, _) | (_, Kind::Name) => {
            (claim.name == stated.name && claim.unit.is_none() && claim.scale == 0).then_some(Match::Exact)
        }
        (Kind::Day { .. }, _) | (_, Kind::Day { .. }) => {
            (claim.kind == stated.kind && claim.value == stated.value).then_some(Match::Exact)
        }
        // Two readings of a stopwatch must agree to the second.
        (Kind::Time { .. }, Kind::Time { .. }) if claim.form == Form::Implied && stated.is_alternative => None,
        (Kind::Time { certain: a }, Kind::Time { certain: b }) => {
            let apart = (claim.magnitude() - stated.magnitude()).abs();
            (apart == 0.0 || apart == HALF_DAY && !(a && b)).then_some(Match::Exact)
        }
        (Kind::Time { .. }, _) | (_, Kind::Time { .. }) => None,
        (Kind::Decade, _) => decade(claim, stated),
        (_, Kind::Decade) => None,
        _ if contradicts(claim, stated) => None,
        _ => quantity(claim, stated, leeway),
    }
}

/// The values among which whatever states `claim`, a figure of the body, must lie.
pub fn reach(claim: &Figure) -> Vec<RangeInclusive<f64>> {
    let value = claim.magnitude();
    let around = |value: f64, share: f64| value * (1.0 - share)..=value * (1.0 + share);
    let mut ranges = match claim.kind {
        Kind::Name => return Vec::new(),
        Kind::Time { .. } => return [value, (value + HALF_DAY) % (2.0 * HALF_DAY)].map(|it| it..=it).into(),
        Kind::Decade if value < 100.0 => return [value, value + 1900.0, value + 2000.0].map(|it| it..=it + 9.0).into(),
        Kind::Decade => return vec![value..=value + 9.0, value % 100.0..=value % 100.0],
        Kind::Amount => {
            let margin =
                (0.12 * value).min(if claim.hedge.is_some() { claim.round_step() } else { claim.step() * SLACK / 2.0 });
            vec![value - margin..=value + margin]
        }
        _ => vec![value..=value],
    };
    if matches!(claim.form, Form::Grouped(_)) {
        ranges.extend([around(value * 1000.0, 1e-9), around(value / 1000.0, 1e-9)]);
    }
    if let Some(own) = claim.unit {
        let ends = |other: &Unit| {
            let margin = claim.round_step().max(2.5 * claim.step());
            let [low, high] = [-margin, margin].map(|margin| other.convert_back(claim.signed() + margin, own));
            let (low, high) = (low?, high?);
            Some(if low * high < 0.0 { 0.0 } else { low.abs().min(high.abs()) }..=low.abs().max(high.abs()))
        };
        ranges.extend(unit::ALL.iter().filter_map(|other| ends(other)));
    }
    ranges
}

fn decade(claim: &Figure, stated: &Figure) -> Option<Match> {
    let (start, value) = (claim.magnitude(), stated.magnitude());
    let is_short = start < 100.0 || value < 100.0;
    let offset = if is_short { value % 100.0 - start % 100.0 } else { value - start };
    match stated.kind {
        Kind::Decade if offset == 0.0 => Some(Match::Exact),
        Kind::Amount if offset == 0.0 && stated.unit.is_none() && !stated.counts && stated.form == Form::Words => {
            Some(Match::Exact)
        }
        Kind::Year { .. } if (0.0..10.0).contains(&offset) => Some(Match::Decade),
        // `in her 30s`.
        Kind::Amount if stated.unit == Some(&unit::YEAR) && (0.0..10.0).contains(&(value - start)) => {
            Some(Match::Decade)
        }
        _ => None,
    }
}

pub fn signs_differ(claim: &Figure, stated: &Figure) -> bool {
    let differs = |a: Sign, b: Sign| a == Sign::Minus && matches!(b, Sign::Plus | Sign::None);
    differs(claim.sign, stated.sign) || differs(stated.sign, claim.sign)
}

pub fn hedges_differ(claim: &Figure, stated: &Figure) -> bool {
    let differs = |a, b| a == Some(Hedge::Over) && matches!(b, Some(Hedge::Under | Hedge::Nearly));
    differs(claim.hedge, stated.hedge) || differs(stated.hedge, claim.hedge)
}

fn contradicts(claim: &Figure, stated: &Figure) -> bool {
    let changes_scale = is_temperature(claim) && is_temperature(stated) && converts(claim, stated);
    // A depth is written with a minus or without.
    let is_depth = claim.dimension() == Some(Dimension::Length) && claim.sign == Sign::None;
    signs_differ(claim, stated) && !changes_scale && !is_depth || hedges_differ(claim, stated)
}

fn is_temperature(figure: &Figure) -> bool {
    matches!(figure.dimension(), Some(Dimension::Temperature | Dimension::Degrees))
}

fn quantity(claim: &Figure, stated: &Figure, leeway: Leeway) -> Option<Match> {
    let are_amounts = claim.kind == Kind::Amount && stated.kind == Kind::Amount;
    if !kinds_agree(claim, stated) {
        return None;
    }
    if are_amounts && converts(claim, stated) {
        return Some(Match::Converted);
    }
    if !units_agree(claim, stated) {
        None
    } else if claim.value == stated.value {
        Some(Match::Exact)
    } else if matches!(claim.form, Form::Grouped(_)) && claim.form == stated.form && claim.scale == stated.scale {
        Some(Match::Separators)
    } else {
        (are_amounts && rounds(claim, stated, leeway)).then_some(Match::Rounded)
    }
}

fn kinds_agree(claim: &Figure, stated: &Figure) -> bool {
    let agree = |a: &Figure, b: &Figure| match (a.kind, b.kind) {
        (Kind::Year { certain }, Kind::Amount) => !certain || b.plain().is_some(),
        (Kind::Year { .. }, Kind::Ordinal) => false,
        // `one of them` is in every text.
        (Kind::Ordinal, Kind::Amount) if b.form != Form::Digits && b.magnitude() < 2.0 => false,
        // `the 65th minute` is `minute 65`, and `his 18th year` is close to `18 years`.
        (Kind::Ordinal, Kind::Amount) => {
            b.dimension().is_none_or(|it| matches!(it, Dimension::Calendar | Dimension::Duration | Dimension::Factor))
        }
        _ => true,
    };
    agree(claim, stated) && agree(stated, claim)
}

pub fn units_agree(claim: &Figure, stated: &Figure) -> bool {
    match (claim.unit, stated.unit) {
        (Some(own), Some(other)) => own.may_be(other),
        (None, None) => true,
        // `a year` supports `1 year`, but not every 1.
        (None, Some(_)) if stated.form == Form::Implied => false,
        (Some(unit), None) | (None, Some(unit)) => match unit.dimension {
            Dimension::Share => false,
            Dimension::Money | Dimension::Points | Dimension::Factor => true,
            _ => !(claim.counts || stated.counts),
        },
    }
}

/// Right to about the last written digit. Time converts exactly, or 50 hours would be 2 days.
fn converts(claim: &Figure, stated: &Figure) -> bool {
    let converted = stated.unit.zip(claim.unit).and_then(|(from, to)| from.convert(stated.signed(), to));
    let Some(converted) = converted else { return false };
    let is_temperature = is_temperature(claim);
    let size = claim.magnitude();
    let excess = if is_temperature { converted - claim.signed() } else { converted.abs() - size };
    let tolerance = match claim.dimension() {
        Some(Dimension::Money) => 1e-9 * size,
        Some(Dimension::Duration | Dimension::Calendar | Dimension::Share | Dimension::Points) => {
            if claim.precision < 0 || claim.hedge.is_some() {
                (claim.step() / 2.0).min(ROUNDING * size)
            } else {
                1e-9 * size
            }
        }
        // The sum of `5 ft 10 in`, whose zeros are no rounding.
        _ if claim.form == Form::Implied => claim.step() / 2.0,
        _ => {
            let last_digit = if is_temperature { claim.step() } else { claim.step().min(HEDGED_ROUNDING * size) };
            // `200 miles` is no more exact than `300 km`, and `85 mph` than `135 km/h`.
            let is_rough =
                stated.magnitude() >= 10.0 && stated.magnitude() < 10.0 * stated.round_step() && !is_temperature;
            let to_zero = (claim.round_step() / 2.0).min(size * if is_rough { HEDGED_ROUNDING } else { ROUNDING });
            let ends_in_five = (size / claim.step()).round() % 10.0 == 5.0;
            let to_five = if ends_in_five { (2.5 * claim.step()).min(ROUNDING / 2.0 * size) } else { 0.0 };
            last_digit.max(to_zero).max(to_five)
        }
    };
    // `60 miles` is not `over 100 km`, though `over 60 miles` may be.
    let shortfall = match claim.hedge.filter(|_| stated.hedge.is_none()) {
        Some(Hedge::Over) => -excess,
        Some(Hedge::Under | Hedge::Nearly) => excess,
        _ => 0.0,
    };
    excess.abs() <= tolerance * SLACK && shortfall <= 1e-9 * size
}

fn rounds(claim: &Figure, stated: &Figure, leeway: Leeway) -> bool {
    let (value, precise) = (claim.magnitude(), stated.magnitude());
    let excess = precise - value;
    let is_within = |share: f64| excess.abs() <= share * precise.max(value) * SLACK;
    let is_finer = stated.round_step() < claim.round_step();
    let is_nearest = |step: f64| excess.abs() <= step / 2.0 * SLACK;
    let is_next = is_finer && excess.abs() < claim.round_step() && is_within(HEDGED_ROUNDING);
    match claim.hedge {
        Some(Hedge::Over) => is_next && excess > 0.0,
        Some(Hedge::Under | Hedge::UpTo) => is_next && excess < 0.0,
        Some(Hedge::Nearly) => is_next && excess < 0.0 && is_nearest(claim.round_step()),
        Some(Hedge::About) => is_next && is_nearest(claim.round_step() * 1.2),
        None if leeway == Leeway::Headline => is_next && (excess > 0.0 || is_nearest(claim.round_step())),
        // A scale word or a dropped decimal shows the rounding; trailing zeros do not.
        None => stated.precision < claim.precision && is_nearest(claim.step()) && is_within(ROUNDING),
    }
}
