//! The quota, as the database has it.

use anyhow::Result;
use chrono::{DateTime, Utc};
use serde::Serialize;
use sqlx::PgConnection;

use super::Site;
use crate::domain::drill;
use crate::domain::quota::{Quota, Used};
use crate::store::{drills, history, slots};

/// Whether a new article would have room, asked before an agent spends anything.
#[derive(Clone, Debug, Serialize)]
pub struct Gate {
    pub open: bool,
    /// How many new articles may be written.
    pub room: u32,
    pub limit: u32,
    /// This week's first publications, with those on their way.
    pub used: u32,
    /// Checked articles that will want a slot this week, counted no further than the limit.
    pub waiting: u32,
    /// Why it is shut.
    pub reason: Option<String>,
    pub opens_at: Option<DateTime<Utc>>,
}

pub async fn gate(site: &Site) -> Result<Gate> {
    let mut conn = site.conn().await?;
    let quota = quota(site, &mut conn, site.clock.now()).await?;
    let limit = quota.rules.weekly_limit;
    let waiting = slots::spoken_for(&mut conn, site.calendar.week(quota.now).end, limit).await?;
    let (room, reason, opens_at) = match quota.room_this_week(waiting) {
        Ok(room) => (room, None, None),
        Err(shut) => (0, Some(shut.finding.message), shut.opens_at),
    };
    conn.return_to_pool().await;
    Ok(Gate { open: room > 0, room, limit, used: quota.used.this_week, waiting, reason, opens_at })
}

pub(super) async fn quota(site: &Site, conn: &mut PgConnection, now: DateTime<Utc>) -> Result<Quota> {
    // In this order, a delivery that ends between the two queries is counted twice rather than not at all.
    let in_flight = slots::in_flight(conn).await?;
    let used = slots::used(conn, &[site.calendar.week(now), site.calendar.day(now)]).await?;
    let used = Used { this_week: used[0] + in_flight, today: used[1] + in_flight };
    let failed_brakes = drill::failures(&drills::latest(conn).await?);
    Ok(Quota {
        rules: site.quota,
        used,
        failed_brakes,
        freeze: history::freeze(conn).await?,
        calendar: site.calendar,
        now,
    })
}
