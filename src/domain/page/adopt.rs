//! What a generator makes of a page that is already in the site.

use chrono::{DateTime, FixedOffset, NaiveDateTime, NaiveTime, TimeDelta, Utc};
use serde_json::Value;

use super::address::{Subject, categories, tidy};
use super::{Generator, Layout, UrlPattern};
use crate::domain::article::date::split_date;
use crate::domain::article::{Article, WrittenDate, date};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Adopted {
    /// Relative to the base URL, percent-encoded, with no leading slash.
    pub url_path: String,
    pub published: Option<DateTime<Utc>>,
    pub updated: Option<DateTime<Utc>>,
    /// When Hugo stops building it.
    pub expires: Option<DateTime<Utc>>,
    /// False if the generator builds no article from it, whatever the date.
    pub is_live: bool,
}

impl Layout {
    /// Reads the page in `file`, which lies in the content folder and is named from the site's root, as the generator does.
    pub fn adopt(&self, article: &Article, file: &str) -> Adopted {
        let conventions = self.generator.conventions();
        let (file, language) = self.without_language(file);
        let file = file.as_str();
        let (folders, name) = self.locate(file);
        let date_in = |first: &str, others: &[&str]| {
            let mut keys = [first].into_iter().chain(others.iter().copied());
            keys.find_map(|key| self.instant(text_of(article, &key.to_lowercase())?))
        };
        let published = date_in(&self.date_key, conventions.date_keys)
            .or_else(|| self.local(split_date(name)?.0.and_time(NaiveTime::MIN)));
        let mut subject = Subject {
            generator: self.generator,
            folders,
            name,
            slug: text_of(article, "slug"),
            title: &article.title.value,
            categories: Vec::new(),
            date: published.map(|date| match self.generator {
                Generator::Hugo => date.naive_local(),
                _ => date.with_timezone(&self.timezone).naive_local(),
            }),
        };
        if let Some((above, _)) = file.split_once("_posts/") {
            subject.categories.extend(above.split('/').filter(|folder| !folder.is_empty()).map(str::to_owned));
        }
        for category in categories(&article.front_matter) {
            if !subject.categories.contains(&category) {
                subject.categories.push(category);
            }
        }
        let mut url_path = self.existing_address(article, file, &subject, published.map(|date| date.to_utc()));
        if let Some(language) = language.filter(|_| !text_of(article, "url").is_some_and(|url| url.starts_with('/'))) {
            let main_prefix = format!("{}/", self.language.as_deref().unwrap_or("en"));
            url_path = format!("{language}/{}", url_path.strip_prefix(&main_prefix).unwrap_or(&url_path));
        }
        Adopted {
            url_path,
            published: published.map(|date| date.to_utc()),
            updated: date_in(&self.updated_key, conventions.updated_keys).map(|date| date.to_utc()),
            expires: date_in("expirydate", &["unpublishdate"])
                .filter(|_| self.generator == Generator::Hugo)
                .map(|date| date.to_utc()),
            is_live: !self.is_hidden(article, file, name),
        }
    }

    fn existing_address(
        &self,
        article: &Article,
        file: &str,
        subject: &Subject,
        published: Option<DateTime<Utc>>,
    ) -> String {
        let stated = self.generator.conventions().url_key.and_then(|key| text_of(article, key));
        match (stated, self.generator) {
            (Some(template), Generator::Eleventy) if template.contains("{{") => {
                subject.address(UrlPattern::from_eleventy(template).as_ref().unwrap_or(&self.url_pattern).as_str())
            }
            (Some(pattern), _) if pattern.contains(':') => subject.address(pattern),
            (Some(path), _) => tidy(path, self.generator),
            (None, Generator::None) => self.new_address(article, published.unwrap_or_default(), file),
            (None, _) => subject.address(self.url_pattern.as_str()),
        }
    }

