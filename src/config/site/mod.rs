//! The `[site]` and `[sitemap]` settings: where things lie, on disk and on the web.

mod exposure;
pub mod found;
mod tree;

use std::path::{Component, Path, PathBuf};

use chrono_tz::Tz;
use serde::Deserialize;
use serde_json::{Map, Value};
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
    /// An article's address under the base URL. This and the next four default to the generator's habits.
    pub url_pattern: Option<UrlPattern>,
    /// The folder that holds a folder of images for each article.
    pub images: Option<PathBuf>,
    /// Where that folder is served, under the base URL.
    pub images_url: Option<String>,
    pub date_key: Option<String>,
    pub updated_key: Option<String>,
    /// Keys that every new page gets, such as `layout`.
    pub front_matter: Map<String, Value>,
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
            url_pattern: None,
            images: None,
            images_url: None,
            date_key: None,
            updated_key: None,
            front_matter: Map::new(),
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
        let usual_images = Path::new(conventions.static_folder).join(conventions.images);
        let images = self.images.as_deref().unwrap_or(&usual_images);
        let served_at = || slashed(images.strip_prefix(conventions.static_folder).unwrap_or(images));
        let base_path = self.base_url.as_ref().map_or("", |url| url.path().trim_end_matches('/'));
        Layout {
            generator: self.generator,
            content: slashed(&self.content),
            url_pattern: self.url_pattern.clone().unwrap_or_else(|| UrlPattern::usual_for(self.generator)),
            timezone: self.timezone.unwrap_or(Tz::UTC),
            language: self.language.clone(),
            images: slashed(images),
            images_url: format!("{base_path}/{}", self.images_url.clone().unwrap_or_else(served_at).trim_matches('/')),
            date_key: self.date_key.as_deref().unwrap_or(conventions.date_keys[0]).to_owned(),
            updated_key: self.updated_key.as_deref().unwrap_or(conventions.updated_keys[0]).to_owned(),
            front_matter: self.front_matter.clone(),
            shortcodes: markup.shortcodes.clone(),
            extra_keys: markup.extra_keys.clone(),
        }
    }
}

/// A path as text, with no `./` and no slash at the end.
pub fn slashed(path: &Path) -> String {
    path.components().filter(|part| *part != Component::CurDir).collect::<PathBuf>().display().to_string()
}
