//! Believes only the destination: asks it, and records what it confirms.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use anyhow::{Result, anyhow};
use tokio::time::{Instant, sleep};

use super::{Courier, Sent};
use crate::domain::delivery::{Ending, Page, Purpose};
use crate::domain::finding::{Check, Outcome};
use crate::domain::lifecycle::{Kind, Standing, State};
use crate::domain::release::lateness;
use crate::domain::stop::Stop;
use crate::pipeline::{PIPELINE, Turn, chunk};
use crate::publish::Outlet;
use crate::publish::visit::Visitor;
use crate::store::column::column;
use crate::store::{deliveries, history, pages, results, revisions, standings};

/// Pages are parsed whole, so few are held at a time.
pub(super) const VISITS_AT_A_TIME: usize = 50;

impl Courier<'_> {
    pub(super) async fn confirm(&mut self, outlet: &Outlet, sent: Vec<Sent>) -> Result<()> {
        self.watcher.stage("confirming", sent.len());
        let (mut unseen, mut failures) = (Vec::new(), Vec::new());
        for group in sent.chunks(chunk::ROWS as usize) {
            let places: Vec<_> = group.iter().flat_map(|sent| &sent.page).map(|page| &page.place).collect();
            let mut found = outlet.publisher.inspect(&places).await?.into_iter();
            let mut agreed = Vec::new();
            for sent in group {
                let expected = |page: &Page| Page { is_up: sent.delivery.purpose != Purpose::Remove, ..page.clone() };
                match sent.page.as_ref().and_then(|page| expected(page).difference(found.next().flatten().as_ref())) {
                    Some(difference) => failures.push((sent, format!("it does not read back: {difference}"))),
                    None if outlet.confirm_within.is_some() && sent.page.is_some() => unseen.push(sent),
                    None => agreed.push(sent),
                }
            }
            self.record(outlet, &agreed).await?;
        }
        if let Some(patience) = outlet.confirm_within.filter(|_| !unseen.is_empty()) {
            failures.extend(self.watch(outlet, unseen, patience).await?);
        }
        let unsure = |(sent, why): (&'_ Sent, String)| (sent.delivery.clone(), anyhow!(Stop::Unsure(why)));
        let (open, errors): (Vec<_>, Vec<_>) = failures.into_iter().map(unsure).unzip();
        self.give_up(open.iter().zip(errors).collect()).await
    }

    /// Visits the pages until each shows its change or `patience` runs out, and returns those that never did.
    async fn watch<'s>(
        &mut self,
        outlet: &Outlet,
        mut unseen: Vec<&'s Sent>,
        patience: Duration,
    ) -> Result<Vec<(&'s Sent, String)>> {
        let visitor = Visitor::new()?;
        let deadline = Instant::now() + patience;
        let mut pause = Duration::from_millis(250);
        loop {
            let mut faults = Vec::new();
            for group in unseen.chunks(VISITS_AT_A_TIME) {
                let mut seen = Vec::new();
                for (sent, fault) in group.iter().zip(self.visit(&visitor, group).await?) {
                    match fault {
                        Some(fault) => faults.push((*sent, fault)),
                        None => seen.push(*sent),
                    }
                }
                self.record(outlet, &seen).await?;
            }
            if faults.is_empty() || Instant::now() >= deadline {
                return Ok(faults);
            }
            sleep(pause.min(deadline - Instant::now())).await;
            pause = (pause * 2).min(Duration::from_secs(20));
            unseen = faults.into_iter().map(|(sent, _)| sent).collect();
        }
    }

    /// What is still wrong with each page, as a reader finds it.
    async fn visit(&self, visitor: &Visitor, group: &[&Sent]) -> Result<Vec<Option<String>>> {
        let pages: Vec<_> = group.iter().flat_map(|sent| &sent.page).collect();
        let ids = group.iter().map(|sent| sent.delivery.revision).chain(pages.iter().filter_map(|page| page.revision));
        let ids = Vec::from_iter(ids.collect::<HashSet<_>>());
        let articles = revisions::articles(&mut *self.site.conn().await?, &ids).await?;
        let articles: HashMap<_, _> = ids.into_iter().zip(articles).collect();
        let urls = column(&pages, |page| self.site.settings.absolute(&page.place.url));
        let sightings = visitor.visit(urls.clone()).await;
        let fault = |index: usize| {
            let (delivery, url, sighting) = (&group[index].delivery, &urls[index], &sightings[index]);
            let (article, shown_before) =
                (&articles[&delivery.revision], pages[index].revision.map(|id| &articles[&id]));
            match delivery.purpose {
                Purpose::Remove => [article]
                    .into_iter()
                    .chain(shown_before)
                    .find_map(|article| sighting.fault_of_removed(url, article)),
                Purpose::Publish | Purpose::Follow => sighting.fault_of_live(url, Some(article), shown_before),
            }
        };
        Ok((0..group.len()).map(fault).collect())
    }

    async fn record(&mut self, outlet: &Outlet, confirmed: &[&Sent]) -> Result<()> {
        if confirmed.is_empty() {
            return Ok(());
        }
        let mut turn = self.site.turn().await?;
        let now = turn.now;
        // A retraction may have withdrawn a delivery meanwhile. Its removal is next in line.
        let ended =
            deliveries::end(&mut turn, &column(confirmed, |sent| sent.delivery.id), Ending::Confirmed, now).await?;
        let ended: HashSet<_> = ended.into_iter().collect();
        let ended: Vec<_> = confirmed.iter().filter(|sent| ended.contains(&sent.delivery.id)).collect();
        let believed: Vec<_> =
            ended.iter().filter_map(|sent| Some(sent.page.clone()?.confirmed(&sent.delivery))).collect();
        pages::believe(&mut turn, &believed).await?;

        let published = ended.iter().map(|sent| &sent.delivery).filter(|delivery| delivery.purpose == Purpose::Publish);
        let slugs: Vec<_> = published.map(|delivery| delivery.slug.as_str()).collect();
        let (new, old): (Vec<_>, Vec<_>) =
            standings::of_slugs(&mut turn, &slugs).await?.into_iter().partition(|standing| standing.in_delivery);
        let live = Outcome::new(Check::Live, 1, []);
        results::record(&mut turn, &column(&new, |standing| (standing, &live)), now).await?;
        let mut moves = column(&old, |standing| standing.go(State::Replaced, None));
        moves.extend(
            new.iter()
                .map(|standing| standing.go(State::Published, lateness(standing.due_at, self.site.calendar, now))),
        );
        history::append(&mut turn, &moves, PIPELINE, now).await?;
        self.follow(&mut turn, outlet, &new).await?;
        turn.commit().await?;

        *self.progress.examined.entry(Check::Live).or_default() += ended.len();
        self.watcher.advanced(confirmed.len());
        Ok(())
    }

    /// Commits what follows from a publication: its further destinations, and its announcement.
    async fn follow(&self, turn: &mut Turn, first: &Outlet, published: &[Standing]) -> Result<()> {
        let now = turn.now;
        let (new, corrections): (Vec<_>, Vec<_>) =
            published.iter().partition(|standing| standing.kind == Kind::Article);
        if self.site.settings.announce.is_some() {
            deliveries::queue_announcements(turn, &column(&new, |standing| standing.slug.as_str())).await?;
        }
        for outlet in self.site.outlets().iter().filter(|outlet| outlet.name != first.name) {
            let slugs = column(&corrections, |standing| standing.slug.as_str());
            let mut overtaken = deliveries::of_slugs(turn, &slugs).await?;
            overtaken.retain(|delivery| delivery.outcome.is_none() && delivery.destination == outlet.name);
            deliveries::end(turn, &column(&overtaken, |delivery| delivery.id), Ending::Withdrawn, now).await?;

            // A correction goes where the article is or was going, and posts nothing anew.
            let pages = pages::of_slugs(turn, &slugs).await?;
            let up = pages.iter().filter(|page| page.is_up && page.destination == outlet.name).map(|page| &page.slug);
            let there: HashSet<_> = up.chain(overtaken.iter().map(|delivery| &delivery.slug)).collect();
            let going = new.iter().chain(corrections.iter().filter(|standing| there.contains(&standing.slug)));
            deliveries::begin(turn, &going.copied().collect::<Vec<_>>(), outlet.name, Purpose::Follow, now).await?;
        }
        Ok(())
    }
}
