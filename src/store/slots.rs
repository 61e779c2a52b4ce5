//! What the quota counts.

use anyhow::Result;
use chrono::{DateTime, Utc};
use sqlx::PgConnection;

use super::column::column;
use crate::domain::calendar::Period;

/// The first publications in each period.
pub async fn used(conn: &mut PgConnection, periods: &[Period]) -> Result<Vec<u32>> {
    let query = sqlx::query_scalar(
        "SELECT (SELECT coalesce(sum(slots), 0)::integer FROM slots_used WHERE quarter >= first AND quarter < after)
         FROM unnest($1::timestamptz[], $2::timestamptz[]) period (first, after)",
    );
    let query = query.bind(column(periods, |period| period.start)).bind(column(periods, |period| period.end));
    Ok(query.fetch_all(conn).await?.into_iter().map(i32::unsigned_abs).collect())
}

/// The first publications that have begun and not ended. They count in every week until they do.
pub async fn in_flight(conn: &mut PgConnection) -> Result<u32> {
    let query = sqlx::query_scalar("SELECT count(*)::integer FROM deliveries WHERE ended_at IS NULL AND takes_slot");
    Ok(i32::unsigned_abs(query.fetch_one(conn).await?))
}

/// The checked new articles that will want a slot before `until`, counted no further than `enough`.
pub async fn spoken_for(conn: &mut PgConnection, until: DateTime<Utc>, enough: u32) -> Result<u32> {
    let query = sqlx::query_scalar(
        "SELECT count(*)::integer FROM (
            SELECT FROM standings s
            WHERE state IN ('verified', 'ready')
                AND (SELECT kind = 'article' AND (due_at IS NULL OR due_at < $1) FROM revisions WHERE id = s.revision_id)
                AND (SELECT true FROM deliveries WHERE revision_id = s.revision_id LIMIT 1) IS NULL
            LIMIT $2) waiting",
    );
    Ok(i32::unsigned_abs(query.bind(until).bind(i64::from(enough)).fetch_one(conn).await?))
}
