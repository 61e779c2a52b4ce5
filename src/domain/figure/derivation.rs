//! A calculation that a draft declares: one operation over two of its own figures.

use super::language::{Hedge, Language};
use super::read::{Figure, Kind, Reading, Sign};
use super::unit::{Dimension, PER_MILLE, PERCENT, Unit};

pub struct Derivation {
    pub result: Figure,
    operation: Operation,
    /// Each with its text as written.
    pub operands: [(Figure, String); 2],
}

#[derive(Clone, Copy, PartialEq)]
enum Operation {
    Add,
    Subtract,
    Multiply,
    Divide,
    /// From the first to the second, as a share of the first.
    Change,
}

/// The spaced ones come first, so that the hyphen of `-5` and the slash of `km/h` are no operators.
#[rustfmt::skip]
const OPERATORS: [(&str, Operation); 16] = {
    use Operation::*;
    [
        ("->", Change), ("→", Change), (" to ", Change), (" of ", Divide), (" / ", Divide), (" + ", Add), (" - ", Subtract),
        (" − ", Subtract), (" x ", Multiply), ("*", Multiply), ("×", Multiply), ("÷", Divide), ("/", Divide), ("+", Add),
        ("−", Subtract), ("-", Subtract),
    ]
};

pub const FORMS: &str = "write `RESULT = A / B` with one of `+`, `-`, `*` and `/`; a share is `22% = 50 / 230`, \
    and a change is `360% = 50 -> 230`";

impl Derivation {
    /// The error completes the sentence "it cannot be read: …".
    pub fn parse(written: &str, language: &'static Language) -> Result<Self, String> {
        let (result, sum) = written.split_once(['=', '≈']).ok_or("it has no `=`")?;
        let figure = |text: &str| lone_figure(text.trim(), language).map(|figure| (figure, text.trim().to_owned()));
        let (result, sum) = if figure(result).is_err() && figure(sum).is_ok() { (sum, result) } else { (result, sum) };
        let (mut result, _) = figure(result)?;
        let mut sum = sum.trim();
        // `50 / 230 * 100` is how a share is usually written.
        if let Some(share) = sum
            .strip_suffix("100")
            .and_then(|it| it.trim_end().strip_suffix(['*', '×', 'x']))
            .filter(|it| it.contains('/'))
        {
            (sum, result.unit) = (share.trim(), result.unit.or(Some(&PERCENT)));
        }
        if let Some((new, old)) = spelled_out_change(sum) {
            return Ok(Self { result, operation: Operation::Change, operands: [figure(old)?, figure(new)?] });
        }
        let split =
            |&(sign, operation)| Some((sum.split_once::<&str>(sign).filter(|(left, _)| !left.is_empty())?, operation));
        let ((left, right), operation) = OPERATORS.iter().find_map(split).ok_or("it has no operation")?;
        if operation == Operation::Change {
            result.unit = result.unit.or(Some(&PERCENT));
        }
        Ok(Self { result, operation, operands: [figure(left)?, figure(right)?] })
    }

    /// In the unit of the result. `None` for a division by zero.
    pub fn computed(&self) -> Option<f64> {
        let [(left, _), (right, _)] = &self.operands;
        let in_left_unit = right.unit.zip(left.unit).and_then(|(from, to)| from.convert(right.signed(), to));
        let (a, b) = (left.signed(), in_left_unit.unwrap_or(right.signed()));
        let b_unit = if in_left_unit.is_some() { left.unit } else { right.unit };
        let (a_per, b_per, per) = (parts(left.unit), parts(b_unit), parts(self.result.unit));
        let [a_measure, b_measure] = [left.unit, b_unit].map(|it| it.filter(|unit| is_measure(unit)));
        let (value, unit) = match self.operation {
            Operation::Add => (a + b, left.unit.or(b_unit)),
            Operation::Subtract => (a - b, left.unit.or(b_unit)),
            Operation::Multiply => (a / a_per * b / b_per * per, a_measure.xor(b_measure)),
            Operation::Divide => (a / a_per / (b / b_per) * per, a_measure.filter(|_| b_measure.is_none())),
            Operation::Change => ((b - a) / a * per, None),
        };
        // As a difference, since a rise of 10 °C is one of 18 °F.
        let converted = |(from, to): (&Unit, _)| Some(from.convert(value, to)? - from.convert(0.0, to)?);
        Some(unit.zip(self.result.unit).and_then(converted).unwrap_or(value)).filter(|value| value.is_finite())
    }

    /// Whether the result recomputes, at its own precision, with the sign and hedge of `written`. Prose gives a fall
    /// without its sign.
    pub fn allows(&self, written: &Figure) -> bool {
        let Some(value) = self.computed() else { return false };
        let value = match written.sign {
            Sign::Plus => value,
            Sign::Minus => -value,
            Sign::None | Sign::Falling => value.abs(),
        };
        let excess = value - self.result.magnitude();
        let is_on_its_side = match written.hedge {
            Some(Hedge::Over) => excess >= -NOISE * value,
            Some(Hedge::Under | Hedge::Nearly | Hedge::UpTo) => excess <= NOISE * value,
            Some(Hedge::About) | None => true,
        };
        let step = if written.hedge.is_some() { self.result.round_step() } else { self.result.step() };
        is_on_its_side && excess.abs() <= (step / 2.0).min(0.1 * value) * (1.0 + NOISE)
    }
}

/// The relative error that binary arithmetic may bring.
const NOISE: f64 = 1e-6;

/// How many of a unit make a whole, if it is a share.
fn parts(unit: Option<&Unit>) -> f64 {
    match unit {
        Some(unit) if *unit == PERCENT => 100.0,
        Some(unit) if *unit == PER_MILLE => 1000.0,
        _ => 1.0,
    }
}

/// Whether a product or a quotient keeps this unit.
fn is_measure(unit: &Unit) -> bool {
    !matches!(unit.dimension, Dimension::Share | Dimension::Factor)
}

/// The `new` and `old` of `(new - old) / old`.
fn spelled_out_change(sum: &str) -> Option<(&str, &str)> {
    let (difference, base) = sum.strip_prefix('(')?.split_once(')')?;
    let (a, b) = difference.split_once(['-', '−'])?;
    let base = base.trim().strip_prefix('/')?.trim();
    [(a, b), (b, a)].into_iter().find(|(_, old)| old.trim() == base)
}

fn lone_figure(text: &str, language: &'static Language) -> Result<Figure, String> {
    let reading = Reading::of(text, language);
    match reading.figures.iter().filter(|figure| !figure.is_alternative).collect::<Vec<_>>()[..] {
        [figure] if matches!(figure.kind, Kind::Amount | Kind::Year { .. }) => Ok(*figure),
        [] | [_] => Err(format!("`{text}` is not a number")),
        _ => Err(format!("`{text}` is more than one number, and a calculation has one operation")),
    }
}
