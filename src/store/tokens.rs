//! Tokens for runs, agents and people. Only their hashes are kept.

use anyhow::Result;
use chrono::{DateTime, Utc};
use serde::Serialize;
use sqlx::PgConnection;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, sqlx::Type, strum::Display)]
#[serde(rename_all = "lowercase")]
#[sqlx(type_name = "text", rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Kind {
    Run,
    Agent,
    Person,
}

/// Whose a token is, and what it allows.
#[derive(Clone, Debug, Serialize, sqlx::FromRow)]
pub struct Terms {
    pub kind: Kind,
    /// A task, or a person's name.
    pub holder: String,
    #[serde(skip)]
    pub run_id: Option<i64>,
    pub grants: Vec<String>,
    pub destinations: Vec<String>,
    pub expires_at: Option<DateTime<Utc>>,
}

#[derive(Clone, Debug, Serialize, sqlx::FromRow)]
pub struct Token {
    pub id: i64,
    #[serde(flatten)]
    #[sqlx(flatten)]
    pub terms: Terms,
    pub created_by: String,
    pub created_at: DateTime<Utc>,
    pub revoked_at: Option<DateTime<Utc>>,
}

pub async fn insert(
    conn: &mut PgConnection,
    sha256: &[u8],
    terms: &Terms,
    actor: &str,
    now: DateTime<Utc>,
) -> Result<Token> {
    let insert = sqlx::query_as(
        "INSERT INTO tokens (sha256, kind, holder, run_id, grants, destinations, expires_at, created_by, created_at)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) RETURNING *",
    );
    let insert = insert.bind(sha256).bind(terms.kind).bind(&terms.holder).bind(terms.run_id);
    let insert = insert.bind(&terms.grants).bind(&terms.destinations).bind(terms.expires_at);
    Ok(insert.bind(actor).bind(now).fetch_one(conn).await?)
}

/// The token with this hash, unless it was revoked or has expired.
pub async fn valid(conn: &mut PgConnection, sha256: &[u8], now: DateTime<Utc>) -> Result<Option<Token>> {
    let query = sqlx::query_as(
        "SELECT * FROM tokens WHERE sha256 = $1 AND revoked_at IS NULL AND coalesce(expires_at > $2, true)",
    );
    Ok(query.bind(sha256).bind(now).fetch_optional(conn).await?)
}

/// Those of agents and people, oldest first.
pub async fn standing(conn: &mut PgConnection) -> Result<Vec<Token>> {
    Ok(sqlx::query_as("SELECT * FROM tokens WHERE kind <> 'run' ORDER BY id").fetch_all(conn).await?)
}

pub async fn revoke(conn: &mut PgConnection, id: i64, now: DateTime<Utc>) -> Result<Option<Token>> {
    let update = sqlx::query_as("UPDATE tokens SET revoked_at = coalesce(revoked_at, $2) WHERE id = $1 RETURNING *");
    Ok(update.bind(id).bind(now).fetch_optional(conn).await?)
}

pub async fn revoke_for_run(conn: &mut PgConnection, run: i64, now: DateTime<Utc>) -> Result<()> {
    let update = sqlx::query("UPDATE tokens SET revoked_at = coalesce(revoked_at, $2) WHERE run_id = $1");
    update.bind(run).bind(now).execute(conn).await?;
    Ok(())
}
