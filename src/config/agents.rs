//! The settings for agents: their tasks, and the command guard.

use serde::Deserialize;

/// A `[tasks.NAME]` section.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Task {
    pub models: Vec<String>,
    /// Whether this task's drafts may correct a published article.
    #[serde(default)]
    pub corrections: bool,
}

/// The `[guard]` section.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GuardSettings {}
