//! What each task has been doing.

use anyhow::Result;
use chrono::{DateTime, Utc};
use serde::Serialize;

use super::{KILLED, Outcome, OutcomeCount, Run};
use crate::domain::authorship::names::Models;
use crate::pipeline::Site;
use crate::store::{revisions, runs};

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

/// Up to `limit` of the revisions that `task` handed in before the revision `before`, newest first.
pub async fn revisions_of(site: &Site, task: &str, before: i64, limit: i64) -> Result<Vec<i64>> {
    revisions::of_task(&mut *site.conn().await?, task, before, limit).await
}

pub async fn newest_revision_of(site: &Site, task: &str, slug: &str) -> Result<Option<i64>> {
    revisions::newest_of_task(&mut *site.conn().await?, task, slug).await
}
