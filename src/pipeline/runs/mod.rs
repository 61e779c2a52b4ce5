//! The record of a run: whether it may start, what it handed in, and how it ended.

mod activity;
mod folder;
pub mod handover;

use std::fs::DirBuilder;
use std::os::unix::fs::DirBuilderExt;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use chrono::TimeDelta;
use sqlx::{Connection, PgConnection};

pub use self::activity::{TaskHealth, health, newest_revision_of, outcomes_since, revisions_of};
use self::folder::{folder, hand_in, tray_folder};
use self::handover::Tray;
use super::submit::Receipt;
use super::tokens::{self, Terms};
use super::{PIPELINE, Site, authorship};
use crate::domain::finding::Severity;
use crate::domain::lifecycle::State;
pub use crate::store::runs::{Outcome, OutcomeCount, Run, SandboxRecord};
use crate::store::{self, runs};

const KILLED: &str = "copydesk was killed, or the machine went down, before the run ended";

/// A run whose command may now start.
pub struct Started {
    pub run: Run,
    pub token: String,
    /// Where the agent writes.
    pub drafts: PathBuf,
    pub tray: Tray,
}

/// A run that has ended, with the answer to each file that it wrote.
pub struct Report {
    pub run: Run,
    pub receipts: Vec<Receipt>,
}

/// What was seen while the command ran.
#[derive(Clone, Debug, Default)]
pub struct Conduct {
    /// Why it did not finish by itself and in good order. Its drafts then wait for a person.
    pub cut: Option<(Outcome, String)>,
    /// Which fallback answered.
    pub degraded: Option<String>,
    /// The last call that the gateway or the provider turned away, which may explain a failure.
    pub last_refusal: Option<String>,
}

impl Conduct {
    /// Keeps the first cause of each kind, since later ones tend to follow from it.
    pub fn note(&mut self, outcome: Outcome, why: String) {
        if outcome == Outcome::Degraded {
            self.degraded.get_or_insert(why);
        } else {
            self.cut.get_or_insert((outcome, why));
        }
    }
}

/// Opens a run for the process that `holder` stands for, with a token that lasts `term` at most.
pub async fn begin(site: &Site, task: &str, holder: i64, room: u32, term: Duration) -> Result<Started> {
    let (mut conn, now) = (site.conn().await?, site.clock.now());
    let mut tx = conn.begin().await?;
    let run = runs::begin(&mut tx, task, Some(holder), now).await?;
    let terms = Terms { run_id: Some(run.id), ..Terms::of_a_run(&site.settings, task)? }.lasting(term, now)?;
    let token = tokens::issue(&mut tx, &terms, PIPELINE, now).await?.secret;
    let drafts = folder(site, &run);
    site.settings.private_folder("runs")?;
    let made = DirBuilder::new().recursive(true).mode(0o700).create(&drafts);
    made.with_context(|| format!("cannot create {}", drafts.display()))?;
    tx.commit().await?;
    Ok(Started { tray: Tray { folder: tray_folder(site, &run), room }, run, token, drafts })
}

pub async fn record_sandbox(site: &Site, task: &str, has_started: bool) -> Result<()> {
    runs::record_sandbox(&mut *site.conn().await?, task, has_started).await
}

pub async fn sandbox_record(site: &Site, task: &str) -> Result<SandboxRecord> {
    runs::sandbox_record(&mut *site.conn().await?, task).await
}

/// Records a run whose command never started.
pub async fn decline(site: &Site, task: &str, outcome: Outcome, detail: &str) -> Result<Run> {
    let (mut conn, now) = (site.conn().await?, site.clock.now());
    let mut tx = conn.begin().await?;
    let run = runs::begin(&mut tx, task, None, now).await?;
    let run = runs::end(&mut tx, run.id, (outcome, detail), 0, now).await?;
    tx.commit().await?;
    Ok(run)
}

