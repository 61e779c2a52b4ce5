//! Approvals and waivers.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use chrono::{DateTime, Utc};
use sqlx::PgConnection;

use crate::domain::finding::Outcome;

/// False where the revision has an unspent approval for this destination already.
pub async fn approve(
    conn: &mut PgConnection,
    revision: i64,
    destination: &str,
    actor: &str,
    reason: Option<&str>,
    now: DateTime<Utc>,
) -> Result<bool> {
    let insert = sqlx::query(
        "INSERT INTO approvals (revision_id, destination, actor, reason, approved_at) VALUES ($1, $2, $3, $4, $5)
         ON CONFLICT DO NOTHING",
    );
    Ok(insert.bind(revision).bind(destination).bind(actor).bind(reason).bind(now).execute(conn).await?.rows_affected()
        == 1)
}

/// Those of `revisions` with an unspent approval for `destination`.
pub async fn approved(conn: &mut PgConnection, revisions: &[i64], destination: &str) -> Result<HashSet<i64>> {
    let query = sqlx::query_scalar(
        "SELECT revision_id FROM approvals WHERE revision_id = ANY ($1) AND destination = $2 AND spent_at IS NULL",
    );
    Ok(query.bind(revisions).bind(destination).fetch_all(conn).await?.into_iter().collect())
}

pub async fn waive(
    conn: &mut PgConnection,
    slug: &str,
    finding_id: &str,
    actor: &str,
    reason: &str,
    now: DateTime<Utc>,
) -> Result<()> {
    let insert = sqlx::query("INSERT INTO waivers VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING");
    insert.bind(slug).bind(finding_id).bind(actor).bind(reason).bind(now).execute(conn).await?;
    Ok(())
}

/// By slug, then by finding id: the reason, and who gave it.
#[derive(Debug, Default)]
pub struct Waivers(HashMap<String, HashMap<String, String>>);

impl Waivers {
    /// Turns the findings that were waived for `slug` into notes.
    pub fn apply(&self, slug: &str, outcomes: &mut [Outcome]) {
        if let Some(waived) = self.0.get(slug) {
            outcomes.iter_mut().for_each(|outcome| outcome.waive(|id| waived.get(id).map(String::as_str)));
        }
    }
}

pub async fn waivers(conn: &mut PgConnection, slugs: &[&str]) -> Result<Waivers> {
    let query =
        sqlx::query_as("SELECT slug, finding_id, format('%s (%s)', reason, actor) FROM waivers WHERE slug = ANY ($1)");
    let rows: Vec<(String, String, String)> = query.bind(slugs).fetch_all(conn).await?;
    let mut waivers = Waivers::default();
    for (slug, finding_id, reason) in rows {
        waivers.0.entry(slug).or_default().insert(finding_id, reason);
    }
    Ok(waivers)
}
