//! The tools that check a draft, hand it in, and say what became of it.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Answer, Caller, Failure};
use crate::domain::admission::REJECTED;
use crate::domain::article::{Article, Draft, Invalid};
use crate::domain::check::{self, citation::Citation};
use crate::domain::finding::{Check, Finding, Outcome, Verdict};
use crate::domain::grant::Right;
use crate::domain::lifecycle::{Standing, State};
use crate::pipeline::examine::Examiner;
use crate::pipeline::runs::{self, handover, handover::Tray};
use crate::pipeline::submit;
use crate::view;

/// More would fill the agent's context and teach it nothing.
const FINDINGS_SHOWN: usize = 50;
const ARTICLES_LISTED: i64 = 20;

/// The checks whose findings quote the evidence.
const QUOTING: [Check; 2] = [Check::Links, Check::Figures];
const WITHHELD: &str = "withheld, because it may quote a source that this token may not read";

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Text {
    /// The article's name in its address, such as `harbour-traffic`.
    slug: String,
    /// The whole Markdown file, with a `title:` in its front matter.
    text: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Submit {
    /// The article's name in its address, such as `harbour-traffic`.
    slug: String,
    /// The whole Markdown file, with a `title:` in its front matter.
    text: String,
    /// Hand it in although a check fails. It is then set aside, for a person who may find the check mistaken.
    #[serde(default)]
    despite_findings: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Status {
    /// Leave it out to list the latest articles.
    slug: Option<String>,
    /// To list older ones, the `next_before` of the last answer.
    before: Option<i64>,
}

impl From<Invalid> for Failure {
    fn from(Invalid { line, message, help }: Invalid) -> Self {
        Self::new("invalid", message, &help).with("line", line)
    }
}

pub async fn check(caller: &Caller, Text { slug, text }: Text) -> Answer {
    examine(caller, Article::parse(&text, &slug)?).await
}

/// A draft that fails is an error. One that could not be judged is not, and its verdict says so.
async fn examine(caller: &Caller, article: Article) -> Answer {
    if cites(&article).any(|citation| matches!(citation, Citation::Fact(_))) {
        caller.require(Right::Facts)?;
    }
    let (site, article) = (&caller.site, Arc::new(article));
    let examiner = Examiner::new(&site.settings, site.clock.clone())?;
    let today = site.calendar.date(site.clock.now());
    let mut outcomes = examiner.examine_one(article.clone(), today, &Check::TEXT).await.outcomes;
    check::require_images(&mut outcomes, &article, &[""; 0]);
    let (verdict, findings) = (Verdict::of(&outcomes), findings(&outcomes, true));
    if verdict == Verdict::Fail {
        let failure = Failure::new("failed_checks", "the draft would be set aside", "follow each finding's `help`");
        return Err(failure.with("verdict", verdict).with("findings", findings));
    }
    Ok(json!({ "slug": article.slug, "verdict": verdict, "findings": findings }))
}

fn cites(article: &Article) -> impl Iterator<Item = Citation> {
    check::citation::targets(article).filter_map(|(target, _)| Citation::parse(target))
}

/// The gravest first.
fn findings<'a>(outcomes: impl IntoIterator<Item = &'a Outcome>, may_quote: bool) -> Vec<Value> {
    let mut all: Vec<_> = outcomes.into_iter().flat_map(|outcome| &outcome.findings).collect();
    all.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
    let shown = |finding: &Finding| match may_quote || !QUOTING.contains(&finding.check) {
        true => json!(finding),
        false => json!(Finding { message: WITHHELD.into(), help: None, ..finding.clone() }),
    };
    all.into_iter().take(FINDINGS_SHOWN).map(shown).collect()
}

pub async fn submit(caller: &Caller, tray: Option<&Tray>, Submit { slug, text, despite_findings }: Submit) -> Answer {
    let (Caller { site, agent }, article) = (caller, Article::parse(&text, &slug)?);
    let draft = Draft { article, images: Vec::new() };
    // The agent may be gone by the time of the real check, so it hears now what it could still repair.
    if agent.has(Right::Check) && !despite_findings && !handover::is_known(site, tray, &draft).await? {
        examine(caller, draft.article.clone()).await?;
    }
    match handover::hand_over(site, agent, tray, draft).await? {
        submit::Answer::Stored(stored) if tray.is_some() => {
            let mut answer = received(&stored.slug);
            answer["is_new"] = stored.is_new.into();
            Ok(answer)
        }
        submit::Answer::Stored(stored) => Ok(json!(stored)),
        submit::Answer::Invalid(invalid) => Err(invalid.into()),
        submit::Answer::Refused(stop) => Err(stop.into()),
    }
}

fn received(slug: &str) -> Value {
    json!({ "slug": slug, "state": "received", "why": "it is stored when this run ends" })
}

fn summary(Standing { slug, title, state, revision, since, .. }: &Standing) -> Value {
    json!({ "slug": slug, "title": title, "state": state, "revision": revision, "since": since })
}

pub async fn status(caller: &Caller, tray: Option<&Tray>, Status { slug, before }: Status) -> Answer {
    let in_tray = tray.map(Tray::slugs).transpose()?.unwrap_or_default();
    match slug {
        Some(slug) if in_tray.contains(&slug) => Ok(received(&slug)),
        Some(slug) => article(caller, &slug).await,
        None => {
            let Caller { site, agent } = caller;
            let revisions = runs::revisions_of(site, &agent.task, before.unwrap_or(i64::MAX), ARTICLES_LISTED).await?;
            let standings = view::standings_of(site, &revisions).await?;
            let stored = standings.iter().rev().filter(|standing| standing.state != State::Replaced).map(summary);
            let articles = in_tray.iter().filter(|_| before.is_none()).map(|slug| received(slug)).chain(stored);
            let next_before = revisions.get(ARTICLES_LISTED as usize - 1);
            Ok(json!({ "articles": articles.collect::<Vec<_>>(), "next_before": next_before }))
        }
    }
}

async fn article(Caller { site, agent }: &Caller, slug: &str) -> Answer {
    // Another's article is answered for as one that does not exist.
    let unknown = || Failure::new("unknown_article", "the task has no article with this slug", "ask for the list");
    let revision = runs::newest_revision_of(site, &agent.task, &slug.replace('\0', " ")).await?.ok_or_else(unknown)?;
    let view = view::article::article(site, slug, Some(revision)).await?;
    let may_quote = cites(&Article::parse(&view.text, slug)?).all(|citation| match citation {
        Citation::Web(_) => agent.has(Right::Sources) || agent.has(Right::Check),
        Citation::Fact(_) => agent.has(Right::Facts),
    });
    let holds = |check: &Check| view.standing.hold.as_ref().is_some_and(|hold| hold.check == *check);
    let why_quotes = QUOTING.iter().any(|check| holds(check) || view.why.contains(&format!("{check}: ")));

    let mut answer = summary(&view.standing);
    answer["why"] =
        json!(if may_quote || !why_quotes || view.why.starts_with(REJECTED) { &view.why } else { WITHHELD });
    answer["findings"] = findings(view.checks.iter().map(|check| &check.outcome), may_quote).into();
    answer["urls"] = view.destinations.iter().filter_map(|destination| destination.url.clone()).collect();
    Ok(answer)
}
