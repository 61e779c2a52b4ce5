//! A revision's figures and verdict, worked out again from the stored snapshots. No network is used.

use std::sync::Arc;

use anyhow::Result;
use chrono::NaiveDate;

use crate::domain::article::Draft;
use crate::domain::check::{self, Rules};
use crate::domain::figure::{Cited, Explanation, Source};
use crate::domain::finding::{Check, Outcome};
use crate::domain::lifecycle::Standing;
use crate::pipeline::{Site, examine};
use crate::store::column::column;
use crate::store::reviews::Waivers;
use crate::store::{reviews, revisions, snapshots};

pub struct Evidence {
    pub draft: Draft,
    pub cited: Vec<Cited>,
    rules: Rules,
    submitted_on: NaiveDate,
    waivers: Waivers,
}

/// `None` for a revision that was never judged.
pub async fn evidence(site: &Site, standing: &Standing) -> Result<Option<Evidence>> {
    let mut conn = site.conn().await?;
    let Some(read) = snapshots::behind(&mut conn, standing.revision).await? else { return Ok(None) };
    Ok(Some(Evidence {
        draft: revisions::drafts(&mut conn, &[standing.revision]).await?.remove(0),
        cited: read
            .into_iter()
            .map(|(target, fetched)| Cited { target, source: Arc::new(Source::new(fetched)) })
            .collect(),
        rules: examine::rules(&site.settings),
        submitted_on: site.calendar.date(standing.submitted_at),
        waivers: reviews::waivers(&mut conn, &[&standing.slug]).await?,
    }))
}

impl Evidence {
    pub fn figures(&self) -> Vec<Explanation> {
        check::explain(&self.draft.article, &self.cited, &self.rules, self.submitted_on)
    }

    /// The text checks, under today's settings and waivers.
    pub fn replay(&self) -> Vec<Outcome> {
        let Draft { article, images } = &self.draft;
        let mut outcomes = check::judge(article, &self.cited, &self.rules, self.submitted_on, &Check::TEXT);
        check::require_images(&mut outcomes, article, &column(images, |image| &image.path));
        self.waivers.apply(&article.slug, &mut outcomes);
        outcomes
    }
}
