//! Agents on the official SDKs, and a real LiteLLM proxy.

mod litellm;
#[path = "../../it/agents/provider.rs"]
pub mod provider;
#[path = "../../it/authorship/sample.rs"]
pub mod sample;
mod sdks;
#[path = "../../it/agents/studio.rs"]
pub mod studio;
#[path = "../../it/authorship/wire.rs"]
pub mod wire;

use std::path::PathBuf;

use serde_json::Value;

use self::studio::Studio;

/// A program in the virtualenv that `make test-outside` creates.
pub fn installed(program: &str) -> String {
    let venv = std::env::var_os("COPYDESK_TEST_VENV").expect("run these tests with `make test-outside`");
    PathBuf::from(venv).join("bin").join(program).display().to_string()
}

/// Runs the agent in `sdk_agent.py`, and gives the run's report.
async fn run_sdk_agent(studio: &Studio, api: &str, delivery: &str, channel: &str) -> Value {
    let (report, ran) =
        studio.run(&[&installed("python"), "-c", include_str!("sdk_agent.py"), api, delivery, channel]).await;
    eprintln!("{api} {delivery} {channel}: {}{}", ran.stdout, ran.stderr);
    report
}
