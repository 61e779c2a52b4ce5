//! Compares the database with the destinations. It reports, and reposts or retracts nothing.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result, bail};
use serde::Serialize;

use super::Courier;
use super::confirm::VISITS_AT_A_TIME;
use crate::domain::delivery::{Delivery, Ending, Page, Purpose, UNCORRECTED};
use crate::domain::lifecycle::{Kind, State};
use crate::domain::live::Sighting;
use crate::domain::stop::Stop;
use crate::pipeline::lease::Holder;
use crate::pipeline::progress::{Progress, Watcher};
use crate::pipeline::{Site, chunk, review};
use crate::publish::Outlet;
use crate::publish::visit::Visitor;
use crate::store::column::column;
use crate::store::history::Act;
use crate::store::{deliveries, history, pages, revisions, standings};

#[derive(Clone, Debug, Default, Serialize)]
pub struct Reconciled {
    pub compared: usize,
    /// How many of those were also fetched as a reader would.
    pub visited: usize,
    pub drift: Vec<Page>,
    /// What is up that copydesk did not put there. It is left alone.
    pub strangers: usize,
}

/// Compares every page. A clean result thaws a site that a restore froze.
pub async fn reconcile(site: &Site, watcher: &dyn Watcher) -> Result<(Reconciled, Progress)> {
    let mut progress = Progress::default();
    let mut holder = Holder::new(site).await?;
    let mut courier = Courier::new(site, &mut holder, watcher, &mut progress)?;
    let reconciled = courier.reconcile(i64::MAX).await?;
    // The sitemap remembers what was published after the backup was made, and refuses to lose it.
    courier.map().await;
    holder.close().await?;
    if reconciled.drift.is_empty() && progress.troubles.is_empty() {
        review::end_restore(site).await?;
    }
    Ok((reconciled, progress))
}

/// Takes the destinations' word for these slugs, or for every page that has drifted. For a slug that is named, it also
/// gives up a removal or a further destination that is stuck.
pub async fn accept(site: &Site, slugs: Option<&[String]>, actor: &str, reason: Option<&str>) -> Result<Vec<Page>> {
    let mut drifted = pages::drifted(&mut *site.conn().await?, i64::MAX).await?;
    drifted.retain(|page| slugs.is_none_or(|slugs| slugs.contains(&page.slug)));
    let named: Vec<_> = slugs.into_iter().flatten().map(String::as_str).collect();
    let mut stuck = deliveries::of_slugs(&mut *site.conn().await?, &named).await?;
    stuck.retain(|delivery| delivery.purpose != Purpose::Publish && delivery.is_stuck(site.clock.now()));
    // Accepting a page's drift is what lets the correction that waits for it go out.
    let waits_for = |delivery: &Delivery, page: &Page| {
        delivery.purpose == Purpose::Follow
            && (&page.slug, &page.destination) == (&delivery.slug, &delivery.destination)
    };
    stuck.retain(|delivery| !drifted.iter().any(|page| waits_for(delivery, page)));
    let known = column(&drifted, |page| page.slug.as_str())
        .into_iter()
        .chain(column(&stuck, |delivery| delivery.slug.as_str()));
    let known: HashSet<_> = known.collect();
    if let Some(slug) = named.iter().find(|slug| !known.contains(*slug)) {
        bail!(Stop::Usage(format!("`{slug}` has no drift to accept")));
    }
    let mut findings = Vec::new();
    for outlet in site.outlets() {
        let pages: Vec<_> = drifted.iter().filter(|page| page.destination == outlet.name).collect();
        if !pages.is_empty() {
            let found = outlet.publisher.inspect(&column(&pages, |page| &page.place)).await?;
            findings.extend(pages.into_iter().zip(found));
        }
    }
    let mut turn = site.turn().await?;
    let now = turn.now;
    for delivery in &stuck {
        deliveries::end(&mut turn, &[delivery.id], Ending::Withdrawn, now).await?;
        let detail = format!("gave up `{}` at `{}`", delivery.purpose, delivery.destination);
        history::log(
            &mut turn,
            Act { kind: "accept", slug: Some(&delivery.slug), detail: Some(&detail), actor, reason },
            now,
        )
        .await?;
    }
    for (page, found) in findings {
        let is_published = standings::of_slugs(&mut turn, &[&page.slug])
            .await?
            .iter()
            .any(|standing| standing.state == State::Published);
        let current = pages::of_slugs(&mut turn, &[&page.slug])
            .await?
            .into_iter()
            .find(|now| now.destination == page.destination);
        if let Some(current) = current.filter(|current| current.revision == page.revision) {
            pages::believe(&mut turn, &[current.accepting(found, is_published)]).await?;
            history::log(
                &mut turn,
                Act { kind: "accept", slug: Some(&page.slug), detail: page.drift.as_deref(), actor, reason },
                now,
            )
            .await?;
        }
    }
    turn.commit().await?;
    Ok(drifted)
}

