//! Calls, and the running totals that caps are checked against.

use anyhow::{Context, Result};
use chrono::{DateTime, NaiveDate, Utc};
use serde::Serialize;
use sqlx::PgConnection;

use crate::domain::spend::{Amount, Caps, Money};

/// A call that an agent wants to make.
#[derive(Clone, Debug)]
pub struct Call {
    pub task: String,
    pub run: Option<i64>,
    pub provider: String,
    /// Empty for a call that needs none, such as listing models.
    pub model: String,
}

/// The new call's id if it fits, and what was used before it.
pub struct Reserved {
    pub id: Option<i64>,
    pub day: Amount,
    pub run: Option<Amount>,
}

/// How a call turned out.
pub struct Settlement<'a> {
    pub amount: Amount,
    pub status: Option<u16>,
    pub models: Vec<&'a str>,
    pub usage_reported: bool,
    pub unpriced: bool,
    pub degraded: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, sqlx::FromRow)]
pub struct Spend {
    pub calls: i64,
    pub tokens: i64,
    #[sqlx(rename = "microdollars", try_from = "i64")]
    pub usd: Money,
    /// Calls whose cost is missing from `usd`, because their model has no price.
    pub unpriced_calls: i64,
    /// Calls that a fallback answered.
    pub degraded_calls: i64,
}

#[derive(Clone, Debug, Serialize, sqlx::FromRow)]
pub struct DailySpend {
    pub day: NaiveDate,
    pub task: String,
    #[serde(flatten)]
    #[sqlx(flatten)]
    pub spend: Spend,
}

pub async fn reserve(
    conn: &mut PgConnection,
    call: &Call,
    (day, now): (NaiveDate, DateTime<Utc>),
    amount: Amount,
    (day_caps, run_caps): (Caps, Caps),
) -> Result<Reserved> {
    let query = sqlx::query_as("SELECT * FROM reserve_call($1, $2, $3, $4, $5, $6, $7, $8, $9)");
    let query = query.bind(&call.task).bind(call.run).bind(day).bind(now).bind(&call.provider).bind(&call.model);
    let query = query.bind(<[i64; 3]>::from(amount)).bind(day_caps.limits()).bind(run_caps.limits());
    let (id, day, run): (_, [i64; 3], Option<[i64; 3]>) = query.fetch_one(conn).await.context("cannot book a call")?;
    Ok(Reserved { id, day: day.into(), run: run.map(Amount::from) })
}

/// Replaces a call's reservation with what it used, and says whether this is the first time.
///
/// It locks the day before the run, as `reserve_call` does, and the next call waits for that lock, so its transaction
/// does not wait for the disk. Storing a draft does, which makes every earlier record durable too.
pub async fn settle(conn: &mut PgConnection, id: i64, settlement: &Settlement<'_>) -> Result<bool> {
    let update = sqlx::query_scalar(
        "WITH call AS (
             UPDATE calls c SET settled = true, tokens = $2, microdollars = $3, status = $4, responding_models = $5,
                 usage_reported = $6, unpriced = $7, degraded = $8
             FROM calls reserved WHERE c.id = $1 AND reserved.id = $1 AND NOT c.settled
             RETURNING c.day, c.task, c.run_id, $2 - reserved.tokens AS tokens, $3 - reserved.microdollars AS cost
         ), day AS (
             UPDATE daily_spend d SET tokens = d.tokens + call.tokens, microdollars = microdollars + call.cost,
                 unpriced_calls = unpriced_calls + $7::int, degraded_calls = degraded_calls + $8::int
             FROM call WHERE (d.day, d.task) = (call.day, call.task) RETURNING call.*
         ), run AS (
             UPDATE runs r SET tokens = r.tokens + day.tokens, microdollars = microdollars + day.cost
             FROM day WHERE r.id = day.run_id
         )
         SELECT EXISTS (SELECT FROM day), set_config('synchronous_commit', 'off', true)",
    );
    let Settlement { amount, status, models, usage_reported, unpriced, degraded } = settlement;
    let update = update.bind(id).bind(amount.tokens).bind(amount.usd.0).bind(status.map(i32::from)).bind(models);
    Ok(update.bind(usage_reported).bind(unpriced).bind(degraded).fetch_one(conn).await?)
}

pub async fn since(conn: &mut PgConnection, instant: DateTime<Utc>) -> Result<Spend> {
    let query = sqlx::query_as(
        "SELECT count(*) AS calls, coalesce(sum(tokens), 0)::bigint AS tokens,
             coalesce(sum(microdollars), 0)::bigint AS microdollars,
             count(*) FILTER (WHERE unpriced) AS unpriced_calls, count(*) FILTER (WHERE degraded) AS degraded_calls
         FROM calls WHERE begun_at >= $1",
    );
    Ok(query.bind(instant).fetch_one(conn).await?)
}

pub async fn per_day(conn: &mut PgConnection, first: NaiveDate) -> Result<Vec<DailySpend>> {
    let query = sqlx::query_as("SELECT * FROM daily_spend WHERE day >= $1 AND calls > 0 ORDER BY day, task");
    Ok(query.bind(first).fetch_all(conn).await?)
}
