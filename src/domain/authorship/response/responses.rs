//! OpenAI Responses. One model writes the whole response, and the last event has the last word on which.

use serde_json::Value;

use super::transcript::Transcript;
use super::{Usage, count, items};
use crate::domain::authorship::{Author, Kind};

pub fn read(event: &Value, transcript: &mut Transcript) {
    match event["type"].as_str() {
        Some(
            "response.output_text.delta"
            | "response.function_call_arguments.delta"
            | "response.custom_tool_call_input.delta",
        ) => transcript.fragment((count(&event["output_index"]), count(&event["content_index"])), &event["delta"]),
        Some("response.output_item.done") => read_item(&event["item"], transcript),
        Some(_) => read_response(&event["response"], transcript),
        None => read_response(event, transcript),
    }
}

fn read_response(response: &Value, transcript: &mut Transcript) {
    transcript.rename(&response["model"]);
    let mut headers = response["headers"].as_object().into_iter().flatten();
    if let Some((_, Value::String(model))) = headers.find(|(name, _)| name.eq_ignore_ascii_case("openai-model")) {
        transcript.announce(Author::new(Kind::Recorded, model));
    }
    transcript.created = transcript.created.or(response["created_at"].as_f64().map(|seconds| seconds as i64));
    transcript.truncated |= response["incomplete_details"]["reason"] == "max_output_tokens";
    items(&response["output"]).for_each(|item| read_item(item, transcript));
    if response["usage"].is_object() && response["status"] != "in_progress" {
        transcript.usage = Usage::from_openai(&response["usage"], "input_tokens", "output_tokens");
    }
}

fn read_item(item: &Value, transcript: &mut Transcript) {
    match item["type"].as_str() {
        Some("message") => items(&item["content"]).for_each(|part| transcript.whole(&part["text"])),
        Some("function_call" | "mcp_call") => transcript.whole(&item["arguments"]),
        Some("custom_tool_call") => transcript.whole(&item["input"]),
        Some("apply_patch_call") => transcript.whole(&item["operation"]),
        Some("shell_call" | "local_shell_call") => transcript.whole(&item["action"]),
        // Reasoning, and what tools returned.
        _ => {}
    }
}
