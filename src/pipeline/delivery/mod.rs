//! Carries out committed intents: act, ask the destination, then record.

mod act;
mod announce;
mod confirm;
mod load;
pub mod reconcile;

use std::collections::{BTreeSet, HashSet};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde_json::json;
use tokio_util::task::AbortOnDropHandle;

use self::act::Chunk;
pub(super) use self::load::Load;
pub use self::load::preview;
use super::lease::Holder;
use super::progress::{Progress, Watcher};
use super::{Site, chunk, sitemap};
use crate::domain::delivery::{Delivery, Effect, Page, Place, Purpose, side_effect};
use crate::domain::stop::Stop;
use crate::publish::{FOLDER, Outlet, command};
use crate::store::column::column;
use crate::store::{self, deliveries, pages};

/// How long to wait for another process that is delivering to the same place.
const PATIENCE: Duration = Duration::from_mins(2);

/// A delivery that has been acted on and is not confirmed yet.
struct Sent {
    delivery: Delivery,
    /// As it was believed to be, but at its new place. `None` for the removal of what never had one.
    page: Option<Page>,
}

/// The locators at a destination, during one round.
struct Ground {
    /// Those that some article has.
    taken: HashSet<String>,
    /// Those that the round may have changed.
    touched: BTreeSet<String>,
}

pub(super) struct Courier<'a> {
    site: &'a Site,
    holder: &'a mut Holder,
    watcher: &'a dyn Watcher,
    progress: &'a mut Progress,
    /// Bring the sitemap up to date even where there is nothing to deliver.
    always_map: bool,
}

impl<'a> Courier<'a> {
    pub fn new(
        site: &'a Site,
        holder: &'a mut Holder,
        watcher: &'a dyn Watcher,
        progress: &'a mut Progress,
    ) -> Result<Self> {
        site.ensure_nothing_is_exposed()?;
        Ok(Self { site, holder, watcher, progress, always_map: false })
    }

    pub fn always_mapping(self) -> Self {
        Self { always_map: true, ..self }
    }

    /// Works off the open deliveries at each destination, frozen or not: their pages may be up already.
    pub async fn deliver(mut self) -> Result<()> {
        let outlets = self.site.outlets();
        for outlet in &outlets {
            let (.., newest) = deliveries::backlog(&mut *self.site.conn().await?, outlet.name, 0).await?;
            if newest.is_some() || (self.always_map && outlet.name == FOLDER) {
                let served = self.serve(outlet).await.with_context(|| format!("at the destination `{}`", outlet.name));
                self.progress.survive(served);
                self.holder.release().await?;
            }
        }
        let names = column(&outlets, |outlet| outlet.name);
        let stranded = deliveries::open_elsewhere(&mut *self.site.conn().await?, &names, chunk::ROWS).await?;
        let unnamed = || Stop::Unsure("the settings no longer name that destination; put it back".into()).into();
        self.give_up(column(&stranded, |delivery| (delivery, unnamed()))).await?;
        self.announce().await
    }

    /// One process at a time acts on a destination, or a late write could undo a removal.
    async fn occupy(&mut self, outlet: &Outlet) -> Result<()> {
        let deploying = outlet.deploy.as_ref().map(|(_, limit)| *limit * 2).unwrap_or_default();
        let term = Duration::from_hours(1) + deploying + outlet.confirm_within.unwrap_or_default();
        if !self.holder.wait_for(&format!("destination:{}", outlet.name), term, PATIENCE).await? {
            bail!(Stop::Unsure("another process is still working there; the next batch will finish this".into()));
        }
        Ok(())
    }

    async fn serve(&mut self, outlet: &Outlet) -> Result<()> {
        self.occupy(outlet).await?;
        // A lease lapses when the database restarts, though its holder may be about to write.
        let _on_this_host = self.site.lock_file(outlet.name).await?;
        let mut after = 0;
        // What others begin meanwhile is taken along, since they may not wait for their turn.
        loop {
            let (to_put, to_remove, newest) =
                deliveries::backlog(&mut *self.site.conn().await?, outlet.name, after).await?;
            let Some(newest) = newest else { break };
            let effect = Effect { destination: outlet.name.into(), entries_before: 0, to_put, to_remove };
            if let Err(error) = self.round(outlet, effect, after, newest).await {
                deliveries::note_trouble_at(&mut *self.site.conn().await?, outlet.name, &format!("{error:#}")).await?;
                return Err(error);
            }
            after = newest;
        }
        if outlet.name == FOLDER
            && let Some(digest) = self.map().await
            && outlet.deploy.is_some()
            && store::site::read(&mut *self.site.conn().await?).await?.deployed_sitemap.unwrap_or_default() != digest
        {
            // The sitemap lists a page only once it is confirmed, so it goes out in a deploy of its own.
            self.ensure_nothing_would_be_lost(outlet, &outlet.publisher.inventory().await?).await?;
            self.deploy(outlet, &[], Some(digest)).await?;
        }
        Ok(())
    }

