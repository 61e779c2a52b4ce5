//! The site at a glance.

use std::collections::BTreeMap;

use anyhow::Result;
use chrono::{DateTime, Utc};
use serde::Serialize;

use crate::domain::drill::Trial;
use crate::domain::lifecycle::State;
use crate::domain::quota::Freeze;
use crate::pipeline::Site;
use crate::pipeline::gate::{Gate, gate};
use crate::pipeline::health::{Health, health};
use crate::store::{batches, drills, history, standings};

#[derive(Clone, Debug, Serialize)]
pub struct Status {
    pub healthy: bool,
    #[serde(flatten)]
    pub health: Health,
    pub quota: Gate,
    pub freeze: Option<Freeze>,
    pub articles: BTreeMap<State, i64>,
    pub last_success: Option<DateTime<Utc>>,
    /// What the last drill found.
    pub drill: Vec<Trial>,
}

pub async fn status(site: &Site) -> Result<Status> {
    let (health, quota) = (health(site).await?, gate(site).await?);
    let mut conn = site.conn().await?;
    Ok(Status {
        healthy: health.faults.is_empty(),
        health,
        quota,
        freeze: history::freeze(&mut conn).await?,
        articles: standings::counts(&mut conn).await?,
        last_success: batches::last_success(&mut conn).await?,
        drill: drills::latest(&mut conn).await?,
    })
}
