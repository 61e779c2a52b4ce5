//! Which copies lie in the quarantine folder.

use anyhow::Result;
use sqlx::PgConnection;

use super::column::column;

#[derive(Clone, Debug, sqlx::FromRow)]
pub struct Filing {
    pub revision_id: i64,
    /// The step at which it was quarantined.
    pub step: i32,
    /// The copy's name, without `.md`.
    pub name: String,
    pub digest: String,
}

/// Copies of revisions that have left quarantine since.
pub async fn outdated(conn: &mut PgConnection) -> Result<Vec<Filing>> {
    let query = "SELECT * FROM filings f WHERE step <> (SELECT step FROM standings WHERE revision_id = f.revision_id)";
    Ok(sqlx::query_as(query).fetch_all(conn).await?)
}

/// Quarantined revisions that have no copy.
pub async fn missing(conn: &mut PgConnection) -> Result<Vec<i64>> {
    let query = "SELECT revision_id FROM standings WHERE state = 'quarantined' EXCEPT SELECT revision_id FROM filings ORDER BY 1";
    Ok(sqlx::query_scalar(query).fetch_all(conn).await?)
}

pub async fn add(conn: &mut PgConnection, filings: &[Filing]) -> Result<()> {
    sqlx::query("INSERT INTO filings SELECT * FROM unnest($1::bigint[], $2::integer[], $3::text[], $4::text[])")
        .bind(column(filings, |filing| filing.revision_id))
        .bind(column(filings, |filing| filing.step))
        .bind(column(filings, |filing| filing.name.as_str()))
        .bind(column(filings, |filing| filing.digest.as_str()))
        .execute(conn)
        .await?;
    Ok(())
}

pub async fn forget(conn: &mut PgConnection, filings: &[Filing]) -> Result<()> {
    let delete = sqlx::query("DELETE FROM filings WHERE revision_id = ANY ($1)");
    delete.bind(column(filings, |filing| filing.revision_id)).execute(conn).await?;
    Ok(())
}
