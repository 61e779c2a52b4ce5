//! A calculation that a draft declares: one operation over two of its own figures.

use super::language::Language;
use super::read::{Figure, Kind, Reading};
use super::unit::{Dimension, PERCENT};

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
        Ok(Self { result, operation, operands: [figure(left)?, figure(right)?] })
    }

    /// In the unit of the result. `None` for a division by zero.
    pub fn computed(&self) -> Option<f64> {
        let [(left, _), (right, _)] = &self.operands;
        let in_left_unit = right.unit.zip(left.unit).and_then(|(from, to)| from.convert(right.signed(), to));
        let (a, b) = (left.signed(), in_left_unit.unwrap_or(right.signed()));
        let is_share = |figure: &Figure| figure.dimension() == Some(Dimension::Share);
        let per = |figure: &Figure| if is_share(figure) { 100.0 } else { 1.0 };
        let value = match self.operation {
            Operation::Add => a + b,
            Operation::Subtract => a - b,
            Operation::Multiply => a / per(left) * b / per(right) * per(&self.result),
            Operation::Divide => a / per(left) / (b / per(right)) * per(&self.result),
            Operation::Change => (b - a) / a * 100.0,
        };
        value.is_finite().then_some(value)
    }

    /// At the precision that the result is written to. Prose gives a fall without its sign.
    pub fn recomputes(&self) -> bool {
        let step = if self.result.hedge.is_some() { self.result.round_step() } else { self.result.step() };
        self.computed().is_some_and(|value| {
            let value = if self.result.signed() < 0.0 { -value } else { value.abs() };
            let error = (value - self.result.magnitude()).abs();
            error <= step * 0.500_001 && error <= 0.1 * value.abs() + f64::EPSILON
        })
    }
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
