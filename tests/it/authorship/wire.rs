//! One answer, written out in each provider's format, whole or as a stream.

use copydesk::domain::authorship::response::Format;
use serde_json::{Value, json};

#[derive(Clone, Debug)]
pub struct Answer {
    pub model: String,
    pub text: String,
    /// The arguments of a call to the tool `write_file`.
    pub arguments: Option<Value>,
    /// Input and output tokens.
    pub usage: Option<(u64, u64)>,
    pub truncated: bool,
}

impl Answer {
    pub fn text(model: &str, text: &str) -> Self {
        Self { model: model.into(), text: text.into(), arguments: None, usage: Some((10, 20)), truncated: false }
    }

    pub fn tool_call(model: &str, arguments: Value) -> Self {
        Self { arguments: Some(arguments), ..Self::text(model, "Saving it now.") }
    }

    pub fn body(&self, format: Format) -> Value {
        match format {
            Format::Chat => {
                let calls = self.encoded_arguments().map(|arguments| json!([chat_call(&arguments)]));
                let message = json!({ "role": "assistant", "content": self.text, "tool_calls": calls });
                let choice = json!({ "index": 0, "message": message, "finish_reason": self.finish_reason(format) });
                self.chat("chat.completion", json!([choice]), self.usage(format))
            }
            Format::Responses => {
                let output: Vec<_> = [output_message(&self.text)]
                    .into_iter()
                    .chain(self.encoded_arguments().map(|arguments| output_call(&arguments)))
                    .collect();
                let cut = self.truncated.then(|| json!({ "reason": "max_output_tokens" }));
                json!({
                    "id": "resp_1", "object": "response", "created_at": 1_800_000_000, "model": self.model,
                    "status": self.finish_reason(format), "incomplete_details": cut, "output": output,
                    "usage": self.usage(format),
                })
            }
            Format::Messages => {
                let text = json!({ "type": "text", "text": self.text });
                let content: Vec<_> = [text].into_iter().chain(self.arguments.as_ref().map(tool_use)).collect();
                json!({
                    "id": "msg_1", "type": "message", "role": "assistant", "model": self.model, "content": content,
                    "stop_reason": self.finish_reason(format), "usage": self.usage(format),
                })
            }
            Format::Gemini => self.gemini(&self.text, true),
        }
    }

    /// The events of a stream, each with its closing blank line.
    pub fn events(&self, format: Format) -> Vec<String> {
        let events = match format {
            Format::Chat => self.chat_events(),
            Format::Responses => self.responses_events(),
            Format::Messages => self.messages_events(),
            Format::Gemini => {
                pieces(&self.text).map(|text| self.gemini(&text, false)).chain([self.gemini("", true)]).collect()
            }
        };
        let events = events.into_iter().map(|event| match event["type"].as_str() {
            Some(name) => format!("event: {name}\ndata: {event}\n\n"),
            None => format!("data: {event}\n\n"),
        });
        events.chain((format == Format::Chat).then(|| "data: [DONE]\n\n".to_owned())).collect()
    }

    fn chat(&self, object: &str, choices: Value, usage: Value) -> Value {
        json!({ "id": "chatcmpl-1", "object": object, "created": 1_800_000_000, "model": self.model, "choices": choices, "usage": usage })
    }

    fn chat_events(&self) -> Vec<Value> {
        let chunk = |delta: Value, finish_reason: Option<&str>| {
            let choices = json!([{ "index": 0, "delta": delta, "finish_reason": finish_reason }]);
            self.chat("chat.completion.chunk", choices, Value::Null)
        };
        let mut events = vec![chunk(json!({ "role": "assistant", "content": "" }), None)];
        events.extend(pieces(&self.text).map(|text| chunk(json!({ "content": text }), None)));
        if let Some(arguments) = self.encoded_arguments() {
            events.push(chunk(json!({ "tool_calls": [chat_call("")] }), None));
            let more = |piece| json!({ "tool_calls": [{ "index": 0, "function": { "arguments": piece } }] });
            events.extend(pieces(&arguments).map(|piece| chunk(more(piece), None)));
        }
        events.push(chunk(json!({}), Some(self.finish_reason(Format::Chat))));
        events.extend(self.usage.map(|_| self.chat("chat.completion.chunk", json!([]), self.usage(Format::Chat))));
        events
    }

    fn responses_events(&self) -> Vec<Value> {
        let mut opening = self.body(Format::Responses);
        (opening["status"], opening["output"], opening["usage"]) = (json!("in_progress"), json!([]), Value::Null);
        let event = |kind: &str, index: usize, field: &str, value: Value| json!({ "type": format!("response.{kind}"), "output_index": index, "content_index": 0, "item_id": "item_1", field: value });
        let mut message = output_message("");
        let part = message["content"].as_array_mut().unwrap().remove(0);
        let mut events = vec![
            json!({ "type": "response.created", "response": opening }),
            event("output_item.added", 0, "item", message),
            event("content_part.added", 0, "part", part),
        ];
        events.extend(pieces(&self.text).map(|text| event("output_text.delta", 0, "delta", text.into())));
        if let Some(arguments) = self.encoded_arguments() {
            events.push(event("output_item.added", 1, "item", output_call("")));
            events.extend(
                pieces(&arguments).map(|piece| event("function_call_arguments.delta", 1, "delta", piece.into())),
            );
        }
        let ending = format!("response.{}", self.finish_reason(Format::Responses));
        events.push(json!({ "type": ending, "response": self.body(Format::Responses) }));
        events
    }

