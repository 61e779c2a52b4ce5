//! Everything that a publisher must be told about a chunk of revisions.

use std::collections::HashMap;

use anyhow::Result;
use chrono::{DateTime, Utc};
use sqlx::PgConnection;

use crate::domain::article::Draft;
use crate::domain::delivery::Page;
use crate::domain::lifecycle::Standing;
use crate::domain::page::Dates;
use crate::pipeline::Site;
use crate::publish::Parcel;
use crate::store::column::column;
use crate::store::{pages, revisions};

pub struct Load(HashMap<i64, Item>);

struct Item {
    draft: Draft,
    by_person: bool,
    page: Option<Page>,
    original: Option<String>,
}

impl Load {
    pub async fn of(site: &Site, conn: &mut PgConnection, destination: &str, standings: &[&Standing]) -> Result<Self> {
        let first = site.settings.destinations()[0].name();
        let drafts = revisions::drafts(conn, &column(standings, |standing| standing.revision)).await?;
        let (mut here, mut originals) = (HashMap::new(), HashMap::new());
        for page in pages::of_slugs(conn, &column(standings, |standing| standing.slug.as_str())).await? {
            if page.destination == destination {
                here.insert(page.slug.clone(), page);
            } else if page.destination == first {
                originals.insert(page.slug, site.settings.absolute(&page.place.url));
            }
        }
        let item = |(standing, draft): (&&Standing, Draft)| {
            let (page, original) = (here.remove(&standing.slug), originals.remove(&standing.slug));
            (standing.revision, Item { draft, by_person: standing.task.is_none(), page, original })
        };
        Ok(Self(standings.iter().zip(drafts).map(item).collect()))
    }

    pub fn page(&self, revision: i64) -> Option<&Page> {
        self.0[&revision].page.as_ref()
    }

    /// The page is dated by the start of its delivery, so that every attempt writes the same bytes.
    pub fn parcel(&self, revision: i64, begun_at: DateTime<Utc>) -> Parcel<'_> {
        let Item { draft, by_person, page, original } = &self.0[&revision];
        let earlier = page.as_ref().filter(|page| page.revision.is_some());
        // An imported page may state no date, and is older than its correction all the same.
        let published = earlier.map_or(begun_at, |page| page.published_at.unwrap_or(DateTime::UNIX_EPOCH));
        Parcel {
            draft,
            dates: Dates { published, updated: begun_at },
            is_correction: earlier.is_some(),
            place: page.as_ref().map(|page| page.place.clone()),
            original: original.clone(),
            by_person: *by_person,
        }
    }
}
