//! Reading providers' responses.

use copydesk::domain::authorship::fingerprint::{runs, words};
use copydesk::domain::authorship::response::{Format, Part, Response, Usage};
use copydesk::domain::authorship::{Author, Kind};
use serde_json::{Value, json};

use super::FORMATS;
use super::sample::{PARAGRAPHS, article};
use super::wire::Answer;

fn read(text: &str) -> Response {
    let mut responses = Response::from_file(text.as_bytes()).unwrap();
    assert_eq!(responses.len(), 1, "{text}");
    responses.remove(0)
}

fn holds(part: &Part, passage: &str) -> bool {
    runs(&words(passage)).all(|(run, _)| part.fingerprints.contains(&run))
}

fn models(response: &Response) -> Vec<&str> {
    response.parts.iter().map(|part| part.model.name.as_str()).collect()
}

fn stream(events: &[Value]) -> String {
    events.iter().map(|event| format!("data: {event}\n\n")).collect()
}

#[test]
fn every_format_gives_the_model_the_text_and_the_usage_whole_or_streamed() {
    let in_a_tool_call = Answer::tool_call("pluma-2", json!({ "path": "a.md", "content": article() }));
    for answer in [Answer::text("pluma-2", &article()), Answer { truncated: true, ..in_a_tool_call }] {
        for format in FORMATS {
            for saved in [answer.body(format).to_string(), answer.events(format).concat()] {
                let response = read(&saved);
                assert_eq!(models(&response), ["pluma-2"], "{saved}");
                assert!(PARAGRAPHS.iter().all(|paragraph| holds(&response.parts[0], paragraph)), "{saved}");
                assert_eq!(response.usage, Some(Usage { input: 10, output: 20, ..Usage::default() }), "{saved}");
                assert_eq!(response.truncated, answer.truncated, "{saved}");
            }
        }
    }
}

#[test]
fn a_cut_stream_keeps_its_text_and_has_no_usage() {
    for format in FORMATS {
        let events = Answer::text("pluma-2", &article()).events(format);
        let response = read(&events[..events.len() / 2].concat());
        assert!(holds(&response.parts[0], PARAGRAPHS[0]) && !holds(&response.parts[0], PARAGRAPHS[5]), "{format:?}");
        assert_eq!(response.usage, None, "{format:?}");
    }
}

#[test]
fn a_model_that_takes_over_in_mid_stream_gets_only_its_own_text() {
    let chunk = |model, text| json!({ "id": "c", "model": model, "choices": [{ "delta": { "content": text } }] });
    let text = |text| json!({ "type": "text", "text": text });
    let handover = json!({ "type": "fallback", "from": { "model": "pluma-2" }, "to": { "model": "lapiz" } });
    let block = |index, block| json!({ "type": "content_block_start", "index": index, "content_block": block });
    let (first, second) = (PARAGRAPHS[0], PARAGRAPHS[1]);
    let start = json!({ "type": "message_start", "message": { "model": "pluma-2" } });
    for saved in [
        stream(&[chunk("pluma-2", first), chunk("lapiz", second)]),
        stream(&[start, block(0, text(first)), block(1, handover.clone()), block(2, text(second))]),
        json!({ "type": "message", "model": "lapiz", "content": [text(first), handover, text(second)] }).to_string(),
    ] {
        let response = read(&saved);
        assert_eq!(models(&response), ["pluma-2", "lapiz"], "{saved}");
        assert!(holds(&response.parts[0], first) && !holds(&response.parts[0], second), "{saved}");
        assert!(holds(&response.parts[1], second) && !holds(&response.parts[1], first), "{saved}");
    }
}

#[test]
fn a_fallback_that_only_the_usage_reveals_is_the_author() {
    let mut events = Answer::text("pluma-2", PARAGRAPHS[0]).events(Format::Messages);
    let iterations = json!([
        { "type": "compaction", "input_tokens": 500, "output_tokens": 50 },
        { "type": "fallback_message", "model": "lapiz", "input_tokens": 10, "output_tokens": 20 },
    ]);
    events.push(stream(&[
        json!({ "type": "message_delta", "usage": { "output_tokens": 20, "iterations": iterations } }),
    ]));
    let response = read(&events.concat());
    assert_eq!(models(&response), ["lapiz"]);
    assert_eq!(response.usage.unwrap().tokens(), 580);
}

