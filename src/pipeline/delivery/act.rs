//! Puts a chunk of revisions up, or takes their pages down.

use std::collections::{BTreeSet, HashMap, HashSet};

use anyhow::{Result, anyhow};

use super::{Courier, Load, Sent};
use crate::domain::delivery::{Delivery, Ending, Page, Purpose};
use crate::domain::finding::Severity;
use crate::domain::stop::Stop;
use crate::publish::{Outlet, Parcel};
use crate::store::column::column;
use crate::store::{deliveries, pages, standings};

impl Courier<'_> {
    /// Adds to `touched` every locator that it may have changed, also where it then failed.
    pub(super) async fn act(
        &mut self,
        outlet: &Outlet,
        open: Vec<Delivery>,
        touched: &mut BTreeSet<String>,
    ) -> Result<Vec<Sent>> {
        let ids = column(&open, |delivery| delivery.revision);
        self.progress.revisions.extend(&ids);
        let mut conn = self.site.conn().await?;
        let standings = standings::of_revisions(&mut conn, &ids).await?;
        let load = Load::of(self.site, &mut conn, outlet.name, &column(&standings, |standing| standing)).await?;
        drop(conn);

        let (mut sent, mut failures, mut reserved) = (Vec::new(), Vec::new(), Vec::new());
        for delivery in &open {
            let page = load.page(delivery.revision);
            if delivery.purpose == Purpose::Remove {
                touched.extend(page.map(|page| page.place.locator.clone()));
                match async { Some(outlet.publisher.remove(&page?.place).await) }.await {
                    Some(Err(error)) => failures.push((delivery, error)),
                    Some(Ok(())) | None => sent.push(Sent { delivery: delivery.clone(), page: page.cloned() }),
                }
                continue;
            }
            let parcel = load.parcel(delivery.revision, delivery.begun_at);
            if !self.declines(outlet, delivery, &parcel).await? {
                match outlet.publisher.reserve(&parcel).await {
                    Ok(place) => reserved.push((delivery, Parcel { place: Some(place), ..parcel })),
                    Err(error) => failures.push((delivery, error)),
                }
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
        touched.extend(parcels.iter().flat_map(|parcel| &parcel.place).map(|place| place.locator.clone()));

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
    async fn declines(&self, outlet: &Outlet, delivery: &Delivery, parcel: &Parcel<'_>) -> Result<bool> {
        let objection = (delivery.purpose == Purpose::Follow).then(|| outlet.publisher.objection(parcel)).flatten();
        let Some(objection) = objection.filter(|finding| finding.severity == Severity::Error) else { return Ok(false) };
        let mut conn = self.site.conn().await?;
        deliveries::note_trouble(&mut conn, &[(delivery.id, objection.message)]).await?;
        deliveries::end(&mut conn, &[delivery.id], Ending::Declined, self.site.clock.now()).await?;
        Ok(true)
    }
}
