//! The append-only record: transitions, and people's other acts.

use anyhow::Result;
use chrono::{DateTime, Utc};
use serde::Serialize;
use sqlx::PgConnection;

use super::column::column;
use crate::domain::lifecycle::Transition;
use crate::domain::quota::Freeze;

/// Returns the revisions that moved. One that is missing had moved since it was read: a conflict, not a failure.
pub async fn append(
    conn: &mut PgConnection,
    moves: &[Transition],
    actor: &str,
    now: DateTime<Utc>,
) -> Result<Vec<i64>> {
    if moves.is_empty() {
        return Ok(Vec::new());
    }
    let append = sqlx::query_scalar(
        "INSERT INTO transitions (actor, occurred_at, revision_id, step, from_state, to_state, reason)
         SELECT $1, $2, * FROM unnest($3::bigint[], $4::integer[], $5::text[], $6::text[], $7::text[])
         ON CONFLICT DO NOTHING RETURNING revision_id",
    )
    .bind(actor)
    .bind(now)
    .bind(column(moves, |step| step.revision))
    .bind(column(moves, |step| step.step))
    .bind(column(moves, |step| step.from))
    .bind(column(moves, |step| <&str>::from(step.to)))
    .bind(column(moves, |step| step.reason.as_deref()));
    Ok(append.fetch_all(conn).await?)
}

/// Something a person did that is not a transition.
#[derive(Clone, Copy, Debug)]
pub struct Act<'a> {
    pub kind: &'static str,
    pub slug: Option<&'a str>,
    pub detail: Option<&'a str>,
    pub actor: &'a str,
    pub reason: Option<&'a str>,
}

pub async fn log(conn: &mut PgConnection, act: Act<'_>, now: DateTime<Utc>) -> Result<()> {
    sqlx::query("INSERT INTO acts (kind, slug, detail, actor, reason, occurred_at) VALUES ($1, $2, $3, $4, $5, $6)")
        .bind(act.kind)
        .bind(act.slug)
        .bind(act.detail)
        .bind(act.actor)
        .bind(act.reason)
        .bind(now)
        .execute(conn)
        .await?;
    Ok(())
}

pub async fn freeze(conn: &mut PgConnection) -> Result<Option<Freeze>> {
    let query = sqlx::query_as("SELECT actor, reason, occurred_at, kind = 'restore' FROM current_freeze");
    let row = query.fetch_optional(conn).await?;
    Ok(row.map(|(actor, reason, since, after_restore)| Freeze { actor, reason, since, after_restore }))
}

/// A line of a slug's history: a transition, or an act such as `approve`.
#[derive(Clone, Debug, Serialize, sqlx::FromRow)]
pub struct Event {
    pub at: DateTime<Utc>,
    pub revision: Option<i64>,
    /// The state that it entered, or the act's name.
    pub what: String,
    pub detail: Option<String>,
    pub actor: String,
    pub reason: Option<String>,
}

/// Oldest first.
pub async fn of_slug(conn: &mut PgConnection, slug: &str) -> Result<Vec<Event>> {
    let query = sqlx::query_as(
        "SELECT occurred_at AS at, revision_id AS revision, to_state AS what, NULL AS detail, actor, reason, step::bigint
         FROM transitions WHERE revision_id = ANY (ARRAY(SELECT id FROM revisions WHERE slug = $1))
         UNION ALL SELECT occurred_at, NULL, kind, detail, actor, reason, id FROM acts WHERE slug = $1
         ORDER BY at, revision, step",
    );
    Ok(query.bind(slug).fetch_all(conn).await?)
}
