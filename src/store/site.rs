//! The site's one row: the lock that orders all changes of state, and what it remembers.

use anyhow::Result;
use chrono::{DateTime, Utc};
use sqlx::PgConnection;

#[derive(Clone, Debug, sqlx::FromRow)]
pub struct Memory {
    pub last_seen_at: Option<DateTime<Utc>>,
    pub deployed_sitemap: Option<String>,
}

pub async fn read(conn: &mut PgConnection) -> Result<Memory> {
    Ok(sqlx::query_as("SELECT * FROM site").fetch_one(conn).await?)
}

/// Waits for every other transaction that changes a state, and keeps them out until this one ends.
pub async fn lock(conn: &mut PgConnection) -> Result<Memory> {
    Ok(sqlx::query_as("SELECT * FROM site FOR UPDATE").fetch_one(conn).await?)
}

pub async fn see(conn: &mut PgConnection, now: DateTime<Utc>) -> Result<()> {
    let update = sqlx::query("UPDATE site SET first_seen_at = least(first_seen_at, $1), last_seen_at = $1");
    update.bind(now).execute(conn).await?;
    Ok(())
}

pub async fn note_deploy(conn: &mut PgConnection, sitemap_digest: &str) -> Result<()> {
    sqlx::query("UPDATE site SET deployed_sitemap = $1").bind(sitemap_digest).execute(conn).await?;
    Ok(())
}

/// The time by the database server's clock.
pub async fn server_time(conn: &mut PgConnection) -> Result<DateTime<Utc>> {
    Ok(sqlx::query_scalar("SELECT clock_timestamp()").fetch_one(conn).await?)
}

/// A value that changes with every transaction that changes a state or freezes the site, since each writes this row.
pub async fn version(conn: &mut PgConnection) -> Result<String> {
    Ok(sqlx::query_scalar("SELECT xmin::text FROM site").fetch_one(conn).await?)
}