    async fn round(&mut self, outlet: &Outlet, effect: Effect, after: i64, newest: i64) -> Result<()> {
        let before = outlet.publisher.inventory().await?;
        let effect = Effect { entries_before: before.len(), ..effect };
        self.watcher.expect(&effect);
        self.watcher.stage("delivering", effect.to_put + effect.to_remove);
        self.progress.effects.push(effect);

        let taken = pages::locators(&mut *self.site.conn().await?, outlet.name).await?;
        let mut ground =
            Ground { taken: taken.into_iter().map(|(locator, _)| locator).collect(), touched: BTreeSet::new() };
        let mut sent = Vec::new();
        // A round has one delivery for a slug at most, so a chunk can be read while the one before it is acted on.
        let site = self.site;
        let read = |after| AbortOnDropHandle::new(tokio::spawn(Chunk::read(site.clone(), outlet.name, after, newest)));
        let mut next = read(after);
        while let Some(chunk) = next.await?? {
            next = read(chunk.last);
            self.occupy(outlet).await?;
            sent.extend(self.act(outlet, &chunk, &mut ground).await?);
            self.watcher.advanced(chunk.open.len());
        }

        let now = outlet.publisher.inventory().await?;
        if let Some(surprise) = side_effect(&before, &now, &ground.touched) {
            bail!(Stop::Refused(format!("the batch stopped, because this was not its expected effect: {surprise}")));
        }
        if outlet.deploy.is_some() && !sent.is_empty() {
            self.ensure_nothing_would_be_lost(outlet, &now).await?;
            let digest = self.map().await;
            self.deploy(outlet, &sent, digest).await?;
        }
        self.confirm(outlet, sent).await
    }

    /// A deploy mirrors the folder, so it would take down a live page whose file has gone missing.
    async fn ensure_nothing_would_be_lost(&self, outlet: &Outlet, inventory: &BTreeSet<String>) -> Result<()> {
        let up = pages::up(&mut *self.site.conn().await?, outlet.name).await?;
        let unlisted = up.into_iter().filter(|(locator, ..)| !inventory.contains(locator));
        let unlisted: Vec<_> =
            unlisted.map(|(locator, url, _)| Place { locator, url, parts: BTreeSet::new() }).collect();
        let found = outlet.publisher.inspect(&column(&unlisted, |place| place)).await?;
        if let Some((missing, _)) = unlisted.iter().zip(found).find(|(_, found)| found.is_none()) {
            bail!(Stop::Refused(format!(
                "{} is missing, and a deploy would take its page down; put it back, or see `copydesk reconcile`",
                missing.locator
            )));
        }
        Ok(())
    }

    /// Brings the sitemap up to date, and returns its digest.
    async fn map(&mut self) -> Option<String> {
        let refreshed = sitemap::refresh(self.site).await;
        let mut refreshed = self.progress.survive(refreshed)?;
        refreshed.changed |= self.progress.sitemap.as_ref().is_some_and(|earlier| earlier.changed);
        Some(self.progress.sitemap.insert(refreshed).digest.clone())
    }

    async fn deploy(&self, outlet: &Outlet, sent: &[Sent], sitemap_digest: Option<String>) -> Result<()> {
        let Some((deploy, limit)) = &outlet.deploy else { return Ok(()) };
        let settings = &self.site.settings;
        let list = |removed: bool| -> Vec<_> {
            let chosen = sent.iter().filter(|sent| (sent.delivery.purpose == Purpose::Remove) == removed);
            let entry = |page: &Page| json!({ "slug": page.slug, "file": page.place.locator, "url": settings.absolute(&page.place.url) });
            chosen.filter_map(|sent| sent.page.as_ref().map(entry)).collect()
        };
        let changes = json!({ "published": list(false), "removed": list(true) });
        command::run(deploy, &settings.root, &changes, *limit).await.context("the deploy command failed")?;
        if let Some(digest) = sitemap_digest {
            store::site::note_deploy(&mut *self.site.conn().await?, &digest).await?;
        }
        Ok(())
    }

    /// Leaves these deliveries open, each with the reason, for the next batch.
    async fn give_up(&mut self, failures: Vec<(&Delivery, anyhow::Error)>) -> Result<()> {
        if failures.is_empty() {
            return Ok(());
        }
        let troubles = column(&failures, |(delivery, error)| (delivery.id, format!("{error:#}")));
        deliveries::note_trouble(&mut *self.site.conn().await?, &troubles).await?;
        let named = |(delivery, error): (&Delivery, anyhow::Error)| {
            error.context(format!("`{}` at `{}`", delivery.slug, delivery.destination))
        };
        self.progress.troubles.extend(failures.into_iter().map(named));
        Ok(())
    }
}

/// Works off the open deliveries and nothing else, as after a retraction.
pub async fn deliver(site: &Site, watcher: &dyn Watcher) -> Result<Progress> {
    let mut progress = Progress::default();
    let mut holder = Holder::new(site).await?;
    let filed = super::quarantine::file(site).await;
    progress.survive(filed);
    Courier::new(site, &mut holder, watcher, &mut progress)?.deliver().await?;
    holder.close().await?;
    Ok(progress)
}
