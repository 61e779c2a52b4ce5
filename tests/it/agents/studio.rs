//! A site whose providers are one scripted server, and the ways in which an agent reaches it.

use std::process::Stdio;

use serde_json::Value;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};

use super::provider::{Provider, Reply};
use crate::harness::{Desk, Ran};

/// The model that the task `daily` accepts.
pub const MODEL: &str = "big-model";
pub const KEY: &str = "the-providers-own-key-for-tests";

pub struct Studio {
    pub desk: Desk,
    pub provider: Provider,
}

impl Studio {
    pub async fn open(settings: &str, script: impl IntoIterator<Item = Reply>) -> Self {
        let provider = Provider::start(script).await;
        let desk = Desk::with(settings).await;
        for (name, version) in [("openai", "/v1"), ("anthropic", ""), ("gemini", "")] {
            let url = &provider.url;
            desk.configure(&format!("[providers.{name}]\nbase_url = '{url}{version}'\nkey_env = 'PROVIDER_KEY'"));
        }
        Self { desk, provider }
    }

    /// The binary, with the provider's key in its environment.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.desk.command(arguments);
        command.env("PROVIDER_KEY", KEY);
        command
    }

    /// Runs `agent` for the task `daily`, and gives the run's report with all that was printed.
    pub async fn run(&self, agent: &[&str]) -> (Value, Ran) {
        let ran = Ran::of(self.command(&["--format", "json", "run", "daily", "--"]).args(agent)).await;
        (ran.json().pop().unwrap_or_else(|| panic!("{ran:?}")), ran)
    }

    /// Starts `copydesk serve`, with a token for the task `daily`.
    pub async fn serve(&self) -> Served {
        let token = self.desk.run(&["token", "create", "--task", "daily"]).await.exits(0).stdout.trim().to_owned();
        let (server, url) = listening(self.command(&["serve", "--listen", "0"])).await;
        Served { url, token, server }
    }
}

pub struct Served {
    pub url: String,
    pub token: String,
    server: Child,
}

impl Served {
    /// Stops it as a service manager would, so that every call is on record.
    pub async fn stop(mut self) {
        signal(&self.server, rustix::process::Signal::TERM);
        assert!(self.server.wait().await.unwrap().success());
    }
}

/// Starts a server and reads its address.
pub async fn listening(mut command: Command) -> (Child, String) {
    let mut server = command.stdout(Stdio::piped()).spawn().unwrap();
    let line = first_line(&mut server).await;
    (server, line.strip_prefix("listening on ").unwrap().to_owned())
}

pub async fn first_line(child: &mut Child) -> String {
    BufReader::new(child.stdout.as_mut().unwrap()).lines().next_line().await.unwrap().unwrap()
}

pub fn signal(child: &Child, signal: rustix::process::Signal) {
    let pid = rustix::process::Pid::from_raw(child.id().unwrap().cast_signed()).unwrap();
    rustix::process::kill_process(pid, signal).unwrap();
}
