//! Everything about one slug.

use anyhow::Result;
use serde::Serialize;

use crate::domain::authorship::Share;
use crate::domain::delivery::{Delivery, Ending, Page, Purpose};
use crate::domain::finding::{Outcome, Verdict};
use crate::domain::lifecycle::{Standing, State};
use crate::domain::stop::Stop;
use crate::pipeline::{Site, authorship, no_such_slug};
pub use crate::store::history::Event;
use crate::store::{deliveries, history, pages, results, reviews, revisions, standings};

#[derive(Clone, Debug, Serialize)]
pub struct ArticleView {
    #[serde(flatten)]
    pub standing: Standing,
    /// Why it is where it is.
    pub why: String,
    /// The command, or the event, that would move it.
    pub next: Option<String>,
    /// The revision that readers see, which a correction has not replaced yet.
    pub live_revision: Option<i64>,
    pub is_newest: bool,
    /// The slug was retracted.
    pub is_closed: bool,
    /// It has an unspent approval for the destinations as they are now.
    pub is_approved: bool,
    pub checks: Vec<CheckView>,
    pub authors: Vec<Share>,
    pub destinations: Vec<DestinationView>,
    pub history: Vec<Event>,
    /// As submitted, secrets and all.
    #[serde(skip)]
    pub text: String,
}

#[derive(Clone, Debug, Serialize)]
pub struct CheckView {
    pub verdict: Verdict,
    #[serde(flatten)]
    pub outcome: Outcome,
}

impl From<Outcome> for CheckView {
    fn from(outcome: Outcome) -> Self {
        Self { verdict: outcome.verdict(), outcome }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct DestinationView {
    pub destination: String,
    pub state: Presence,
    pub url: Option<String>,
    pub trouble: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Presence {
    Delivering,
    Live,
    Drifted,
    Declined,
    Removing,
    Gone,
}

/// The slug's newest revision, or the one that is named.
pub async fn article(site: &Site, slug: &str, revision: Option<i64>) -> Result<ArticleView> {
    let mut conn = site.conn().await?;
    let current = standings::of_slugs(&mut conn, &[slug]).await?;
    let standing = match revision {
        None => current.last().cloned().ok_or_else(|| no_such_slug(slug))?,
        Some(id) => (standings::of_revisions(&mut conn, &[id]).await?.pop().filter(|standing| standing.slug == slug))
            .ok_or_else(|| Stop::Usage(format!("`{slug}` has no revision {id}")))?,
    };
    let deliveries = deliveries::of_slugs(&mut conn, &[slug]).await?;
    let pages = pages::of_slugs(&mut conn, &[slug]).await?;
    let mut names: Vec<_> = deliveries
        .iter()
        .map(|delivery| &delivery.destination)
        .chain(pages.iter().map(|page| &page.destination))
        .collect();
    let mut seen = std::collections::HashSet::new();
    names.retain(|name| seen.insert(*name));
    let destination = |name: &String| {
        let page = pages.iter().find(|page| page.destination == *name);
        let last = deliveries.iter().rfind(|delivery| delivery.destination == *name);
        let drift = page.and_then(|page| page.drift.clone());
        let state = match last.map(|delivery| (delivery.outcome, delivery.purpose)) {
            Some((None, Purpose::Remove)) => Presence::Removing,
            Some((None, _)) => Presence::Delivering,
            Some((Some(Ending::Declined), _)) => Presence::Declined,
            _ if drift.is_some() => Presence::Drifted,
            _ if page.is_some_and(|page| page.is_up) => Presence::Live,
            _ => Presence::Gone,
        };
        let url = page.filter(|page| page.revision.is_some()).map(|page| site.settings.absolute(&page.place.url));
        DestinationView {
            destination: name.clone(),
            state,
            url,
            trouble: last.and_then(|delivery| delivery.trouble.clone()).or(drift),
        }
    };

    let is_closed = current.iter().any(|standing| standing.state == State::Retracted);
    let first = pages.iter().find(|page| page.destination == site.settings.first_destination());
    let (why, next) =
        explain(&standing, deliveries.iter().find(|delivery| delivery.outcome.is_none()), first, is_closed);
    Ok(ArticleView {
        why,
        next,
        is_newest: current.last().is_some_and(|newest| newest.revision == standing.revision),
        is_closed,
        is_approved: !reviews::approved(&mut conn, &[standing.revision], &site.settings.where_articles_go())
            .await?
            .is_empty(),
        live_revision: current.iter().find(|standing| standing.state == State::Published).map(|live| live.revision),
        checks: results::latest(&mut conn, standing.revision).await?.into_iter().map(Into::into).collect(),
        authors: authorship::shares(&mut conn, standing.revision).await?,
        destinations: names.into_iter().map(destination).collect(),
        history: history::of_slug(&mut conn, slug).await?,
        text: revisions::article(&mut conn, standing.revision).await?.text,
        standing,
    })
}

fn explain(
    standing: &Standing,
    open: Option<&Delivery>,
    page: Option<&Page>,
    is_closed: bool,
) -> (String, Option<String>) {
    let slug = &standing.slug;
    let advance = || Some(format!("run `copydesk advance {slug}`, or wait for the nightly batch"));
    let reason = |otherwise: &str| standing.reason.clone().unwrap_or_else(|| otherwise.to_owned());
    if let Some(hold) = &standing.hold {
        return (hold.reason.clone(), hold.help.clone().or_else(advance));
    }
    match standing.state {
        State::Ready if standing.in_delivery => {
            let trouble = open.and_then(|delivery| delivery.trouble.as_ref()).map(|trouble| format!(": {trouble}"));
            (format!("its destination has not confirmed it yet{}", trouble.unwrap_or_default()), advance())
        }
        State::Draft => (reason("it has not been checked yet"), advance()),
        State::Verified => ("it passed its checks".into(), advance()),
        State::Ready => ("it has not been given a slot yet".into(), advance()),
        State::Published => match page {
            Some(Page { drift: Some(drift), .. }) => (
                format!("it was published, but {drift}"),
                Some(format!("undo that, or run `copydesk reconcile --accept {slug}`")),
            ),
            Some(Page { is_up: false, .. }) => (
                "it was published, and a person has accepted that its page is gone".into(),
                Some("a correction puts it up again".into()),
            ),
            _ => (reason("it is live"), None),
        },
        State::Quarantined if is_closed => (reason(""), None),
        State::Quarantined => (reason(""), Some(format!("submit a corrected draft, or run `copydesk retry {slug}`"))),
        State::Retracted => (reason(""), open.and_then(|_| advance())),
        State::Replaced => (reason("a newer revision took its place"), None),
    }
}
