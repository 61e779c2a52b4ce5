//! Rules over a parsed shell command.

/// The `[guard]` settings.
#[derive(Clone, Debug, Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GuardRules {}
