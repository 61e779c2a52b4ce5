//! The record of drills, and the SQL that a drill needs to stage its faults.

use anyhow::{Context, Result};
use chrono::{DateTime, NaiveDate, Utc};
use sqlx::types::Json;
use sqlx::{AssertSqlSafe, Connection, PgConnection};

use crate::domain::drill::Trial;

pub async fn record(conn: &mut PgConnection, trials: &[Trial], now: DateTime<Utc>) -> Result<()> {
    sqlx::query("INSERT INTO drills (ran_at, trials) VALUES ($1, $2)")
        .bind(now)
        .bind(Json(trials))
        .execute(conn)
        .await?;
    Ok(())
}

pub async fn latest(conn: &mut PgConnection) -> Result<Vec<Trial>> {
    let query = sqlx::query_scalar("SELECT trials FROM drills ORDER BY id DESC LIMIT 1");
    Ok(query.fetch_optional(conn).await?.map(|trials: Json<_>| trials.0).unwrap_or_default())
}

/// Drops the site's scratch schema, which a killed drill may have left, and returns its name.
pub async fn drop_scratch(conn: &mut PgConnection) -> Result<String> {
    let name: String =
        sqlx::query_scalar("SELECT 'copydesk_drill_' || left(md5(current_schema()), 8)").fetch_one(&mut *conn).await?;
    sqlx::raw_sql(AssertSqlSafe(format!("DROP SCHEMA IF EXISTS {name} CASCADE"))).execute(conn).await?;
    Ok(name)
}

/// Makes the site's scratch schema afresh, and returns its name.
pub async fn create_scratch(conn: &mut PgConnection) -> Result<String> {
    let name = drop_scratch(conn).await?;
    let created = sqlx::raw_sql(AssertSqlSafe(format!("CREATE SCHEMA {name}"))).execute(conn).await;
    created.context("cannot make a scratch schema; the role needs `GRANT CREATE ON DATABASE`")?;
    Ok(name)
}

/// Makes each publication so far count `times` times. If none was counted, none is now.
pub async fn multiply_slots(conn: &mut PgConnection, times: u32) -> Result<()> {
    let multiply = format!(
        "ALTER TABLE slots_used DISABLE TRIGGER derived; UPDATE slots_used SET slots = slots * {times};
         ALTER TABLE slots_used ENABLE TRIGGER derived"
    );
    sqlx::raw_sql(AssertSqlSafe(multiply)).execute(conn).await?;
    Ok(())
}

pub async fn spend_calls(conn: &mut PgConnection, task: &str, day: NaiveDate, calls: u32) -> Result<()> {
    let insert = sqlx::query("INSERT INTO daily_spend (day, task, calls) VALUES ($1, $2, $3)");
    insert.bind(day).bind(task).bind(i64::from(calls)).execute(conn).await?;
    Ok(())
}

/// Types a draft into the history and moves it to `state` unchecked, then takes it all back. Says whether Postgres refused.
pub async fn refuses_to_skip_to(conn: &mut PgConnection, state: &str) -> Result<bool> {
    let mut tx = conn.begin().await?;
    let enter =
        "INSERT INTO revisions (id, slug, sha256, title, text, size, file, kind, submitted_at) OVERRIDING SYSTEM VALUE
                 VALUES (-1, ' drill', '', '', '', 0, '', 'article', now());
                 INSERT INTO transitions VALUES (-1, 1, 'submit', 'draft', 'drill', NULL, now())";
    sqlx::raw_sql(enter).execute(&mut *tx).await?;
    let skip = sqlx::query("INSERT INTO transitions VALUES (-1, 2, 'draft', $1, 'drill', NULL, now())");
    let skipped = skip.bind(state).execute(&mut *tx).await;
    tx.rollback().await?;
    match skipped {
        Err(sqlx::Error::Database(error)) if error.is_check_violation() => Ok(true),
        other => Ok(other.map(|_| false)?),
    }
}

/// The machine's edges and their checks, as one text.
pub async fn edges(conn: &mut PgConnection) -> Result<String> {
    Ok(sqlx::query_scalar("SELECT string_agg(e::text, ' ' ORDER BY from_state, to_state) FROM edges e")
        .fetch_one(conn)
        .await?)
}
