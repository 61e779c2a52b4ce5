//! Who wrote an article: what providers answered, and which of its words each answer accounts for.

pub mod attribution;
pub mod fingerprint;
pub mod names;
pub mod response;
pub mod wording;

use std::fmt;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr};

pub use self::response::Response;

/// How an author is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Display, EnumString, IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Kind {
    /// A model that the provider's response names.
    Recorded,
    /// A model that LiteLLM's header names, as `PROVIDER/MODEL`.
    Routed,
    /// A model, on the operator's word.
    Stated,
    Person,
    /// The text was live before copydesk knew of it.
    Imported,
    /// No record covers the text.
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Author {
    pub kind: Kind,
    /// As the evidence spells it. Empty if a response did not say which model gave it.
    pub name: String,
}

impl Author {
    pub fn new(kind: Kind, name: impl Into<String>) -> Self {
        Self { kind, name: name.into() }
    }

    pub fn unknown() -> Self {
        Self::new(Kind::Unknown, "")
    }

    pub fn is_model(&self) -> bool {
        self.is_on_record() || self.kind == Kind::Stated
    }

    pub fn is_on_record(&self) -> bool {
        matches!(self.kind, Kind::Recorded | Kind::Routed)
    }
}

impl fmt::Display for Author {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.kind {
            Kind::Unknown => "no record",
            Kind::Imported => "the imported page",
            _ if self.name.is_empty() => "an unnamed model",
            _ => &self.name,
        })
    }
}

/// One author's part in a revision.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Share {
    pub author: String,
    pub kind: Kind,
    /// Of the article's words, from 0 to 1.
    pub share: f64,
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Rounding must not hide an author, nor make one the only author.
        let percent = if self.share < 1.0 { (self.share * 100.0).clamp(1.0, 99.0) } else { 100.0 };
        let how = match self.kind {
            Kind::Stated => " (the operator's word)",
            Kind::Person => " (a person)",
            _ => "",
        };
        write!(f, "{percent:.0}% {}{how}", self.author)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(kind: Kind, name: &str, share: f64) -> String {
        Share { author: Author::new(kind, name).to_string(), kind, share }.to_string()
    }

    #[test]
    fn a_share_says_how_its_author_is_known() {
        let cases = [
            (Kind::Recorded, "pluma-2", "40% pluma-2"),
            (Kind::Recorded, "", "40% an unnamed model"),
            (Kind::Stated, "pluma-2", "40% pluma-2 (the operator's word)"),
            (Kind::Person, "editor", "40% editor (a person)"),
            (Kind::Imported, "", "40% the imported page"),
            (Kind::Unknown, "", "40% no record"),
        ];
        for (kind, name, expected) in cases {
            assert_eq!(shown(kind, name, 0.4), expected);
        }
    }

    #[test]
    fn rounding_neither_hides_an_author_nor_makes_one_the_only_author() {
        let shares = [0.001, 0.999, 1.0].map(|share| shown(Kind::Recorded, "lapiz", share));
        assert_eq!(shares, ["1% lapiz", "99% lapiz", "100% lapiz"]);
    }
}
