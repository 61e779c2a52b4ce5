//! Gemini's `generateContent`. Each event of a stream has the shape of a whole body.

use serde_json::Value;

use super::transcript::Transcript;
use super::{Usage, count, items};

pub fn read(body: &Value, transcript: &mut Transcript) {
    transcript.speaker(&body["modelVersion"]);
    if body["usageMetadata"].is_object() {
        transcript.running_usage = body["usageMetadata"].clone();
    }
    let mut finished = transcript.usage.is_some();
    for (position, candidate) in (0..).zip(items(&body["candidates"])) {
        let slot = (candidate["index"].as_u64().unwrap_or(position), 0);
        for part in items(&candidate["content"]["parts"]).filter(|part| part["thought"] != true) {
            transcript.fragment(slot, &part["text"]);
            transcript.whole(&part["functionCall"]["args"]);
        }
        finished |= candidate["finishReason"].is_string();
        transcript.truncated |= candidate["finishReason"] == "MAX_TOKENS";
    }
    let usage = &transcript.running_usage;
    if let (true, Some(prompt)) = (finished, usage["promptTokenCount"].as_u64()) {
        let cache_read = count(&usage["cachedContentTokenCount"]);
        transcript.usage = Some(Usage {
            input: prompt.saturating_sub(cache_read).saturating_add(count(&usage["toolUsePromptTokenCount"])),
            cache_read,
            output: count(&usage["candidatesTokenCount"]).saturating_add(count(&usage["thoughtsTokenCount"])),
            ..Usage::default()
        });
    }
}
