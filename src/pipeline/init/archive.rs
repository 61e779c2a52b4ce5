//! What a site's existing articles show of its habits.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use rayon::prelude::*;
use scraper::{Html, Selector};
use serde_json::Value;
use url::Url;

use crate::config::site::slashed;
use crate::domain::article::Article;
use crate::domain::page::{Generator, shortcodes_used, spelt_keys};
use crate::drafts;

/// Built-in tags that let an article compute, read other files or settings, or fail the build with a wrong name.
const POWERFUL: &str = "assign break call capture case continue cycle echo elif else elsif extends for from if import \
    include include_relative layout link liquid macro param post_url ref relref render set tablerow unless when";

#[derive(Debug, Default)]
pub struct Archive {
    pub articles: usize,
    pub shortcodes: BTreeSet<String>,
    /// Tags that the archive uses but that are too powerful to propose.
    pub powerful: BTreeSet<String>,
    pub embed_hosts: BTreeSet<String>,
    /// For each key as it is spelt, how often it has each value, written as JSON.
    keys: BTreeMap<String, BTreeMap<String, usize>>,
}

impl Archive {
    /// Files that do not parse are left for `check` to report.
    pub fn survey(folder: &Path, generator: Generator) -> Result<Self> {
        let mut archive = Self::default();
        for files in articles_in(folder)?.chunks(256) {
            let articles: Vec<_> = files.par_iter().filter_map(|file| drafts::read_article(file).ok()).collect();
            articles.iter().for_each(|article| archive.note(article, generator));
        }
        Ok(archive)
    }

    fn note(&mut self, article: &Article, generator: Generator) {
        self.articles += 1;
        for name in shortcodes_used(article, generator).into_iter().filter(|name| *name != "raw") {
            let is_powerful = POWERFUL.split_whitespace().any(|tag| tag == name);
            if is_powerful { &mut self.powerful } else { &mut self.shortcodes }.insert(name.to_owned());
        }
        for (key, value) in spelt_keys(article) {
            *self.keys.entry(key.to_owned()).or_default().entry(value.to_string()).or_default() += 1;
        }
        if article.text.contains("<iframe") {
            let mut html = String::new();
            pulldown_cmark::html::push_html(&mut html, pulldown_cmark::Parser::new(article.body.of(&article.text)));
            let (page, frames) = (Html::parse_fragment(&html), Selector::parse("iframe").expect("a valid selector"));
            let host = |source: &str| {
                let absolute = source.strip_prefix("//").map_or(source.to_owned(), |rest| format!("https://{rest}"));
                Url::parse(&absolute).ok()?.host_str().map(str::to_owned)
            };
            self.embed_hosts.extend(page.select(&frames).filter_map(|frame| host(frame.attr("src")?)));
        }
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.keys.keys().map(String::as_str)
    }

    /// The one of `candidates` that most articles use, as they spell it.
    pub fn commonest_key(&self, candidates: &[&str]) -> Option<String> {
        let used = self.keys.iter().filter(|(key, _)| candidates.iter().any(|it| it.eq_ignore_ascii_case(key)));
        used.max_by_key(|(_, values)| values.values().sum::<usize>()).map(|(key, _)| key.clone())
    }

    /// The text that more than half of the articles give for `key`.
    pub fn usual_value(&self, key: &str) -> Option<Value> {
        let (value, _) = self.keys.get(key)?.iter().find(|(_, count)| *count * 2 > self.articles)?;
        serde_json::from_str(value).ok().filter(Value::is_string)
    }
}

/// Of the folders directly under `parents`, the one with the most articles. A name that suggests a blog wins.
pub fn busiest_folder(root: &Path, parents: &[PathBuf]) -> Result<Option<String>> {
    const BLOGS: [&str; 8] = ["posts", "post", "blog", "articles", "news", "articulos", "noticias", "entradas"];
    let mut ranked = Vec::new();
    for parent in parents {
        for entry in root.join(parent).read_dir().into_iter().flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            if !entry.path().is_dir() || name.starts_with(['.', '_']) || name == "node_modules" {
                continue;
            }
            let (count, is_blog) = (articles_in(&entry.path())?.len(), BLOGS.contains(&&*name));
            let is_one_page = entry.path().join("index.md").exists();
            if is_blog || (count > 0 && !is_one_page) {
                ranked.push((is_blog && count > 0, count, slashed(&parent.join(name))));
            }
        }
    }
    Ok(ranked.into_iter().max().map(|(.., folder)| folder))
}

fn articles_in(folder: &Path) -> Result<Vec<PathBuf>> {
    if folder.is_dir() { drafts::find(&[folder.to_owned()]) } else { Ok(Vec::new()) }
}
