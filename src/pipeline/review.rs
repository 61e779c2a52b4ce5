//! What people do. The command line and the desk both come through here.

use anyhow::{Result, bail};

use super::{PIPELINE, Site, Turn, quarantine};
use crate::domain::admission::REJECTED;
use crate::domain::delivery::{Ending, Page, Purpose};
use crate::domain::finding::Finding;
use crate::domain::lifecycle::{Standing, State, gravest};
use crate::domain::stop::Stop;
use crate::store::column::column;
use crate::store::history::Act;
use crate::store::{deliveries, history, pages, results, reviews, standings};

/// Who acts, and why.
#[derive(Clone, Copy, Debug)]
pub struct Person<'a> {
    pub name: &'a str,
    pub reason: Option<&'a str>,
}

impl<'a> Person<'a> {
    fn must_say_why(self) -> Result<&'a str, Stop> {
        self.reason
            .map(str::trim)
            .filter(|reason| !reason.is_empty())
            .ok_or_else(|| Stop::Usage("this needs a reason".into()))
    }

    async fn log(self, turn: &mut Turn, kind: &'static str, slug: Option<&str>, detail: Option<&str>) -> Result<()> {
        let now = turn.now;
        history::log(turn, Act { kind, slug, detail, actor: self.name, reason: self.reason }, now).await
    }
}

/// An article, and what the person was looking at. Whatever is given must still be so.
#[derive(Clone, Copy, Debug)]
pub struct Seen<'a> {
    pub slug: &'a str,
    pub revision: Option<i64>,
    /// As [`crate::config::Settings::where_articles_go`] put it.
    pub destination: Option<&'a str>,
}

impl<'a> Seen<'a> {
    pub fn slug(slug: &'a str) -> Self {
        Self { slug, revision: None, destination: None }
    }
}

/// Stops everything new. Returns false if the site was frozen already.
pub async fn freeze(site: &Site, person: Person<'_>) -> Result<bool> {
    let mut turn = site.turn().await?;
    let before = history::freeze(&mut turn).await?;
    if before.as_ref().is_some_and(|freeze| freeze.after_restore) {
        let reason = Some(person.reason.unwrap_or("frozen after the restore"));
        Person { reason, ..person }.log(&mut turn, "restore", None, None).await?;
    } else {
        person.log(&mut turn, "freeze", None, None).await?;
    }
    turn.commit().await?;
    Ok(before.is_none())
}

/// Returns false if the site was not frozen.
pub async fn thaw(site: &Site, person: Person<'_>) -> Result<bool> {
    let mut turn = site.turn().await?;
    match history::freeze(&mut turn).await? {
        None => return Ok(false),
        Some(freeze) if freeze.after_restore => {
            bail!(Stop::Refused(
                "this site was restored from a backup, and thaws when `copydesk reconcile` is clean".into()
            ))
        }
        Some(_) => person.log(&mut turn, "thaw", None, None).await?,
    }
    turn.commit().await?;
    Ok(true)
}

/// A restore's freeze has a reason only where a person's freeze lies under it, and that one stays.
pub(super) async fn end_restore(site: &Site) -> Result<()> {
    let mut turn = site.turn().await?;
    match history::freeze(&mut turn).await?.filter(|freeze| freeze.after_restore) {
        Some(freeze) if freeze.reason.is_some() => {
            Person { name: &freeze.actor, reason: freeze.reason.as_deref() }
                .log(&mut turn, "freeze", None, None)
                .await?;
        }
        Some(_) => {
            Person { name: PIPELINE, reason: Some("reconcile is clean") }.log(&mut turn, "thaw", None, None).await?
        }
        None => {}
    }
    turn.commit().await
}

