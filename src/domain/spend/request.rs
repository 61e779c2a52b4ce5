//! An agent's request, made safe to forward, with a bound on what it can use.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::domain::authorship::response::{Format, Usage};

/// Fields that would let the agent choose another model or server, script the answer, or fetch it unrecorded.
const FORBIDDEN: [&str; 12] = [
    "models",
    "fallbacks",
    "context_window_fallbacks",
    "content_policy_fallbacks",
    "router_settings_override",
    "model_list",
    "user_config",
    "extra_body",
    "api_base",
    "base_url",
    "api_key",
    "background",
];

/// Fields that bring in input which the provider keeps or fetches.
const BRINGS_INPUT: [&str; 7] = [
    "previous_response_id",
    "conversation",
    "prompt",
    "cachedContent",
    "cached_content",
    "web_search_options",
    "mcp_servers",
];

/// What is reserved for input that the request only refers to: a large context window.
const UNSEEN_INPUT: u64 = 200_000;
/// What is reserved for an image, in place of its bytes.
const IMAGE: u64 = 50_000;
/// Providers add instructions of their own to a request with tools.
const TOOL_PREAMBLE: u64 = 1000;

#[derive(Debug)]
pub struct Request {
    format: Format,
    /// Values stay as they were written, because the order of a schema's keys steers the model.
    fields: BTreeMap<String, Box<RawValue>>,
}

impl Request {
    pub fn parse(format: Format, body: &[u8]) -> Result<Self, String> {
        let fields = serde_json::from_slice(body).map_err(|error| format!("the body is not a JSON object: {error}"))?;
        let request = Self { format, fields };
        let is_forbidden = |name: &&String| FORBIDDEN.contains(&name.as_str()) || name.starts_with("mock_");
        match request.fields.keys().filter(is_forbidden).find(|name| request.is_set(name)) {
            Some(name) => Err(format!("`{name}` is not allowed: the answer must come from the model that was asked")),
            None => Ok(request),
        }
    }

    fn get(&self, name: &str) -> Value {
        self.fields.get(name).and_then(|raw| serde_json::from_str(raw.get()).ok()).unwrap_or_default()
    }

    fn is_set(&self, name: &str) -> bool {
        self.fields.get(name).is_some_and(|raw| !matches!(raw.get(), "null" | "false" | "[]" | "{}"))
    }

    fn set(&mut self, name: &str, value: impl Serialize) {
        self.fields.insert(name.to_owned(), serde_json::value::to_raw_value(&value).expect("plain JSON"));
    }

    /// Sets one key of an object, and leaves the others as they were written.
    fn set_within(&mut self, object: &str, name: &str, value: impl Serialize) {
        let fields = self.fields.get(object).and_then(|raw| serde_json::from_str(raw.get()).ok());
        let mut inner = Self { format: self.format, fields: fields.unwrap_or_default() };
        inner.set(name, value);
        self.set(object, inner.fields);
    }

    pub fn model(&self) -> Option<String> {
        self.get("model").as_str().map(str::to_owned)
    }

    /// Makes a Chat stream report its usage, and says whether that adds a chunk that the client does not expect.
    pub fn ask_for_usage(&mut self) -> bool {
        let silent =
            self.format == Format::Chat && self.is_set("stream") && self.get("stream_options")["include_usage"] != true;
        if silent {
            self.set_within("stream_options", "include_usage", true);
        }
        silent
    }

    /// A tier that costs more than a model's listed price, if the request asks for one.
    pub fn premium_tier(&self) -> Option<String> {
        let tiers = ["service_tier", "speed"].into_iter().filter_map(|name| self.get(name).as_str().map(str::to_owned));
        tiers
            .into_iter()
            .find(|tier| !["auto", "default", "flex", "standard", "standard_only"].contains(&tier.as_str()))
    }

    /// Gemini takes each name in camel case or in snake case.
    fn generation_config(&self) -> &'static str {
        if self.fields.contains_key("generation_config") { "generation_config" } else { "generationConfig" }
    }

    /// The largest positive number among the request's own `names`.
    fn largest(&self, names: &[&str]) -> Option<u64> {
        let config = self.get(self.generation_config());
        let value = |name: &&str| if self.format == Format::Gemini { config[*name].clone() } else { self.get(name) };
        let number = |value: Value| value.as_f64().or_else(|| value.as_str()?.parse().ok());
        names.iter().map(value).filter_map(number).map(|number| number as u64).filter(|&number| number > 0).max()
    }

    fn limit_names(&self) -> &'static [&'static str] {
        match self.format {
            Format::Chat => &["max_tokens", "max_completion_tokens", "n_predict"],
            Format::Responses => &["max_output_tokens"],
            Format::Messages => &["max_tokens"],
            Format::Gemini => &["maxOutputTokens", "max_output_tokens"],
        }
    }

    /// The limit on output tokens that the request sets itself.
    pub fn output_limit(&self) -> Option<u64> {
        self.largest(self.limit_names())
    }

    /// OpenAI's own reasoning models refuse `max_tokens`, and several other servers know nothing else.
    pub fn limit_output(&mut self, tokens: u64, is_for_openai: bool) {
        let names = self.limit_names();
        match self.format {
            Format::Gemini => self.set_within(self.generation_config(), names[0], tokens),
            Format::Chat => {
                self.fields.retain(|name, _| !names.contains(&name.as_str()));
                self.set(names[usize::from(is_for_openai)], tokens);
            }
            Format::Responses | Format::Messages => self.set(names[0], tokens),
        }
    }

    /// The most that the request can use. No token is shorter than a byte.
    pub fn bound(&self) -> Bound {
        let mut input = Input::default();
        for (name, raw) in &self.fields {
            input.tokens += (name.len() + raw.get().len()) as u64;
            input.is_incomplete |= BRINGS_INPUT.contains(&name.as_str()) && self.is_set(name);
            match name.as_str() {
                "tools" => input.add_tools(&self.get(name)),
                _ => input.add_content(&self.get(name)),
            }
        }
        Bound {
            input: input.tokens + if input.is_incomplete { UNSEEN_INPUT } else { 0 },
            writes_cache: input.writes_cache || self.is_set("cache_control"),
            answers: self.largest(&["n", "candidateCount", "candidate_count"]).unwrap_or(1),
        }
    }

    pub fn into_bytes(self) -> Vec<u8> {
        serde_json::to_vec(&self.fields).expect("plain JSON")
    }
}

