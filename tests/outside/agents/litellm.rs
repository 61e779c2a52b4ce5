//! A real LiteLLM proxy between the gateway and two providers, the first of which answers 429.

use std::process::Stdio;
use std::time::Duration;

use copydesk::domain::lifecycle::State;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::process::{Child, Command};

use super::provider::{Provider, Reply};
use super::sample::article;
use super::studio::{KEY, MODEL, Studio};
use super::{installed, run_sdk_agent};
use crate::harness::{Desk, scratch_folder};

struct LiteLlm {
    url: String,
    primary: Provider,
    backup: Provider,
    _process: Child,
    _folder: TempDir,
}

impl LiteLlm {
    /// `backup_group` is the name under which the cheap model is deployed.
    async fn start(backup_group: &str) -> Self {
        let primary = Provider::start([Reply::text(MODEL, &article())]).await;
        let backup = Provider::start([Reply::text("cheap-2026-01-01", &article())]).await;
        let deployment = |group: &str, model: &str, provider: &Provider, order: u8| {
            let (model, url) = (format!("openai/{model}"), format!("{}/v1", provider.url));
            json!({ "model_name": group, "litellm_params": { "model": model, "api_base": url, "api_key": "none", "order": order } })
        };
        let fallbacks = if backup_group == MODEL { json!([]) } else { json!([{ MODEL: [backup_group] }]) };
        let config = json!({
            "model_list": [deployment(MODEL, MODEL, &primary, 1), deployment(backup_group, "cheap", &backup, 2)],
            "router_settings": { "fallbacks": fallbacks, "num_retries": 1 },
            "general_settings": { "master_key": KEY },
        });
        let folder = scratch_folder();
        std::fs::write(folder.path().join("config.yaml"), config.to_string()).unwrap();
        let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port().to_string();
        let mut process = Command::new(installed("litellm"))
            .args(["--config", "config.yaml", "--host", "127.0.0.1", "--port", &port])
            .envs(include_str!("litellm.env").lines().filter_map(|line| line.split_once('=')))
            .current_dir(folder.path())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .kill_on_drop(true)
            .spawn()
            .unwrap();
        let url = format!("http://127.0.0.1:{port}");
        let listening = async {
            while client().get(format!("{url}/health/liveliness")).send().await.is_err() {
                assert_eq!(process.try_wait().unwrap(), None, "LiteLLM has stopped");
                tokio::time::sleep(Duration::from_millis(200)).await;
            }
        };
        tokio::time::timeout(Duration::from_mins(5), listening).await.unwrap();
        Self { url, primary, backup, _process: process, _folder: folder }
    }

    /// LiteLLM also asks each provider for its models.
    fn backup_answers(&self) -> usize {
        self.backup.seen().iter().filter(|seen| seen.uri.path().ends_with("/completions")).count()
    }

    fn exhaust_the_primary(&self) {
        let error = json!({ "error": { "message": "Rate limit reached", "type": "rate_limit_error" } });
        self.primary.will([Reply::Raw(429, "application/json", error.to_string())]);
    }

    /// Where an article stands after an agent has written it through this proxy, and a night has passed.
    async fn fate_of_an_article(&self, delivery: &str) -> (Value, State) {
        let desk =
            Desk::with(&format!("[providers.litellm]\nbase_url = '{}'\nkey_env = 'PROVIDER_KEY'", self.url)).await;
        let studio = Studio { desk, provider: self.primary.clone() };
        let report = run_sdk_agent(&studio, "chat", delivery, "text").await;
        studio.desk.nightly().await;
        (report["outcome"].clone(), studio.desk.state("biblioteca").await)
    }

    async fn stops_only_the_backups_article(&self) {
        for delivery in ["whole", "stream"] {
            assert_eq!(self.fate_of_an_article(delivery).await, (json!("ok"), State::Published));
        }
        assert_eq!(self.backup_answers(), 0);
        self.exhaust_the_primary();
        for delivery in ["whole", "stream"] {
            assert_eq!(self.fate_of_an_article(delivery).await, (json!("degraded"), State::Quarantined));
        }
        assert_eq!(self.backup_answers(), 2);
    }
}

fn client() -> reqwest::Client {
    copydesk::http::client_builder().no_proxy().build().unwrap()
}

#[tokio::test]
async fn a_fallback_to_another_group_is_quarantined() {
    LiteLlm::start("backup").await.stops_only_the_backups_article().await;
}

#[tokio::test]
async fn a_second_deployment_is_quarantined_although_the_body_names_the_requested_model() {
    let proxy = LiteLlm::start(MODEL).await;
    proxy.stops_only_the_backups_article().await;

    let request = json!({ "model": MODEL, "messages": [{ "role": "user", "content": "Hello" }] });
    let direct = client().post(format!("{}/v1/chat/completions", proxy.url)).bearer_auth(KEY).json(&request);
    let body: Value = direct.send().await.unwrap().json().await.unwrap();
    assert_eq!((&body["model"], proxy.backup_answers()), (&json!(MODEL), 3));
}
