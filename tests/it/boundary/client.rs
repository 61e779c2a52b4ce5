//! An agent with its own scheduler, calling MCP tools over HTTP.

use serde_json::{Value, json};
use tokio::process::Child;

use crate::agents::studio::listening;
use crate::harness::Desk;

/// What an agent that writes from the web needs.
pub const WRITER: &str = "--grant quota,sources,check,submit,status --destination folder";

pub struct Client {
    pub url: String,
    pub token: String,
    _server: Child,
}

pub async fn token(desk: &Desk, flags: &str) -> String {
    let arguments: Vec<_> = "token create --task daily".split(' ').chain(flags.split_whitespace()).collect();
    desk.run(&arguments).await.exits(0).stdout.trim().to_owned()
}

pub fn request(tool: &str, arguments: &Value) -> Value {
    json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": { "name": tool, "arguments": arguments } })
}

impl Client {
    /// Starts `copydesk serve`, with a token that `token create` makes from `flags`.
    pub async fn of(desk: &Desk, flags: &str) -> Self {
        let token = token(desk, flags).await;
        let (server, url) = listening(desk.command(&["serve", "--listen", "0"])).await;
        Self { url, token, _server: server }
    }

    pub fn post(&self, path: &str, body: &Value) -> reqwest::RequestBuilder {
        let client = copydesk::http::client_builder().tls_certs_only([]).no_proxy().build().unwrap();
        let post = client.post(format!("{}{path}", self.url)).bearer_auth(&self.token);
        post.header("accept", "application/json, text/event-stream").json(body)
    }

    /// The error is what a tool answers with `isError`.
    pub async fn call(&self, tool: &str, arguments: Value) -> Result<Value, Value> {
        let answer: Value = self.post("/mcp", &request(tool, &arguments)).send().await.unwrap().json().await.unwrap();
        let content = answer["result"]["structuredContent"].clone();
        assert!(content.is_object(), "{answer}");
        if answer["result"]["isError"] == true { Err(content) } else { Ok(content) }
    }

    pub async fn submit(&self, slug: &str, text: &str) -> Result<Value, Value> {
        self.call("submit_draft", json!({ "slug": slug, "text": text })).await
    }

    pub async fn status(&self, slug: &str) -> Result<Value, Value> {
        self.call("article_status", json!({ "slug": slug })).await
    }
}