/// The worst case of a request, short of its output limit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bound {
    input: u64,
    writes_cache: bool,
    answers: u64,
}

impl Bound {
    pub fn usage(&self, output_limit: u64) -> Usage {
        let (input, cache_write) = if self.writes_cache { (0, self.input) } else { (self.input, 0) };
        Usage { input, cache_write, output: output_limit.saturating_mul(self.answers), ..Usage::default() }
    }
}

#[derive(Default)]
struct Input {
    tokens: u64,
    /// Some of it is not in the request.
    is_incomplete: bool,
    writes_cache: bool,
}

impl Input {
    fn add_tools(&mut self, tools: &Value) {
        let Some(tools) = tools.as_array().filter(|tools| !tools.is_empty()) else { return };
        self.tokens += TOOL_PREAMBLE;
        for tool in tools {
            let runs_at_the_provider = match tool["type"].as_str() {
                Some(kind) => ["search", "fetch", "code_", "mcp"].iter().any(|mark| kind.contains(mark)),
                None => {
                    ["name", "functionDeclarations", "function_declarations"].iter().all(|key| tool[*key].is_null())
                }
            };
            self.is_incomplete |= runs_at_the_provider;
            self.writes_cache |= tool["cache_control"].is_object();
        }
    }

    fn add_content(&mut self, value: &Value) {
        match value {
            Value::Array(values) => values.iter().for_each(|value| self.add_content(value)),
            Value::Object(fields) => {
                self.writes_cache |= value["cache_control"].is_object();
                let kind = value["type"].as_str().unwrap_or_default();
                let media = value["mimeType"].as_str().or(value["mime_type"].as_str()).unwrap_or_default();
                if matches!(kind, "image" | "image_url" | "input_image") || media.starts_with("image/") {
                    self.tokens = self.tokens.saturating_sub(value.to_string().len() as u64) + IMAGE;
                    return;
                }
                self.is_incomplete |= matches!(kind, "file" | "input_file" | "document" | "item_reference")
                    || !media.is_empty()
                    || fields.contains_key("fileData")
                    || fields.contains_key("file_data");
                fields.values().for_each(|value| self.add_content(value));
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn parse(format: Format, body: &Value) -> Request {
        Request::parse(format, body.to_string().as_bytes()).unwrap()
    }

    #[test]
    fn a_request_cannot_choose_a_fallback_or_script_its_answer() {
        for field in ["models", "fallbacks", "api_base", "mock_response", "mock_tool_calls", "background"] {
            let body = json!({ "model": "a", field: ["b"] }).to_string();
            assert!(Request::parse(Format::Chat, body.as_bytes()).unwrap_err().contains(field));
        }
        assert!(Request::parse(Format::Responses, br#"{"background": false, "models": null}"#).is_ok());
    }

    #[test]
    fn the_order_of_a_schemas_keys_survives() {
        let body = br#"{"generationConfig": {"responseSchema": {"z": 1, "a": 2}}}"#;
        let mut request = Request::parse(Format::Gemini, body).unwrap();
        request.limit_output(64, false);
        assert_eq!(request.output_limit(), Some(64));
        assert!(String::from_utf8(request.into_bytes()).unwrap().contains(r#"{"z": 1, "a": 2}"#));
    }

    #[test]
    fn a_limit_that_means_unlimited_is_no_limit() {
        let mut request = parse(Format::Chat, &json!({ "max_tokens": -1, "n_predict": 0 }));
        assert_eq!(request.output_limit(), None);
        request.limit_output(64, true);
        assert_eq!(request.into_bytes(), br#"{"max_completion_tokens":64}"#);
    }

    #[test]
    fn the_bound_counts_every_answer_and_input_that_is_only_referred_to() {
        let text = "palabra ".repeat(100);
        let plain = parse(Format::Chat, &json!({ "n": 3, "messages": [{ "content": text }] })).bound().usage(50);
        assert!((800..900).contains(&plain.input) && plain.output == 150, "{plain:?}");
        for body in [json!({ "previous_response_id": "resp_1" }), json!({ "tools": [{ "type": "web_search" }] })] {
            assert!(parse(Format::Responses, &body).bound().usage(0).input > UNSEEN_INPUT, "{body}");
        }
    }

    #[test]
    fn an_image_counts_as_an_image_and_not_as_its_bytes() {
        let image = json!({ "type": "image", "source": { "data": "A".repeat(2_000_000) } });
        let usage = parse(Format::Messages, &json!({ "messages": [{ "content": [image] }] })).bound().usage(0);
        assert!((IMAGE..IMAGE + 100).contains(&usage.input), "{usage:?}");
    }
}
