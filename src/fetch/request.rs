//! One GET, within the limits, tried again if the server asks for a short wait.

use std::error::Error;
use std::sync::OnceLock;
use std::time::{Duration, SystemTime};

use reqwest::header::{self, HeaderMap};
use reqwest::{Client, Response, StatusCode, redirect};
use tokio::sync::{Semaphore, SemaphorePermit};
use url::Url;

use super::address::{Addresses, Private};
use super::turns::Hosts;
use super::{MAX_SOURCE_BYTES, not_evidence, unavailable};
use crate::clock::Clock;
use crate::domain::check::SourceRules;
use crate::domain::source::{Fetched, Snapshot};
use crate::http;

const RETRIES: usize = 2;
/// A server that wants a longer pause is asked again on the next run.
const LONGEST_PAUSE: Duration = Duration::from_secs(10);
const PAUSE_AFTER_FAULT: Duration = Duration::from_millis(250);

/// With these three, the bodies in memory never pass 64 × 1 MB + 3 × 20 MB.
const BODIES_AT_ONCE: usize = 64;
const LARGE_BODIES_AT_ONCE: usize = 3;
const LARGE_BYTES: usize = 1 << 20;

const ACCEPT: &str = "text/html,application/xhtml+xml,application/pdf;q=0.9,*/*;q=0.8";

pub struct Requests {
    addresses: Addresses,
    timeout: Duration,
    clock: Clock,
    hosts: Hosts,
    bodies: Semaphore,
    large_bodies: Semaphore,
    /// For `http:` and for `https:`, each built on first use, since only the second needs root certificates.
    clients: [OnceLock<Result<Client, String>>; 2],
}

pub struct Reply<'a> {
    pub status: StatusCode,
    pub headers: HeaderMap,
    /// Decompressed, and empty unless the status is a success.
    pub body: Vec<u8>,
    /// Held until the body has been turned into text.
    _room: Vec<SemaphorePermit<'a>>,
}

impl Reply<'_> {
    pub fn header(&self, name: header::HeaderName) -> Option<String> {
        self.headers.get(name).map(|value| String::from_utf8_lossy(value.as_bytes()).into_owned())
    }
}

#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(transparent)]
    Http(#[from] reqwest::Error),
    #[error("it is over the limit of {} MB", MAX_SOURCE_BYTES >> 20)]
    TooLarge,
    #[error("the server did not finish answering in time")]
    TimedOut,
}

impl Requests {
    pub fn new(rules: &SourceRules, clock: Clock) -> Self {
        Self {
            addresses: Addresses::new(&rules.allow_hosts),
            timeout: rules.timeout,
            clock,
            hosts: Hosts::default(),
            bodies: Semaphore::new(BODIES_AT_ONCE),
            large_bodies: Semaphore::new(LARGE_BODIES_AT_ONCE),
            clients: Default::default(),
        }
    }

