//! Agents' runs and how they ended.

use anyhow::Result;
use chrono::{DateTime, Utc};
use serde::Serialize;
use sqlx::PgConnection;

use crate::domain::spend::Money;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, sqlx::Type, strum::Display)]
#[serde(rename_all = "snake_case")]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum Outcome {
    #[strum(to_string = "ok")]
    Ok,
    /// It finished, but a model that the task does not accept answered or wrote.
    #[strum(to_string = "degraded")]
    Degraded,
    #[strum(to_string = "produced nothing")]
    ProducedNothing,
    /// The gate was shut, so the command never started. That is no error.
    #[strum(to_string = "refused at the gate")]
    Refused,
    /// Another process had the task's lease, so the command never started.
    #[strum(to_string = "busy")]
    Busy,
    #[strum(to_string = "timed out")]
    TimedOut,
    #[strum(to_string = "over budget")]
    OverBudget,
    #[strum(to_string = "crashed")]
    Crashed,
}

#[derive(Clone, Debug, Serialize, sqlx::FromRow)]
pub struct Run {
    pub id: i64,
    pub task: String,
    pub started_at: DateTime<Utc>,
    pub ended_at: Option<DateTime<Utc>>,
    /// `None` while it runs.
    pub outcome: Option<Outcome>,
    pub detail: String,
    /// The new revisions that it stored.
    pub drafts: i64,
    pub calls: i64,
    pub tokens: i64,
    #[sqlx(rename = "microdollars", try_from = "i64")]
    pub usd: Money,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, sqlx::FromRow)]
pub struct OutcomeCount {
    pub task: String,
    pub outcome: Outcome,
    pub runs: i64,
}

#[derive(Clone, Debug, sqlx::FromRow)]
pub struct Milestones {
    /// The end of its last good run, or the last draft that it handed in without one.
    pub last_success: Option<DateTime<Utc>>,
    /// The start of its first run or, failing that, of the site.
    pub first_seen: Option<DateTime<Utc>>,
}

/// How a task has fared in the sandbox. All is false for one that never tried it.
#[derive(Clone, Copy, Debug, Default, sqlx::FromRow)]
pub struct SandboxRecord {
    pub has_ever_started: bool,
    pub failed_last_time: bool,
}

pub async fn begin(conn: &mut PgConnection, task: &str, holder: Option<i64>, now: DateTime<Utc>) -> Result<Run> {
    let insert = sqlx::query_as("INSERT INTO runs (task, holder, started_at) VALUES ($1, $2, $3) RETURNING *");
    Ok(insert.bind(task).bind(holder).bind(now).fetch_one(conn).await?)
}

pub async fn end(
    conn: &mut PgConnection,
    id: i64,
    (outcome, detail): (Outcome, &str),
    drafts: i64,
    now: DateTime<Utc>,
) -> Result<Run> {
    let update = sqlx::query_as(
        "UPDATE runs SET outcome = $2, detail = $3, drafts = $4, ended_at = $5 WHERE id = $1 RETURNING *",
    );
    Ok(update.bind(id).bind(outcome).bind(detail).bind(drafts).bind(now).fetch_one(conn).await?)
}

/// Open runs whose supervisor is gone.
pub async fn orphans(conn: &mut PgConnection) -> Result<Vec<Run>> {
    let query = sqlx::query_as(
        "SELECT * FROM runs WHERE outcome IS NULL AND pg_try_advisory_xact_lock_shared(holder) ORDER BY id",
    );
    Ok(query.fetch_all(conn).await?)
}

pub async fn has_ended_so_since(
    conn: &mut PgConnection,
    task: &str,
    outcome: Outcome,
    instant: DateTime<Utc>,
) -> Result<bool> {
    let query =
        sqlx::query_scalar("SELECT EXISTS (SELECT FROM runs WHERE ended_at > $3 AND task = $1 AND outcome = $2)");
    Ok(query.bind(task).bind(outcome).bind(instant).fetch_one(conn).await?)
}

pub async fn latest(conn: &mut PgConnection, task: &str) -> Result<Option<Run>> {
    // Ordered as the index is, so that a task with few runs does not scan those of the others.
    let query = sqlx::query_as("SELECT * FROM runs WHERE task = ANY (ARRAY[$1]) ORDER BY task DESC, id DESC LIMIT 1");
    Ok(query.bind(task).fetch_optional(conn).await?)
}

pub async fn milestones(conn: &mut PgConnection, task: &str) -> Result<Milestones> {
    let query = sqlx::query_as(
        "SELECT greatest(
                 (SELECT max(ended_at) FROM runs WHERE task = $1 AND outcome = 'ok'),
                 (SELECT given_at FROM evidence e WHERE task = $1 AND kind IN ('none', 'responses', 'model') AND (
                     SELECT true FROM check_results
                     WHERE revision_id = e.revision_id AND check_name = 'model' AND verdict = 'pass' LIMIT 1)
                  ORDER BY given_at DESC LIMIT 1)
             ) AS last_success,
             coalesce(
                 (SELECT started_at FROM runs WHERE task = ANY (ARRAY[$1]) ORDER BY task, id LIMIT 1),
                 (SELECT first_seen_at FROM site)
             ) AS first_seen",
    );
    Ok(query.bind(task).fetch_one(conn).await?)
}

pub async fn counts_since(conn: &mut PgConnection, instant: DateTime<Utc>) -> Result<Vec<OutcomeCount>> {
    let query = sqlx::query_as(
        "SELECT task, outcome, count(*) AS runs FROM runs WHERE ended_at >= $1 GROUP BY 1, 2 ORDER BY 1, 2",
    );
    Ok(query.bind(instant).fetch_all(conn).await?)
}

pub async fn record_sandbox(conn: &mut PgConnection, task: &str, has_started: bool) -> Result<()> {
    let upsert = sqlx::query(
        "INSERT INTO sandboxed_tasks AS known VALUES ($1, $2, NOT $2)
         ON CONFLICT (task) DO UPDATE SET has_ever_started = known.has_ever_started OR $2, failed_last_time = NOT $2",
    );
    upsert.bind(task).bind(has_started).execute(conn).await?;
    Ok(())
}

pub async fn sandbox_record(conn: &mut PgConnection, task: &str) -> Result<SandboxRecord> {
    let query = sqlx::query_as("SELECT * FROM sandboxed_tasks WHERE task = $1");
    Ok(query.bind(task).fetch_optional(conn).await?.unwrap_or_default())
}
