//! A provider can read the web on an agent's behalf, which is as much a way in and out as a network.

use serde::Deserialize;
use serde_json::{Map, Value};

/// How the providers' own tools begin, in lower case and without underscores.
const TOOLS: [&str; 7] = ["websearch", "webfetch", "googlesearch", "urlcontext", "xsearch", "mcp", "openrouter:"];

#[derive(Default, Deserialize)]
#[serde(default)]
struct Call {
    tools: Option<Vec<Map<String, Value>>>,
    web_search_options: Value,
    mcp_servers: Value,
    plugins: Value,
}

/// Whether a call for `model` with this JSON `body` asks for that. One that cannot be read counts as asking.
pub fn is_asked_for(model: &str, body: &[u8]) -> bool {
    let Ok(call) = serde_json::from_slice::<Call>(body) else { return !body.is_empty() };
    let is_set = |value: &Value| !value.is_null() && value.as_array().is_none_or(|list| !list.is_empty());
    let tools = call.tools.iter().flatten();
    // Gemini names a tool by its key, and the others by its `type`.
    let names = tools.flat_map(|tool| tool.keys().map(String::as_str).chain(tool.get("type").and_then(Value::as_str)));
    model.contains(":online")
        || [&call.web_search_options, &call.mcp_servers, &call.plugins].into_iter().any(is_set)
        || names
            .map(|name| name.to_lowercase().replace('_', ""))
            .any(|name| TOOLS.iter().any(|tool| name.starts_with(tool)))
}
