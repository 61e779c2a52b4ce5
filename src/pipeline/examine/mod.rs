//! Fetches what articles cite and runs the text checks, with no database.

pub mod accepted;
mod shelf;

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use anyhow::Result;
use chrono::NaiveDate;
use futures::{StreamExt, future, stream};
use rustc_hash::FxHashMap;

use self::shelf::Shelf;
use crate::clock::Clock;
use crate::config::Settings;
use crate::domain::article::{Article, Draft};
use crate::domain::check::citation::Citation;
use crate::domain::check::{self, Rules, links};
use crate::domain::figure::{Cited, Source};
use crate::domain::finding::{Check, Finding, Outcome, Verdict};
use crate::domain::source::{Fetched, Snapshot};
use crate::domain::stop::Stop;
use crate::drafts::{self, Refusal};
use crate::fetch::{self, Fetcher, not_evidence, on_cores, unavailable};
use crate::store::column::column;

/// Enough articles to keep the network and every core busy while some wait for a slow host.
pub const ARTICLES_AT_ONCE: usize = 64;

pub fn rules(settings: &Settings) -> Rules {
    Rules {
        sources: settings.sources.clone(),
        markup: settings.markup.clone(),
        figures: settings.figures.clone(),
        generator: settings.site.generator,
        base_url: settings.site.base_url.clone(),
        facts: settings.site.facts.clone(),
    }
}

#[derive(Clone, Debug)]
pub struct Examined {
    pub outcomes: Vec<Outcome>,
    pub cited: Vec<Cited>,
}

/// Serves one batch, in which it reads each source once. Clones share that work.
#[derive(Clone)]
pub struct Examiner(Arc<Shared>);

struct Shared {
    rules: Rules,
    facts: PathBuf,
    clock: Clock,
    fetcher: Fetcher,
    shelf: Shelf,
    earlier: Mutex<FxHashMap<Citation, Snapshot>>,
}

impl Examiner {
    pub fn new(settings: &Settings, clock: Clock) -> Result<Self> {
        let rules = rules(settings);
        if rules.sources.timeout.is_zero() {
            return Err(Stop::Usage("`sources.timeout` must be more than zero, as in \"30s\"".to_owned()).into());
        }
        let (facts, fetcher) = (settings.path(&rules.facts), Fetcher::new(&rules, clock.clone()));
        Ok(Self(Arc::new(Shared { rules, facts, clock, fetcher, shelf: Shelf::default(), earlier: Mutex::default() })))
    }

    pub fn rules(&self) -> &Rules {
        &self.0.rules
    }

    /// Lets the fetch of `cited_url` ask whether the page has changed since `earlier`.
    pub fn remember(&self, cited_url: &str, earlier: Snapshot) {
        let can_ask = earlier.etag.is_some() || earlier.last_modified.is_some();
        if let Some(citation) = Citation::parse(cited_url).filter(|citation| can_ask && !self.0.shelf.knows(citation)) {
            self.0.earlier.lock().expect("no holder panics").insert(citation, earlier);
        }
    }

    /// Runs every text check on each draft, as of its day, and answers in the same order.
    pub async fn examine(self, drafts: Vec<Draft>, days: Vec<NaiveDate>) -> Vec<(Draft, Examined)> {
        let examiner = &self;
        let each = |(index, (Draft { article, images }, today))| async move {
            let article = Arc::new(article);
            let mut examined = examiner.examine_one(article.clone(), today, &Check::TEXT).await;
            check::require_images(&mut examined.outcomes, &article, &column(&images, |image| &image.path));
            (index, (Draft { article: Arc::unwrap_or_clone(article), images }, examined))
        };
        let numbered = drafts.into_iter().zip(days).enumerate();
        let mut examined: Vec<(usize, _)> =
            stream::iter(numbered).map(each).buffer_unordered(ARTICLES_AT_ONCE).collect().await;
        examined.sort_by_cached_key(|(index, _)| *index);
        examined.into_iter().map(|(_, examined)| examined).collect()
    }

    /// Leaves the images' part of `markup` to [`check::require_images`].
    ///
    /// Nothing is fetched for an article that holds a secret, or when no check needs the sources.
    pub async fn examine_one(&self, article: Arc<Article>, today: NaiveDate, checks: &[Check]) -> Examined {
        let (first, rest): (Vec<Check>, Vec<Check>) = checks.iter().partition(|check| **check == Check::Secrets);
        let mut outcomes = check::judge(&article, &[], self.rules(), today, &first);
        if Verdict::of(&outcomes) != Verdict::Pass {
            return Examined { outcomes, cited: Vec::new() };
        }
        let needs_sources = rest.contains(&Check::Links) || rest.contains(&Check::Figures);
        let cited = if needs_sources { self.read_all(check::citations(&article)).await } else { Vec::new() };
        let (shared, evidence, checks) = (self.0.clone(), cited.clone(), rest.clone());
        let judged = on_cores(move || check::judge(&article, &evidence, &shared.rules, today, &checks)).await;
        outcomes.extend(judged.unwrap_or_else(|| rest.into_iter().map(broke).collect()));
        Examined { outcomes, cited }
    }

    async fn read_all(&self, targets: Vec<String>) -> Vec<Cited> {
        let is_over_limit = targets.len() > links::MAX_SOURCES
            && links::count_sources(targets.iter().map(String::as_str)) > links::MAX_SOURCES;
        if is_over_limit {
            let source = Arc::new(Source::new(unavailable("the article cites too many sources for any to be fetched")));
            return targets.into_iter().map(|target| Cited { target, source: source.clone() }).collect();
        }
        let citations = targets.into_iter().filter_map(|target| Some((Citation::parse(&target)?, target)));
        let reads: Vec<_> = citations.map(|(citation, target)| self.cited(citation, target)).collect();
        future::join_all(reads).await
    }

    async fn cited(&self, citation: Citation, target: String) -> Cited {
        let read = async {
            match &citation {
                Citation::Web(url) => {
                    let earlier = self.0.earlier.lock().expect("no holder panics").remove(&citation);
                    Box::pin(self.0.fetcher.fetch(url, earlier)).await
                }
                Citation::Fact(path) => self.fact(path).await.map_or_else(|fetched| fetched, Fetched::Page),
            }
        };
        Cited { target, source: self.0.shelf.get_or_read(&citation, read).await }
    }

    async fn fact(&self, path: &str) -> Result<Snapshot, Fetched> {
        let bytes =
            drafts::read_fact(&self.0.facts, path, fetch::MAX_SOURCE_BYTES).map_err(|refusal| match refusal {
                Refusal::Io(_) | Refusal::TooLarge(_) => unavailable(format!("{path} {refusal}")),
                _ => not_evidence(format!("{path} {refusal}")),
            })?;
        let content = fetch::read(bytes, None, path.to_owned()).await?;
        Ok(Snapshot { url: path.to_owned(), fetched_at: self.0.clock.now(), content, etag: None, last_modified: None })
    }
}

/// A check that could not run never passes.
fn broke(check: Check) -> Outcome {
    let finding = Finding::hold(check, "broken", "copydesk failed while it checked this article");
    Outcome::new(check, 0, [finding.help("this is a bug in copydesk: please report it, with the article")])
}
