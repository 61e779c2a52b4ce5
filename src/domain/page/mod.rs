//! The file that a site generator reads, and the address that it gives the page.

mod address;
mod adopt;
mod body;
mod file;
mod front_matter;
mod generator;
mod images;
mod quarantine;
mod template;

use chrono::{DateTime, SecondsFormat, Utc};
use chrono_tz::Tz;
use serde_json::{Map, Value, json};

pub use self::address::{UrlPattern, bare};
pub use self::adopt::Adopted;
pub use self::file::{is_hidden, is_markdown, is_page, is_template};
use self::front_matter::FrontMatter;
pub use self::front_matter::spelt_keys;
pub use self::generator::{Conventions, Generator};
pub use self::quarantine::quarantined;
pub use self::template::{shortcodes_used, template_findings};
use super::article::{Article, Draft, Field};
use super::stop::Stop;

/// How one site wants its pages. Folders are relative to the site's root, with `/` between their parts.
#[derive(Clone, Debug)]
pub struct Layout {
    pub generator: Generator,
    pub content: String,
    pub url_pattern: UrlPattern,
    pub timezone: Tz,
    /// The site's main language.
    pub language: Option<String>,
    /// The folder that holds a folder of images for each article.
    pub images: String,
    /// Where that folder is served, from the root of the host.
    pub images_url: String,
    pub date_key: String,
    pub updated_key: String,
    /// The operator's own keys, written on every new page.
    pub front_matter: Map<String, Value>,
    pub shortcodes: Vec<String>,
    pub extra_keys: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dates {
    pub published: DateTime<Utc>,
    pub updated: DateTime<Utc>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Page {
    /// Relative to the site's root.
    pub file: String,
    pub text: String,
    /// Each image's file, relative to the site's root, and its index among the draft's images.
    pub images: Vec<(String, usize)>,
    /// Relative to the base URL, percent-encoded, with no leading slash.
    pub url_path: String,
}

/// What is settled about a page before it is written.
#[derive(Clone, Copy, Debug)]
pub enum Earlier<'a> {
    Nothing,
    Address(&'a str),
    /// What its file holds now. A correction keeps the address, and every key that is not the draft's to give.
    Page(&'a Article),
}

/// Keys that move a page, hide it, or choose what renders it. No setting lets a draft supply one.
const RESERVED_KEYS: &str = "aliases build _build cascade date draft eleventycomputed eleventyimport expirydate headless \
    kind lang layout markup modified outputs pagination path permalink pubdate publishdate published redirect_from \
    redirect_to render_with_liquid slug templateengineoverride type unpublishdate url";

/// Keys that copydesk reads from a draft, or writes itself.
const OWN_KEYS: &str = "title description tags sources derived social literal noindex robots";

impl Layout {
    /// The page of a new article.
    pub fn render(&self, draft: &Draft, dates: Dates) -> Result<Page, Stop> {
        let day = dates.published.with_timezone(&self.timezone).date_naive();
        let prefix = if self.generator.conventions().dated_names { format!("{day}-") } else { String::new() };
        self.render_at(
            draft,
            dates,
            &join(&self.content, &format!("{prefix}{}.md", draft.article.slug)),
            Earlier::Nothing,
        )
    }

    /// The page that goes in `file`.
    pub fn render_at(&self, draft: &Draft, dates: Dates, file: &str, earlier: Earlier) -> Result<Page, Stop> {
        let article = &draft.article;
        if file.ends_with(".mdx") {
            return Err(Stop::Refused(format!(
                "{file} is MDX, which would run the correction's text as code; rename it to .md and import it again"
            )));
        }
        let images = images::Placement::new(self, draft, file)?;
        let body = body::render(article, self.generator, &self.shortcodes, &images);

        let mut front = FrontMatter::default();
        front.set("title", json!(article.title.value));
        if article.description.is_some() || self.generator == Generator::Astro {
            // Astro's blog schema makes the description a required string.
            front.set("description", json!(article.description.as_ref().map_or("", |field| &field.value)));
        }
        let url_path = match earlier {
            Earlier::Page(old) => self.keep(old, file, &mut front),
            Earlier::Address(url_path) => self.begin(article, dates, url_path.to_owned(), &mut front),
            Earlier::Nothing => {
                self.begin(article, dates, self.new_address(article, dates.published, file), &mut front)
            }
        };
        if dates.updated > dates.published {
            front.set(&self.updated_key, self.written(dates.updated));
        }
        // Hugo makes a folder of each tag.
        front.set_list("tags", article.tags.iter().filter(|tag| !tag.value.contains("..")));
        for key in self.extra_keys.iter().filter(|key| self.may_copy(key)) {
            if let Some(value) = article.front_matter.get(&key.to_lowercase()) {
                front.set(key, images.relink_value(value));
            }
        }
        front.set_list("sources", &article.sources);
        front.set_list("derived", &article.derived);
        if let Some((key, value)) = body.needs {
            front.set(key, value);
        }
        Ok(Page { file: file.to_owned(), text: format!("{front}\n{}\n", body.text), images: images.files(), url_path })
    }

    /// Whether `key` may be listed among the extra keys that a draft supplies.
    pub fn may_copy(&self, key: &str) -> bool {
        let taken = RESERVED_KEYS.split_whitespace().chain(OWN_KEYS.split_whitespace());
        !taken.chain([&*self.date_key, &*self.updated_key]).any(|taken| taken.eq_ignore_ascii_case(key))
    }

    /// Writes the keys that place a new page, and returns its address.
    fn begin(&self, article: &Article, dates: Dates, url_path: String, front: &mut FrontMatter) -> String {
        front.set(&self.date_key, self.written(dates.published));
        for (key, value) in &self.front_matter {
            front.set(key, value.clone());
        }
        // Hugo reserves `lang`, and takes a page's language from its file's name.
        if let Some(lang) = article.lang.as_ref().filter(|_| self.generator != Generator::Hugo) {
            front.set("lang", json!(lang));
        }
        self.pin(&url_path, front);
        url_path
    }

    /// Writes the keys that the page had before, and returns the address that it still has.
    fn keep(&self, old: &Article, file: &str, front: &mut FrontMatter) -> String {
        let is_the_drafts = |key: &str| {
            ["title", "description", "tags", "sources", "derived", "literal"].contains(&key)
                || (key == "templateengineoverride" && old.front_matter[key] == "md")
                || key == "render_with_liquid"
        };
        for (key, value) in spelt_keys(old) {
            if !is_the_drafts(&key.to_lowercase()) {
                front.set(key, value.clone());
            }
        }
        let url_path = self.adopt(old, file).url_path;
        // The new title, or new categories, might otherwise move it.
        self.pin(&url_path, front);
        url_path
    }

    /// States the address on the page, so that it depends on neither the build machine's time zone nor the title.
    fn pin(&self, url_path: &str, front: &mut FrontMatter) {
        if let Some(key) = self.generator.conventions().url_key {
            front.set(key, json!(address::pinned(url_path, self.generator)));
        }
    }

    fn written(&self, instant: DateTime<Utc>) -> Value {
        json!(instant.with_timezone(&self.timezone).to_rfc3339_opts(SecondsFormat::Secs, true))
    }
}

impl FrontMatter {
    fn set_list<'a>(&mut self, key: &str, fields: impl IntoIterator<Item = &'a Field>) {
        let values: Vec<_> = fields.into_iter().map(|field| json!(field.value)).collect();
        if !values.is_empty() {
            self.set(key, Value::Array(values));
        }
    }
}

/// Joins two paths, the first of which may be empty.
fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}
