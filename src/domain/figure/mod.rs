//! Figures: read them, match them to a source's, and align their contexts.

mod evidence;

use serde::{Deserialize, Serialize};

pub use self::evidence::{Cited, Source};

/// The `[figures]` settings.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FigureRules {
    /// Also check numbers under 10 that are written as words.
    pub strict: bool,
    /// Names with digits that need no source, such as `Raspberry Pi 5`.
    pub glossary: Vec<String>,
}
