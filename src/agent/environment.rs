//! The environment that an agent starts with: nothing of the operator's but what is named here or in its task.

use std::collections::BTreeMap;
use std::ffi::OsString;

use crate::config::Settings;
use crate::config::agents::{self, Api, Task};
use crate::config::destinations::Destination;
use crate::domain::stop::Stop;
use crate::store::database::URL_VARIABLE;

pub type Environment = BTreeMap<String, OsString>;

const INHERITED: [&str; 11] =
    ["PATH", "HOME", "USER", "LOGNAME", "SHELL", "TERM", "TMPDIR", "TZ", "LANG", "LC_ALL", "LC_CTYPE"];

/// What is taken over from copydesk's own environment.
pub fn inherited(settings: &Settings, task: &Task) -> Result<Environment, Stop> {
    let of_platforms = settings.destinations.iter().filter_map(|destination| match destination {
        Destination::Devto(devto) => Some(devto.key_env.as_str()),
        Destination::Folder(_) => None,
    });
    let of_providers = settings.providers.values().filter_map(|provider| provider.key_env.as_deref());
    let secrets: Vec<_> = of_providers.chain(of_platforms).chain([URL_VARIABLE]).collect();
    let secret_values: Vec<_> = secrets.iter().filter_map(std::env::var_os).filter(|value| !value.is_empty()).collect();
    let is_secret = |name: &&String| {
        secrets.contains(&name.as_str()) || std::env::var_os(name).is_some_and(|value| secret_values.contains(&value))
    };
    if let Some(name) = task.env.iter().find(is_secret) {
        return Err(Stop::Usage(format!("`env` lists {name}, which holds a secret that no agent may have; remove it")));
    }
    let names = INHERITED.into_iter().chain(task.env.iter().map(String::as_str));
    Ok(names.filter_map(|name| Some((name.to_owned(), std::env::var_os(name)?))).collect())
}

/// The variables that send each SDK to the gateway at `url`, with `token` for a key.
pub fn for_gateway(settings: &Settings, task: &Task, url: &str, token: &str) -> Result<Environment, Stop> {
    let mut providers = agents::providers(settings, task)?;
    // Of several that speak one API, the usual variables go to the task's first, or else to the API's owner.
    providers.sort_by_key(|(name, provider)| task.providers.is_none() && *name != <&str>::from(provider.api(name)));
    let mut variables = Environment::new();
    let mut set = |name: &str, value: &str| {
        variables.entry(name.to_owned()).or_insert_with(|| value.into());
    };
    set("COPYDESK_GATEWAY", url);
    set("COPYDESK_TOKEN", token);
    for (name, provider) in providers {
        let (version, urls, keys): (_, &[_], &[_]) = match provider.api(name) {
            Api::OpenAi => ("/v1", &["OPENAI_BASE_URL", "OPENAI_API_BASE"], &["OPENAI_API_KEY"]),
            Api::Anthropic => ("", &["ANTHROPIC_BASE_URL"], &["ANTHROPIC_API_KEY"]),
            Api::Gemini => ("", &["GOOGLE_GEMINI_BASE_URL"], &["GEMINI_API_KEY"]),
        };
        let own = format!("{}_BASE_URL", name.to_ascii_uppercase().replace(|c: char| !c.is_ascii_alphanumeric(), "_"));
        for variable in urls.iter().copied().chain([own.as_str()]) {
            set(variable, &format!("{url}/{name}{version}"));
        }
        for variable in keys.iter().copied().chain(provider.key_env.as_deref()) {
            set(variable, token);
        }
    }
    Ok(variables)
}
