//! Anthropic Messages, where a server-side fallback can change the model in the middle of a message.

use serde_json::Value;

use super::transcript::Transcript;
use super::{Usage, charged, count, items};

pub fn read(event: &Value, transcript: &mut Transcript) {
    let slot = (count(&event["index"]), 0);
    match event["type"].as_str() {
        Some("message_start") => {
            read_message(&event["message"], transcript);
            transcript.running_usage = event["message"]["usage"].clone();
        }
        Some("content_block_start") => read_block(&event["content_block"], slot.0, transcript),
        Some("content_block_delta") => {
            transcript.fragment(slot, &event["delta"]["text"]);
            transcript.fragment(slot, &event["delta"]["partial_json"]);
        }
        Some("message_delta") => read_ending(&event["delta"]["stop_reason"], &event["usage"], transcript),
        Some("message") | None => {
            read_message(event, transcript);
            read_ending(&event["stop_reason"], &event["usage"], transcript);
        }
        Some(_) => {}
    }
}

fn read_message(message: &Value, transcript: &mut Transcript) {
    // A whole message bears the name of the model that finished it.
    let handover = items(&message["content"]).find(|block| block["type"] == "fallback");
    transcript.speaker(handover.map_or(&message["model"], |block| &block["from"]["model"]));
    (0..).zip(items(&message["content"])).for_each(|(index, block)| read_block(block, index, transcript));
}

fn read_block(block: &Value, index: u64, transcript: &mut Transcript) {
    match block["type"].as_str() {
        Some("text") => transcript.fragment((index, 0), &block["text"]),
        Some("tool_use" | "server_tool_use" | "mcp_tool_use") => transcript.whole(&block["input"]),
        Some("fallback") => transcript.speaker(&block["to"]["model"]),
        _ => {}
    }
}

fn read_ending(stop_reason: &Value, usage: &Value, transcript: &mut Transcript) {
    transcript.truncated |= stop_reason == "max_tokens";
    // With no `fallback` block, the first model never ran.
    if let Some(fallback) = items(&usage["iterations"]).find(|iteration| iteration["type"] == "fallback_message")
        && !transcript.has_changed_speaker()
    {
        transcript.rename(&fallback["model"]);
    }
    // Counts are cumulative, and the closing ones may leave out what has not changed.
    let running = &transcript.running_usage;
    let latest = |key: &str| usage[key].as_u64().or(running[key].as_u64());
    if usage["output_tokens"].is_u64() && latest("input_tokens").is_some() {
        // Only the iterations include compaction and attempts that were declined.
        let total = |key: &str| {
            let iterations = items(&usage["iterations"]).map(|iteration| count(&iteration[key]));
            latest(key).unwrap_or(0).max(iterations.fold(0, u64::saturating_add))
        };
        transcript.usage = Some(Usage {
            input: total("input_tokens"),
            cache_read: total("cache_read_input_tokens"),
            cache_write: total("cache_creation_input_tokens"),
            output: total("output_tokens"),
            cost: charged(usage),
        });
    }
}
