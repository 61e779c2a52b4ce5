//! Expiring leases. Their time is the database's, the one clock that all hosts share.

use std::time::Duration;

use anyhow::Result;
use chrono::{DateTime, Utc};
use sqlx::PgConnection;

/// Somebody else's lease.
#[derive(Clone, Debug, sqlx::FromRow)]
pub struct Held {
    pub holder: i64,
    pub description: String,
    pub expires_at: DateTime<Utc>,
}

/// Ties `holder` to this session: its leases lapse when the connection ends.
pub async fn become_holder(conn: &mut PgConnection, holder: i64) -> Result<()> {
    sqlx::query("SELECT pg_advisory_lock($1)").bind(holder).execute(conn).await?;
    Ok(())
}

/// Takes the lease if it is free, or extends it if it is `holder`'s already.
pub async fn take(conn: &mut PgConnection, name: &str, holder: i64, description: &str, term: Duration) -> Result<bool> {
    let taken = sqlx::query(
        "INSERT INTO leases AS l VALUES ($1, $2, $3, clock_timestamp() + make_interval(secs => $4))
         ON CONFLICT (name) DO UPDATE SET holder = $2, description = $3, expires_at = excluded.expires_at
         WHERE l.holder = $2 OR has_lapsed(l)",
    );
    Ok(taken.bind(name).bind(holder).bind(description).bind(term.as_secs_f64()).execute(conn).await?.rows_affected()
        == 1)
}

/// Who has the lease now, if anyone. Ask on a connection other than the holder's own.
pub async fn current(conn: &mut PgConnection, name: &str) -> Result<Option<Held>> {
    let query =
        sqlx::query_as("SELECT holder, description, expires_at FROM leases l WHERE name = $1 AND NOT has_lapsed(l)");
    Ok(query.bind(name).fetch_optional(conn).await?)
}

pub async fn release_all(conn: &mut PgConnection, holder: i64) -> Result<()> {
    sqlx::query("DELETE FROM leases WHERE holder = $1").bind(holder).execute(conn).await?;
    Ok(())
}
