//! Evidence of authorship, models' outputs, and the attributions drawn from them.

use anyhow::Result;
use chrono::{DateTime, Utc};
use futures::TryStreamExt;
use sqlx::types::Json;
use sqlx::{PgConnection, Row};

use crate::domain::authorship::Author;
use crate::domain::authorship::attribution::{Attribution, Moment};
use crate::domain::authorship::fingerprint::Fingerprint;
use crate::domain::authorship::response::Part;

/// Where outputs came from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    /// The gateway, on behalf of a task.
    Task(String),
    /// Files that the operator gave together, named by their digest.
    Bundle(String),
}

/// One submission of a revision.
#[derive(Clone, Debug, sqlx::FromRow)]
pub struct Submission {
    pub revision_id: i64,
    pub id: i64,
    pub kind: String,
    pub detail: String,
    pub task: Option<String>,
    pub given_at: DateTime<Utc>,
}

#[derive(Clone, Debug, sqlx::FromRow)]
pub struct Stored {
    pub revision_id: i64,
    pub evidence_id: i64,
    pub task: Option<String>,
    #[sqlx(json)]
    pub attribution: Attribution,
}

/// A revision, as attribution needs it.
#[derive(Clone, Debug, sqlx::FromRow)]
pub struct Revision {
    pub id: i64,
    pub previous_id: Option<i64>,
    pub slug: String,
    pub text: String,
    pub file: String,
    pub task: Option<String>,
    pub submitted_at: DateTime<Utc>,
    pub was_imported: bool,
    pub was_published: bool,
    /// Its stored attribution takes all its evidence into account.
    pub is_attributed: bool,
}

pub async fn add_evidence(
    conn: &mut PgConnection,
    revisions: &[i64],
    (kind, detail): (&str, &str),
    task: Option<&str>,
    actor: &str,
    now: DateTime<Utc>,
) -> Result<()> {
    let insert = sqlx::query(
        "INSERT INTO evidence (revision_id, kind, detail, task, actor, given_at)
         SELECT unnest($1::bigint[]), $2, $3, $4, $5, $6",
    );
    insert.bind(revisions).bind(kind).bind(detail).bind(task).bind(actor).bind(now).execute(conn).await?;
    Ok(())
}

/// Oldest first.
pub async fn submissions(conn: &mut PgConnection, revisions: &[i64]) -> Result<Vec<Submission>> {
    let query = sqlx::query_as(
        "SELECT revision_id, id, kind, detail, task, given_at FROM evidence WHERE revision_id = ANY ($1) ORDER BY id",
    );
    Ok(query.bind(revisions).fetch_all(conn).await?)
}

pub async fn has_bundle(conn: &mut PgConnection, bundle: &str) -> Result<bool> {
    let query = sqlx::query_scalar("SELECT EXISTS (SELECT FROM outputs WHERE bundle = $1)");
    Ok(query.bind(bundle).fetch_one(conn).await?)
}

pub async fn add_outputs(conn: &mut PgConnection, origin: &Origin, at: DateTime<Utc>, parts: &[&Part]) -> Result<()> {
    let (task, bundle) = origin.columns();
    let kinds: Vec<&str> = parts.iter().map(|part| part.model.kind.into()).collect();
    let models: Vec<_> = parts.iter().map(|part| part.model.name.as_str()).collect();
    let fingerprints: Vec<_> = parts.iter().map(|part| packed(&part.fingerprints)).collect();
    let insert = sqlx::query(
        "INSERT INTO outputs (task, bundle, produced_at, model_kind, model, fingerprints)
         SELECT $1, $2, $3, * FROM unnest($4::text[], $5::text[], $6::bytea[])",
    );
    insert.bind(task).bind(bundle).bind(at).bind(kinds).bind(models).bind(fingerprints).execute(conn).await?;
    Ok(())
}

pub fn packed(fingerprints: &[Fingerprint]) -> Vec<u8> {
    fingerprints.iter().flat_map(|fingerprint| fingerprint.to_le_bytes()).collect()
}

