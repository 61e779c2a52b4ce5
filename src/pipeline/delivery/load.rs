//! Everything that a publisher must be told about a chunk of revisions.

use std::collections::HashMap;

use anyhow::Result;
use chrono::{DateTime, TimeDelta, Utc};
use rayon::prelude::*;
use sqlx::PgConnection;

use crate::domain::article::Draft;
use crate::domain::authorship::Author;
use crate::domain::delivery::Page;
use crate::domain::finding::{Check, Finding};
use crate::domain::lifecycle::Standing;
use crate::domain::page::Dates;
use crate::domain::stop::Stop;
use crate::pipeline::{Site, authorship};
use crate::publish::{Outlet, Parcel, Preview, Writers};
use crate::store::column::column;
use crate::store::{pages, revisions};

pub struct Load(HashMap<i64, Item>);

struct Item {
    draft: Draft,
    written_by: Writers,
    page: Option<Page>,
    original: Option<String>,
}

impl Load {
    pub async fn of(site: &Site, conn: &mut PgConnection, destination: &str, standings: &[&Standing]) -> Result<Self> {
        let first = site.settings.first_destination();
        let drafts = revisions::drafts(conn, &column(standings, |standing| standing.revision)).await?;
        let (mut here, mut originals) = (HashMap::new(), HashMap::new());
        for page in pages::of_slugs(conn, &column(standings, |standing| standing.slug.as_str())).await? {
            if page.destination == destination {
                here.insert(page.slug.clone(), page);
            } else if page.destination == first {
                originals.insert(page.slug, site.settings.absolute(&page.place.url));
            }
        }
        let mut items = HashMap::new();
        for (standing, draft) in standings.iter().zip(drafts) {
            let written_by = match (&standing.task, standing.previous) {
                (Some(_), _) => Writers::Agent,
                (None, Some(_)) if is_partly_a_models(conn, standing).await? => Writers::Both,
                (None, _) => Writers::Person,
            };
            let (page, original) = (here.remove(&standing.slug), originals.remove(&standing.slug));
            items.insert(standing.revision, Item { draft, written_by, page, original });
        }
        Ok(Self(items))
    }

    /// Why each of these revisions cannot go to `outlet`: an error if it never can, a hold if it cannot yet.
    pub async fn objections(
        &self,
        conn: &mut PgConnection,
        outlet: &Outlet,
        now: DateTime<Utc>,
    ) -> Result<HashMap<i64, Finding>> {
        let (mut objections, mut new_urls) = (HashMap::new(), HashMap::new());
        let vet = |(&revision, item)| (revision, item, outlet.publisher.vet(&self.parcel(revision, now)));
        for (revision, item, vetted) in self.0.par_iter().map(vet).collect::<Vec<(_, &Item, _)>>() {
            match vetted {
                Ok(url) => new_urls.extend(url.filter(|_| item.page.is_none()).map(|url| (url, revision))),
                Err(error) => _ = objections.insert(revision, objection(&error)),
            }
        }
        // Two files can have one address, and a generator then keeps only one of the pages.
        for (url, owner) in pages::owners(conn, outlet.name, &Vec::from_iter(new_urls.keys())).await? {
            let taken = Stop::Refused(format!("its address, /{url}, belongs to `{owner}`; use another slug"));
            objections.insert(new_urls[&url], objection(&taken.into()));
        }
        Ok(objections)
    }

    pub fn page(&self, revision: i64) -> Option<&Page> {
        self.0[&revision].page.as_ref()
    }

    /// The page is dated by the start of its delivery, so that every attempt writes the same bytes.
    pub fn parcel(&self, revision: i64, begun_at: DateTime<Utc>) -> Parcel<'_> {
        let Item { draft, written_by, page, original } = &self.0[&revision];
        let earlier = page.as_ref().filter(|page| page.revision.is_some());
        // An imported page may state no date, and is older than its correction all the same.
        let published = earlier.map_or(begun_at, |page| page.published_at.unwrap_or(begun_at - TimeDelta::seconds(1)));
        Parcel {
            draft,
            dates: Dates { published, updated: begun_at },
            is_correction: earlier.is_some(),
            place: page.as_ref().map(|page| page.place.clone()),
            original: original.clone(),
            written_by: *written_by,
        }
    }
}

fn objection(error: &anyhow::Error) -> Finding {
    match error.downcast_ref() {
        Some(Stop::Refused(why)) => Finding::error(Check::Live, "undeliverable", why),
        _ => Finding::hold(Check::Live, "blocked", format!("{error:#}")),
    }
}

async fn is_partly_a_models(conn: &mut PgConnection, standing: &Standing) -> Result<bool> {
    let shares = authorship::shares(conn, standing.revision).await?;
    Ok(shares.into_iter().any(|share| Author::new(share.kind, share.author).is_model()))
}

/// What each destination that can take the revision would get, were its delivery to begin now.
pub async fn preview(site: &Site, standing: &Standing) -> Result<Vec<Preview>> {
    let mut conn = site.conn().await?;
    let mut previews: Vec<Preview> = Vec::new();
    for outlet in site.outlets().iter().take(site.settings.destinations().len()) {
        let load = Load::of(site, &mut conn, outlet.name, &[standing]).await?;
        let parcel = load.parcel(standing.revision, site.clock.now());
        let original = parcel.original.clone().or_else(|| previews.first().map(|first| first.address.clone()));
        previews.extend(outlet.publisher.preview(&Parcel { original, ..parcel }));
    }
    Ok(previews)
}
