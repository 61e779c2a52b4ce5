//! dev.to as a destination. It has no idempotency key, so a post is made as a draft and published by its id.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use async_trait::async_trait;
use reqwest::{Method, Response, StatusCode};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::{Mutex, OnceCell};
use tokio::time::{Instant, sleep, sleep_until};

use super::{Parcel, Preview, Publisher, Writers};
use crate::config::destinations::DevtoSettings;
use crate::domain::delivery::{Part, Place};
use crate::domain::forem::Post;
use crate::domain::stop::Stop;

const PER_PAGE: usize = 1000;
const LONGEST_RETRY_AFTER: u64 = 60;
const TRIES_WHEN_THROTTLED: usize = 4;

pub struct Devto {
    settings: DevtoSettings,
    client: OnceCell<reqwest::Client>,
    next_write: Mutex<Instant>,
    /// The account's posts, until the next inventory or a change to one of them.
    listing: Mutex<Option<Arc<Vec<Stored>>>>,
}

/// A post as the API returns it.
#[derive(Deserialize)]
struct Stored {
    id: u64,
    url: String,
    title: String,
    body_markdown: String,
    /// Only the listing of one's own posts says.
    #[serde(default)]
    published: bool,
}

impl Stored {
    fn parts(&self) -> BTreeSet<Part> {
        parts(&self.title, &self.body_markdown)
    }

    fn at(&self, parts: BTreeSet<Part>) -> Place {
        Place { locator: self.id.to_string(), url: self.url.clone(), parts }
    }
}

/// The server may tidy white space.
fn parts(title: &str, body: &str) -> BTreeSet<Part> {
    let part = |name, text: &str| Part::new(name, text.split_whitespace().collect::<String>().as_bytes());
    [part("the post's title", title), part("the post's text", body)].into()
}

impl Devto {
    pub fn new(settings: DevtoSettings) -> Self {
        Self { settings, client: OnceCell::new(), next_write: Mutex::new(Instant::now()), listing: Mutex::default() }
    }

    fn key(&self) -> Result<String, Stop> {
        let name = &self.settings.key_env;
        let key = std::env::var(name).ok().filter(|key| !key.trim().is_empty());
        key.map(|key| key.trim().to_owned())
            .ok_or_else(|| Stop::Usage(format!("{name} is not set; put the dev.to API key in it")))
    }

    /// Repeats a request only after a 429, which is the one failure that is known to have changed nothing.
    async fn send(&self, method: Method, path: &str, article: Option<Value>) -> Result<Response> {
        // A redirect would carry the key to wherever it points.
        let build = || crate::http::client_builder().redirect(reqwest::redirect::Policy::none()).build();
        let client = self.client.get_or_try_init(async || build()).await?;
        let url = format!("{}/{path}", self.settings.api_url.as_str().trim_end_matches('/'));
        for _ in 0..TRIES_WHEN_THROTTLED {
            let mut request = client.request(method.clone(), &url).timeout(self.settings.request_timeout);
            request = request.header("api-key", self.key()?).header("accept", "application/vnd.forem.api-v1+json");
            if let Some(article) = &article {
                let mut next_write = self.next_write.lock().await;
                sleep_until(*next_write).await;
                *next_write = Instant::now() + self.settings.write_interval;
                request = request.json(&json!({ "article": article }));
            }
            let response = request
                .send()
                .await
                .map_err(|error| Stop::Unsure(format!("dev.to did not answer: {:#}", anyhow!(error))))?;
            if response.status() != StatusCode::TOO_MANY_REQUESTS {
                return Ok(response);
            }
            let asked = response.headers().get("retry-after").and_then(|value| value.to_str().ok()?.parse().ok());
            match asked.unwrap_or(2) {
                seconds @ ..=LONGEST_RETRY_AFTER => sleep(Duration::from_secs(seconds)).await,
                _ => break,
            }
        }
        bail!(Stop::Unsure("dev.to asks for fewer requests (429)".into()))
    }

    /// Drafts too. A post looked up by its id is found only while it is published.
    async fn posts(&self) -> Result<Arc<Vec<Stored>>> {
        if let Some(listing) = &*self.listing.lock().await {
            return Ok(listing.clone());
        }
        let mut posts = Vec::new();
        for page in 1.. {
            let path = format!("articles/me/all?per_page={PER_PAGE}&page={page}");
            let listed: Vec<Stored> = read(self.send(Method::GET, &path, None).await?).await?;
            // A server may cap the size of a page, so only an empty one is the end.
            if listed.is_empty() {
                break;
            }
            posts.extend(listed);
        }
        Ok(self.listing.lock().await.insert(Arc::new(posts)).clone())
    }

    async fn update(&self, id: &str, fields: Value) -> Result<Response> {
        self.listing.lock().await.take();
        self.send(Method::PUT, &format!("articles/{id}"), Some(fields)).await
    }

