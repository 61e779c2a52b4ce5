//! Puts a chunk of revisions up, or takes their pages down.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, anyhow};

use super::{Courier, Ground, Load, Sent};
use crate::domain::delivery::{Delivery, Ending, Page, Purpose, UNCORRECTED};
use crate::domain::finding::{Finding, Severity};
use crate::domain::stop::Stop;
use crate::publish::{Outlet, Parcel};
use crate::store::column::column;
use crate::store::{deliveries, pages, standings};

impl Courier<'_> {
    /// Notes in `ground` every locator that it takes or may have changed, also where it then failed.
    pub(super) async fn act(&mut self, outlet: &Outlet, open: Vec<Delivery>, ground: &mut Ground) -> Result<Vec<Sent>> {
        let ids = column(&open, |delivery| delivery.revision);
        self.progress.revisions.extend(&ids);
        let mut conn = self.site.conn().await?;
        let standings = standings::of_revisions(&mut conn, &ids).await?;
        let load = Load::of(self.site, &mut conn, outlet.name, &column(&standings, |standing| standing)).await?;
        let follows = open.iter().any(|delivery| delivery.purpose == Purpose::Follow);
        let objections =
            if follows { load.objections(&mut conn, outlet, self.site.clock.now()).await? } else { HashMap::new() };
        drop(conn);

        let (mut sent, mut failures, mut reserved) = (Vec::new(), Vec::new(), Vec::new());
        for delivery in &open {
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
            match outlet.publisher.reserve(&parcel, &ground.taken).await {
                Ok(place) => {
                    ground.taken.insert(place.locator.clone());
                    reserved.push((delivery, Parcel { place: Some(place), ..parcel }));
                }
                Err(error) => failures.push((delivery, error)),
            }
        }

        // Nothing is made public before the database knows where to find it.
        let places =
            reserved.iter().filter_map(|(delivery, parcel)| Some((delivery.slug.as_str(), parcel.place.as_ref()?)));
        let stored = pages::place(&mut *self.site.conn().await?, outlet.name, &places.collect::<Vec<_>>()).await?;
        let stored: HashSet<_> = stored.into_iter().collect();
        let (reserved, overtaken): (Vec<_>, Vec<_>) =
            reserved.into_iter().partition(|(delivery, _)| stored.contains(&delivery.slug));
        failures.extend(
            overtaken
                .into_iter()
                .map(|(delivery, _)| (delivery, anyhow!(Stop::Unsure("another process has placed it".into())))),
        );
        let (going, parcels): (Vec<_>, Vec<_>) = reserved.into_iter().unzip();
        ground.touched.extend(parcels.iter().flat_map(|parcel| &parcel.place).map(|place| place.locator.clone()));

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
