//! The batch: drill, inbox, checks, reconciliation, deliveries, sitemap, digest.

use std::time::Duration;

use anyhow::Result;
use chrono::{DateTime, TimeDelta};
use serde::{Deserialize, Serialize};

use super::advance::{self, Scope};
use super::delivery::Courier;
use super::delivery::reconcile::Reconciled;
use super::inbox::{self, Intake};
use super::lease::{self, Held, Holder};
use super::progress::{Progress, Watcher};
use super::{Site, authorship, messages, runs};
use crate::domain::delivery::Effect;
use crate::domain::drill;
use crate::domain::stop::Stop;
use crate::store::{batches, drills, snapshots, standings};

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

/// `drill` runs first, and records what it finds. While a brake has failed, nothing new goes out.
pub async fn nightly(site: &Site, watcher: &dyn Watcher, drill: impl Future<Output = Result<()>>) -> Result<Night> {
    site.ensure_nothing_is_exposed()?;
    // A wrong clock is found before anything is done.
    site.turn().await?.commit().await?;
    let mut batch_holder = Holder::new(site).await?;
    if !batch_holder.take(LEASE, LONGEST_BATCH).await? {
        return Ok(Night::Busy(lease::current(site, LEASE).await?));
    }
    let mut conn = site.conn().await?;
    let last_digest = batches::last_ended(&mut conn).await?.and_then(|batch| batch.ended_at);
    let batch = batches::start(&mut conn, site.clock.now()).await?;
    drop(conn);

    let mut report = Report::default();
    let worked = async {
        drill.await?;
        work(site, watcher, &mut report).await
    }
    .await;
    report.progress.survive(worked);
    let recorded = record(site, batch, &report).await;
    report.progress.survive(recorded);
    let since = last_digest.map_or(DateTime::UNIX_EPOCH, |ended| ended + TimeDelta::microseconds(1));
    let told = messages::send_digest(site, &report, since).await;
    // Where the digest did not go out, a missing heartbeat is the only way left to tell the owner.
    if report.progress.survive(told) == Some(true)
        && report.progress.troubles.is_empty()
        && let Err(error) = messages::beat(site).await
    {
        report.progress.troubles.push(Stop::Unsure(format!("the heartbeat was not sent: {error:#}")).into());
        record(site, batch, &report).await?;
    }
    Ok(Night::Done(Box::new(report)))
}

async fn record(site: &Site, batch: i64, Report { intake, progress, .. }: &Report) -> Result<()> {
    let troubles: Vec<_> = progress.troubles.iter().map(|trouble| format!("{trouble:#}")).collect();
    let record = Record { intake: intake.clone(), effects: progress.effects.clone(), troubles };
    batches::end(&mut *site.conn().await?, batch, record.troubles.is_empty(), &record, site.clock.now()).await
}

async fn work(site: &Site, watcher: &dyn Watcher, report: &mut Report) -> Result<()> {
    let Report { intake, progress, reconciled } = report;
    if let Some(failed) = drill::failures(&drills::latest(&mut *site.conn().await?).await?) {
        let message = format!("the drill failed ({failed}), so nothing new is published; see `copydesk drill`");
        progress.troubles.push(Stop::Refused(message).into());
    }
    let recovered = runs::recover(site).await;
    progress.survive(recovered);
    let collected = inbox::collect(site, watcher).await;
    *intake = progress.survive(collected).unwrap_or_default();

    let mut holder = Holder::new(site).await?;
    // Removals are due whether or not anything new can be checked.
    let decided = advance::decide(site, Scope::EVERYTHING, &mut holder, watcher, progress).await;
    progress.survive(decided);
    let delivering = async {
        // What was live before is compared first: tonight's pages are confirmed as they go out.
        *reconciled = Courier::new(site, &mut holder, watcher, progress)?.reconcile(VISITS_A_NIGHT).await?;
        Courier::new(site, &mut holder, watcher, progress)?.always_mapping().deliver().await
    };
    let (delivered, asked) = tokio::join!(delivering, messages::ask_for_approvals(site));
    delivered.and(asked)?;
    holder.close().await?;

    let (mut conn, now) = (site.conn().await?, site.clock.now());
    snapshots::prune(&mut conn, now - SPARE_SNAPSHOT_LIFE).await?;
    authorship::prune(&mut conn, now).await?;
    standings::sweep_queues(&mut conn, progress.revisions.len()).await?;
    Ok(())
}
