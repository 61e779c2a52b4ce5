//! OpenAI Chat Completions. A chunk has the shape of a whole body, with `delta` for `message`.

use serde_json::Value;

use super::transcript::Transcript;
use super::{Usage, items};

pub fn read(body: &Value, transcript: &mut Transcript) {
    transcript.speaker(&body["model"]);
    transcript.created = transcript.created.or(body["created"].as_i64());
    for (position, choice) in (0..).zip(items(&body["choices"])) {
        let index = choice["index"].as_u64().unwrap_or(position);
        let message = if choice["message"].is_object() { &choice["message"] } else { &choice["delta"] };
        transcript.fragment((index, 0), &message["content"]);
        for part in items(&message["content"]) {
            transcript.fragment((index, 0), &part["text"]);
        }
        transcript.fragment((index, 1), &message["function_call"]["arguments"]);
        for (position, call) in (0..).zip(items(&message["tool_calls"])) {
            let slot = (index, call["index"].as_u64().unwrap_or(position).saturating_add(2));
            match &call["function"]["arguments"] {
                arguments @ Value::Object(_) => transcript.whole(arguments),
                fragment => transcript.fragment(slot, fragment),
            }
            transcript.fragment(slot, &call["custom"]["input"]);
        }
        transcript.truncated |= choice["finish_reason"] == "length";
    }
    if body["usage"].is_object() {
        transcript.usage = Usage::from_openai(&body["usage"], "prompt_tokens", "completion_tokens");
    }
}
