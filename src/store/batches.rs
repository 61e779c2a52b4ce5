//! The record of nightly batches.

use anyhow::Result;
use chrono::{DateTime, Utc};
use serde::Serialize;
use sqlx::PgConnection;
use sqlx::types::Json;

#[derive(Clone, Debug, Serialize, sqlx::FromRow)]
pub struct Batch {
    pub started_at: DateTime<Utc>,
    /// `None` while it runs, and for ever if it was killed.
    pub ended_at: Option<DateTime<Utc>>,
    pub succeeded: bool,
    /// What went wrong, and the inbox files that were turned away.
    pub report: Option<serde_json::Value>,
}

pub async fn start(conn: &mut PgConnection, now: DateTime<Utc>) -> Result<i64> {
    Ok(sqlx::query_scalar("INSERT INTO batches (started_at) VALUES ($1) RETURNING id")
        .bind(now)
        .fetch_one(conn)
        .await?)
}

pub async fn end(
    conn: &mut PgConnection,
    id: i64,
    succeeded: bool,
    report: &(impl Serialize + Sync),
    now: DateTime<Utc>,
) -> Result<()> {
    let update = sqlx::query("UPDATE batches SET ended_at = $2, succeeded = $3, report = $4 WHERE id = $1");
    update.bind(id).bind(now).bind(succeeded).bind(Json(report)).execute(conn).await?;
    Ok(())
}

pub async fn last_ended(conn: &mut PgConnection) -> Result<Option<Batch>> {
    let query = sqlx::query_as("SELECT * FROM batches WHERE ended_at IS NOT NULL ORDER BY id DESC LIMIT 1");
    Ok(query.fetch_optional(conn).await?)
}

pub async fn last_success(conn: &mut PgConnection) -> Result<Option<DateTime<Utc>>> {
    let query = sqlx::query_scalar("SELECT ended_at FROM batches WHERE succeeded ORDER BY id DESC LIMIT 1");
    Ok(query.fetch_optional(conn).await?)
}
