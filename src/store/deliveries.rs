//! Intents to put up or take down, and the announcements that follow them.

use anyhow::Result;
use chrono::{DateTime, Utc};
use sqlx::postgres::PgRow;
use sqlx::{PgConnection, Row};

use super::column::{column, named};
use crate::domain::delivery::{Delivery, Ending, Purpose};
use crate::domain::lifecycle::{Kind, Standing};

macro_rules! deliveries {
    ($rest:literal) => {
        sqlx::query(concat!(
            "SELECT d.*, r.* FROM deliveries d, LATERAL (SELECT slug, size FROM revisions WHERE id = d.revision_id LIMIT 1) r ",
            $rest
        ))
    };
}

fn delivery(row: PgRow) -> sqlx::Result<Delivery> {
    Ok(Delivery {
        id: row.try_get("id")?,
        slug: row.try_get("slug")?,
        revision: row.try_get("revision_id")?,
        destination: row.try_get("destination")?,
        purpose: named(&row, "purpose")?,
        begun_at: row.try_get("begun_at")?,
        attempts: row.try_get("attempts")?,
        trouble: row.try_get("trouble")?,
        outcome: row.try_get::<Option<&str>, _>("outcome")?.map(|_| named(&row, "outcome")).transpose()?,
        ended_at: row.try_get("ended_at")?,
        size: row.try_get("size")?,
    })
}

pub async fn begin(
    conn: &mut PgConnection,
    revisions: &[&Standing],
    destination: &str,
    purpose: Purpose,
    now: DateTime<Utc>,
) -> Result<()> {
    if revisions.is_empty() {
        return Ok(());
    }
    sqlx::query(
        "INSERT INTO deliveries (destination, purpose, begun_at, revision_id, takes_slot)
         SELECT $1, $2, $3, * FROM unnest($4::bigint[], $5::boolean[])",
    )
    .bind(destination)
    .bind(purpose.to_string())
    .bind(now)
    .bind(column(revisions, |standing| standing.revision))
    .bind(column(revisions, |standing| purpose == Purpose::Publish && standing.kind == Kind::Article))
    .execute(conn)
    .await?;
    Ok(())
}

/// Up to `limit` open deliveries at `destination` that were begun after the one with id `after`, oldest first.
pub async fn open_at(conn: &mut PgConnection, destination: &str, after: i64, limit: i64) -> Result<Vec<Delivery>> {
    let query =
        deliveries!("WHERE ended_at IS NULL AND destination = $1 AND id > $2 ORDER BY destination, id LIMIT $3");
    Ok(query.bind(destination).bind(after).bind(limit).try_map(delivery).fetch_all(conn).await?)
}

/// Up to `limit` open deliveries that are at none of `destinations`.
pub async fn open_elsewhere(conn: &mut PgConnection, destinations: &[&str], limit: i64) -> Result<Vec<Delivery>> {
    let query = deliveries!("WHERE ended_at IS NULL AND destination <> ALL ($1) ORDER BY destination, id LIMIT $2");
    Ok(query.bind(destinations).bind(limit).try_map(delivery).fetch_all(conn).await?)
}

/// Up to `limit` open deliveries at any destination: those in trouble first, then the oldest.
pub async fn open(conn: &mut PgConnection, limit: i64) -> Result<Vec<Delivery>> {
    let query = deliveries!("WHERE ended_at IS NULL ORDER BY trouble IS NULL, id LIMIT $1");
    Ok(query.bind(limit).try_map(delivery).fetch_all(conn).await?)
}

/// The open deliveries at `destination` after the one with id `after`: how many put up, how many take down, and the
/// newest one's id.
pub async fn backlog(conn: &mut PgConnection, destination: &str, after: i64) -> Result<(usize, usize, Option<i64>)> {
    let query = sqlx::query_as(
        "SELECT count(*) FILTER (WHERE purpose <> 'remove'), count(*) FILTER (WHERE purpose = 'remove'), max(id)
         FROM deliveries WHERE ended_at IS NULL AND destination = $1 AND id > $2",
    );
    let (to_put, to_remove, newest): (i64, i64, _) = query.bind(destination).bind(after).fetch_one(conn).await?;
    Ok((to_put as usize, to_remove as usize, newest))
}