/// Shows `visit` each output of `origin`, without holding them all in memory.
pub async fn visit_outputs(
    conn: &mut PgConnection,
    origin: &Origin,
    mut visit: impl FnMut(Author, Moment, &mut dyn Iterator<Item = Fingerprint>),
) -> Result<()> {
    let (task, bundle) = origin.columns();
    let query = sqlx::query(
        "SELECT model_kind, model, produced_at, id, fingerprints FROM outputs WHERE task = $1 OR bundle = $2",
    );
    let mut rows = query.bind(task).bind(bundle).fetch(conn);
    while let Some(row) = rows.try_next().await? {
        let model = Author::new(row.try_get::<&str, _>(0)?.parse()?, row.try_get::<String, _>(1)?);
        let (fingerprints, _) = row.try_get::<&[u8], _>(4)?.as_chunks();
        visit(model, (row.try_get(2)?, row.try_get(3)?), &mut fingerprints.iter().copied().map(u64::from_le_bytes));
    }
    Ok(())
}

impl Origin {
    fn columns(&self) -> (Option<&str>, Option<&str>) {
        match self {
            Self::Task(task) => (Some(task), None),
            Self::Bundle(bundle) => (None, Some(bundle)),
        }
    }
}

pub async fn revisions(conn: &mut PgConnection, revisions: &[i64]) -> Result<Vec<Revision>> {
    let query = sqlx::query_as(
        "SELECT id, previous_id, slug, text, file, task, submitted_at, kind = 'import' AS was_imported,
             EXISTS (SELECT FROM transitions WHERE revision_id = r.id AND to_state = 'published') AS was_published,
             coalesce((SELECT evidence_id FROM attributions WHERE revision_id = r.id)
                 >= (SELECT coalesce(max(id), 0) FROM evidence WHERE revision_id = r.id), false) AS is_attributed
         FROM revisions r WHERE id = ANY ($1) ORDER BY id",
    );
    Ok(query.bind(revisions).fetch_all(conn).await?)
}

pub async fn attributions(conn: &mut PgConnection, revisions: &[i64]) -> Result<Vec<Stored>> {
    let query = sqlx::query_as("SELECT * FROM attributions WHERE revision_id = ANY ($1)");
    Ok(query.bind(revisions).fetch_all(conn).await?)
}

pub async fn save_attributions(conn: &mut PgConnection, stored: &[&Stored]) -> Result<()> {
    sqlx::query(
        "INSERT INTO attributions SELECT * FROM unnest($1::bigint[], $2::bigint[], $3::text[], $4::jsonb[]) ORDER BY 1
         ON CONFLICT (revision_id) DO UPDATE
         SET evidence_id = excluded.evidence_id, task = excluded.task, attribution = excluded.attribution",
    )
    .bind(stored.iter().map(|stored| stored.revision_id).collect::<Vec<_>>())
    .bind(stored.iter().map(|stored| stored.evidence_id).collect::<Vec<_>>())
    .bind(stored.iter().map(|stored| stored.task.as_deref()).collect::<Vec<_>>())
    .bind(stored.iter().map(|stored| Json(&stored.attribution)).collect::<Vec<_>>())
    .execute(conn)
    .await?;
    Ok(())
}

/// Deletes outputs from before `cutoff`, unless a revision that may yet be judged has not been attributed to them.
pub async fn prune(conn: &mut PgConnection, cutoff: DateTime<Utc>, now: DateTime<Utc>) -> Result<u64> {
    let delete = sqlx::query(
        "WITH awaited AS MATERIALIZED (
             SELECT DISTINCT e.task, e.kind, e.detail, e.given_at
             FROM standings s JOIN revisions r USING (slug) JOIN evidence e ON e.revision_id = r.id
             WHERE s.state IN ('draft', 'quarantined')
                 AND e.id > coalesce((SELECT evidence_id FROM attributions WHERE revision_id = r.id), 0))
         DELETE FROM outputs o WHERE produced_at < $1 AND NOT EXISTS (
             SELECT FROM awaited a WHERE (a.kind = 'responses' AND a.detail = o.bundle)
                 OR (a.task = o.task AND o.produced_at BETWEEN a.given_at - ($2 - $1) AND a.given_at))",
    );
    Ok(delete.bind(cutoff).bind(now).execute(conn).await?.rows_affected())
}
