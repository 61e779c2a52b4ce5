//! The address that a generator gives a page.

use std::sync::LazyLock;

use chrono::{DateTime, NaiveDateTime, Utc};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use regex::{Captures, Regex};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::{Generator, Layout};
use crate::domain::article::Article;
use crate::domain::article::date::split_date;

/// Tokens that name the page, each before any that is a prefix of it.
const NAMES: &str = "slugorcontentbasename slugorfilename contentbasename filename slug title name id";

/// Tokens that name what the page belongs to.
const PLACES: &str = "slugified_categories categories sections section folders collection output_ext";

/// Tokens for a part of the date, with its `strftime` code.
const DATE_PARTS: [(&str, &str); 17] = [
    ("yearday", "%-j"),
    ("year", "%Y"),
    ("short_year", "%y"),
    ("monthname", "%B"),
    ("month", "%m"),
    ("i_month", "%-m"),
    ("short_month", "%b"),
    ("long_month", "%B"),
    ("day", "%d"),
    ("i_day", "%-d"),
    ("y_day", "%j"),
    ("short_day", "%a"),
    ("weekdayname", "%A"),
    ("week", "%V"),
    ("hour", "%H"),
    ("minute", "%M"),
    ("second", "%S"),
];

fn tokens() -> impl Iterator<Item = &'static str> {
    // `slugified_categories` must be tried before `slug`.
    PLACES.split(' ').chain(NAMES.split(' ')).chain(DATE_PARTS.map(|(token, _)| token))
}

static TOKEN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(&format!(":({})", tokens().collect::<Vec<_>>().join("|"))).expect("a valid pattern"));

/// A page's address with `:tokens` in it, each of which means what it means to the site's generator.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct UrlPattern(String);

impl TryFrom<String> for UrlPattern {
    type Error = String;

    fn try_from(pattern: String) -> Result<Self, String> {
        let mut names_the_page = false;
        for written in pattern.split(':').skip(1) {
            let word = written.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next().unwrap_or_default();
            let Some(token) = tokens().find(|token| *token == word.trim_end_matches('_')) else {
                return Err(format!(
                    "`:{word}` means nothing in a URL pattern; write one like \"/:year/:month/:slug/\""
                ));
            };
            names_the_page |= NAMES.split(' ').any(|name| name == token);
        }
        if !names_the_page {
            return Err(format!("the URL pattern \"{pattern}\" gives every page one address; add `:slug`"));
        }
        Ok(Self(pattern))
    }
}

impl UrlPattern {
    pub fn usual_for(generator: Generator) -> Self {
        Self(generator.conventions().url_pattern.to_owned())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// An Eleventy `permalink`, if its template says nothing that a pattern cannot.
    pub fn from_eleventy(permalink: &str) -> Option<Self> {
        static OUTPUT: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"\{\{\s*([\w.]+)[^{}]*?(%[^'\x22]*)?['\x22)\s]*\}\}").expect("a valid pattern")
        });
        let pattern = OUTPUT.replace_all(permalink, |output: &Captures| match (&output[1], output.get(2)) {
            ("title", _) => ":title".to_owned(),
            ("slug" | "page.fileSlug", _) => ":slug".to_owned(),
            ("page.filePathStem", _) => "/:folders/:name".to_owned(),
            ("page.date" | "date", Some(format)) => {
                format.as_str().replace("%Y", ":year").replace("%m", ":month").replace("%d", ":day")
            }
            _ => output[0].to_owned(),
        });
        Self::try_from(pattern.into_owned()).ok().filter(|pattern| !pattern.0.contains(['{', '%']))
    }
}

/// What an address is made from.
pub(super) struct Subject<'a> {
    pub generator: Generator,
    /// The folders between the root of the generator's content and the page.
    pub folders: Vec<&'a str>,
    /// The file's name without its extension, or the folder's name for an `index` file.
    pub name: &'a str,
    pub slug: Option<&'a str>,
    pub title: &'a str,
    pub categories: Vec<String>,
    pub date: Option<NaiveDateTime>,
}

