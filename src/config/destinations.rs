//! Where articles go, and the commands that run once they have gone.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use url::Url;

/// A `[[destinations]]` entry. The first one decides `published`.
#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase", deny_unknown_fields)]
pub enum Destination {
    Folder(FolderSettings),
    Devto(DevtoSettings),
}

impl Destination {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Folder(_) => "folder",
            Self::Devto(_) => "devto",
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FolderSettings {
    /// Builds and uploads the site. With it, an article is live only once its URL shows it.
    pub deploy: Option<CommandLine>,
    #[serde(with = "humantime_serde")]
    pub deploy_timeout: Duration,
    /// How long one batch waits for the site to show a change.
    #[serde(with = "humantime_serde")]
    pub confirm_within: Duration,
}

impl Default for FolderSettings {
    fn default() -> Self {
        Self { deploy: None, deploy_timeout: Duration::from_mins(30), confirm_within: Duration::from_mins(10) }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DevtoSettings {
    /// Any Forem site works.
    pub api_url: Url,
    /// The environment variable that holds the API key.
    pub key_env: String,
    #[serde(with = "humantime_serde")]
    pub confirm_within: Duration,
    #[serde(with = "humantime_serde")]
    pub request_timeout: Duration,
    /// The pause between two writes. dev.to allows one a second.
    #[serde(with = "humantime_serde")]
    pub write_interval: Duration,
}

impl Default for DevtoSettings {
    fn default() -> Self {
        Self {
            api_url: Url::parse("https://dev.to/api").expect("a valid URL"),
            key_env: "DEVTO_API_KEY".into(),
            confirm_within: Duration::from_mins(2),
            request_timeout: Duration::from_mins(1),
            write_interval: Duration::from_secs(1),
        }
    }
}

/// The `[announce]` section.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AnnounceSettings {
    pub command: CommandLine,
}

/// A program and its arguments. No shell reads them.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct CommandLine {
    pub program: String,
    pub arguments: Vec<String>,
}

impl TryFrom<toml::Value> for CommandLine {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        const HOW: &str =
            r#"write a command as a list of its words, such as ["./deploy.sh"] or ["sh", "-c", "a && b"]"#;
        let mut words = value.try_into::<Vec<String>>().map_err(|_| HOW)?.into_iter();
        Ok(Self { program: words.next().ok_or(HOW)?, arguments: words.collect() })
    }
}
