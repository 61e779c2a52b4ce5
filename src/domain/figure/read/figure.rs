//! One number, as far as its own words describe it.

use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;

use crate::domain::figure::language::Hedge;
use crate::domain::figure::unit::{Dimension, Unit};
use crate::domain::span::Span;

#[derive(Clone, Copy, Debug)]
pub struct Figure {
    /// With its sign, currency, scale and unit.
    pub span: Span,
    /// Without its sign, and with its scale. A day of the month; a time in minutes after midnight.
    pub value: Decimal,
    /// The power of ten of the last written digit.
    pub precision: i8,
    /// The power of ten that a scale word gave it.
    pub scale: u8,
    pub kind: Kind,
    pub unit: Option<&'static Unit>,
    /// Of a year that is written with its month and no day.
    pub month: Option<u8>,
    pub sign: Sign,
    pub hedge: Option<Hedge>,
    pub form: Form,
    /// It and the word before it as whole text, case and separators aside: the `Pi 5` of `Raspberry Pi 5`.
    pub name: Option<u64>,
    /// Another way to read the figure before it: `5m` is metres or millions.
    pub is_alternative: bool,
    /// It is one end of a range, or one member of a list that shares a unit.
    pub is_in_series: bool,
    /// It has no unit, and a plural follows that says what it counts.
    pub counts: bool,
    /// It counts "people", whom another text may call guests, cases or anything else.
    pub is_headcount: bool,
    /// Its place among the terms of its text.
    pub term: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Amount,
    Ordinal,
    /// Four bare digits, which might also count something unless the words round them make it `certain`.
    Year {
        certain: bool,
    },
    Decade,
    Day {
        month: u8,
    },
    /// Not `certain` when it does not say which half of the day.
    Time {
        certain: bool,
    },
    /// A name, version or identifier: text, not a value.
    Name,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    None,
    Plus,
    Minus,
    /// No sign, but a word such as "fell" stands near.
    Falling,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Digits,
    /// One separator before three digits, which are these when it is left out: `8,400` or `8.400`.
    Grouped(u32),
    Words,
    /// `twice`, `a year`: it may support a figure, but is not one to check.
    Implied,
}

impl Figure {
    pub fn new(value: Decimal, kind: Kind, form: Form) -> Self {
        Self {
            span: Span::default(),
            value,
            precision: -(value.scale() as i8),
            scale: 0,
            kind,
            unit: None,
            month: None,
            sign: Sign::None,
            hedge: None,
            form,
            name: None,
            is_alternative: false,
            is_in_series: false,
            counts: false,
            is_headcount: false,
            term: 0,
        }
    }

    /// `None` if the result is beyond any real quantity.
    pub fn scaled(self, scale: u8) -> Option<Self> {
        let factor = Decimal::try_from_i128_with_scale(10_i128.checked_pow(scale.into())?, 0).ok()?;
        let (precision, scale) = (self.precision.checked_add_unsigned(scale)?, self.scale.checked_add(scale)?);
        Some(Self { value: self.value.checked_mul(factor)?, precision, scale, ..self })
    }

    pub fn magnitude(&self) -> f64 {
        let value = self.value.normalize();
        // Most figures are small whole numbers, and 128-bit arithmetic is slow.
        match u32::try_from(value.mantissa()) {
            Ok(whole) if value.scale() == 0 => whole.into(),
            _ => value.mantissa() as f64 / 10_f64.powi(value.scale() as i32),
        }
    }

    pub fn signed(&self) -> f64 {
        if self.sign == Sign::Minus { -self.magnitude() } else { self.magnitude() }
    }

    /// The worth of its last written digit.
    pub fn step(&self) -> f64 {
        10_f64.powi(self.precision.into())
    }

    /// The worth of its last digit that is not a trailing zero.
    pub fn round_step(&self) -> f64 {
        let value = self.value.normalize();
        let zeros = std::iter::successors(Some(value.mantissa()), |rest| Some(rest / 10));
        let zeros = zeros.take_while(|&rest| rest != 0 && rest % 10 == 0).count();
        if self.precision < 0 { self.step() } else { 10_f64.powi(zeros as i32).max(self.step()) }
    }

    /// Its value if it is a whole number with no scale, unit or separator.
    pub fn plain(&self) -> Option<u32> {
        let is_plain = self.precision == 0 && self.scale == 0 && self.unit.is_none();
        self.value.to_u32().filter(|_| is_plain && !matches!(self.form, Form::Grouped(_)))
    }

    pub fn dimension(&self) -> Option<Dimension> {
        self.unit.map(|unit| unit.dimension)
    }
}