impl Subject<'_> {
    pub fn address(&self, pattern: &str) -> String {
        let mut path = TOKEN.replace_all(pattern, |token: &Captures| self.token(&token[1])).into_owned();
        if self.generator == Generator::Hugo {
            path = hugo_words(&path);
        }
        tidy(&path, self.generator)
    }

    fn token(&self, token: &str) -> String {
        if let Some((_, format)) = DATE_PARTS.iter().find(|(name, _)| *name == token) {
            return self.date.map(|date| date.format(format).to_string()).unwrap_or_default();
        }
        let undated = split_date(self.name).map_or(self.name, |(_, rest)| rest);
        match (token, self.generator) {
            ("folders" | "sections", _) => self.folders.join("/"),
            ("section", _) => self.folders.first().copied().unwrap_or_default().to_owned(),
            ("categories", _) => self.categories.join("/").to_lowercase(),
            ("slugified_categories", _) => {
                self.categories.iter().map(|name| jekyll_words(name, "").to_lowercase()).collect::<Vec<_>>().join("/")
            }
            ("collection", _) => "posts".to_owned(),
            ("output_ext", _) => ".html".to_owned(),
            ("filename" | "contentbasename", _) => self.name.to_owned(),
            ("name", Generator::Jekyll) => jekyll_words(self.name, "").to_lowercase(),
            ("name", _) => undated.to_owned(),
            ("title", Generator::Jekyll) => jekyll_words(self.slug.unwrap_or(undated), "._~!$&'()+,;=@"),
            ("slug", Generator::Jekyll) => jekyll_words(self.slug.unwrap_or(undated), "").to_lowercase(),
            // Hugo decodes these as it would a query, so a plus is a space.
            ("title", Generator::Hugo) => self.title.replace('+', " ").trim().to_owned(),
            ("slug", Generator::Hugo) => self.slug.unwrap_or(self.title).replace('+', " ").trim().to_owned(),
            ("title", _) => slug::slugify(self.title),
            ("id", _) => self.slug.map_or_else(|| self.astro_id(), str::to_owned),
            ("slug", _) => self.slug.unwrap_or(undated).to_owned(),
            _ => self.slug.unwrap_or(self.name).to_owned(),
        }
    }

    /// Astro passes each part of the path through github-slugger.
    fn astro_id(&self) -> String {
        let path = [self.folders.join("/"), self.name.to_owned()].join("/").to_lowercase().replace(' ', "-");
        path.replace(|c: char| !c.is_alphanumeric() && !matches!(c, '-' | '_' | '/'), "")
    }
}

impl Layout {
    /// The address of a page that copydesk names: the slug stands for every name that a pattern may ask for.
    pub(super) fn new_address(&self, article: &Article, published: DateTime<Utc>, file: &str) -> String {
        let mut keys = self.front_matter.clone();
        for key in self.extra_keys.iter().map(|key| key.to_lowercase()) {
            keys.extend(article.front_matter.get(&key).map(|value| (key, value.clone())));
        }
        let subject = Subject {
            generator: self.generator,
            folders: self.locate(file).0,
            name: &article.slug,
            slug: Some(&article.slug),
            title: &article.slug,
            categories: categories(&keys).iter().map(slug::slugify).collect(),
            date: Some(published.with_timezone(&self.timezone).naive_local()),
        };
        subject.address(self.url_pattern.as_str())
    }
}

/// Jekyll's `category` is one name, and its `categories` a list or words.
pub(super) fn categories(keys: &Map<String, Value>) -> Vec<String> {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    match (keys.get("category"), keys.get("categories")) {
        (Some(Value::Array(names)), _) | (None, Some(Value::Array(names))) => names.iter().map(text).collect(),
        (Some(Value::Null), _) | (None, None | Some(Value::Null)) => Vec::new(),
        (Some(name), _) => vec![text(name)],
        (None, Some(words)) => text(words).split_whitespace().map(str::to_owned).collect(),
    }
}

/// Hugo's `urlize`: lower case, a hyphen for spaces, and most punctuation dropped.
fn hugo_words(path: &str) -> String {
    let (mut words, mut after_space) = (String::new(), false);
    for c in path.chars() {
        if c.is_alphanumeric() || "./\\_#+~-@".contains(c) || unicode_normalization::char::is_combining_mark(c) {
            if after_space && c != '-' && !words.ends_with('-') {
                words.push('-');
            }
            after_space = false;
            words.extend(c.to_lowercase());
        } else if c.is_whitespace() {
            after_space = true;
        }
    }
    words
}

/// Jekyll's `slugify`: a hyphen for each run of anything but letters, digits and `kept`.
fn jekyll_words(text: &str, kept: &str) -> String {
    let words = text.split(|c: char| !c.is_alphanumeric() && !kept.contains(c)).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-")
}

/// A path as it is asked for: encoded, with no leading or doubled slash and no `index.html`.
pub(super) fn tidy(path: &str, generator: Generator) -> String {
    let path = path.strip_suffix("/index.html").map_or_else(|| path.to_owned(), |folder| format!("{folder}/"));
    let parts: Vec<_> = path.split('/').filter(|part| !matches!(*part, "" | "." | "..")).collect();
    let is_folder = path.ends_with('/') || (generator == Generator::Hugo && !path.ends_with(".html"));
    encoded(&parts.join("/")) + if is_folder && !parts.is_empty() { "/" } else { "" }
}

/// An address without what a web server treats as optional, so that two spellings of one are equal.
pub fn bare(url_path: &str) -> String {
    let path = percent_decode_str(url_path).decode_utf8_lossy();
    let path = path.strip_suffix(".html").unwrap_or(&path);
    let folder = path.strip_suffix("/index").or_else(|| path.strip_suffix("/_index"));
    folder.unwrap_or(path).trim_matches('/').to_owned()
}

pub(super) fn encoded(path: &str) -> String {
    const RESERVED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.').remove(b'~').remove(b'+').remove(b'@');
    utf8_percent_encode(path, RESERVED).to_string()
}

/// An address as a page states it in its front matter.
pub(super) fn pinned(url_path: &str, generator: Generator) -> String {
    let path = percent_decode_str(url_path).decode_utf8_lossy();
    let needs_a_file = generator == Generator::Eleventy && !path.ends_with('/') && !path.ends_with(".html");
    format!("/{path}{}", if needs_a_file && !path.is_empty() { ".html" } else { "" })
}
