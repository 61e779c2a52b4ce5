//! The checks, one to a file. Each is a pure function from what is known to an outcome.

pub mod figures;
pub mod headline;
pub mod model;
pub mod report;
pub mod secrets;

use serde::{Deserialize, Serialize};

/// The `[sources]` settings.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SourceRules {
    /// Private addresses that may be fetched.
    pub allow_hosts: Vec<String>,
}

/// The `[markup]` settings.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MarkupRules {
    /// The generator's shortcodes or tags that an article may use.
    pub shortcodes: Vec<String>,
    /// Hosts that an `<iframe>` may show.
    pub embed_hosts: Vec<String>,
    /// Front-matter keys that are copied to the page besides the usual ones.
    pub extra_keys: Vec<String>,
}
