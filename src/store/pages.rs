//! What copydesk believes to be at each destination.

use anyhow::Result;
use chrono::{DateTime, Utc};
use sqlx::postgres::PgRow;
use sqlx::types::Json;
use sqlx::{PgConnection, Row};

use super::column::column;
use crate::domain::delivery::{Page, Place};

fn page(row: PgRow) -> sqlx::Result<Page> {
    let parts = row.try_get::<Json<_>, _>("parts")?.0;
    Ok(Page {
        slug: row.try_get("slug")?,
        destination: row.try_get("destination")?,
        place: Place { locator: row.try_get("locator")?, url: row.try_get("url")?, parts },
        revision: row.try_get("revision_id")?,
        is_up: row.try_get("is_up")?,
        published_at: row.try_get("published_at")?,
        updated_at: row.try_get("updated_at")?,
        drift: row.try_get("drift")?,
        accepted_drift: row.try_get("accepted_drift")?,
    })
}

/// The pages of these slugs, at every destination.
pub async fn of_slugs(conn: &mut PgConnection, slugs: &[&str]) -> Result<Vec<Page>> {
    let query = sqlx::query("SELECT * FROM pages WHERE slug = ANY ($1) ORDER BY slug, destination");
    Ok(query.bind(slugs).try_map(page).fetch_all(conn).await?)
}

/// Up to `limit` pages at `destination` whose slugs sort after `after`.
pub async fn at(conn: &mut PgConnection, destination: &str, after: &str, limit: i64) -> Result<Vec<Page>> {
    let query = sqlx::query("SELECT * FROM pages WHERE destination = $1 AND slug > $2 ORDER BY slug LIMIT $3");
    Ok(query.bind(destination).bind(after).bind(limit).try_map(page).fetch_all(conn).await?)
}

pub async fn drifted(conn: &mut PgConnection, limit: i64) -> Result<Vec<Page>> {
    let query = sqlx::query("SELECT * FROM pages WHERE drift IS NOT NULL ORDER BY slug LIMIT $1");
    Ok(query.bind(limit).try_map(page).fetch_all(conn).await?)
}

/// The slugs of the `limit` pages at `destination` most in need of a visit: those adrift, then the longest unvisited.
pub async fn due_a_visit(conn: &mut PgConnection, destination: &str, limit: i64) -> Result<Vec<String>> {
    let query = sqlx::query_scalar(
        "SELECT slug FROM pages WHERE destination = $1 ORDER BY drift IS NULL, visited_at NULLS FIRST LIMIT $2",
    );
    Ok(query.bind(destination).bind(limit).fetch_all(conn).await?)
}

/// Each page that is up at `destination`: its locator, its URL and when it last changed.
pub async fn up(conn: &mut PgConnection, destination: &str) -> Result<Vec<(String, String, Option<DateTime<Utc>>)>> {
    let query = sqlx::query_as("SELECT locator, url, updated_at FROM pages WHERE destination = $1 AND is_up");
    Ok(query.bind(destination).fetch_all(conn).await?)
}

/// Each locator at `destination`, with its slug.
pub async fn locators(conn: &mut PgConnection, destination: &str) -> Result<Vec<(String, String)>> {
    Ok(sqlx::query_as("SELECT locator, slug FROM pages WHERE destination = $1")
        .bind(destination)
        .fetch_all(conn)
        .await?)
}

/// Those of `urls` that a page at `destination` has, each with its slug.
pub async fn owners(conn: &mut PgConnection, destination: &str, urls: &[&String]) -> Result<Vec<(String, String)>> {
    let query = sqlx::query_as("SELECT url, slug FROM pages WHERE url = ANY ($2) AND destination = $1");
    Ok(query.bind(destination).bind(column(urls, |url| url.as_str())).fetch_all(conn).await?)
}

/// The slugs whose page at `destination` is up with a revision that is no longer the live one.
pub async fn outdated(conn: &mut PgConnection, destination: &str, slugs: &[&str]) -> Result<Vec<String>> {
    let query = sqlx::query_scalar(
        "SELECT slug FROM pages p WHERE destination = $1 AND slug = ANY ($2) AND is_up
            AND (SELECT state FROM standings WHERE revision_id = p.revision_id) = 'replaced'",
    );
    Ok(query.bind(destination).bind(slugs).fetch_all(conn).await?)
}

