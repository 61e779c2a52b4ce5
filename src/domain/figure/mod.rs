//! Figures: read them, match them to a source's, and align their contexts.
//!
//! `read` turns any text into figures, by the tables in `language`. `matching` compares two figures and `align` two
//! contexts. `assess` applies both to the `claims` of an article, and `report` puts the result into words.

mod align;
pub(super) mod assess;
mod citations;
pub(super) mod claims;
mod concordance;
mod derivation;
pub(super) mod evidence;
mod language;
pub(super) mod matching;
mod numbering;
pub(super) mod read;
pub(super) mod report;
mod rivals;
mod table;
mod token;
mod unit;

use serde::{Deserialize, Serialize};

pub use self::evidence::{Cited, Source};
pub use self::matching::Match;
pub use self::report::{Explanation, Quote, Status};

/// The `[figures]` settings.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FigureRules {
    /// Also check numbers under 10 that are written as words.
    pub strict: bool,
    /// Names with digits that need no source, such as `Raspberry Pi 5`.
    pub glossary: Vec<String>,
}
