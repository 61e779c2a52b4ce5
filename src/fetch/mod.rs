//! Reads cited sources over HTTP.

mod address;
mod cores;
mod echo;
pub mod pdf;
mod request;
mod turns;

use std::fmt::Display;

use reqwest::{StatusCode, header};
use url::Url;

pub use self::cores::on_cores;
use self::request::{Reply, Requests};
use crate::clock::Clock;
use crate::domain::check::hosts::{self, Standing};
use crate::domain::check::{Rules, SourceRules, secrets};
use crate::domain::source::{self, Content, Fetched, Snapshot, Unreadable};

/// The largest source, after decompression.
pub const MAX_SOURCE_BYTES: usize = 20 << 20;

const MAX_REDIRECTS: usize = 10;

/// Serves one batch: it remembers which hosts have stopped answering.
pub struct Fetcher {
    requests: Requests,
    rules: SourceRules,
    own_site: Option<Url>,
    clock: Clock,
}

impl Fetcher {
    pub fn new(rules: &Rules, clock: Clock) -> Self {
        let requests = Requests::new(&rules.sources, clock.clone());
        Self { requests, rules: rules.sources.clone(), own_site: rules.base_url.clone(), clock }
    }

    /// Follows `cited` to its end. Given what an `earlier` fetch found, it asks only whether that has changed.
    pub async fn fetch(&self, cited: &Url, earlier: Option<Snapshot>) -> Fetched {
        if let std::borrow::Cow::Owned(_) = secrets::blank(cited.as_str()) {
            return not_evidence("its address holds a secret, so it was not fetched");
        }
        let mut forwarded = None;
        match (self.follow(cited, earlier, &mut forwarded).await, forwarded) {
            (Err(banned @ Fetched::Banned { .. }), _) => banned,
            (_, Some(cause)) => Fetched::NotEvidence { cause },
            (result, None) => result.map_or_else(|fetched| fetched, Fetched::Page),
        }
    }

    /// Sets `forwarded` if a hop was a shortener's or a redirector's.
    async fn follow(
        &self,
        cited: &Url,
        earlier: Option<Snapshot>,
        forwarded: &mut Option<String>,
    ) -> Result<Snapshot, Fetched> {
        let mut url = cited.clone();
        for _ in 0..=MAX_REDIRECTS {
            match hosts::standing(&url, &self.rules, self.own_site.as_ref()) {
                Standing::Evidence => {}
                Standing::Forwards { cause } => *forwarded = Some(cause),
                Standing::Banned { host } => return Err(Fetched::Banned { host }),
                Standing::Worthless { cause } => return Err(Fetched::NotEvidence { cause }),
            }
            let earlier = earlier.as_ref().filter(|earlier| earlier.url == url.as_str());
            let reply = self.requests.get(&url, earlier).await?;
            match (reply.status.as_u16(), earlier) {
                (301..=303 | 307 | 308, _) => match location(&url, &reply) {
                    Some(to) if matches!(to.scheme(), "http" | "https") => url = to,
                    Some(_) => return Err(not_evidence("it redirects away from the web")),
                    None => return Err(unavailable("it redirects without saying where to")),
                },
                (200 | 203 | 304, _) if hosts::is_home_page(&url) && !hosts::is_home_page(cited) => {
                    return Err(not_evidence(format!("it leads to a home page, {url}")));
                }
                (200 | 203, _) => return self.snapshot(cited, url, reply).await,
                (304, Some(earlier)) => return Ok(Snapshot { fetched_at: self.clock.now(), ..earlier.clone() }),
                (404 | 410, _) => return Err(not_evidence(answered(reply.status))),
                _ => return Err(unavailable(answered(reply.status))),
            }
        }
        Err(unavailable(format!("it redirects more than {MAX_REDIRECTS} times")))
    }

    async fn snapshot(&self, cited: &Url, url: Url, mut reply: Reply<'_>) -> Result<Snapshot, Fetched> {
        let body = std::mem::take(&mut reply.body);
        let content = read(body, reply.header(header::CONTENT_TYPE), url.to_string()).await?;
        Ok(Snapshot {
            content: Content { text: echo::without_echoes(content.text, &[cited, &url]), ..content },
            url: url.into(),
            fetched_at: self.clock.now(),
            etag: reply.header(header::ETAG),
            last_modified: reply.header(header::LAST_MODIFIED),
        })
    }
}

/// Turns a source's bytes into text. The error is what the source then counts as.
pub async fn read(bytes: Vec<u8>, media_type: Option<String>, url: String) -> Result<Content, Fetched> {
    let read = if source::is_pdf(&bytes, media_type.as_deref(), &url) {
        Some(pdf::read(&bytes).await)
    } else {
        on_cores(move || source::read(&bytes, media_type.as_deref(), &url)).await
    };
    match read {
        Some(Ok(content)) => Ok(content),
        Some(Err(Unreadable::NotEvidence(cause))) => Err(Fetched::NotEvidence { cause }),
        Some(Err(Unreadable::Unavailable(cause))) => Err(Fetched::Unavailable { cause }),
        None => Err(unavailable("its text could not be extracted")),
    }
}

fn location(from: &Url, reply: &Reply) -> Option<Url> {
    let mut to = from.join(&reply.header(header::LOCATION)?).ok()?;
    to.set_fragment(None);
    Some(to)
}

fn answered(status: StatusCode) -> String {
    format!("the server answered {status}")
}

pub fn not_evidence(cause: impl Display) -> Fetched {
    Fetched::NotEvidence { cause: cause.to_string() }
}

pub fn unavailable(cause: impl Display) -> Fetched {
    Fetched::Unavailable { cause: cause.to_string() }
}
