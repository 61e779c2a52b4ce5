//! The `[notify]` settings: how the owner hears of the site.

use serde::Deserialize;
use url::Url;

use crate::domain::stop::Stop;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct NotifySettings {
    /// Where a phone reaches the desk, for the links in messages.
    pub desk_url: Option<Url>,
    /// A topic's URL.
    pub ntfy: Option<Secret>,
    /// An access token, for a topic that asks for one.
    pub ntfy_token: Option<Secret>,
    pub telegram: Option<Telegram>,
    pub webhook: Option<Secret>,
    /// An outside monitor's URL, which is fetched only after a batch that really succeeded.
    pub heartbeat: Option<Secret>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Telegram {
    pub token: Secret,
    /// A number, or a channel's `@name`.
    pub chat_id: serde_json::Value,
    #[serde(default = "telegram_api")]
    pub api_url: Url,
}

fn telegram_api() -> Url {
    Url::parse("https://api.telegram.org").expect("a valid URL")
}

/// A value that may stand in the file or, since the file may be in a repository, in the environment.
#[derive(Clone, Deserialize)]
#[serde(untagged, deny_unknown_fields, expecting = "expected a string, or { env = \"NAME\" }")]
pub enum Secret {
    Written(String),
    Variable { env: String },
}

impl Secret {
    pub fn reveal(&self) -> Result<String, Stop> {
        match self {
            Self::Written(value) => Ok(value.clone()),
            Self::Variable { env } => std::env::var(env)
                .ok()
                .filter(|value| !value.is_empty())
                .ok_or_else(|| Stop::Usage(format!("{env} is not set"))),
        }
    }

    pub fn url(&self) -> Result<Url, Stop> {
        let url = Url::parse(self.reveal()?.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        url.ok_or_else(|| Stop::Usage("its address is not an http or https URL".into()))
    }
}

impl std::fmt::Debug for Secret {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("Secret")
    }
}
