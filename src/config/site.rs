//! The `[site]` and `[sitemap]` settings: where things lie, on disk and on the web.

use std::path::PathBuf;

use chrono_tz::Tz;
use serde::Deserialize;
use url::Url;

use crate::domain::page::Generator;

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SiteSettings {
    /// A site that only posts to a platform has none.
    pub base_url: Option<Url>,
    pub timezone: Option<Tz>,
    /// The language of the desk and the digest, and of a draft that names none.
    pub language: Option<String>,
    pub generator: Generator,
    pub content: PathBuf,
    pub inbox: PathBuf,
    pub quarantine: PathBuf,
    pub facts: PathBuf,
}

impl Default for SiteSettings {
    fn default() -> Self {
        Self {
            base_url: None,
            timezone: None,
            language: None,
            generator: Generator::None,
            content: "content".into(),
            inbox: "inbox".into(),
            quarantine: "quarantine".into(),
            facts: "facts".into(),
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SitemapSettings {
    pub path: PathBuf,
    /// Pages that are not articles, as URLs or as paths under the base URL.
    pub extra_urls: Vec<String>,
}

impl Default for SitemapSettings {
    fn default() -> Self {
        Self { path: "public/sitemap.xml".into(), extra_urls: Vec::new() }
    }
}
