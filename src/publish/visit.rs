//! Asks for a page as any reader would, with no key and no cookie.

use std::time::Duration;

use anyhow::{Result, ensure};
use futures::{StreamExt, stream};
use reqwest::StatusCode;

use crate::domain::live::{Served, Sighting};

const AT_ONCE: usize = 6;
const LARGEST_PAGE: usize = 20 << 20;

pub struct Visitor(reqwest::Client);

impl Visitor {
    pub fn new() -> Result<Self> {
        Ok(Self(crate::http::client_builder().timeout(Duration::from_secs(30)).build()?))
    }

    /// What each URL shows, in order.
    pub async fn visit(&self, urls: Vec<String>) -> Vec<Sighting> {
        let visit = |url: String| async move {
            self.get(&url).await.unwrap_or_else(|error| Sighting::Unclear(format!("{error:#}")))
        };
        stream::iter(urls).map(visit).buffered(AT_ONCE).collect().await
    }

    async fn get(&self, url: &str) -> Result<Sighting> {
        let mut response = self.0.get(url).header("cache-control", "no-cache").send().await?;
        match response.status() {
            StatusCode::OK => {}
            StatusCode::NOT_FOUND | StatusCode::GONE => return Ok(Sighting::Gone),
            StatusCode::FORBIDDEN => return Ok(Sighting::Forbidden),
            status => return Ok(Sighting::Unclear(format!("{url} answers {status}"))),
        }
        let robots = response.headers().get_all("x-robots-tag").iter().filter_map(|value| value.to_str().ok());
        let robots = robots.collect::<Vec<_>>().join(",");
        let mut html = Vec::new();
        while let Some(chunk) = response.chunk().await? {
            html.extend_from_slice(&chunk);
            ensure!(html.len() <= LARGEST_PAGE, "{url} is larger than 20 MB");
        }
        Ok(Sighting::Shown(Served::read(&String::from_utf8_lossy(&html), &robots)))
    }
}
