//! The settings for agents: their tasks, providers and prices.

use std::num::NonZeroU32;
use std::path::PathBuf;
use std::time::Duration;

use serde::Deserialize;
use url::Url;

use super::Settings;
use crate::domain::authorship::names::Models;
use crate::domain::grant::Right;
use crate::domain::spend::Caps;
pub use crate::domain::spend::Price;
use crate::domain::stop::Stop;

const CALLS_PER_RUN: u32 = 500;
const CALLS_PER_DAY: u32 = 2000;

/// A `[tasks.NAME]` section.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Task {
    pub models: Models,
    /// Whether this task's drafts may correct a published article.
    #[serde(default)]
    pub corrections: bool,
    /// The providers that it may call. All of them, if not given.
    pub providers: Option<Vec<String>>,
    /// Variables that a run inherits, besides a few such as `PATH`.
    #[serde(default)]
    pub env: Vec<String>,
    #[serde(default = "yes")]
    pub sandbox: bool,
    /// Whether the sandbox shares this machine's network.
    #[serde(default)]
    pub network: bool,
    /// Files and folders that the sandbox shows besides the system and the command's own.
    #[serde(default)]
    pub read: Vec<PathBuf>,
    /// The operator's word that `read` and `env` give away no secret.
    #[serde(default)]
    pub nothing_private: bool,
    /// The rights of a run's token. If not given, as many as the rule of two allows.
    pub grants: Option<Vec<Right>>,
    /// Those at which a run's token may act. All of them, if not given.
    pub destinations: Option<Vec<String>>,
    /// Why the task may break the rule of two.
    pub accept_risk: Option<String>,
    #[serde(default = "an_hour", with = "humantime_serde")]
    pub time_limit: Duration,
    /// The task counts as quiet when its last success is older than this.
    #[serde(default, with = "humantime_serde")]
    pub expected_every: Option<Duration>,
    /// The output limit for a call that sets none, where money or tokens are capped.
    #[serde(default = "a_long_article")]
    pub max_output_tokens: NonZeroU32,
    #[serde(default)]
    per_run: Caps,
    #[serde(default)]
    per_day: Caps,
}

fn yes() -> bool {
    true
}

fn an_hour() -> Duration {
    Duration::from_secs(3600)
}

fn a_long_article() -> NonZeroU32 {
    NonZeroU32::new(16_384).expect("not zero")
}

impl Task {
    /// A blank is no reason.
    pub fn accepted_risk(&self) -> Option<&str> {
        self.accept_risk.as_deref().map(str::trim).filter(|reason| !reason.is_empty())
    }

    /// Where each entry of `read` lies on disk.
    pub fn readable(&self, settings: &Settings) -> impl Iterator<Item = PathBuf> {
        self.read.iter().map(|path| match path.strip_prefix("~").ok().zip(std::env::home_dir()) {
            Some((rest, home)) => home.join(rest),
            None => settings.path(path),
        })
    }

    pub fn run_caps(&self) -> Caps {
        Caps { calls: self.per_run.calls.or(Some(CALLS_PER_RUN)), ..self.per_run }
    }

    pub fn day_caps(&self) -> Caps {
        Caps { calls: self.per_day.calls.or(Some(CALLS_PER_DAY)), ..self.per_day }
    }

    /// An agent with its own scheduler has no runs. Rather than go unenforced, a cap on a run then caps its day.
    pub fn day_caps_without_runs(&self) -> Caps {
        let (day, run) = (self.per_day, self.per_run);
        let calls = day.calls.or(run.calls).or(Some(CALLS_PER_DAY));
        Caps { calls, tokens: day.tokens.or(run.tokens), usd: day.usd.or(run.usd) }
    }
}

/// A `[providers.NAME]` section.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Provider {
    /// As the provider's own SDK would take it.
    pub base_url: Url,
    /// The variable that holds the key. A local server may need none.
    pub key_env: Option<String>,
    api: Option<Api>,
}

/// Whose conventions a provider follows for keys and addresses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Api {
    OpenAi,
    Anthropic,
    Gemini,
}

impl Provider {
    /// The `api` setting, or else what the host or the section's `name` says.
    pub fn api(&self, name: &str) -> Api {
        let speaks_openai = self.base_url.path().trim_end_matches('/').ends_with("/openai");
        self.api.unwrap_or(match (name, self.base_url.host_str()) {
            _ if speaks_openai => Api::OpenAi,
            ("anthropic", _) | (_, Some("api.anthropic.com")) => Api::Anthropic,
            ("gemini" | "google", _) | (_, Some("generativelanguage.googleapis.com")) => Api::Gemini,
            _ => Api::OpenAi,
        })
    }
}

/// The providers that `task` may call, by name, in its order of preference.
pub fn providers<'a>(settings: &'a Settings, task: &'a Task) -> Result<Vec<(&'a str, &'a Provider)>, Stop> {
    let fits_a_path = |name: &&String| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    if let Some(name) = settings.providers.keys().find(|name| !fits_a_path(name)) {
        return Err(Stop::Usage(format!("the provider {name:?} needs a name made of letters, digits, - and _")));
    }
    let Some(names) = &task.providers else {
        return Ok(settings.providers.iter().map(|(name, provider)| (name.as_str(), provider)).collect());
    };
    let find = |name: &'a String| match settings.providers.get(name) {
        Some(provider) => Ok((name.as_str(), provider)),
        None => Err(Stop::Usage(format!("a task lists the provider `{name}`, but there is no [providers.{name}]"))),
    };
    names.iter().map(find).collect()
}
