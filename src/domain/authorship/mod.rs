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

impl Share {
    /// Rounded so as neither to hide an author nor to make one the only author.
    pub fn percent(&self) -> u8 {
        if self.share < 1.0 { (self.share * 100.0).round().clamp(1.0, 99.0) as u8 } else { 100 }
    }
}
