//! The `figures` and `headline` checks, from text to verdict.

mod characters;
mod citing;
mod compounds;
mod context;
mod conversions;
mod dates;
mod derived;
mod exemptions;
mod findings;
mod formats;
mod headline;
mod kinds;
mod labels;
mod long_sources;
mod marked;
mod matching;
mod misplaced;
mod names;
mod numerals;
mod operands;
mod other_pages;
mod properties;
mod quantities;
mod rounding;
mod series;
mod spellings;
mod tables;
mod times;
mod units;
mod words;

use std::sync::Arc;

use chrono::NaiveDate;
use copydesk::domain::article::Article;
use copydesk::domain::check::figures;
use copydesk::domain::figure::{Cited, FigureRules, Source};
use copydesk::domain::finding::Outcome;
use copydesk::domain::source::{self, Fetched, Snapshot};

const TODAY: NaiveDate = NaiveDate::from_ymd_opt(2027, 1, 2).unwrap();
const URL: &str = "https://source.test/report";

fn article(front_matter: &str, body: &str) -> Article {
    Article::parse(&format!("---\n{front_matter}\n---\n\n{body}\n"), "draft.md").unwrap()
}

fn fetched(target: &str, fetched: Fetched) -> Cited {
    Cited { target: target.into(), source: Arc::new(Source::new(fetched)) }
}

/// A source of the type that its address implies, else a web page.
fn page(target: &str, text: &str) -> Cited {
    let media_type = target.starts_with("https:").then_some("text/html; charset=utf-8");
    let content = source::read(text.as_bytes(), media_type, target).unwrap();
    let (url, fetched_at) = (target.into(), Default::default());
    fetched(target, Fetched::Page(Snapshot { url, fetched_at, content, etag: None, last_modified: None }))
}

fn linking(lang: &str, draft: &str) -> Article {
    article(&format!("title: Draft\nlang: {lang}"), &format!("{draft}\n\n[Link]({URL})"))
}

fn judged(article: &Article, cited: &[Cited]) -> Outcome {
    figures::judge(article, cited, &FigureRules::default(), TODAY)
}

/// A draft in `lang` that cites one English page.
fn against(lang: &str, draft: &str, source: &str) -> Outcome {
    judged(&linking(lang, draft), &[page(URL, &format!("<html lang=en><body>{source}"))])
}

fn objections(outcome: &Outcome) -> Vec<&str> {
    outcome.findings.iter().filter(|finding| finding.blocks()).map(|finding| finding.text.as_str()).collect()
}
