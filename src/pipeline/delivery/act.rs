//! Puts a chunk of revisions up, or takes their pages down.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, anyhow};

use super::{Courier, Ground, Load, Sent};
use crate::domain::delivery::{Delivery, Ending, Page, Purpose, UNCORRECTED};
use crate::domain::finding::{Finding, Severity};
use crate::domain::stop::Stop;
use crate::pipeline::{Site, chunk};
use crate::publish::{Outlet, Parcel};
use crate::store::column::column;
use crate::store::{deliveries, pages, standings};

/// Open deliveries, and all that acting on them takes.
pub(super) struct Chunk {
    pub open: Vec<Delivery>,
    /// The id of the newest.
    pub last: i64,
    load: Load,
}

impl Chunk {
    /// The first of those at `destination` whose ids come after `after`, up to `newest`.
    pub async fn read(site: Site, destination: &str, after: i64, newest: i64) -> Result<Option<Self>> {
        let mut conn = site.conn().await?;
        let mut open = deliveries::open_at(&mut conn, destination, after, chunk::ROWS).await?;
        open.retain(|delivery| delivery.id <= newest);
        let open = chunk::fit(open, |delivery| delivery.size);
        let Some(last) = open.last().map(|last| last.id) else { return Ok(None) };
        let standings = standings::of_revisions(&mut conn, &column(&open, |delivery| delivery.revision)).await?;
        let load = Load::of(&site, &mut conn, destination, &column(&standings, |standing| standing)).await?;
        Ok(Some(Self { open, last, load }))
    }
}

impl Courier<'_> {
    /// Notes in `ground` every locator that it takes or may have changed, also where it then failed.
    pub(super) async fn act(&mut self, outlet: &Outlet, chunk: &Chunk, ground: &mut Ground) -> Result<Vec<Sent>> {
        let Chunk { open, load, .. } = chunk;
        self.progress.revisions.extend(open.iter().map(|delivery| delivery.revision));
        let objections = if open.iter().any(|delivery| delivery.purpose == Purpose::Follow) {
            load.objections(&mut *self.site.conn().await?, outlet, self.site.clock.now()).await?
        } else {
            HashMap::new()
        };

        let (mut sent, mut failures, mut going) = (Vec::new(), Vec::new(), Vec::new());
        for delivery in open {
            let page = load.page(delivery.revision);
            if delivery.purpose == Purpose::Remove {
                let parts = page.iter().flat_map(|page| &page.place.parts).map(|part| part.name.clone());
                ground.touched.extend(parts.chain(page.map(|page| page.place.locator.clone())));
                match async { Some(outlet.publisher.remove(&page?.place).await) }.await {
                    Some(Err(error)) => failures.push((delivery, error)),
                    Some(Ok(())) | None => sent.push(Sent { delivery: delivery.clone(), page: page.cloned() }),
                }
                continue;
            }
            let parcel = load.parcel(delivery.revision, delivery.begun_at);
            let is_final =
                |finding: &&Finding| finding.severity == Severity::Error && delivery.purpose == Purpose::Follow;
            if let Some(objection) = objections.get(&delivery.revision).filter(is_final) {
                self.decline(delivery, page, objection).await?;
                continue;
            }
            going.push((delivery, parcel));
        }

        let (going, parcels): (Vec<_>, Vec<_>) =
            self.reserve(outlet, going, ground, &mut failures).await?.into_iter().unzip();
        let mut moved = HashMap::new();
        for ((delivery, parcel), put) in going.into_iter().zip(&parcels).zip(outlet.publisher.put(&parcels).await) {
            match put {
                Ok(place) => {
                    if parcel.place.as_ref() != Some(&place) {
                        moved.insert(delivery.slug.as_str(), place.clone());
                    }
                    let page = load
                        .page(delivery.revision)
                        .cloned()
                        .unwrap_or_else(|| Page::reserved(delivery, place.clone()));
                    sent.push(Sent { delivery: delivery.clone(), page: Some(Page { place, ..page }) });
                }
                Err(error) => failures.push((delivery, error)),
            }
        }
        let moved: Vec<_> = moved.iter().map(|(slug, place)| (*slug, place)).collect();
        pages::place(&mut *self.site.conn().await?, outlet.name, &moved).await?;
        self.give_up(failures).await?;
        Ok(sent)
    }

    /// Gives each parcel its place, and stores that: nothing is made public before the database knows where to find it.
    async fn reserve<'a>(
        &self,
        outlet: &Outlet,
        going: Vec<(&'a Delivery, Parcel<'a>)>,
        ground: &mut Ground,
        failures: &mut Vec<(&'a Delivery, anyhow::Error)>,
    ) -> Result<Vec<(&'a Delivery, Parcel<'a>)>> {
        let (going, parcels): (Vec<_>, Vec<_>) = going.into_iter().unzip();
        let places = outlet.publisher.reserve(&parcels, &ground.taken).await;
        let found =
            going.iter().zip(&places).filter_map(|(delivery, place)| Some((&*delivery.slug, place.as_ref().ok()?)));
        let stored = pages::place(&mut *self.site.conn().await?, outlet.name, &found.collect::<Vec<_>>()).await?;
        let stored: HashSet<_> = stored.into_iter().collect();
        ground.taken.extend(places.iter().flatten().map(|place| place.locator.clone()));

        let mut reserved = Vec::new();
        for ((delivery, parcel), place) in going.into_iter().zip(parcels).zip(places) {
            match place {
                Ok(place) if stored.contains(&delivery.slug) => {
                    ground.touched.insert(place.locator.clone());
                    reserved.push((delivery, Parcel { place: Some(place), ..parcel }));
                }
                Ok(_) => failures.push((delivery, anyhow!(Stop::Unsure("another process has placed it".into())))),
                Err(error) => failures.push((delivery, error)),
            }
        }
        Ok(reserved)
    }

    /// An article that a further destination can never take is published all the same; `show` says why it is not there.
    async fn decline(&self, delivery: &Delivery, page: Option<&Page>, objection: &Finding) -> Result<()> {
        let mut conn = self.site.conn().await?;
        if page.is_some_and(|page| page.is_up) {
            pages::note_drift(&mut conn, &delivery.destination, &[(&delivery.slug, Some(UNCORRECTED.into()))]).await?;
        }
        deliveries::note_trouble(&mut conn, &[(delivery.id, objection.message.clone())]).await?;
        deliveries::end(&mut conn, &[delivery.id], Ending::Declined, self.site.clock.now()).await.map(drop)
    }
}
