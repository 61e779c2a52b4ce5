//! The models that a task accepts.

use std::fmt;

use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::{Author, Kind};

/// A task's `models`: a list of names, or `"any"`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Models {
    Any,
    #[serde(untagged)]
    Only(Vec<String>),
}

impl Models {
    pub fn accepts(&self, model: &Author) -> bool {
        let Self::Only(listed) = self else { return true };
        spellings(model).any(|name| listed.iter().any(|listed| listed == name))
    }
}

/// The names under which the settings may refer to `model`, the most exact first.
pub fn spellings(model: &Author) -> impl Iterator<Item = &str> {
    let routed = model.name.split_once('/').filter(|_| model.kind == Kind::Routed).map(|(_provider, name)| name);
    [model.name.as_str()].into_iter().chain(routed).flat_map(|name| [name].into_iter().chain(undated(name)))
}

/// `name` less a closing `-2026-05-01`, `-20260501` or `@20260501`.
fn undated(name: &str) -> Option<&str> {
    ["-####-##-##", "-########", "@########"].into_iter().find_map(|shape| {
        let (stem, suffix) = name.split_at_checked(name.len().checked_sub(shape.len())?)?;
        let fits = |(wanted, c): (u8, u8)| if wanted == b'#' { c.is_ascii_digit() } else { wanted == c };
        let is_date = || chrono::NaiveDate::parse_from_str(&suffix[1..].replace('-', ""), "%Y%m%d").is_ok();
        (shape.bytes().zip(suffix.bytes()).all(fits) && is_date()).then_some(stem)
    })
}

impl fmt::Display for Models {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Any => f.write_str("any model"),
            Self::Only(names) => f.write_str(&names.join(", ")),
        }
    }
}

impl<'de> Deserialize<'de> for Models {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ListOrAny)
    }
}

struct ListOrAny;

impl<'de> Visitor<'de> for ListOrAny {
    type Value = Models;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(r#"a list of model names, or "any""#)
    }

    fn visit_str<E: de::Error>(self, word: &str) -> Result<Models, E> {
        match word {
            "any" => Ok(Models::Any),
            _ => Err(E::custom(format!(r#"`models` is a list or "any": write models = [{word:?}]"#))),
        }
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Models, A::Error> {
        let names = Vec::<String>::deserialize(de::value::SeqAccessDeserializer::new(list))?;
        if names.is_empty() || names.iter().any(|name| name.trim().is_empty()) {
            return Err(de::Error::custom(r#"`models` needs a model's name; to accept all, write models = "any""#));
        }
        Ok(Models::Only(names.iter().map(|name| name.trim().to_owned()).collect()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn accepts(listed: &str, kind: Kind, name: &str) -> bool {
        Models::Only(vec![listed.to_owned()]).accepts(&Author::new(kind, name))
    }

    fn read(setting: &str) -> Result<Models, String> {
        Models::deserialize(setting.parse::<toml::Value>().unwrap()).map_err(|error| error.to_string())
    }

    #[test]
    fn the_setting_is_a_list_of_names_or_any() {
        assert_eq!(read("'any'"), Ok(Models::Any));
        assert_eq!(read("['pluma-2', ' lapiz ']"), Ok(Models::Only(vec!["pluma-2".into(), "lapiz".into()])));
    }

    #[test]
    fn any_other_setting_is_refused_with_its_repair() {
        let cases = [
            ("'pluma-2'", r#"write models = ["pluma-2"]"#),
            ("[]", "needs a model's name"),
            ("['pluma-2', ' ']", "needs a model's name"),
            ("true", r#"a list of model names, or "any""#),
        ];
        for (setting, repair) in cases {
            assert!(read(setting).unwrap_err().contains(repair), "{setting}");
        }
    }

    #[test]
    fn a_name_matches_exactly_or_with_a_date() {
        for name in ["pluma-2", "pluma-2-2026-05-01", "pluma-2-20260501", "pluma-2@20260501"] {
            assert!(accepts("pluma-2", Kind::Recorded, name), "{name}");
        }
        let others = ["pluma-2-mini", "pluma-2-5", "pluma", "pluma-2-mini-2026-05-01", "pluma-2-2026-05-01-mini"];
        for name in others.into_iter().chain(["pluma-2-99999999", "x/pluma-2", "ñññññññ", ""]) {
            assert!(!accepts("pluma-2", Kind::Recorded, name), "{name}");
        }
    }

    #[test]
    fn a_listed_date_pins_that_date() {
        assert!(!accepts("pluma-2-2026-05-01", Kind::Recorded, "pluma-2-2026-06-01"));
        assert!(!accepts("pluma-2-2026-05-01", Kind::Recorded, "pluma-2"));
    }

    #[test]
    fn a_routers_name_matches_with_or_without_its_provider() {
        assert!(accepts("pluma-2", Kind::Routed, "openai/pluma-2"));
        assert!(accepts("openai/pluma-2", Kind::Routed, "openai/pluma-2"));
        assert!(!accepts("pluma-2", Kind::Routed, "openai/cheap"));
    }
}
