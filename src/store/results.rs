//! What the checks said of each revision, and why a revision waits.

use anyhow::Result;
use chrono::{DateTime, Utc};
use sqlx::types::Json;
use sqlx::{PgConnection, Row};

use super::column::{column, named};
use crate::domain::finding::Outcome;
use crate::domain::lifecycle::{Hold, Standing};

pub async fn record(conn: &mut PgConnection, results: &[(&Standing, &Outcome)], now: DateTime<Utc>) -> Result<()> {
    if results.is_empty() {
        return Ok(());
    }
    sqlx::query(
        "INSERT INTO check_results (checked_at, revision_id, step, check_name, verdict, examined, findings)
         SELECT $1, * FROM unnest($2::bigint[], $3::integer[], $4::text[], $5::text[], $6::integer[], $7::jsonb[])",
    )
    .bind(now)
    .bind(column(results, |(standing, _)| standing.revision))
    .bind(column(results, |(standing, _)| standing.step))
    .bind(column(results, |(_, outcome)| <&str>::from(outcome.check)))
    .bind(column(results, |(_, outcome)| <&str>::from(outcome.verdict())))
    .bind(column(results, |(_, outcome)| i32::try_from(outcome.examined).unwrap_or(i32::MAX)))
    .bind(column(results, |(_, outcome)| Json(&outcome.findings)))
    .execute(conn)
    .await?;
    Ok(())
}

/// The newest result of each check since the revision last entered `draft`, in the checks' order.
pub async fn latest(conn: &mut PgConnection, revision: i64) -> Result<Vec<Outcome>> {
    let query = sqlx::query(
        "SELECT DISTINCT ON (check_name) * FROM check_results
         WHERE revision_id = $1 AND step >= (SELECT draft_step FROM standings WHERE revision_id = $1)
         ORDER BY check_name, id DESC",
    );
    let outcomes = query.bind(revision).try_map(|row| {
        let examined = row.try_get::<i32, _>("examined")? as usize;
        Ok(Outcome { check: named(&row, "check_name")?, examined, findings: row.try_get::<Json<_>, _>("findings")?.0 })
    });
    let mut outcomes = outcomes.fetch_all(conn).await?;
    outcomes.sort_by_key(|outcome| outcome.check);
    Ok(outcomes)
}

/// The next transition of a revision ends its hold.
pub async fn hold(conn: &mut PgConnection, holds: &[(i64, Hold)]) -> Result<()> {
    if holds.is_empty() {
        return Ok(());
    }
    sqlx::query(
        "INSERT INTO holds
         SELECT * FROM unnest($1::bigint[], $2::text[], $3::text[], $4::text[], $5::timestamptz[], $6::timestamptz[],
                              $7::integer[], $8::date[])
         ON CONFLICT (revision_id) DO UPDATE SET
            (check_name, reason, help, since, next_try_at, failed_days, last_failed_on) =
            (excluded.check_name, excluded.reason, excluded.help, excluded.since, excluded.next_try_at,
             excluded.failed_days, excluded.last_failed_on)",
    )
    .bind(column(holds, |(revision, _)| *revision))
    .bind(column(holds, |(_, hold)| <&str>::from(hold.check)))
    .bind(column(holds, |(_, hold)| hold.reason.as_str()))
    .bind(column(holds, |(_, hold)| hold.help.as_deref()))
    .bind(column(holds, |(_, hold)| hold.since))
    .bind(column(holds, |(_, hold)| hold.next_try_at))
    .bind(column(holds, |(_, hold)| hold.failed_days))
    .bind(column(holds, |(_, hold)| hold.last_failed_on))
    .execute(conn)
    .await?;
    Ok(())
}
