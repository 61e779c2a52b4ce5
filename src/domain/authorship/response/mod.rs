//! A provider's response, whole or streamed: which models answered, what each wrote, and what it used.

mod anthropic;
mod chat;
mod events;
mod gemini;
mod responses;
mod transcript;

use serde_json::Value;

pub use self::events::Events;
use self::transcript::Transcript;
use super::fingerprint::Fingerprint;
use super::{Author, Kind};
use crate::domain::stop::Stop;

/// The wire formats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// OpenAI Chat Completions, which OpenRouter, LiteLLM, Ollama and llama.cpp also speak.
    Chat,
    /// OpenAI Responses.
    Responses,
    /// Anthropic Messages.
    Messages,
    Gemini,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Response {
    /// One for each model that answered, in order.
    pub parts: Vec<Part>,
    /// `None` unless the provider gave its final count.
    pub usage: Option<Usage>,
    /// It stopped at the limit on output tokens.
    pub truncated: bool,
    /// The provider's time, in seconds since 1970, where the format has one.
    pub created: Option<i64>,
}

/// What one model contributed to a response: its text and its tool calls' arguments, but not its reasoning.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    pub model: Author,
    pub fingerprints: Vec<Fingerprint>,
}

/// Tokens, in kinds that do not overlap.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Usage {
    pub input: u64,
    pub cache_read: u64,
    pub cache_write: u64,
    pub output: u64,
    /// What the provider says it charged, in dollars.
    pub cost: Option<f64>,
}

impl Usage {
    pub fn tokens(&self) -> u64 {
        [self.input, self.cache_read, self.cache_write, self.output].into_iter().fold(0, u64::saturating_add)
    }

    /// Both of OpenAI's formats count cached tokens as a part of the input.
    fn from_openai(usage: &Value, input: &str, output: &str) -> Option<Self> {
        let details = &usage[format!("{input}_details")];
        let (cache_read, cache_write) = (count(&details["cached_tokens"]), count(&details["cache_write_tokens"]));
        Some(Self {
            input: usage[input].as_u64()?.saturating_sub(cache_read).saturating_sub(cache_write),
            cache_read,
            cache_write,
            output: usage[output].as_u64()?,
            cost: charged(usage),
        })
    }
}

/// Builds a [`Response`] from a whole body, or from a stream's events as they pass.
#[derive(Debug)]
pub struct Reader {
    format: Format,
    transcript: Transcript,
}

impl Reader {
    pub fn new(format: Format) -> Self {
        Self { format, transcript: Transcript::default() }
    }

    /// Routers put the requested name in the body whoever answered, so their headers come first.
    pub fn header(&mut self, name: &str, value: &str) {
        match name {
            "x-litellm-model-name" => self.transcript.announce(Author::new(Kind::Routed, value)),
            "openai-model" => self.transcript.announce(Author::new(Kind::Recorded, value)),
            _ if name.starts_with("x-litellm-") => self.transcript.distrust_the_body(),
            _ => {}
        }
    }

    /// Takes a whole body or one event. Gemini streams an array unless it is asked for events.
    pub fn read(&mut self, value: &Value) {
        match (value, self.format) {
            (Value::Array(values), _) => values.iter().for_each(|value| self.read(value)),
            (_, Format::Chat) => chat::read(value, &mut self.transcript),
            (_, Format::Responses) => responses::read(value, &mut self.transcript),
            (_, Format::Messages) => anthropic::read(value, &mut self.transcript),
            (_, Format::Gemini) => gemini::read(value, &mut self.transcript),
        }
    }

    pub fn finish(self) -> Response {
        self.transcript.finish()
    }
}

impl Response {
    /// Reads saved responses: JSON bodies (one, an array, or one a line) or event streams, as `curl` or `curl -i` saves them.
    pub fn from_file(bytes: &[u8]) -> Result<Vec<Self>, Stop> {
        let text = encoding_rs::UTF_8.decode(bytes).0;
        let (headers, body) = split_headers(text.trim_start());
        let mut readers: Vec<(Reader, Option<String>)> = Vec::new();
        for value in values_in(body)? {
            if let Some((format, id)) = recognise(&value)
                && !readers
                    .last()
                    .is_some_and(|(open, its)| open.format == format && id.is_some() && its.as_deref() == id)
            {
                let mut reader = Reader::new(format);
                headers.iter().for_each(|(name, value)| reader.header(name, value));
                readers.push((reader, id.map(str::to_owned)));
            }
            if let Some((reader, _)) = readers.last_mut() {
                reader.read(&value);
            }
        }
        let responses: Vec<_> = readers.into_iter().map(|(reader, _)| reader.finish()).collect();
        if responses.iter().all(|response| response.parts.is_empty()) {
            return Err(Stop::Usage(format!("it holds no model's answer; {EXPECTED}")));
        }
        Ok(responses)
    }
}

const EXPECTED: &str =
    "save the raw body of an OpenAI Chat, OpenAI Responses, Anthropic Messages or Gemini response, whole or streamed";

fn split_headers(mut text: &str) -> (Vec<(String, &str)>, &str) {
    let mut headers = Vec::new();
    while text.starts_with("HTTP/") {
        let head = text.split_inclusive('\n').take_while(|line| !line.trim().is_empty());
        let (head, rest) = text.split_at(head.map(str::len).sum());
        let fields = head.lines().filter_map(|line| line.split_once(':'));
        headers = fields.map(|(name, value)| (name.to_ascii_lowercase(), value.trim())).collect();
        text = rest.trim_start();
    }
    (headers, text)
}

fn values_in(body: &str) -> Result<Vec<Value>, Stop> {
    if !body.starts_with(['{', '[']) {
        return Ok(Events::all_in(body.as_bytes()).collect());
    }
    let mut values = Vec::new();
    for value in serde_json::Deserializer::from_str(body).into_iter() {
        match value.map_err(|error| Stop::Usage(format!("it is not valid JSON ({error}); {EXPECTED}")))? {
            Value::Array(many) => values.extend(many),
            one => values.push(one),
        }
    }
    Ok(values)
}

/// The format of a value that can begin a response and, for a chunk, the id that the rest of its stream shares.
fn recognise(value: &Value) -> Option<(Format, Option<&str>)> {
    let id = |key: &str| Some(value[key].as_str().unwrap_or_default());
    match value["type"].as_str() {
        Some("message_start") => Some((Format::Messages, None)),
        Some("message") if value["model"].is_string() => Some((Format::Messages, None)),
        Some("response.created") => Some((Format::Responses, None)),
        _ if value["output"].is_array() => Some((Format::Responses, None)),
        _ if value["choices"][0]["message"].is_object() => Some((Format::Chat, None)),
        _ if value["choices"].is_array() => Some((Format::Chat, id("id"))),
        _ if value["candidates"].is_array() => Some((Format::Gemini, id("responseId"))),
        _ => None,
    }
}

fn items(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().into_iter().flatten()
}

fn count(number: &Value) -> u64 {
    number.as_u64().unwrap_or(0)
}

/// OpenRouter reports the cost, but with the user's own upstream key that is only its fee.
fn charged(usage: &Value) -> Option<f64> {
    usage["cost"].as_f64().filter(|_| usage["is_byok"] != true)
}