/// The URLs at `destination` that are up, or that a person has retracted or accepted as gone.
pub async fn ever_confirmed(conn: &mut PgConnection, destination: &str) -> Result<Vec<String>> {
    let query = sqlx::query_scalar("SELECT url FROM pages WHERE destination = $1 AND revision_id IS NOT NULL");
    Ok(query.bind(destination).fetch_all(conn).await?)
}

/// Records where each slug is, or is about to be. A slug keeps its first locator, and those stored are returned: when
/// two workers each make a draft at a platform, only one of the drafts is ever published.
pub async fn place(conn: &mut PgConnection, destination: &str, places: &[(&str, &Place)]) -> Result<Vec<String>> {
    if places.is_empty() {
        return Ok(Vec::new());
    }
    let place = sqlx::query_scalar(
        "INSERT INTO pages AS p (destination, slug, locator, url, parts)
         SELECT $1, * FROM unnest($2::text[], $3::text[], $4::text[], $5::jsonb[])
         ON CONFLICT (slug, destination) DO UPDATE SET url = excluded.url, parts = excluded.parts
         WHERE p.locator = excluded.locator RETURNING slug",
    )
    .bind(destination)
    .bind(column(places, |(slug, _)| *slug))
    .bind(column(places, |(_, place)| place.locator.as_str()))
    .bind(column(places, |(_, place)| place.url.as_str()))
    .bind(column(places, |(_, place)| Json(&place.parts)));
    Ok(place.fetch_all(conn).await?)
}

/// Replaces what is believed about each page.
pub async fn believe(conn: &mut PgConnection, pages: &[Page]) -> Result<()> {
    if pages.is_empty() {
        return Ok(());
    }
    sqlx::query(
        "INSERT INTO pages (slug, destination, locator, url, parts, revision_id, is_up, published_at, updated_at, drift, accepted_drift)
         SELECT * FROM unnest($1::text[], $2::text[], $3::text[], $4::text[], $5::jsonb[], $6::bigint[], $7::boolean[],
                              $8::timestamptz[], $9::timestamptz[], $10::text[], $11::text[])
         ON CONFLICT (slug, destination) DO UPDATE SET
            (locator, url, parts, revision_id, is_up, published_at, updated_at, drift, accepted_drift) =
            (excluded.locator, excluded.url, excluded.parts, excluded.revision_id, excluded.is_up, excluded.published_at,
             excluded.updated_at, excluded.drift, excluded.accepted_drift)",
    )
    .bind(column(pages, |page| page.slug.as_str()))
    .bind(column(pages, |page| page.destination.as_str()))
    .bind(column(pages, |page| page.place.locator.as_str()))
    .bind(column(pages, |page| page.place.url.as_str()))
    .bind(column(pages, |page| Json(&page.place.parts)))
    .bind(column(pages, |page| page.revision))
    .bind(column(pages, |page| page.is_up))
    .bind(column(pages, |page| page.published_at))
    .bind(column(pages, |page| page.updated_at))
    .bind(column(pages, |page| page.drift.as_deref()))
    .bind(column(pages, |page| page.accepted_drift.as_deref()))
    .execute(conn)
    .await?;
    Ok(())
}

/// Records how each page differs now. A difference that was accepted is forgotten once it changes or ends.
pub async fn note_drift(conn: &mut PgConnection, destination: &str, drift: &[(&str, Option<String>)]) -> Result<()> {
    sqlx::query(
        "UPDATE pages p SET drift = d.drift, accepted_drift = NULL
         FROM unnest($2::text[], $3::text[]) d (slug, drift) WHERE p.slug = d.slug AND destination = $1",
    )
    .bind(destination)
    .bind(column(drift, |(slug, _)| *slug))
    .bind(column(drift, |(_, drift)| drift.as_deref()))
    .execute(conn)
    .await?;
    Ok(())
}

pub async fn note_visits(conn: &mut PgConnection, destination: &str, slugs: &[&str], now: DateTime<Utc>) -> Result<()> {
    let update = sqlx::query("UPDATE pages SET visited_at = $3 WHERE destination = $1 AND slug = ANY ($2)");
    update.bind(destination).bind(slugs).bind(now).execute(conn).await?;
    Ok(())
}
