//! Figures: read them, match them to a source's, and align their contexts.

use serde::{Deserialize, Serialize};

/// The `[figures]` settings.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FigureRules {
    /// Also check numbers under 10 that are written as words.
    pub strict: bool,
    /// Names with digits that need no source, such as `Raspberry Pi 5`.
    pub glossary: Vec<String>,
}
