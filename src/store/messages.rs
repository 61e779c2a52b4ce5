//! Messages that have not been sent yet, and what goes into a digest.

use anyhow::Result;
use chrono::{DateTime, Utc};
use sqlx::PgConnection;
use sqlx::types::Json;

use crate::domain::lifecycle::State;
use crate::domain::message::Message;

pub async fn enqueue(conn: &mut PgConnection, channels: &[&str], message: &Message, now: DateTime<Utc>) -> Result<()> {
    let insert = sqlx::query("INSERT INTO messages (channel, message, created_at) SELECT unnest($1::text[]), $2, $3");
    insert.bind(channels).bind(Json(message)).bind(now).execute(conn).await?;
    Ok(())
}

/// Oldest first.
pub async fn unsent(conn: &mut PgConnection, channel: &str) -> Result<Vec<(i64, Json<Message>)>> {
    Ok(sqlx::query_as("SELECT id, message FROM messages WHERE channel = $1 ORDER BY id")
        .bind(channel)
        .fetch_all(conn)
        .await?)
}

pub async fn note_sent(conn: &mut PgConnection, id: i64) -> Result<()> {
    sqlx::query("DELETE FROM messages WHERE id = $1").bind(id).execute(conn).await?;
    Ok(())
}

pub async fn note_trouble(conn: &mut PgConnection, channel: &str, trouble: &str) -> Result<()> {
    sqlx::query("UPDATE messages SET trouble = $2 WHERE channel = $1")
        .bind(channel)
        .bind(trouble)
        .execute(conn)
        .await?;
    Ok(())
}

/// Why the channel's messages have not gone, if a send has failed.
pub async fn trouble(conn: &mut PgConnection, channel: &str) -> Result<Option<String>> {
    let query = sqlx::query_scalar("SELECT trouble FROM messages WHERE channel = $1 AND trouble IS NOT NULL LIMIT 1");
    Ok(query.bind(channel).fetch_optional(conn).await?)
}

pub async fn discard_older_than(conn: &mut PgConnection, instant: DateTime<Utc>) -> Result<()> {
    sqlx::query("DELETE FROM messages WHERE created_at < $1").bind(instant).execute(conn).await?;
    Ok(())
}

/// The revisions that wait for an approval which nobody has been asked for. Each is returned once.
pub async fn take_new_requests(conn: &mut PgConnection) -> Result<Vec<i64>> {
    let take = sqlx::query_scalar(
        "INSERT INTO requests SELECT revision_id, (SELECT step FROM standings WHERE revision_id = h.revision_id)
         FROM holds h WHERE check_name = 'approval' ON CONFLICT DO NOTHING RETURNING revision_id",
    );
    Ok(take.fetch_all(conn).await?)
}

/// The revisions that entered `state` at or after `instant` and are still in it, imports aside.
pub async fn entered_since(conn: &mut PgConnection, state: State, instant: DateTime<Utc>) -> Result<Vec<i64>> {
    let query = sqlx::query_scalar(
        "SELECT revision_id FROM standings WHERE state = $1 AND since >= $2 AND step > 1 ORDER BY 1",
    );
    Ok(query.bind(state.to_string()).bind(instant).fetch_all(conn).await?)
}

pub async fn waiting_for_approval(conn: &mut PgConnection) -> Result<usize> {
    let count: i64 =
        sqlx::query_scalar("SELECT count(*) FROM holds WHERE check_name = 'approval'").fetch_one(conn).await?;
    Ok(count as usize)
}