/// Every delivery of these slugs, oldest first.
pub async fn of_slugs(conn: &mut PgConnection, slugs: &[&str]) -> Result<Vec<Delivery>> {
    let query =
        deliveries!("WHERE revision_id = ANY (ARRAY(SELECT id FROM revisions WHERE slug = ANY ($1))) ORDER BY id");
    Ok(query.bind(slugs).try_map(delivery).fetch_all(conn).await?)
}

/// Returns those that were still open.
pub async fn end(conn: &mut PgConnection, ids: &[i64], ending: Ending, now: DateTime<Utc>) -> Result<Vec<i64>> {
    if ids.is_empty() {
        return Ok(Vec::new());
    }
    let end = sqlx::query_scalar(
        "UPDATE deliveries SET outcome = $2, ended_at = $3, trouble = CASE $2 WHEN 'declined' THEN trouble END
         WHERE id = ANY ($1) AND outcome IS NULL RETURNING id",
    );
    Ok(end.bind(ids).bind(ending.to_string()).bind(now).fetch_all(conn).await?)
}

pub async fn note_trouble(conn: &mut PgConnection, troubles: &[(i64, String)]) -> Result<()> {
    sqlx::query(
        "UPDATE deliveries d SET attempts = attempts + 1, trouble = t.trouble
         FROM unnest($1::bigint[], $2::text[]) t (id, trouble) WHERE d.id = t.id AND d.outcome IS NULL",
    )
    .bind(column(troubles, |(id, _)| *id))
    .bind(column(troubles, |(_, trouble)| trouble.replace('\0', "")))
    .execute(conn)
    .await?;
    Ok(())
}

/// Notes one trouble on every open delivery at `destination`.
pub async fn note_trouble_at(conn: &mut PgConnection, destination: &str, trouble: &str) -> Result<()> {
    let update = sqlx::query(
        "UPDATE deliveries SET attempts = attempts + 1, trouble = $2 WHERE ended_at IS NULL AND destination = $1",
    );
    update.bind(destination).bind(trouble).execute(conn).await?;
    Ok(())
}

pub async fn queue_announcements(conn: &mut PgConnection, slugs: &[&str]) -> Result<()> {
    let insert = sqlx::query("INSERT INTO announcements (slug) SELECT unnest($1::text[]) ON CONFLICT DO NOTHING");
    insert.bind(slugs).execute(conn).await?;
    Ok(())
}

/// Marks one waiting announcement as begun, and returns its slug. Nobody is ever given it again.
pub async fn take_announcement(conn: &mut PgConnection, now: DateTime<Utc>) -> Result<Option<String>> {
    let take = sqlx::query_scalar(
        "UPDATE announcements SET begun_at = $1
         WHERE slug = (SELECT slug FROM announcements WHERE NOT has_ended AND begun_at IS NULL LIMIT 1 FOR UPDATE SKIP LOCKED)
         RETURNING slug",
    );
    Ok(take.bind(now).fetch_optional(conn).await?)
}

/// Ends the announcements that were begun before `instant` and never ended, and returns their slugs.
pub async fn end_interrupted_announcements(conn: &mut PgConnection, instant: DateTime<Utc>) -> Result<Vec<String>> {
    let end = sqlx::query_scalar(
        "UPDATE announcements SET has_ended = true, trouble = 'it was interrupted'
         WHERE NOT has_ended AND begun_at < $1 RETURNING slug",
    );
    Ok(end.bind(instant).fetch_all(conn).await?)
}

pub async fn end_announcement(conn: &mut PgConnection, slug: &str, trouble: Option<&str>) -> Result<()> {
    sqlx::query("UPDATE announcements SET has_ended = true, trouble = $2 WHERE slug = $1")
        .bind(slug)
        .bind(trouble)
        .execute(conn)
        .await?;
    Ok(())
}
