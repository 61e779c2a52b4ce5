//! Where revisions stand.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;
use sqlx::postgres::{PgArguments, PgRow};
use sqlx::query::Query;
use sqlx::types::Json;
use sqlx::{PgConnection, Postgres, Row};

use super::column::{column, named};
use crate::domain::finding::Check;
use crate::domain::lifecycle::{Hold, Standing, State};

/// Reads a whole [`Standing`] for each row of `standings` that `$rows` selects, in their order.
macro_rules! standings {
    ($rows:literal) => {
        sqlx::query(concat!(
            "SELECT s.*, r.*,
                (SELECT reason FROM transitions WHERE revision_id = s.revision_id AND step = s.step) AS reason,
                (SELECT to_jsonb(h) || jsonb_build_object('check', check_name) FROM holds h
                 WHERE revision_id = s.revision_id) AS hold,
                s.state = 'ready' AND (SELECT true FROM deliveries WHERE revision_id = s.revision_id LIMIT 1)
                    IS NOT NULL AS in_delivery
             FROM (",
            $rows,
            ") s, LATERAL (
                SELECT title, kind, task, sha256, submitted_at, due_at, review_reason, previous_id, file, size
                FROM revisions WHERE id = s.revision_id LIMIT 1) r"
        ))
    };
}

async fn fetch(conn: &mut PgConnection, query: Query<'_, Postgres, PgArguments>) -> Result<Vec<Standing>> {
    Ok(query.try_map(|row| standing(&row)).fetch_all(conn).await?)
}

fn standing(row: &PgRow) -> sqlx::Result<Standing> {
    Ok(Standing {
        slug: row.try_get("slug")?,
        state: named(row, "state")?,
        revision: row.try_get("revision_id")?,
        title: row.try_get("title")?,
        since: row.try_get("since")?,
        reason: row.try_get("reason")?,
        hold: row.try_get::<Option<Json<Hold>>, _>("hold")?.map(|hold| hold.0),
        in_delivery: row.try_get("in_delivery")?,
        kind: named(row, "kind")?,
        task: row.try_get("task")?,
        sha256: row.try_get("sha256")?,
        submitted_at: row.try_get("submitted_at")?,
        due_at: row.try_get("due_at")?,
        review_reason: row.try_get("review_reason")?,
        step: row.try_get("step")?,
        queued_at: row.try_get("queued_at")?,
        previous: row.try_get("previous_id")?,
        file: row.try_get("file")?,
        size: row.try_get("size")?,
    })
}

/// Oldest first.
pub async fn of_revisions(conn: &mut PgConnection, revisions: &[i64]) -> Result<Vec<Standing>> {
    let query = standings!("SELECT * FROM standings WHERE revision_id = ANY ($1) ORDER BY revision_id");
    fetch(conn, query.bind(revisions)).await
}

/// The revisions of these slugs that are not `replaced`, oldest first.
pub async fn of_slugs(conn: &mut PgConnection, slugs: &[&str]) -> Result<Vec<Standing>> {
    let query = standings!(
        "SELECT * FROM standings
         WHERE revision_id = ANY (ARRAY(SELECT id FROM revisions WHERE slug = ANY ($1))) AND state <> 'replaced'
         ORDER BY revision_id"
    );
    fetch(conn, query.bind(slugs)).await
}

/// Up to `limit` revisions in `state` that are newer than `after`, oldest first.
pub async fn queue(conn: &mut PgConnection, state: State, after: i64, limit: i64) -> Result<Vec<Standing>> {
    let query = standings!(
        "SELECT * FROM standings WHERE (state, revision_id) > ($1, $2) AND state <= $1
         ORDER BY state, revision_id LIMIT $3"
    );
    fetch(conn, query.bind(state.to_string()).bind(after).bind(limit)).await
}

/// Up to `limit` revisions in any of `states` that are older than `before`, newest first.
pub async fn newest(conn: &mut PgConnection, states: &[State], before: i64, limit: i64) -> Result<Vec<Standing>> {
    let query = standings!(
        "SELECT found.* FROM unnest($1::text[]) wanted, LATERAL (
            SELECT * FROM standings WHERE (state, revision_id) < (wanted, $2) AND state >= wanted
            ORDER BY state DESC, revision_id DESC LIMIT $3) found
         ORDER BY revision_id DESC LIMIT $3"
    );
    let states: Vec<&str> = states.iter().map(Into::into).collect();
    fetch(conn, query.bind(states).bind(before).bind(limit)).await
}