    /// Hugo reads `post.fr.md` as the French `post.md`. Gives that file, and the language unless it is the main one.
    fn without_language<'a>(&self, file: &'a str) -> (String, Option<&'a str>) {
        const LANGUAGES: &str =
            "ar ca cs da de el en es eu fa fi fr gl he hi hu it ja ko nb nl pl pt ro ru sv tr uk vi zh";
        let mut parts = file.rsplitn(3, '.');
        match (parts.next(), parts.next(), parts.next()) {
            (Some(extension), Some(tag), Some(stem))
                if self.generator == Generator::Hugo
                    && LANGUAGES.split(' ').any(|known| tag.split('-').next() == Some(known)) =>
            {
                let is_main = tag.split('-').next() == Some(self.language.as_deref().unwrap_or("en"));
                (format!("{stem}.{extension}"), (!is_main).then_some(tag))
            }
            _ => (file.to_owned(), None),
        }
    }

    /// The folders that lead to a page within the generator's content, and the page's name.
    pub(super) fn locate<'a>(&self, file: &'a str) -> (Vec<&'a str>, &'a str) {
        let mut parts: Vec<_> = file.rsplit_once('.').map_or(file, |(stem, _)| stem).split('/').collect();
        let depth = self.content.split('/').filter(|part| !part.is_empty()).count();
        let outer = match self.generator {
            Generator::Jekyll => 0,
            Generator::None | Generator::Astro => depth,
            // The content folder is a section, or the whole of the content if it stands at the top.
            Generator::Hugo => depth.saturating_sub(1).max(1),
            Generator::Eleventy => depth.saturating_sub(1),
        };
        parts.drain(..outer.min(parts.len() - 1));
        if parts.last().is_some_and(|name| matches!(*name, "index" | "_index")) {
            parts.pop();
        }
        // Eleventy takes `slug/slug.md` for `slug/index.md`.
        if self.generator == Generator::Eleventy && matches!(parts[..], [.., folder, name] if folder == name) {
            parts.pop();
        }
        let name = parts.pop().unwrap_or_default();
        (parts, name)
    }

    fn is_hidden(&self, article: &Article, file: &str, name: &str) -> bool {
        let keys = &article.front_matter;
        let says = |key: &str, truth: bool| keys.get(key).is_some_and(|value| is(value, truth));
        match self.generator {
            Generator::None => says("draft", true) || says("published", false),
            Generator::Hugo => {
                let mut render = ["build", "_build"].into_iter().filter_map(|key| keys.get(key)?.get("render"));
                says("draft", true)
                    || says("published", false)
                    || says("headless", true)
                    || file.ends_with("/_index.md")
                    || render.any(|render| render == "never" || render == "link" || is(render, false))
            }
            Generator::Jekyll => {
                says("published", false)
                    || file.contains("_drafts/")
                    || (file.contains("_posts/") && split_date(name).is_none())
            }
            Generator::Astro => says("draft", true) || name.starts_with('_'),
            Generator::Eleventy => says("draft", true) || says("permalink", false),
        }
    }

    /// A date in any of the forms that generators accept.
    fn instant(&self, written: &str) -> Option<DateTime<FixedOffset>> {
        match date::parse(written).ok()?? {
            WrittenDate::Instant(instant) => Some(instant),
            WrittenDate::Local(time) => self.local(time),
        }
    }

    /// A time on the site's clocks. One that the spring change skips is taken an hour later.
    fn local(&self, time: NaiveDateTime) -> Option<DateTime<FixedOffset>> {
        let at = |time: NaiveDateTime| time.and_local_timezone(self.timezone).earliest();
        Some(at(time).or_else(|| at(time + TimeDelta::hours(1)))?.fixed_offset())
    }
}

fn text_of<'a>(article: &'a Article, key: &str) -> Option<&'a str> {
    article.front_matter.get(key)?.as_str().map(str::trim).filter(|text| !text.is_empty())
}

fn is(value: &Value, truth: bool) -> bool {
    value.as_bool().or_else(|| value.as_str()?.to_lowercase().parse().ok()) == Some(truth)
}
