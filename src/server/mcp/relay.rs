//! MCP over standard input and output. It runs as the agent's child, so all that it holds is a token and an address.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use rmcp::model::{CallToolRequestParams, CallToolResult, ResultType};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServiceExt};
use serde_json::{Value, json};
use url::Url;

use super::catalogue::{Backend, Server, Tool};
use super::{Failure, PATH};
use crate::domain::stop::Stop;
use crate::server::Address;

/// The last version in which a call needs nothing but its name and arguments.
const PROTOCOL: &str = "2025-11-25";

struct Relay {
    client: reqwest::Client,
    url: Url,
    token: String,
}

/// Passes each call to the server at `address`, a URL or what `serve --listen` takes, until standard input ends.
pub async fn relay_stdio(address: &str, token: &str) -> Result<()> {
    let client = crate::http::client_builder().no_proxy().connect_timeout(Duration::from_secs(10));
    let (client, base) = match address.parse() {
        Ok(Address::Socket(path)) => (client.unix_socket(path), "http://localhost".to_owned()),
        Ok(port) => (client, port.to_string()),
        Err(_) => (client, address.trim_end_matches('/').trim_end_matches(PATH).to_owned()),
    };
    let url = Url::parse(&format!("{base}{PATH}")).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let url = url.ok_or_else(|| Stop::Usage(format!("{address:?} is no address; write a URL, PORT or unix:PATH")))?;
    let client = if url.scheme() == "http" { client.tls_certs_only([]) } else { client }.build()?;
    match Server(Arc::new(Relay { client, url, token: token.trim().to_owned() })).serve(rmcp::transport::stdio()).await
    {
        Ok(running) => Ok(running.waiting().await.map(drop)?),
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(error) => Err(error.into()),
    }
}

impl Relay {
    async fn post(&self, request: CallToolRequestParams) -> Result<CallToolResult> {
        let params = json!({ "name": request.name, "arguments": request.arguments.unwrap_or_default() });
        let call = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params });
        let post = self.client.post(self.url.clone()).bearer_auth(&self.token).json(&call);
        let post =
            post.header("accept", "application/json, text/event-stream").header("mcp-protocol-version", PROTOCOL);
        let response = post.send().await?;
        let (status, mut body) = (response.status(), response.json::<Value>().await.unwrap_or_default());
        if body.get("repair").is_some() {
            return Ok(CallToolResult::structured_error(body));
        }
        let result = body.get_mut("result").with_context(|| format!("it answered {status}"))?;
        let mut result: CallToolResult = serde_json::from_value(result.take())?;
        result.result_type = Some(ResultType::COMPLETE);
        Ok(result)
    }
}

impl Backend for Relay {
    async fn call(
        &self,
        _: Tool,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResult, ErrorData> {
        Ok(self.post(request).await.unwrap_or_else(|error| {
            let message = format!("copydesk at {} gave no answer: {error:#}", self.url);
            let repair = "see that `copydesk serve` listens there, and that a draft is within the size limit";
            CallToolResult::structured_error(Failure::new("unreachable", message, repair).0)
        }))
    }
}