#[test]
fn a_routers_header_outranks_the_body() {
    let body = Answer::text("pluma-2", PARAGRAPHS[0]).body(Format::Chat);
    for (header, author) in [
        ("X-LiteLLM-Model-Name: openai/lapiz", Author::new(Kind::Routed, "openai/lapiz")),
        ("x-litellm-call-id: 1", Author::new(Kind::Routed, "")),
        ("openai-model: lapiz", Author::new(Kind::Recorded, "lapiz")),
    ] {
        assert_eq!(read(&format!("HTTP/1.1 200 OK\r\n{header}\r\n\r\n{body}")).parts[0].model, author);
    }
}

#[test]
fn reasoning_and_what_the_request_said_are_not_the_models_text() {
    let text = PARAGRAPHS[0];
    let thought = json!({ "content": { "parts": [{ "text": text, "thought": true }] } });
    for body in [
        json!({ "model": "m", "messages": [{ "content": text }], "choices": [{ "message": { "reasoning": text } }] }),
        json!({ "model": "m", "instructions": text, "output": [{ "type": "reasoning", "content": [{ "text": text }] }] }),
        json!({ "type": "message", "model": "m", "content": [{ "type": "thinking", "thinking": text }] }),
        json!({ "modelVersion": "m", "candidates": [thought] }),
    ] {
        assert_eq!(read(&body.to_string()).parts[0].fingerprints, [0; 0], "{body}");
    }
}

#[test]
fn cached_tokens_are_counted_once() {
    let chat =
        json!({ "prompt_tokens": 100, "completion_tokens": 7, "prompt_tokens_details": { "cached_tokens": 60 } });
    let messages = json!({ "input_tokens": 40, "cache_read_input_tokens": 60, "output_tokens": 7 });
    let gemini = json!({ "promptTokenCount": 100, "cachedContentTokenCount": 60, "candidatesTokenCount": 3, "thoughtsTokenCount": 4 });
    for (format, field, usage) in [
        (Format::Chat, "usage", chat),
        (Format::Messages, "usage", messages),
        (Format::Gemini, "usageMetadata", gemini),
    ] {
        let mut body = Answer::text("m", "hola").body(format);
        body[field] = usage;
        let expected = Usage { input: 40, cache_read: 60, output: 7, ..Usage::default() };
        assert_eq!(read(&body.to_string()).usage, Some(expected), "{format:?}");
    }
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let answer = Answer::text("pluma-2", &article());
    let (pretty, events) = (format!("{:#}", answer.body(Format::Chat)), answer.events(Format::Chat).concat());
    let utf16 = |text: &str| "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let files: [Vec<u8>; 5] = [
        format!("\u{feff}\n{pretty}").into(),
        utf16(&pretty),
        format!("[{pretty}]").into(),
        events.replace('\n', "\r\n").into(),
        format!(": keep-alive\n\n{}", events.trim_end()).into(),
    ];
    for file in files {
        assert_eq!(Response::from_file(&file).unwrap(), [read(&pretty)]);
    }
    let log = format!("{}\n{}\n", answer.body(Format::Chat), Answer::text("lapiz", "hola").body(Format::Messages));
    let log = Response::from_file(log.as_bytes()).unwrap();
    assert_eq!(log.iter().flat_map(models).collect::<Vec<_>>(), ["pluma-2", "lapiz"]);
}

#[test]
fn a_file_that_is_no_response_says_what_to_save() {
    for (file, cause) in [
        ("", "no model's answer"),
        (&article(), "no model's answer"),
        (r#"{"error": {"message": "rate limit"}}"#, "no model's answer"),
        ("{\n\"model\": ", "line 2"),
    ] {
        let message = Response::from_file(file.as_bytes()).unwrap_err().to_string();
        assert!(message.contains(cause) && message.contains("raw body"), "{message}");
    }
}
