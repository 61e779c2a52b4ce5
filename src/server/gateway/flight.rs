//! One call, from its booking to its settlement. However it ends, dropping it settles it.

use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use serde_json::Value;

use super::budget::{Booked, Limit};
use super::refusal::Refusal;
use super::upstream::Upstream;
use super::{Gateway, UNRECORDED};
use crate::domain::authorship::response::{Events, Reader};
use crate::pipeline::runs::Outcome;
use crate::pipeline::spend::{self, Answer};

/// The most that is held at once: a whole body, or one event of a stream.
const MAX_HELD_BYTES: usize = 64 << 20;

pub struct Flight {
    gateway: Gateway,
    upstream: Arc<Upstream>,
    booked: Option<Booked>,
    /// `None` for a call that writes no text.
    reader: Option<Reader>,
    /// The gateway asked for a chunk of usage that the client does not expect.
    hides_usage: bool,
    answer: Answer,
}

impl Flight {
    pub fn new(
        gateway: Gateway,
        upstream: Arc<Upstream>,
        booked: Booked,
        reader: Option<Reader>,
        hides_usage: bool,
    ) -> Self {
        Self { gateway, upstream, booked: Some(booked), reader, hides_usage, answer: Answer::default() }
    }

    pub async fn send(mut self, request: reqwest::Request) -> Result<Response, Refusal> {
        let sent = self.gateway.closing.run_until_cancelled(self.gateway.client.execute(request)).await;
        let mut response = sent.ok_or_else(closing)?.map_err(|error| {
            self.answer.was_declined = error.is_connect();
            self.failure(error)
        })?;
        let status = response.status();
        self.answer.status = Some(status.as_u16());
        // Any other failure may have come after the work was done and billed.
        self.answer.was_declined = matches!(status.as_u16(), 300..500 | 503 | 529);
        self.answer.fell_back =
            response.headers().get("x-litellm-attempted-fallbacks").is_some_and(|count| count != "0");
        let headers = self.upstream.headers_for_the_agent(response.headers());
        let provider = &self.upstream.name;
        if status == StatusCode::UNAUTHORIZED {
            // The provider's own words would show a part of the key.
            return Err(Refusal::new(status, "authentication_error", format!("{provider} refused the gateway's key")));
        } else if status.is_redirection() {
            return Err(Refusal::bad_gateway(format!("{provider} answered with a redirect; correct its base_url")));
        } else if !status.is_success() {
            self.reader = None;
            self.gateway.turned_away(format!("{provider} answered {status}"));
        }
        if let Some(reader) = &mut self.reader {
            for (name, value) in response.headers() {
                reader.header(name.as_str(), value.to_str().unwrap_or_default());
            }
        }
        let is_stream =
            headers.get("content-type").is_some_and(|kind| kind.as_bytes().starts_with(b"text/event-stream"));
        if is_stream && status.is_success() {
            let relay = Relay { flight: self, response, events: Events::default(), held: Vec::new(), read: 0 };
            let body = futures::stream::try_unfold(Some(relay), Relay::next);
            return Ok((status, headers, Body::from_stream(body)).into_response());
        }
        let mut body = Vec::new();
        while self.read_into(&mut body, &mut response).await? {}
        self.record_whole(&body);
        Ok((status, headers, Body::from(self.upstream.blank_key(&body, !status.is_success()).into_owned()))
            .into_response())
    }

    /// Appends the next bytes of the body, and says whether there were any.
    async fn read_into(&self, held: &mut Vec<u8>, response: &mut reqwest::Response) -> Result<bool, Refusal> {
        let chunk = self.gateway.closing.run_until_cancelled(response.chunk()).await.ok_or_else(closing)?;
        let Some(chunk) = chunk.map_err(|error| self.failure(error))? else { return Ok(false) };
        if held.len() + chunk.len() > MAX_HELD_BYTES {
            return Err(Refusal::bad_gateway(format!("the answer is over {} MB", MAX_HELD_BYTES >> 20)));
        }
        held.extend_from_slice(&chunk);
        Ok(true)
    }

    /// A stream that was sent under the wrong content type still gets recorded.
    fn record_whole(&mut self, body: &[u8]) {
        let Some(reader) = &mut self.reader else { return };
        match serde_json::from_slice(body) {
            Ok(value) => reader.read(&value),
            Err(_) => Events::all_in(body).for_each(|event| reader.read(&event)),
        }
    }