    /// The post that is the parcel's, made as a draft if there is none.
    async fn draft_of(&self, parcel: &Parcel<'_>, taken: &HashSet<String>) -> Result<Place> {
        if let Some(place) = &parcel.place {
            return Ok(place.clone());
        }
        let post = Post::of(parcel.draft).map_err(Stop::Refused)?;
        let wanted = parts(&post.title, &post.body_markdown);
        // An earlier attempt may have been stored although its answer never came.
        let posts = self.posts().await?;
        let same_title =
            posts.iter().filter(|stored| stored.title.split_whitespace().eq(post.title.split_whitespace()));
        let earlier = same_title.filter(|stored| stored.parts() == wanted && !taken.contains(&stored.id.to_string()));
        if let Some(stored) = earlier.min_by_key(|stored| (!stored.published, stored.id)) {
            return Ok(stored.at(wanted));
        }
        let created = self.send(Method::POST, "articles", Some(fields(&post, parcel, false))).await?;
        Ok(read::<Stored>(created).await?.at(wanted))
    }

    async fn publish(&self, parcel: &Parcel<'_>) -> Result<Place> {
        let id = &parcel.place.as_ref().context("the post has no id yet")?.locator;
        let post = Post::of(parcel.draft).map_err(Stop::Refused)?;
        let response = self.update(id, fields(&post, parcel, true)).await?;
        Ok(read::<Stored>(response).await?.at(parts(&post.title, &post.body_markdown)))
    }
}

fn fields(post: &Post, parcel: &Parcel<'_>, published: bool) -> Value {
    let mut fields = json!(post);
    fields["published"] = json!(published);
    fields["ai_disclosure_level"] = json!(match parcel.written_by {
        Writers::Agent => "fully_autonomous",
        Writers::Both => "some_ai",
        // That a person submitted it says nothing of the tools that they used.
        Writers::Person => "not_disclosed",
    });
    if let Some(original) = &parcel.original {
        fields["canonical_url"] = json!(original);
    }
    fields
}

async fn read<T: serde::de::DeserializeOwned>(response: Response) -> Result<T> {
    let status = response.status();
    let body = response.bytes().await.map_err(|_| Stop::Unsure("dev.to's answer was cut off".into()))?;
    if !status.is_success() {
        let said = serde_json::from_slice::<Value>(&body)
            .ok()
            .and_then(|body| Some(format!(": {:.300}", body["error"].as_str()?)));
        bail!(Stop::Unsure(format!("dev.to answered {status}{}", said.unwrap_or_default())));
    }
    serde_json::from_slice(&body).context("cannot read dev.to's answer")
}

#[async_trait]
impl Publisher for Devto {
    fn vet(&self, parcel: &Parcel<'_>) -> Result<Option<String>> {
        Post::of(parcel.draft).map_err(Stop::Refused)?;
        Ok(self.key().map(|_| None)?)
    }

    fn preview(&self, parcel: &Parcel<'_>) -> Result<Preview> {
        let fields = fields(&Post::of(parcel.draft).map_err(Stop::Refused)?, parcel, true);
        let address = parcel
            .place
            .as_ref()
            .map_or_else(|| self.settings.api_url.origin().ascii_serialization(), |place| place.url.clone());
        Ok(Preview { address, text: format!("{fields:#}") })
    }

    async fn inventory(&self) -> Result<BTreeSet<String>> {
        self.listing.lock().await.take();
        Ok(self.posts().await?.iter().filter(|post| post.published).map(|post| post.id.to_string()).collect())
    }

    async fn reserve(&self, parcels: &[Parcel<'_>], taken: &HashSet<String>) -> Vec<Result<Place>> {
        let (mut taken, mut places) = (taken.clone(), Vec::new());
        for parcel in parcels {
            let place = self.draft_of(parcel, &taken).await;
            taken.extend(place.iter().map(|place| place.locator.clone()));
            places.push(place);
        }
        places
    }

    async fn put(&self, parcels: &[Parcel<'_>]) -> Vec<Result<Place>> {
        let mut places = Vec::new();
        for parcel in parcels {
            places.push(self.publish(parcel).await);
        }
        places
    }

    /// The `unpublish` endpoint is for moderators; an author turns the post back into a draft.
    async fn remove(&self, place: &Place) -> Result<()> {
        let response = self.update(&place.locator, json!({ "published": false })).await?;
        if response.status() != StatusCode::NOT_FOUND {
            read::<Value>(response).await?;
        }
        Ok(())
    }

    async fn inspect(&self, places: &[&Place]) -> Result<Vec<Option<BTreeSet<Part>>>> {
        let posts = self.posts().await?;
        let up: HashMap<_, _> =
            posts.iter().filter(|post| post.published).map(|post| (post.id.to_string(), post)).collect();
        Ok(places.iter().map(|place| up.get(&place.locator).map(|post| post.parts())).collect())
    }
}
