//! Agents behind the gate and the gateway.

mod caps;
mod gateway;
mod lock;
pub mod provider;
mod run;
pub mod studio;
mod tokens;

use copydesk::domain::authorship::response::Format;
use serde_json::{Value, json};

use self::studio::{MODEL, Served};
use crate::authorship::wire;

const CHAT: &str = "/v1/chat/completions";

fn client() -> reqwest::Client {
    copydesk::http::client_builder().no_proxy().build().unwrap()
}

impl Served {
    async fn post(&self, path: &str, body: &Value) -> reqwest::Response {
        client().post(format!("{}{path}", self.url)).bearer_auth(&self.token).json(body).send().await.unwrap()
    }

    /// Asks for the task's model in `format`, with the token where that format's SDK puts it.
    async fn ask(&self, format: Format, stream: bool) -> reqwest::Response {
        let method = if stream { "streamGenerateContent?alt=sse" } else { "generateContent" };
        let (path, header, value) = match format {
            Format::Chat => (format!("/openai{CHAT}"), "authorization", format!("Bearer {}", self.token)),
            Format::Responses => ("/v1/responses".into(), "authorization", format!("Bearer {}", self.token)),
            Format::Messages => ("/v1/messages".into(), "x-api-key", self.token.clone()),
            Format::Gemini => (format!("/v1beta/models/{MODEL}:{method}"), "x-goog-api-key", self.token.clone()),
        };
        let request = client().post(format!("{}{path}", self.url)).header(header, value);
        request.json(&json!({ "model": MODEL, "stream": stream })).send().await.unwrap()
    }
}

/// Whether a process still runs. One that only waits to be reaped does not.
fn is_running(pid: &str) -> bool {
    std::fs::read_to_string(format!("/proc/{}/stat", pid.trim())).is_ok_and(|stat| !stat.contains(") Z "))
}

/// An argument for `sleep` that tells its process from all others, since in a sandbox its id means nothing outside.
pub struct Sleeper(pub String);

impl Sleeper {
    pub fn new() -> Self {
        Self(format!("600.{}", getrandom::u64().unwrap()))
    }

    fn pid(&self) -> Option<rustix::process::Pid> {
        let wanted = format!("sleep\0{}\0", self.0);
        let is_it = |process: &std::fs::DirEntry| {
            std::fs::read(process.path().join("cmdline")).is_ok_and(|it| it == wanted.as_bytes())
        };
        let process = std::fs::read_dir("/proc").unwrap().flatten().find(is_it)?;
        rustix::process::Pid::from_raw(process.file_name().to_str()?.parse().ok()?)
    }

    pub fn is_running(&self) -> bool {
        self.pid().is_some()
    }
}

impl Drop for Sleeper {
    fn drop(&mut self) {
        if let Some(pid) = self.pid() {
            let _ = rustix::process::kill_process(pid, rustix::process::Signal::KILL);
        }
    }
}