    /// The URL is left out, since an operator may have put a key in it.
    fn failure(&self, error: reqwest::Error) -> Refusal {
        let cause = anyhow::Error::from(error.without_url());
        Refusal::bad_gateway(format!("no answer from {}: {}", self.upstream.name, cause.root_cause()))
    }
}

fn closing() -> Refusal {
    Refusal::bad_gateway("the gateway is closing")
}

impl Drop for Flight {
    fn drop(&mut self) {
        let Some(booked) = self.booked.take() else { return };
        let (gateway, reader, answer) = (self.gateway.clone(), self.reader.take(), std::mem::take(&mut self.answer));
        tokio::spawn(async move {
            settle(&gateway, &booked, Answer { response: reader.map(Reader::finish).unwrap_or_default(), ..answer })
                .await;
            drop(booked.unsettled);
        });
    }
}

async fn settle(gateway: &Gateway, Booked { booking, limit, .. }: &Booked, answer: Answer) {
    let (site, call) = (&gateway.site, &booking.call);
    let mut recorded = spend::settle(site, booking, &answer).await;
    for pause in [1, 4, 10] {
        if recorded.is_err() {
            tokio::time::sleep(Duration::from_secs(pause)).await;
            recorded = spend::settle(site, booking, &answer).await;
        }
    }
    if let Err(error) = recorded {
        eprintln!("error: the gateway could not record an answer: {error:#}");
        gateway.report(&call.task, Outcome::Crashed, UNRECORDED.to_owned()).await;
    }
    if let Some(model) = spend::stand_in(site, call, &answer) {
        gateway.report(&call.task, Outcome::Degraded, format!("{model} answered a call for {}", call.model)).await;
    }
    if let (Limit::Imposed(tokens), true) = (limit, answer.response.truncated) {
        let why = format!("an answer was cut at {tokens} tokens, by the task's caps or its max_output_tokens");
        gateway.report(&call.task, Outcome::OverBudget, why).await;
    }
}

/// Passes a stream on event by event. No client can use less than an event, and a key cannot straddle two.
struct Relay {
    flight: Flight,
    response: reqwest::Response,
    events: Events,
    /// The event that has begun.
    held: Vec<u8>,
    /// How much of `held` is whole lines that have been read.
    read: usize,
}

impl Relay {
    async fn next(relay: Option<Self>) -> Result<Option<(Bytes, Option<Self>)>, String> {
        let Some(mut relay) = relay else { return Ok(None) };
        loop {
            let unscanned = relay.held.len();
            let more = relay.flight.read_into(&mut relay.held, &mut relay.response).await;
            if !more.map_err(|refusal| refusal.message)? {
                if relay.held.is_empty() {
                    return Ok(None);
                }
                relay.held.extend_from_slice(b"\n\n");
                return Ok(Some((relay.release(unscanned), None)));
            }
            let events = relay.release(unscanned);
            if !events.is_empty() {
                return Ok(Some((events, Some(relay))));
            }
        }
    }

    /// Records the events that are now complete, and gives those that the client should get.
    fn release(&mut self, unscanned: usize) -> Bytes {
        let (mut passed, mut event_start) = (Vec::new(), 0);
        for end in memchr::memchr_iter(b'\n', &self.held[unscanned..]).map(|offset| unscanned + offset + 1) {
            let line = &self.held[std::mem::replace(&mut self.read, end)..end];
            let event = self.events.line(line);
            if let (Some(event), Some(reader)) = (&event, &mut self.flight.reader) {
                reader.read(event);
            }
            if line.trim_ascii().is_empty() {
                if !(self.flight.hides_usage && event.as_ref().is_some_and(is_only_usage)) {
                    passed.extend_from_slice(&self.flight.upstream.blank_key(&self.held[event_start..end], false));
                }
                event_start = end;
            }
        }
        self.held.drain(..event_start);
        self.read -= event_start;
        passed.into()
    }
}

/// Code that reads `choices[0]` of each chunk would fail on this one.
fn is_only_usage(chunk: &Value) -> bool {
    chunk["usage"].is_object() && chunk["choices"].as_array().is_some_and(Vec::is_empty)
}
