//! The settings for agents: their tasks, providers and prices.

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

/// A `[providers.NAME]` section.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Provider {}

/// A `[prices.MODEL]` section.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Price {}