/// Approves one revision for today's destinations, once. It replaces no check.
pub async fn approve(site: &Site, seen: Seen<'_>, person: Person<'_>) -> Result<Standing> {
    let mut turn = site.turn().await?;
    let now = turn.now;
    let standing = pending(site, &mut turn, seen).await?;
    let (slug, destination) = (seen.slug, site.settings.where_articles_go());
    if standing.state == State::Quarantined {
        bail!(Stop::Refused(format!(
            "`{slug}` is quarantined, and an approval replaces no check; see `copydesk show {slug}`"
        )));
    }
    if standing.in_delivery
        || !reviews::approve(&mut turn, standing.revision, &destination, person.name, person.reason, now).await?
    {
        bail!(Stop::Refused(format!("revision {} of `{slug}` is approved already", standing.revision)));
    }
    person
        .log(&mut turn, "approve", Some(slug), Some(&format!("revision {}, for {destination}", standing.revision)))
        .await?;
    turn.commit().await?;
    Ok(standing)
}

pub async fn reject(site: &Site, seen: Seen<'_>, person: Person<'_>) -> Result<Standing> {
    let reason = format!("{REJECTED}{}", person.must_say_why()?);
    let mut turn = site.turn().await?;
    let (standing, slug) = (pending(site, &mut turn, seen).await?, seen.slug);
    if standing.state == State::Quarantined {
        bail!(Stop::Refused(format!("`{slug}` is quarantined already")));
    }
    if standing.in_delivery {
        bail!(Stop::Refused(format!(
            "`{slug}` is being delivered and may be up already; only `copydesk retract` stops it now"
        )));
    }
    send(site, turn, &standing, State::Quarantined, Person { reason: Some(&reason), ..person }).await
}

/// Sends a quarantined revision through the checks again.
pub async fn retry(site: &Site, seen: Seen<'_>, person: Person<'_>) -> Result<Standing> {
    let mut turn = site.turn().await?;
    let (standing, slug) = (pending(site, &mut turn, seen).await?, seen.slug);
    if standing.state != State::Quarantined {
        bail!(Stop::Refused(format!(
            "`{slug}` is {}, not quarantined; `copydesk advance {slug}` tries it now",
            standing.state
        )));
    }
    send(site, turn, &standing, State::Draft, person).await
}

async fn send(site: &Site, mut turn: Turn, standing: &Standing, to: State, person: Person<'_>) -> Result<Standing> {
    let now = turn.now;
    history::append(&mut turn, &[standing.go(to, person.reason.map(str::to_owned))], person.name, now).await?;
    let moved = standings::of_revisions(&mut turn, &[standing.revision]).await?.remove(0);
    turn.commit().await?;
    quarantine::file(site).await?;
    Ok(moved)
}

/// What is left after some findings were waived.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Waived {
    #[serde(flatten)]
    pub standing: Standing,
    pub waived: Vec<Finding>,
    /// How many findings still block the revision.
    pub remaining: usize,
}

/// Accepts findings, each named by its id or by its text, for as long as their sentences are unchanged.
pub async fn waive(site: &Site, seen: Seen<'_>, names: &[String], person: Person<'_>) -> Result<Waived> {
    let reason = person.must_say_why()?;
    if names.is_empty() {
        bail!(Stop::Usage("no finding was chosen".into()));
    }
    let mut turn = site.turn().await?;
    let now = turn.now;
    let (standing, slug) = (pending(site, &mut turn, seen).await?, seen.slug);
    let mut outcomes = results::latest(&mut turn, standing.revision).await?;
    let blocking: Vec<_> =
        outcomes.iter().flat_map(|outcome| outcome.findings.clone()).filter(Finding::blocks).collect();
    let mut waived = Vec::new();
    for name in names {
        let (id, finding) = one_named(&blocking, name, slug)?;
        reviews::waive(&mut turn, slug, id, person.name, reason, now).await?;
        person.log(&mut turn, "waive", Some(slug), Some(&format!("{id}: {}", finding.text))).await?;
        waived.push(finding.clone());
    }
    reviews::waivers(&mut turn, &[slug]).await?.apply(slug, &mut outcomes);
    let remaining = gravest(&outcomes).map_or(0, |(_, count)| count);
    turn.commit().await?;
    Ok(Waived { standing, waived, remaining })
}

