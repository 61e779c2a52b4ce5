//! Sources as they were read, and which of them each verdict rests on.

use std::collections::HashSet;

use anyhow::Result;
use chrono::{DateTime, Utc};
use sha2::{Digest, Sha256};
use sqlx::PgConnection;
use sqlx::types::Json;

use super::column::column;
use crate::domain::source::Fetched;

/// Stores what each citation held, once however often it is read, and returns the ids in the order given.
pub async fn keep(conn: &mut PgConnection, read: &[(&str, &Fetched)], now: DateTime<Utc>) -> Result<Vec<i64>> {
    let digests = read.iter().map(|(cited, fetched)| identity(cited, fetched)).collect::<Result<Vec<_>>>()?;
    let keep = sqlx::query_scalar(
        "WITH read AS (SELECT * FROM unnest($2::text[], $3::bytea[], $4::jsonb[]) WITH ORDINALITY r (cited, digest, fetched, place)),
         kept AS (
            INSERT INTO snapshots (cited, digest, fetched, seen_at)
            SELECT DISTINCT ON (digest) cited, digest, fetched, $1 FROM read ORDER BY digest
            ON CONFLICT (digest) DO UPDATE SET seen_at = $1 RETURNING id, digest)
         SELECT id FROM read JOIN kept USING (digest) ORDER BY place",
    );
    let keep = keep.bind(now).bind(column(read, |(cited, _)| *cited)).bind(digests);
    Ok(keep.bind(column(read, |(_, fetched)| Json(*fetched))).fetch_all(conn).await?)
}

/// Everything but the time of reading.
fn identity(cited: &str, fetched: &Fetched) -> Result<Vec<u8>> {
    let json = match fetched {
        Fetched::Page(page) => serde_json::to_vec(&(cited, &page.url, &page.content, &page.etag, &page.last_modified)),
        other => serde_json::to_vec(&(cited, other)),
    };
    Ok(Sha256::digest(json?).to_vec())
}

/// The newest snapshot of each citation that a server could confirm as unchanged.
pub async fn revalidatable(conn: &mut PgConnection, cited: &[String]) -> Result<Vec<(String, Fetched)>> {
    let query = sqlx::query_as(
        "SELECT wanted, fetched FROM unnest($1::text[]) wanted, LATERAL (
            SELECT fetched FROM snapshots WHERE cited = wanted ORDER BY seen_at DESC, id DESC LIMIT 1) newest
         WHERE coalesce(fetched ->> 'etag', fetched ->> 'last_modified') IS NOT NULL",
    );
    let rows: Vec<(String, Json<Fetched>)> = query.bind(cited).fetch_all(conn).await?;
    Ok(rows.into_iter().map(|(cited, fetched)| (cited, fetched.0)).collect())
}

/// Notes which snapshots each revision was judged against, and under which settings.
pub async fn rest_on(
    conn: &mut PgConnection,
    verdicts: &[(i64, Vec<i64>)],
    settings_digest: &str,
    now: DateTime<Utc>,
) -> Result<()> {
    // Arrays in an array must be equally long, so these travel as text.
    let literal = |ids: &[i64]| format!("{{{}}}", ids.iter().map(i64::to_string).collect::<Vec<_>>().join(","));
    sqlx::query(
        "INSERT INTO verdicts SELECT id, $1, ids::bigint[], $2 FROM unnest($3::bigint[], $4::text[]) v (id, ids)
         ON CONFLICT (revision_id) DO UPDATE SET settings_digest = $1, judged_at = $2, snapshot_ids = excluded.snapshot_ids",
    )
    .bind(settings_digest)
    .bind(now)
    .bind(column(verdicts, |(revision, _)| *revision))
    .bind(column(verdicts, |(_, ids)| literal(ids)))
    .execute(conn)
    .await?;
    Ok(())
}

/// Those of `revisions` that were judged under these settings, and not before `since`.
pub async fn fresh_verdicts(
    conn: &mut PgConnection,
    revisions: &[i64],
    settings_digest: &str,
    since: DateTime<Utc>,
) -> Result<HashSet<i64>> {
    let query = sqlx::query_scalar(
        "SELECT revision_id FROM verdicts WHERE revision_id = ANY ($1) AND settings_digest = $2 AND judged_at >= $3",
    );
    Ok(query.bind(revisions).bind(settings_digest).bind(since).fetch_all(conn).await?.into_iter().collect())
}

/// What the revision's citations held when it was judged, in their order. `None` if it never was.
pub async fn behind(conn: &mut PgConnection, revision: i64) -> Result<Option<Vec<(String, Fetched)>>> {
    let ids = sqlx::query_scalar("SELECT snapshot_ids FROM verdicts WHERE revision_id = $1").bind(revision);
    let Some(ids): Option<Vec<i64>> = ids.fetch_optional(&mut *conn).await? else { return Ok(None) };
    let query =
        sqlx::query_as("SELECT cited, fetched FROM snapshots WHERE id = ANY ($1) ORDER BY array_position($1, id)");
    let rows: Vec<(String, Json<Fetched>)> = query.bind(ids).fetch_all(conn).await?;
    Ok(Some(rows.into_iter().map(|(cited, fetched)| (cited, fetched.0)).collect()))
}

/// Deletes the snapshots that no verdict rests on and that nobody has read since `unseen_since`.
pub async fn prune(conn: &mut PgConnection, unseen_since: DateTime<Utc>) -> Result<u64> {
    let prune = sqlx::query(
        "DELETE FROM snapshots WHERE id = ANY (ARRAY(
            SELECT id FROM snapshots WHERE seen_at < $1 EXCEPT SELECT unnest(snapshot_ids) FROM verdicts)) AND seen_at < $1",
    );
    Ok(prune.bind(unseen_since).execute(conn).await?.rows_affected())
}
