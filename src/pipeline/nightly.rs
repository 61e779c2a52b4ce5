//! The batch: inbox, checks, deliveries, reconciliation, sitemap.

use std::time::Duration;

use anyhow::Result;
use chrono::TimeDelta;
use serde::{Deserialize, Serialize};

use super::advance::{self, Scope};
use super::delivery::Courier;
use super::delivery::reconcile::Reconciled;
use super::inbox::{self, Intake};
use super::lease::{self, Held, Holder};
use super::progress::{Progress, Watcher};
use super::{Site, authorship};
use crate::domain::delivery::Effect;
use crate::store::{batches, snapshots};

const LEASE: &str = "nightly";
/// A batch that hangs gives way to the next night's.
const LONGEST_BATCH: Duration = Duration::from_hours(12);
/// A large site is fetched a slice at a time, the longest unvisited first.
const VISITS_A_NIGHT: i64 = 200;
/// A snapshot that no verdict rests on is kept this long, for conditional requests.
const SPARE_SNAPSHOT_LIFE: TimeDelta = TimeDelta::days(14);

pub enum Night {
    Done(Box<Report>),
    /// Another batch is doing the job.
    Busy(Option<Held>),
}

#[derive(Debug, Default)]
pub struct Report {
    pub intake: Intake,
    pub progress: Progress,
    pub reconciled: Reconciled,
}

/// What is kept of a batch.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    pub intake: Intake,
    pub effects: Vec<Effect>,
    pub troubles: Vec<String>,
}

pub async fn nightly(site: &Site, watcher: &dyn Watcher) -> Result<Night> {
    site.ensure_nothing_is_exposed()?;
    // The first turn starts the wait for a first success, and finds a wrong clock before anything is done.
    site.turn().await?.commit().await?;
    let mut batch_holder = Holder::new(site).await?;
    if !batch_holder.take(LEASE, LONGEST_BATCH).await? {
        return Ok(Night::Busy(lease::current(site, LEASE).await?));
    }
    let batch = batches::start(&mut *site.conn().await?, site.clock.now()).await?;
    let mut report = Report::default();
    let worked = work(site, watcher, &mut report).await;
    report.progress.survive(worked);

    let troubles: Vec<_> = report.progress.troubles.iter().map(|trouble| format!("{trouble:#}")).collect();
    let record = Record { intake: report.intake.clone(), effects: report.progress.effects.clone(), troubles };
    let ended = async {
        batches::end(&mut *site.conn().await?, batch, record.troubles.is_empty(), &record, site.clock.now()).await
    };
    let ended = ended.await;
    report.progress.survive(ended);
    Ok(Night::Done(Box::new(report)))
}

async fn work(site: &Site, watcher: &dyn Watcher, report: &mut Report) -> Result<()> {
    let Report { intake, progress, reconciled } = report;
    let collected = inbox::collect(site, watcher).await;
    *intake = progress.survive(collected).unwrap_or_default();

    let mut holder = Holder::new(site).await?;
    // Removals are due whether or not anything new can be checked.
    let decided = advance::decide(site, Scope::EVERYTHING, &mut holder, watcher, progress).await;
    progress.survive(decided);
    // What was live before is compared first: tonight's pages are confirmed as they go out.
    *reconciled = Courier::new(site, &mut holder, watcher, progress)?.reconcile(VISITS_A_NIGHT).await?;
    Courier::new(site, &mut holder, watcher, progress)?.always_mapping().deliver().await?;
    holder.close().await?;

    let (mut conn, now) = (site.conn().await?, site.clock.now());
    snapshots::prune(&mut conn, now - SPARE_SNAPSHOT_LIFE).await?;
    authorship::prune(&mut conn, now).await?;
    Ok(())
}