/// Up to `limit` revisions that wait on `check`, longest wait first.
pub async fn held_by(conn: &mut PgConnection, check: Check, limit: i64) -> Result<Vec<Standing>> {
    let query = standings!(
        "SELECT found.* FROM (SELECT revision_id FROM holds WHERE check_name = $1 ORDER BY since LIMIT $2) h,
         LATERAL (SELECT * FROM standings WHERE revision_id = h.revision_id LIMIT 1) found"
    );
    fetch(conn, query.bind(check.to_string()).bind(limit)).await
}

/// Leases up to `limit` drafts newer than `after` to `holder`, passing over those that another worker has.
pub async fn claim_drafts(
    conn: &mut PgConnection,
    holder: i64,
    term: Duration,
    slugs: Option<&[String]>,
    after: i64,
    limit: i64,
) -> Result<Vec<i64>> {
    let claim = sqlx::query_scalar(
        "WITH free AS (
            SELECT revision_id FROM standings s
            WHERE (state, revision_id) > ('draft', $4) AND state <= 'draft' AND ($3::text[] IS NULL OR slug = ANY ($3))
                AND coalesce((SELECT holder = $1 OR has_lapsed(l) FROM leases l WHERE name = 'revision:' || s.revision_id), true)
            ORDER BY state, revision_id LIMIT $5 FOR UPDATE SKIP LOCKED)
         INSERT INTO leases AS l
         SELECT 'revision:' || revision_id, $1, 'a worker', clock_timestamp() + make_interval(secs => $2) FROM free
         ON CONFLICT (name) DO UPDATE SET holder = $1, expires_at = excluded.expires_at
         WHERE l.holder = $1 OR has_lapsed(l)
         RETURNING split_part(name, ':', 2)::bigint",
    );
    Ok(claim.bind(holder).bind(term.as_secs_f64()).bind(slugs).bind(after).bind(limit).fetch_all(conn).await?)
}

/// Gives up `holder`'s claims on these revisions.
pub async fn unclaim(conn: &mut PgConnection, holder: i64, revisions: &[i64]) -> Result<()> {
    let delete = sqlx::query("DELETE FROM leases WHERE holder = $1 AND name = ANY ($2)");
    delete.bind(holder).bind(column(revisions, |id| format!("revision:{id}"))).execute(conn).await?;
    Ok(())
}

/// Those of `standings` that have not moved since they were read.
pub async fn unmoved(conn: &mut PgConnection, standings: &[&Standing]) -> Result<Vec<bool>> {
    let query = sqlx::query_scalar(
        "SELECT seen.step = (SELECT step FROM standings WHERE revision_id = seen.id)
         FROM unnest($1::bigint[], $2::integer[]) seen (id, step)",
    );
    let (ids, steps): (Vec<_>, Vec<_>) = standings.iter().map(|standing| (standing.revision, standing.step)).unzip();
    Ok(query.bind(ids).bind(steps).fetch_all(conn).await?)
}

/// How many revisions are in each state. Takes the same time however many there are.
pub async fn counts(conn: &mut PgConnection) -> Result<BTreeMap<State, i64>> {
    let mut counts: BTreeMap<_, _> = <State as strum::IntoEnumIterator>::iter().map(|state| (state, 0)).collect();
    let rows = sqlx::query("SELECT * FROM state_counts")
        .try_map(|row| Ok((named::<State>(&row, "state")?, row.try_get::<i64, _>("revisions")?)));
    counts.extend(rows.fetch_all(conn).await?);
    Ok(counts)
}

/// Each move leaves a dead entry in the queues' indexes. After very many, every query pays until autovacuum comes round.
pub async fn sweep_queues(conn: &mut PgConnection, moved: usize) -> Result<()> {
    if moved > 20_000 {
        sqlx::raw_sql("VACUUM (SKIP_LOCKED, TRUNCATE false) standings, deliveries, leases").execute(conn).await?;
    }
    Ok(())
}
