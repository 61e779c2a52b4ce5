//! The record of a run: whether it may start, what it handed in, and how it ended.

pub mod handover;

use std::collections::HashSet;
use std::fs::{self, DirBuilder, Permissions};
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use chrono::{DateTime, TimeDelta, Utc};
use serde::Serialize;
use sqlx::{Connection, PgConnection};

use self::handover::Tray;
use super::authorship::{self, Evidence};
use super::submit::{self, Offer, Receipt, Submission};
use super::tokens::{self, Terms};
use super::{PIPELINE, Site};
use crate::domain::authorship::names::Models;
use crate::domain::finding::Severity;
use crate::domain::lifecycle::State;
use crate::drafts;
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

/// Not in the inbox, where `nightly` would take a draft that is half written.
fn folder(site: &Site, run: &Run) -> PathBuf {
    site.settings.path(".copydesk/runs").join(format!("{}-{}", run.started_at.format("%Y%m%dT%H%M%SZ"), run.id))
}

fn tray_folder(site: &Site, run: &Run) -> PathBuf {
    folder(site, run).with_extension("submitted")
}

/// The socket by which this site reaches Postgres, if it uses one.
pub fn database_socket(site: &Site) -> Option<PathBuf> {
    let options = site.pool.connect_options();
    let host = Path::new(options.get_host());
    let folder = options.get_socket().map(PathBuf::as_path).or(host.is_absolute().then_some(host))?;
    Some(folder.join(format!(".s.PGSQL.{}", options.get_port())))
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
    runs::site_version(conn).await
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

async fn hand_in(site: &Site, run: &Run, room: Option<u32>, review_reason: Option<&str>) -> Result<Vec<Receipt>> {
    let (folder, tray) = (folder(site, run), tray_folder(site, run));
    let (actor, evidence) = (format!("run {} of {}", run.id, run.task), Evidence::Run(run.id));
    let submission = Submission { review_reason, room, ..Submission::new(&actor, Some(&run.task), &evidence) };
    let read = |path: &PathBuf| {
        let draft = drafts::read_untrusted(if path.starts_with(&tray) { &tray } else { &folder }, path);
        Offer { file: path.display().to_string(), draft }
    };
    let litter = unlock(&folder);
    let mut files = drafts::find_untrusted(&tray)?;
    // An agent may both save a draft and hand it over.
    let digest = |path: &PathBuf| read(path).draft.ok().map(|draft| draft.sha256());
    let handed_over: HashSet<_> = files.iter().filter_map(digest).collect();
    let is_a_copy =
        |path: &PathBuf| !handed_over.is_empty() && digest(path).is_some_and(|it| handed_over.contains(&it));
    files.extend(drafts::find_untrusted(&folder)?.into_iter().filter(|path| !is_a_copy(path)));

    let mut receipts = Vec::new();
    submit::submit_files(site, submission, &files, read, |_, stored| {
        receipts.extend(stored);
        Ok(())
    })
    .await?;
    litter.iter().for_each(|path| drop(fs::remove_file(path)));
    // This fails unless the folder is empty, so whatever the agent wrote stays to be looked at.
    let _ = fs::remove_dir(&folder);
    Ok(receipts)
}

/// Makes the agent's folders readable again, and finds the links, pipes and sockets that a backup might stumble on.
fn unlock(folder: &Path) -> Vec<PathBuf> {
    let (mut folders, mut litter) = (vec![folder.to_owned()], Vec::new());
    while let Some(folder) = folders.pop() {
        let _ = fs::set_permissions(&folder, Permissions::from_mode(0o700));
        for entry in fs::read_dir(&folder).into_iter().flatten().flatten() {
            match entry.file_type() {
                Ok(kind) if kind.is_dir() => folders.push(entry.path()),
                Ok(kind) if kind.is_file() => {}
                _ => litter.push(entry.path()),
            }
        }
    }
    litter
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

/// Up to `limit` of the revisions that `task` handed in before the revision `before`, newest first.
pub async fn revisions_of(site: &Site, task: &str, before: i64, limit: i64) -> Result<Vec<i64>> {
    runs::revisions_of(&mut *site.conn().await?, task, before, limit).await
}

pub async fn newest_revision_of(site: &Site, task: &str, slug: &str) -> Result<Option<i64>> {
    runs::newest_revision_of(&mut *site.conn().await?, task, slug).await
}

/// How one task is doing.
#[derive(Clone, Debug, Serialize)]
pub struct TaskHealth {
    pub task: String,
    /// The end of its last good run, or the last draft that it handed in without a run.
    pub last_success: Option<DateTime<Utc>>,
    pub last_run: Option<Run>,
    /// It has gone longer than `expected_every` without a success, and not because the gate was shut.
    pub is_quiet: bool,
    /// False where `models = "any"`.
    pub checks_the_model: bool,
}

/// Every task in the settings.
pub async fn health(site: &Site) -> Result<Vec<TaskHealth>> {
    let (mut conn, now) = (site.conn().await?, site.clock.now());
    let orphans = runs::orphans(&mut conn).await?;
    let mut all = Vec::new();
    for (name, task) in &site.settings.tasks {
        let mut last_run = runs::latest(&mut conn, name).await?;
        if let Some(run) = last_run.as_mut().filter(|run| orphans.iter().any(|orphan| orphan.id == run.id)) {
            (run.outcome, run.detail) = (Some(Outcome::Crashed), KILLED.to_owned());
        }
        let milestones = runs::milestones(&mut conn, name).await?;
        let refused = last_run.as_ref().filter(|run| run.outcome == Some(Outcome::Refused)).map(|run| run.started_at);
        let heard_from = milestones.last_success.max(refused).or(milestones.first_seen);
        let silence = heard_from.and_then(|instant| (now - instant).to_std().ok());
        all.push(TaskHealth {
            task: name.clone(),
            last_success: milestones.last_success,
            last_run,
            is_quiet: silence.zip(task.expected_every).is_some_and(|(silence, expected)| silence > expected),
            checks_the_model: task.models != Models::Any,
        });
    }
    Ok(all)
}

/// How many runs of each task have ended in each way since `instant`.
pub async fn outcomes_since(site: &Site, instant: DateTime<Utc>) -> Result<Vec<OutcomeCount>> {
    runs::counts_since(&mut *site.conn().await?, instant).await
}
