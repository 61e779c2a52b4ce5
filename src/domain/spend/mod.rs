//! What calls cost, and the caps on them.

pub mod request;

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::authorship::response::Usage;
use super::authorship::{Author, names};

/// No real amount comes near this, and sums of many such still fit in 64 bits.
const CEILING: i64 = 1_000_000_000_000_000;

/// Millionths of a US dollar. In settings and JSON it is written in dollars.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Money(pub i64);

impl Money {
    fn rounded_up(microdollars: f64) -> Self {
        // The margin keeps 0.1 × 30 from becoming 4.
        Self(((microdollars - 1e-6).ceil() as i64).clamp(0, CEILING))
    }

    pub fn from_dollars(dollars: f64) -> Self {
        Self::rounded_up(dollars * 1e6)
    }

    pub fn dollars(self) -> f64 {
        self.0 as f64 / 1e6
    }
}

impl From<i64> for Money {
    fn from(microdollars: i64) -> Self {
        Self(microdollars)
    }
}

impl fmt::Display for Money {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let decimals = if (1..100_000).contains(&self.0) && self.0 % 10_000 != 0 { 4 } else { 2 };
        write!(f, "${:.decimals$}", self.dollars())
    }
}

impl Serialize for Money {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_f64(self.dollars())
    }
}

impl<'de> Deserialize<'de> for Money {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match f64::deserialize(deserializer)? {
            dollars if dollars.is_finite() && dollars >= 0.0 => Ok(Self::from_dollars(dollars)),
            _ => Err(de::Error::custom("an amount in dollars is a number from 0 up")),
        }
    }
}

/// A `[prices.MODEL]` section, in dollars for a million tokens.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Price {
    pub input: Money,
    pub output: Money,
    /// As `input`, if not given.
    pub cache_read: Option<Money>,
    /// If not given, twice `input`, which is what Anthropic's longest cache costs.
    pub cache_write: Option<Money>,
}

impl Price {
    /// The price listed for `model`, under its own name or without its date.
    pub fn of<'a>(model: &Author, prices: &'a BTreeMap<String, Self>) -> Option<&'a Self> {
        names::spellings(model).find_map(|name| prices.get(name))
    }

    pub fn cost(&self, usage: &Usage) -> Money {
        let kinds = [
            (usage.input, self.input),
            (usage.cache_read, self.cache_read.unwrap_or(self.input)),
            (usage.cache_write, self.cache_write.unwrap_or(Money(self.input.0 * 2))),
            (usage.output, self.output),
        ];
        Money::rounded_up(kinds.into_iter().map(|(tokens, price)| tokens as f64 * price.dollars()).sum())
    }
}

/// What a call, a run or a day has used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Amount {
    pub calls: i64,
    pub tokens: i64,
    pub usd: Money,
}

impl Amount {
    pub fn of_call(tokens: u64, usd: Money) -> Self {
        Self { calls: 1, tokens: tokens.min(CEILING.unsigned_abs()).cast_signed(), usd }
    }
}

impl From<[i64; 3]> for Amount {
    fn from([calls, tokens, microdollars]: [i64; 3]) -> Self {
        Self { calls, tokens, usd: Money(microdollars) }
    }
}

impl From<Amount> for [i64; 3] {
    fn from(amount: Amount) -> Self {
        [amount.calls, amount.tokens, amount.usd.0]
    }
}

/// A `per_run` or `per_day` table. A cap of 0 allows nothing.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Caps {
    pub calls: Option<u32>,
    pub tokens: Option<u32>,
    pub usd: Option<Money>,
}

/// The three things that can be capped, in the order of [`Caps::limits`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Measure {
    Calls,
    Tokens,
    Usd,
}

/// A cap that a call does not fit under.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Excess {
    pub measure: Measure,
    pub cap: i64,
    pub used: i64,
    pub wanted: i64,
}

impl Caps {
    pub fn limits(&self) -> [Option<i64>; 3] {
        [self.calls.map(i64::from), self.tokens.map(i64::from), self.usd.map(|usd| usd.0)]
    }

    /// The first cap that `wanted` would pass on top of `used`. Even a free call needs some room.
    pub fn excess(&self, used: Amount, wanted: Amount) -> Option<Excess> {
        let (used, wanted): ([i64; 3], [i64; 3]) = (used.into(), wanted.into());
        [Measure::Calls, Measure::Tokens, Measure::Usd].into_iter().enumerate().find_map(|(index, measure)| {
            let (cap, used, wanted) = (self.limits()[index]?, used[index], wanted[index]);
            (used + wanted.max(1) > cap).then_some(Excess { measure, cap, used, wanted })
        })
    }
}

impl fmt::Display for Excess {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { measure, cap, used, wanted } = *self;
        match measure {
            Measure::Calls => write!(f, "{used} of {cap} calls are used"),
            Measure::Tokens => write!(f, "{used} of {cap} tokens are used, and this call could take {wanted}"),
            Measure::Usd => {
                write!(f, "{} of {} is used, and this call could cost {}", Money(used), Money(cap), Money(wanted))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_token_has_its_own_price() {
        let price: Price = toml::from_str("input = 3\noutput = 15\ncache_read = 0.3").unwrap();
        let usage = Usage { input: 1000, cache_read: 10_000, cache_write: 100, output: 200, cost: None };
        assert_eq!(price.cost(&usage), Money(3000 + 3000 + 600 + 3000));
        assert_eq!(price.cost(&Usage { cache_read: 1, ..Usage::default() }), Money(1));
    }

    #[test]
    fn a_cap_of_zero_refuses_even_a_free_call() {
        for cap in ["calls = 0", "tokens = 0", "usd = 0"] {
            let caps: Caps = toml::from_str(cap).unwrap();
            assert!(caps.excess(Amount::default(), Amount::of_call(0, Money(0))).is_some(), "{cap}");
        }
    }

    #[test]
    fn a_negative_or_misspelt_cap_is_an_error() {
        for cap in ["calls = -1", "tokens = -1", "usd = -0.5", "usd = inf", "usd = nan", "dollars = 1"] {
            assert!(toml::from_str::<Caps>(cap).is_err(), "{cap}");
        }
    }
}
