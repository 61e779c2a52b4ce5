//! The immutable texts and images.

use std::collections::HashMap;

use anyhow::{Context, Result};
use chrono::{DateTime, Utc};
use rayon::prelude::*;
use sqlx::PgConnection;

use super::column::column;
use crate::domain::article::{Article, Draft, Image};
use crate::domain::lifecycle::Kind;

pub struct NewRevision<'a> {
    pub draft: &'a Draft,
    pub sha256: &'a str,
    /// The title as lists may show it.
    pub title: String,
    pub file: &'a str,
    pub kind: Kind,
    pub previous: Option<i64>,
    pub due_at: Option<DateTime<Utc>>,
    pub review_reason: Option<String>,
}

/// The bytes of a draft's text and images.
pub fn size(draft: &Draft) -> usize {
    draft.article.text.len() + draft.images.iter().map(|image| image.bytes.len()).sum::<usize>()
}

/// Returns the ids in the order given. The slugs must differ.
pub async fn insert(
    conn: &mut PgConnection,
    new: &[NewRevision<'_>],
    task: Option<&str>,
    now: DateTime<Utc>,
) -> Result<Vec<i64>> {
    // The default compression takes a quarter of a large submission's time. Not every server is built with lz4.
    sqlx::query(
        "SELECT set_config(name, 'lz4', true) FROM pg_settings
         WHERE name = 'default_toast_compression' AND 'lz4' = ANY (enumvals)",
    )
    .execute(&mut *conn)
    .await?;
    let inserted: Vec<(String, i64)> = sqlx::query_as(
        "INSERT INTO revisions (task, submitted_at, slug, sha256, title, text, size, file, kind, previous_id, due_at, review_reason)
         SELECT $1, $2, * FROM unnest($3::text[], $4::text[], $5::text[], $6::text[], $7::bigint[], $8::text[], $9::text[],
                                      $10::bigint[], $11::timestamptz[], $12::text[])
         RETURNING slug, id",
    )
    .bind(task)
    .bind(now)
    .bind(column(new, |new| new.draft.article.slug.as_str()))
    .bind(column(new, |new| new.sha256))
    .bind(column(new, |new| new.title.as_str()))
    .bind(column(new, |new| new.draft.article.text.as_str()))
    .bind(column(new, |new| size(new.draft) as i64))
    .bind(column(new, |new| new.file))
    .bind(column(new, |new| <&str>::from(new.kind)))
    .bind(column(new, |new| new.previous))
    .bind(column(new, |new| new.due_at))
    .bind(column(new, |new| new.review_reason.as_deref()))
    .fetch_all(&mut *conn)
    .await?;
    let id_of: HashMap<_, _> = inserted.into_iter().collect();
    let ids = column(new, |new| id_of[&new.draft.article.slug]);

    for (new, id) in new.iter().zip(&ids) {
        for image in &new.draft.images {
            let insert = sqlx::query("INSERT INTO images VALUES ($1, $2, $3)");
            insert.bind(id).bind(&image.path).bind(&image.bytes).execute(&mut *conn).await?;
        }
    }
    Ok(ids)
}

/// The articles of `ids`, in that order.
pub async fn articles(conn: &mut PgConnection, ids: &[i64]) -> Result<Vec<Article>> {
    let texts: Vec<(i64, String, String)> = sqlx::query_as(
        "SELECT id, r.* FROM unnest($1::bigint[]) wanted (id),
         LATERAL (SELECT slug, text FROM revisions WHERE id = wanted.id LIMIT 1) r",
    )
    .bind(ids)
    .fetch_all(conn)
    .await?;
    anyhow::ensure!(texts.len() == ids.len(), "a revision is missing from the database");
    let parse = |(id, slug, text): (i64, String, String)| {
        let article = Article::parse(&text, &slug).with_context(|| format!("cannot read revision {id} of `{slug}`"))?;
        Ok(Article { slug, ..article })
    };
    texts.into_par_iter().map(parse).collect()
}

pub async fn article(conn: &mut PgConnection, id: i64) -> Result<Article> {
    Ok(articles(conn, &[id]).await?.remove(0))
}

/// The articles of `ids` with their images, in that order.
pub async fn drafts(conn: &mut PgConnection, ids: &[i64]) -> Result<Vec<Draft>> {
    let articles = articles(conn, ids).await?;
    let rows: Vec<(i64, String, Vec<u8>)> =
        sqlx::query_as("SELECT * FROM images WHERE revision_id = ANY ($1) ORDER BY path")
            .bind(ids)
            .fetch_all(conn)
            .await?;
    let mut images: HashMap<i64, Vec<Image>> = HashMap::new();
    for (id, path, bytes) in rows {
        images.entry(id).or_default().push(Image { path, bytes });
    }
    Ok(ids
        .iter()
        .zip(articles)
        .map(|(id, article)| Draft { article, images: images.remove(id).unwrap_or_default() })
        .collect())
}

/// Up to `limit` of the task's revisions that are older than `before`, newest first.
pub async fn of_task(conn: &mut PgConnection, task: &str, before: i64, limit: i64) -> Result<Vec<i64>> {
    let query = sqlx::query_scalar(
        "SELECT id FROM revisions WHERE (task, id) < ($1, $2) AND task >= $1 ORDER BY task DESC, id DESC LIMIT $3",
    );
    Ok(query.bind(task).bind(before).bind(limit).fetch_all(conn).await?)
}

pub async fn newest_of_task(conn: &mut PgConnection, task: &str, slug: &str) -> Result<Option<i64>> {
    // `OFFSET 0` keeps the plan on the slug's few revisions, and off the task's many.
    let query = sqlx::query_scalar(
        "SELECT max(id) FROM (SELECT id, task FROM revisions WHERE slug = $2 OFFSET 0) r WHERE task = $1",
    );
    Ok(query.bind(task).bind(slug).fetch_one(conn).await?)
}