fn one_named<'a>(findings: &'a [Finding], name: &str, slug: &str) -> Result<(&'a str, &'a Finding), Stop> {
    let waivable = findings.iter().filter_map(|finding| Some((finding.id.as_deref()?, finding)));
    let mut named = waivable.filter(|(id, finding)| *id == name || finding.text == name);
    match named.next() {
        Some(first) if named.all(|(id, _)| id == first.0) => Ok(first),
        Some(_) => Err(Stop::Usage(format!(
            "`{name}` stands in several sentences; name one by its id from `copydesk show {slug}`"
        ))),
        None => {
            Err(Stop::Usage(format!("`{slug}` has no finding `{name}` that can be waived; see `copydesk show {slug}`")))
        }
    }
}

/// Closes the slug and commits the intent to take its pages down. [`super::delivery::deliver`] carries that out.
pub async fn retract(site: &Site, slug: &str, person: Person<'_>) -> Result<Standing> {
    let reason = person.must_say_why()?;
    let mut turn = site.turn().await?;
    let now = turn.now;
    let all = standings::of_slugs(&mut turn, &[slug]).await?;
    let (up, others): (Vec<_>, Vec<_>) =
        all.iter().partition(|standing| standing.state == State::Published || standing.in_delivery);
    let Some(newest) = up.last() else {
        // Asking again is how a person hurries a removal that is not confirmed yet.
        let retracted = all.iter().rfind(|standing| standing.state == State::Retracted).cloned();
        return Ok(retracted.ok_or_else(|| match all.last() {
            Some(standing) => {
                Stop::Refused(format!("`{slug}` is {}, not published; `copydesk reject` sets it aside", standing.state))
            }
            None => super::no_such_slug(slug),
        })?);
    };

    let mut moves = column(&up, |standing| standing.go(State::Retracted, Some(reason.into())));
    let waiting = others.iter().filter(|standing| standing.state != State::Quarantined);
    moves
        .extend(waiting.map(|standing| {
            standing.go(State::Quarantined, Some("the article that it corrects was retracted".into()))
        }));
    history::append(&mut turn, &moves, person.name, now).await?;

    let mut open = deliveries::of_slugs(&mut turn, &[slug]).await?;
    open.retain(|delivery| delivery.outcome.is_none());
    deliveries::end(&mut turn, &column(&open, |delivery| delivery.id), Ending::Withdrawn, now).await?;
    let pages = pages::of_slugs(&mut turn, &[slug]).await?;
    let down = |page: &Page| Page { is_up: false, drift: None, accepted_drift: None, ..page.clone() };
    pages::believe(&mut turn, &column(&pages, down)).await?;
    let destinations =
        pages.iter().map(|page| &page.destination).chain(open.iter().map(|delivery| &delivery.destination));
    for destination in destinations.collect::<std::collections::BTreeSet<_>>() {
        deliveries::begin(&mut turn, &[newest], destination, Purpose::Remove, now).await?;
    }
    let retracted = standings::of_revisions(&mut turn, &[newest.revision]).await?.remove(0);
    turn.commit().await?;
    Ok(retracted)
}

/// The slug's revision in flight, if it is the one that the person saw.
async fn pending(site: &Site, turn: &mut Turn, seen: Seen<'_>) -> Result<Standing> {
    let newest = newest(site, turn, seen).await?;
    if !newest.state.is_pending() {
        bail!(Stop::Refused(format!("`{}` is {}, and has no revision in flight", seen.slug, newest.state)));
    }
    Ok(newest)
}

/// The slug's newest revision, if it is the one that the person saw.
pub(super) async fn newest(site: &Site, turn: &mut Turn, seen: Seen<'_>) -> Result<Standing> {
    let slug = seen.slug;
    let mut all = standings::of_slugs(turn, &[slug]).await?;
    if all.iter().any(|standing| standing.state == State::Retracted) {
        bail!(Stop::Refused(format!("`{slug}` was retracted, which closes the slug for good")));
    }
    let newest = all.pop().ok_or_else(|| super::no_such_slug(slug))?;
    if let Some(revision) = seen.revision.filter(|revision| *revision != newest.revision) {
        bail!(Stop::Refused(format!(
            "`{slug}` has changed: this was for revision {revision}, and it is at {} now",
            newest.revision
        )));
    }
    if seen.destination.is_some_and(|destination| destination != site.settings.where_articles_go()) {
        bail!(Stop::Refused(format!("the destination has changed: it is now {}", site.settings.where_articles_go())));
    }
    Ok(newest)
}