impl Courier<'_> {
    /// Asks each destination about every page, and fetches up to `most_visits` of them as a reader would.
    pub async fn reconcile(&mut self, most_visits: i64) -> Result<Reconciled> {
        let mut reconciled = Reconciled::default();
        for outlet in self.site.outlets() {
            let compared = self.compare_all(&outlet, most_visits, &mut reconciled).await;
            self.progress
                .survive(compared.with_context(|| format!("cannot reconcile the destination `{}`", outlet.name)));
            self.holder.release().await?;
        }
        reconciled.drift = pages::drifted(&mut *self.site.conn().await?, i64::MAX).await?;
        Ok(reconciled)
    }

    async fn compare_all(&mut self, outlet: &Outlet, most_visits: i64, reconciled: &mut Reconciled) -> Result<()> {
        self.occupy(outlet).await?;
        let mut conn = self.site.conn().await?;
        self.watcher.stage("reconciling", standings::counts(&mut conn).await?[&State::Published] as usize);
        let busy = deliveries::open_at(&mut conn, outlet.name, 0, i64::MAX).await?;
        let busy: HashSet<_> = busy.into_iter().map(|delivery| delivery.slug).collect();
        let mut due = HashSet::new();
        if outlet.confirm_within.is_some() {
            due.extend(pages::due_a_visit(&mut conn, outlet.name, most_visits).await?);
        }
        let mut strangers = outlet.publisher.inventory().await?;
        let (mut after, mut unanswered) = (String::new(), None);
        loop {
            let mut pages = pages::at(&mut conn, outlet.name, &after, chunk::ROWS).await?;
            let Some(last) = pages.last() else { break };
            after = last.slug.clone();
            for page in &pages {
                strangers.remove(&page.place.locator);
            }
            pages.retain(|page| !busy.contains(&page.slug));

            let found = outlet.publisher.inspect(&column(&pages, |page| &page.place)).await?;
            let mut drift: Vec<_> =
                pages.iter().zip(&found).map(|(page, found)| page.difference(found.as_ref())).collect();
            if outlet.name != self.site.settings.first_destination() {
                let outdated =
                    pages::outdated(&mut conn, outlet.name, &column(&pages, |page| page.slug.as_str())).await?;
                for (_, drift) in pages.iter().zip(&mut drift).filter(|(page, _)| outdated.contains(&page.slug)) {
                    drift.get_or_insert(UNCORRECTED.into());
                }
            }
            let agreed = (0..pages.len()).filter(|&index| drift[index].is_none() && outlet.confirm_within.is_some());
            let (visited, unvisited): (Vec<_>, Vec<_>) = agreed.partition(|&index| due.contains(&pages[index].slug));
            unvisited.into_iter().for_each(|index| drift[index] = pages[index].known_drift());
            for group in visited.chunks(VISITS_AT_A_TIME) {
                let seen = self.seen_by_readers(&column(group, |&index| &pages[index])).await?;
                for (&index, seen) in group.iter().zip(seen) {
                    drift[index] = seen.unwrap_or_else(|why| {
                        unanswered = Some(why);
                        pages[index].known_drift()
                    });
                }
            }
            pages::note_visits(
                &mut conn,
                outlet.name,
                &column(&visited, |&index| pages[index].slug.as_str()),
                self.site.clock.now(),
            )
            .await?;
            let changed = pages.iter().zip(drift).filter(|(page, drift)| page.known_drift() != *drift);
            pages::note_drift(
                &mut conn,
                outlet.name,
                &changed.map(|(page, drift)| (page.slug.as_str(), drift)).collect::<Vec<_>>(),
            )
            .await?;
            reconciled.compared += pages.len();
            reconciled.visited += visited.len();
            self.watcher.advanced(pages.len());
        }
        reconciled.strangers += strangers.len();
        unanswered.map_or(Ok(()), |why| Err(Stop::Unsure(why).into()))
    }

    /// For each page, how the site differs from the belief, or the error if the site did not say.
    async fn seen_by_readers(&self, pages: &[&Page]) -> Result<Vec<Result<Option<String>, String>>> {
        let ids: Vec<_> = pages.iter().filter_map(|page| page.revision).collect();
        let mut conn = self.site.conn().await?;
        let articles: HashMap<_, _> = ids.iter().copied().zip(revisions::articles(&mut conn, &ids).await?).collect();
        let standings = standings::of_revisions(&mut conn, &ids).await?;
        // An imported page's text went through whatever its generator does, unseen by any check.
        let imported: HashSet<_> = standings
            .iter()
            .filter(|standing| standing.kind == Kind::Import)
            .map(|standing| standing.revision)
            .collect();
        drop(conn);

        let urls = column(pages, |page| self.site.settings.absolute(&page.place.url));
        let sightings = Visitor::new()?.visit(urls.clone()).await;
        let judge = |((page, url), sighting): ((&&Page, &String), Sighting)| {
            let article = page.revision.map(|id| &articles[&id]);
            match sighting {
                Sighting::Unclear(why) => Err(why),
                Sighting::Forbidden if page.is_up => Err(format!("{url} answers 403 Forbidden")),
                _ if page.is_up => Ok(sighting.fault_of_live(
                    url,
                    article.filter(|_| !page.revision.is_some_and(|id| imported.contains(&id))),
                    None,
                )),
                _ => Ok(article.and_then(|article| sighting.fault_of_removed(url, article))),
            }
        };
        Ok(pages.iter().zip(&urls).zip(sightings).map(judge).collect())
    }
}