/// Changes whenever the gate's answer could, other than by the passing of time. It is cheaper to ask than the gate.
pub async fn site_version(conn: &mut PgConnection) -> Result<String> {
    store::site::version(conn).await
}

/// Records what befell an agent with its own scheduler. Its calls within an hour count as one run.
pub async fn note(site: &Site, task: &str, outcome: Outcome, detail: &str) -> Result<()> {
    let an_hour_ago = site.clock.now() - TimeDelta::hours(1);
    if !runs::has_ended_so_since(&mut *site.conn().await?, task, outcome, an_hour_ago).await? {
        decline(site, task, outcome, detail).await?;
    }
    Ok(())
}

/// Ends the run's token, submits what it wrote, of which `room` new articles fit, and records its outcome.
pub async fn conclude(site: &Site, run: &Run, room: Option<u32>, conduct: Conduct) -> Result<Report> {
    store::tokens::revoke_for_run(&mut *site.conn().await?, run.id, site.clock.now()).await?;
    let review_reason = conduct.cut.as_ref().map(|(outcome, why)| format!("its run ended as \"{outcome}\": {why}"));
    let receipts = hand_in(site, run, room, review_reason.as_deref()).await?;
    let new: Vec<_> = receipts.iter().filter_map(Receipt::stored).filter(|stored| stored.is_new).collect();

    let (outcome, cause) = match conduct.cut {
        Some((outcome, why)) => (outcome, Some(why)),
        None if new.is_empty() => (Outcome::ProducedNothing, Some("it left no new draft in $COPYDESK_DRAFTS".into())),
        None => {
            let revisions: Vec<_> = new.iter().map(|stored| stored.revision).collect();
            let fault = authorship_fault(site, &revisions).await?.or(conduct.degraded);
            (if fault.is_some() { Outcome::Degraded } else { Outcome::Ok }, fault)
        }
    };
    let explains = matches!(outcome, Outcome::Crashed | Outcome::ProducedNothing);
    let refusal = conduct.last_refusal.filter(|_| explains).map(|refusal| format!("a call was refused: {refusal}"));
    let counted = |count: usize, what: &str| (count > 0).then(|| format!("{what}: {count}"));
    let remarks = [
        counted(new.iter().filter(|stored| stored.state == State::Quarantined).count(), "set aside for lack of room"),
        counted(receipts.iter().filter(|receipt| receipt.stored().is_none()).count(), "files turned away"),
    ];
    let detail = cause.into_iter().chain(refusal).chain(remarks.into_iter().flatten()).collect::<Vec<_>>().join("; ");
    let drafts = new.len().try_into()?;
    let run = runs::end(&mut *site.conn().await?, run.id, (outcome, &detail), drafts, site.clock.now()).await?;
    Ok(Report { run, receipts })
}

/// The first thing that the `model` check will have against these revisions.
async fn authorship_fault(site: &Site, revisions: &[i64]) -> Result<Option<String>> {
    for revisions in revisions.chunks(100) {
        let outcomes = authorship::judge_stored(&mut *site.conn().await?, &site.settings, revisions).await?;
        let mut findings = outcomes.into_iter().flat_map(|outcome| outcome.findings);
        if let Some(finding) = findings.find(|finding| finding.severity != Severity::Note) {
            return Ok(Some(finding.message));
        }
    }
    Ok(None)
}

/// Concludes the runs whose supervisor was killed, so that their drafts reach a person.
pub async fn recover(site: &Site) -> Result<Vec<Report>> {
    let orphans = runs::orphans(&mut *site.conn().await?).await?;
    let mut reports = Vec::new();
    for run in orphans.iter().filter(|run| site.settings.tasks.contains_key(&run.task)) {
        let conduct = Conduct { cut: Some((Outcome::Crashed, KILLED.to_owned())), ..Conduct::default() };
        reports.push(conclude(site, run, None, conduct).await?);
    }
    Ok(reports)
}
