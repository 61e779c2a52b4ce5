//! The checks, one to a file. Each is a pure function from what is known to an outcome.

pub mod citation;
pub mod figures;
pub mod headline;
pub mod hosts;
pub mod links;
pub mod markup;
pub mod model;
pub mod report;
pub mod secrets;

use std::cmp::Reverse;
use std::path::PathBuf;
use std::time::Duration;

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use url::Url;

pub use self::citation::citations;
use super::article::Article;
use super::figure::{Cited, Explanation, FigureRules};
use super::finding::{Check, Finding, Outcome};
use super::page::Generator;
use super::span::Lines;

/// The most that one check reports on one article, so that a file of nothing but faults floods no log or table.
const MAX_FINDINGS: usize = 2000;

/// The `[sources]` settings.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SourceRules {
    /// Private addresses that may be fetched.
    #[serde(deserialize_with = "hosts::list")]
    pub allow_hosts: Vec<String>,
    /// Hosts that an article may not link to, besides the ad hosts.
    #[serde(deserialize_with = "hosts::list")]
    pub ban_hosts: Vec<String>,
    /// Hosts that an article may link to, but that are never evidence.
    #[serde(deserialize_with = "hosts::list")]
    pub distrust_hosts: Vec<String>,
    /// The longest that one request may take. It decides whether there is a verdict, not which.
    #[serde(deserialize_with = "humantime_serde::deserialize", skip_serializing)]
    pub timeout: Duration,
}

impl Default for SourceRules {
    fn default() -> Self {
        let (allow_hosts, ban_hosts, distrust_hosts) = Default::default();
        Self { allow_hosts, ban_hosts, distrust_hosts, timeout: Duration::from_secs(30) }
    }
}

/// The `[markup]` settings.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MarkupRules {
    /// The generator's shortcodes or tags that an article may use.
    pub shortcodes: Vec<String>,
    /// Hosts that an `<iframe>` may show.
    #[serde(deserialize_with = "hosts::list")]
    pub embed_hosts: Vec<String>,
    /// Front-matter keys that are copied to the page besides the usual ones.
    pub extra_keys: Vec<String>,
}

/// Every setting that can change the verdict of a text check.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Rules {
    pub sources: SourceRules,
    pub markup: MarkupRules,
    pub figures: FigureRules,
    pub generator: Generator,
    pub base_url: Option<Url>,
    /// The folder that `facts/` stands for, as the settings name it.
    pub facts: PathBuf,
}

impl Rules {
    /// Changes whenever a rule does, so that a stored verdict can be told to be out of date.
    pub fn digest(&self) -> String {
        hex::encode(Sha256::digest(serde_json::to_vec(self).expect("the settings were read from text")))
    }
}

/// Runs those of `checks` that are text checks, in their usual order, on sources that were read earlier.
///
/// An article that holds a secret gets that outcome alone.
pub fn judge(article: &Article, cited: &[Cited], rules: &Rules, today: NaiveDate, checks: &[Check]) -> Vec<Outcome> {
    let mut outcomes = Vec::new();
    for check in Check::TEXT.into_iter().filter(|check| checks.contains(check)) {
        outcomes.push(match check {
            Check::Secrets => secrets::judge(article),
            Check::Markup => markup::judge(article, rules.generator, &rules.markup),
            Check::Links => links::judge(article, cited, &rules.sources),
            Check::Figures => figures::judge(article, cited, &rules.figures, today),
            _ => headline::judge(article, &rules.figures, today),
        });
        if check == Check::Secrets && !outcomes[0].findings.is_empty() {
            break;
        }
    }
    let lines = Lines::of(&article.text);
    outcomes.into_iter().map(|outcome| finished(outcome, &lines)).collect()
}

/// How each figure matched. An article that holds a secret gets no report, and a source's secrets are blanked.
pub fn explain(article: &Article, cited: &[Cited], rules: &Rules, today: NaiveDate) -> Vec<Explanation> {
    if !secrets::judge(article).findings.is_empty() {
        return Vec::new();
    }
    let mut explanations = figures::explain(article, cited, &rules.figures, today);
    let quotes = explanations.iter_mut().flat_map(|figure| figure.evidence.iter_mut().chain(&mut figure.candidate));
    quotes.for_each(|quote| quote.sentence = secrets::blank(&quote.sentence).into_owned());
    explanations
}

/// Adds to the `markup` outcome each image that the article refers to and that `present` does not list.
pub fn require_images(outcomes: &mut [Outcome], article: &Article, present: &[impl AsRef<str>]) {
    let missing = markup::missing_images(article, present);
    let markup = outcomes.iter_mut().find(|outcome| outcome.check == Check::Markup);
    if let Some(markup) = markup.filter(|_| !missing.is_empty()) {
        markup.findings.extend(finished(Outcome::new(Check::Markup, 0, missing), &Lines::of(&article.text)).findings);
    }
}

/// Numbers the lines, and blanks any secret that a finding quotes from the article or a source.
fn finished(mut outcome: Outcome, lines: &Lines) -> Outcome {
    if outcome.findings.len() > MAX_FINDINGS {
        outcome.findings.sort_by_key(|finding| Reverse(finding.severity));
        let rest = outcome.findings.split_off(MAX_FINDINGS);
        // It has no id, so waiving all that is shown cannot pass what is not.
        let more = Finding::note(outcome.check, "more", format!("{} more findings are not shown", rest.len()));
        outcome.findings.push(Finding { severity: rest[0].severity, ..more });
    }
    for Finding { text, message, help, .. } in &mut outcome.findings {
        for quoted in [text, message].into_iter().chain(help) {
            *quoted = secrets::blank(quoted).replace('\0', "");
        }
    }
    outcome.numbered(lines)
}