    /// With `earlier`, the server may answer that nothing has changed. The error is what the source then counts as.
    pub async fn get(&self, url: &Url, earlier: Option<&Snapshot>) -> Result<Reply<'_>, Fetched> {
        self.addresses.check_literal(url).map_err(not_evidence)?;
        let client = self.client(url).map_err(unavailable)?;
        let host = self.hosts.of(url);
        // The turn is kept through each pause, so a host that asks for rest gets it.
        let _turn = host.turn().await.ok_or_else(|| unavailable("its host has stopped answering"))?;
        let mut retries = 0;
        let result = loop {
            let result = self.attempt(client, url, earlier).await;
            match self.pause_before_retry(&result, retries) {
                Some(pause) => {
                    drop(result);
                    tokio::time::sleep(pause).await;
                    retries += 1;
                }
                None => break result,
            }
        };
        host.record(match &result {
            Ok(reply) => {
                reply.status == StatusCode::TOO_MANY_REQUESTS
                    || (retries > 0 && reply.headers.contains_key(header::RETRY_AFTER))
            }
            Err(failure) => matches!(failure, Failure::TimedOut),
        });
        result.map_err(Failure::into_fetched)
    }

    fn client(&self, url: &Url) -> Result<&Client, &String> {
        let is_secure = url.scheme() == "https";
        let build = || {
            // A proxy would resolve names itself, out of reach of the address rules.
            let builder = http::client_builder().no_proxy().redirect(redirect::Policy::none());
            let builder = builder.dns_resolver(self.addresses.clone()).pool_idle_timeout(Duration::from_secs(2));
            let builder = if is_secure { builder } else { builder.tls_certs_only([]) };
            builder.build().map_err(|error| format!("TLS cannot be set up: {}", root_cause(&error)))
        };
        self.clients[usize::from(is_secure)].get_or_init(build).as_ref()
    }

    async fn attempt(&self, client: &Client, url: &Url, earlier: Option<&Snapshot>) -> Result<Reply<'_>, Failure> {
        let mut request = client.get(url.clone()).header(header::ACCEPT, ACCEPT);
        if let Some(earlier) = earlier {
            for (name, value) in
                [(header::IF_NONE_MATCH, &earlier.etag), (header::IF_MODIFIED_SINCE, &earlier.last_modified)]
            {
                request = value.iter().fold(request, |request, value| request.header(&name, value));
            }
        }
        let mut room = Vec::from_iter(self.bodies.acquire().await);
        let exchange = async {
            let mut response = request.send().await?;
            let (status, headers) = (response.status(), std::mem::take(response.headers_mut()));
            let body = if status.is_success() { self.body(response, &mut room).await? } else { Vec::new() };
            Ok(Reply { status, headers, body, _room: room })
        };
        tokio::time::timeout(self.timeout, exchange).await.unwrap_or(Err(Failure::TimedOut))
    }

    async fn body<'a>(
        &'a self,
        mut response: Response,
        room: &mut Vec<SemaphorePermit<'a>>,
    ) -> Result<Vec<u8>, Failure> {
        let declared = response.content_length().unwrap_or_default();
        if declared > MAX_SOURCE_BYTES as u64 {
            return Err(Failure::TooLarge);
        }
        let mut body = Vec::with_capacity(LARGE_BYTES.min(declared as usize));
        while let Some(chunk) = response.chunk().await? {
            let length = body.len() + chunk.len();
            if length > MAX_SOURCE_BYTES {
                return Err(Failure::TooLarge);
            }
            if length > LARGE_BYTES && body.len() <= LARGE_BYTES {
                room.extend(self.large_bodies.acquire().await);
            }
            body.extend_from_slice(&chunk);
        }
        Ok(body)
    }

    fn pause_before_retry(&self, result: &Result<Reply, Failure>, retries: usize) -> Option<Duration> {
        let once = (retries == 0).then_some(PAUSE_AFTER_FAULT);
        match result {
            Ok(reply) if matches!(reply.status.as_u16(), 429 | 502..=504) => match reply.header(header::RETRY_AFTER) {
                Some(asked) => retry_after(&asked, self.clock.now().into())
                    .filter(|pause| *pause <= LONGEST_PAUSE && retries < RETRIES),
                None => once,
            },
            // A connection that was kept open may have been closed meanwhile.
            Err(Failure::Http(error)) if !error.is_connect() => once,
            _ => None,
        }
    }
}

/// `Retry-After` holds seconds or a date.
fn retry_after(value: &str, now: SystemTime) -> Option<Duration> {
    let until = || Some(httpdate::parse_http_date(value).ok()?.duration_since(now).unwrap_or_default());
    value.trim().parse().map(Duration::from_secs).ok().or_else(until)
}

impl Failure {
    fn into_fetched(self) -> Fetched {
        match root_cause(&self) {
            cause if cause.is::<Private>() => not_evidence(cause),
            cause => unavailable(cause),
        }
    }
}

/// The outer errors only repeat the URL.
fn root_cause<'a>(error: &'a (dyn Error + 'static)) -> &'a (dyn Error + 'static) {
    error.source().map_or(error, root_cause)
}
