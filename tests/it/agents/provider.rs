//! A model provider on loopback that speaks every format and answers from a script.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::Router;
use axum::body::Body;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::Response;
use bytes::Bytes;
use copydesk::domain::authorship::response::Format;
use futures::{StreamExt, stream};
use serde_json::Value;
use tokio::sync::Notify;

use super::wire::Answer;
use crate::harness::web::serve;

#[derive(Clone)]
pub enum Reply {
    Answer(Answer),
    /// Half of a stream, and the rest once it is told to go on.
    Halting(Answer, Arc<Notify>),
    /// This status and body, with the body in a header too.
    Raw(u16, &'static str, String),
}

impl Reply {
    pub fn text(model: &str, text: &str) -> Self {
        Self::Answer(Answer::text(model, text))
    }
}

#[derive(Clone, Debug)]
pub struct Seen {
    pub uri: Uri,
    pub headers: HeaderMap,
    pub body: Value,
}

#[derive(Clone, Default)]
pub struct Provider {
    pub url: String,
    script: Arc<Mutex<VecDeque<Reply>>>,
    seen: Arc<Mutex<Vec<Seen>>>,
}

impl Provider {
    /// The last reply is repeated.
    pub async fn start(script: impl IntoIterator<Item = Reply>) -> Self {
        let provider = Self::default();
        provider.will(script);
        Self { url: serve(Router::new().fallback(reply).with_state(provider.clone())).await, ..provider }
    }

    pub fn will(&self, script: impl IntoIterator<Item = Reply>) {
        *self.script.lock().unwrap() = script.into_iter().collect();
    }

    pub fn seen(&self) -> Vec<Seen> {
        self.seen.lock().unwrap().clone()
    }
}

async fn reply(State(provider): State<Provider>, uri: Uri, headers: HeaderMap, body: Bytes) -> Response {
    let body: Value = serde_json::from_slice(&body).unwrap_or_default();
    provider.seen.lock().unwrap().push(Seen { uri: uri.clone(), headers, body: body.clone() });
    let reply = {
        let mut script = provider.script.lock().unwrap();
        if script.len() > 1 { script.pop_front().unwrap() } else { script[0].clone() }
    };
    // Long enough for parallel calls to overlap.
    tokio::time::sleep(Duration::from_millis(20)).await;
    let respond = |kind: &str| Response::builder().header("content-type", kind);
    let (mut answer, halt) = match reply {
        Reply::Answer(answer) => (answer, None),
        Reply::Halting(answer, go_on) => (answer, Some(go_on)),
        Reply::Raw(status, kind, text) => {
            let response = respond(kind).status(StatusCode::from_u16(status).unwrap());
            return response.header("x-request-id", text.trim()).body(text.into()).unwrap();
        }
    };
    let format = match uri.path().rsplit('/').next().unwrap() {
        "completions" => Format::Chat,
        "responses" => Format::Responses,
        "messages" => Format::Messages,
        _ => Format::Gemini,
    };
    if body["stream"] != true && !uri.path().ends_with(":streamGenerateContent") {
        return respond("application/json").body(answer.body(format).to_string().into()).unwrap();
    }
    if format == Format::Chat && body["stream_options"]["include_usage"] != true {
        answer.usage = None;
    }
    let events = answer.events(format).concat().into_bytes();
    // Chunks that end nowhere in particular, as a network's do.
    let chunks: Vec<_> = events.chunks(97).map(Bytes::copy_from_slice).collect();
    let middle = chunks.len() / 2;
    let chunks = stream::iter(chunks).enumerate().then(move |(index, chunk)| {
        let halt = halt.clone().filter(|_| index == middle);
        async move {
            if let Some(go_on) = halt {
                go_on.notified().await;
            }
            Ok::<_, Infallible>(chunk)
        }
    });
    respond("text/event-stream").body(Body::from_stream(chunks)).unwrap()
}
