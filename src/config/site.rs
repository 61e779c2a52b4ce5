//! The `[site]` and `[sitemap]` settings: where things lie, on disk and on the web.

use std::path::PathBuf;

use chrono_tz::Tz;
use serde::Deserialize;
use url::Url;

use crate::domain::check::MarkupRules;
use crate::domain::page::{Generator, Layout, UrlPattern};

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

impl SiteSettings {
    pub fn layout(&self, markup: &MarkupRules) -> Layout {
        let conventions = self.generator.conventions();
        Layout {
            generator: self.generator,
            content: self.content.display().to_string(),
            url_pattern: UrlPattern::usual_for(self.generator),
            timezone: self.timezone.unwrap_or(Tz::UTC),
            images: self.content.display().to_string(),
            images_url: String::new(),
            date_key: conventions.date_keys[0].into(),
            updated_key: conventions.updated_keys[0].into(),
            front_matter: serde_json::Map::new(),
            shortcodes: markup.shortcodes.clone(),
            extra_keys: markup.extra_keys.clone(),
        }
    }

    /// Each way in which unchecked text would be rendered, with the repair.
    pub fn exposure(&self, _: &super::Settings) -> anyhow::Result<Vec<String>> {
        let inside =
            [&self.inbox, &self.quarantine, &self.facts].into_iter().filter(|folder| folder.starts_with(&self.content));
        Ok(inside.map(|folder| format!("{} lies in the content folder; move it out", folder.display())).collect())
    }
}