    fn messages_events(&self) -> Vec<Value> {
        let mut opening = self.body(Format::Messages);
        (opening["content"], opening["stop_reason"]) = (json!([]), Value::Null);
        opening["usage"] = self.usage.map(|(input, _)| json!({ "input_tokens": input, "output_tokens": 1 })).into();
        let mut events = vec![json!({ "type": "message_start", "message": opening })];
        let mut block = |index: usize, start: Value, kind: &str, field: &str, text: &str| {
            events.push(json!({ "type": "content_block_start", "index": index, "content_block": start }));
            let delta = |piece| json!({ "type": "content_block_delta", "index": index, "delta": { "type": kind, field: piece } });
            events.extend(pieces(text).map(delta));
            events.push(json!({ "type": "content_block_stop", "index": index }));
        };
        block(0, json!({ "type": "text", "text": "" }), "text_delta", "text", &self.text);
        if let Some(arguments) = self.encoded_arguments() {
            block(1, tool_use(&json!({})), "input_json_delta", "partial_json", &arguments);
        }
        let usage = self.usage.map(|(_, output)| json!({ "output_tokens": output }));
        let delta = json!({ "stop_reason": self.finish_reason(Format::Messages) });
        events.extend([
            json!({ "type": "message_delta", "delta": delta, "usage": usage }),
            json!({ "type": "message_stop" }),
        ]);
        events
    }

    fn gemini(&self, text: &str, is_last: bool) -> Value {
        let call = self
            .arguments
            .iter()
            .filter(|_| is_last)
            .map(|args| json!({ "functionCall": { "name": "write_file", "args": args } }));
        let parts: Vec<_> = [json!({ "text": text })].into_iter().chain(call).collect();
        let reason = is_last.then(|| self.finish_reason(Format::Gemini));
        let candidate = json!({ "content": { "role": "model", "parts": parts }, "finishReason": reason });
        json!({ "candidates": [candidate], "modelVersion": self.model, "responseId": "r1", "usageMetadata": self.usage(Format::Gemini) })
    }

    /// As Python writes JSON, with everything beyond ASCII escaped.
    fn encoded_arguments(&self) -> Option<String> {
        let escape = |unit: u16| match u8::try_from(unit) {
            Ok(byte) if byte.is_ascii() => char::from(byte).to_string(),
            _ => format!("\\u{unit:04x}"),
        };
        Some(self.arguments.as_ref()?.to_string().encode_utf16().map(escape).collect())
    }

    fn finish_reason(&self, format: Format) -> &'static str {
        let (cut, called, done) = match format {
            Format::Chat => ("length", "tool_calls", "stop"),
            Format::Responses => ("incomplete", "completed", "completed"),
            Format::Messages => ("max_tokens", "tool_use", "end_turn"),
            Format::Gemini => ("MAX_TOKENS", "STOP", "STOP"),
        };
        match self.arguments {
            _ if self.truncated => cut,
            Some(_) => called,
            None => done,
        }
    }

    fn usage(&self, format: Format) -> Value {
        let (input, output, total) = match format {
            Format::Chat => ("prompt_tokens", "completion_tokens", "total_tokens"),
            Format::Responses | Format::Messages => ("input_tokens", "output_tokens", "total_tokens"),
            Format::Gemini => ("promptTokenCount", "candidatesTokenCount", "totalTokenCount"),
        };
        self.usage.map(|(i, o)| json!({ input: i, output: o, total: i + o })).into()
    }
}

fn chat_call(arguments: &str) -> Value {
    json!({ "index": 0, "id": "call_1", "type": "function", "function": { "name": "write_file", "arguments": arguments } })
}

fn output_message(text: &str) -> Value {
    let content = json!([{ "type": "output_text", "text": text, "annotations": [] }]);
    json!({ "id": "msg_1", "type": "message", "role": "assistant", "status": "completed", "content": content })
}

fn output_call(arguments: &str) -> Value {
    json!({ "id": "fc_1", "type": "function_call", "call_id": "call_1", "name": "write_file", "arguments": arguments })
}

fn tool_use(input: &Value) -> Value {
    json!({ "type": "tool_use", "id": "toolu_1", "name": "write_file", "input": input })
}

/// Seven characters at a time, so that words and escapes are split.
fn pieces(text: &str) -> impl Iterator<Item = String> {
    let characters: Vec<_> = text.chars().collect();
    characters.chunks(7).map(String::from_iter).collect::<Vec<_>>().into_iter()
}
