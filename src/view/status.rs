//! Is the site well? Silence counts as a fault.

use std::collections::BTreeMap;

use anyhow::Result;
use chrono::{DateTime, TimeDelta, Utc};
use serde::Serialize;

use crate::domain::delivery::Purpose;
use crate::domain::lifecycle::State;
use crate::domain::quota::Freeze;
use crate::pipeline::Site;
use crate::pipeline::gate::{Gate, gate};
use crate::pipeline::nightly::Record;
use crate::store::{self, batches, deliveries, history, pages, standings};

/// A night's batch may start a little late.
const BATCH_INTERVAL: TimeDelta = TimeDelta::hours(26);
/// One fault of a kind says what is wrong; a thousand would hide the others.
const SHOWN_OF_A_KIND: i64 = 5;

#[derive(Clone, Debug, Serialize)]
pub struct Status {
    pub healthy: bool,
    pub faults: Vec<Fault>,
    /// Worth knowing, though nothing is wrong: a brake that the settings switch off, say.
    pub notes: Vec<String>,
    pub quota: Gate,
    pub freeze: Option<Freeze>,
    pub articles: BTreeMap<State, i64>,
    pub last_success: Option<DateTime<Utc>>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Fault {
    /// The kind of fault, in a word that scripts can match.
    pub code: &'static str,
    pub message: String,
    /// How to mend it.
    pub help: String,
}

impl Fault {
    fn new(code: &'static str, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { code, message: message.into(), help: help.into() }
    }
}

pub async fn status(site: &Site) -> Result<Status> {
    let mut conn = site.conn().await?;
    let now = site.clock.now();
    let (mut faults, mut notes) = (Vec::new(), Vec::new());

    let last_success = batches::last_success(&mut conn).await?;
    let silent_since = last_success.or(store::site::read(&mut conn).await?.first_seen_at);
    if let Some(since) = silent_since.filter(|since| now - *since > BATCH_INTERVAL) {
        let message = format!(
            "no batch has succeeded for {} days, since {}",
            (now - since).num_days(),
            site.calendar.show(since)
        );
        faults.push(Fault::new(
            "overdue",
            message,
            "run `copydesk nightly` by hand, then look at its cron line or timer",
        ));
    }
    if let Some(report) = batches::last_ended(&mut conn).await?.and_then(|batch| batch.report) {
        let record: Record = serde_json::from_value(report)?;
        let troubles = record.troubles.into_iter().take(SHOWN_OF_A_KIND as usize);
        faults.extend(troubles.map(|trouble| {
            Fault::new("batch", format!("the last batch: {trouble}"), "mend that, then run `copydesk nightly`")
        }));
        notes.extend(record.intake.turned_away.into_iter().take(SHOWN_OF_A_KIND as usize));
    }
    for delivery in
        deliveries::open(&mut conn, SHOWN_OF_A_KIND).await?.into_iter().filter(|delivery| delivery.is_stuck(now))
    {
        let what = if delivery.purpose == Purpose::Remove { "removal" } else { "delivery" };
        let why = delivery.trouble.as_deref().unwrap_or("it was interrupted");
        let message =
            format!("the {what} of `{}` at `{}` is not confirmed: {why}", delivery.slug, delivery.destination);
        faults.push(Fault::new(
            "stuck",
            message,
            "mend the cause, then run `copydesk advance`; every night tries again",
        ));
    }
    for page in pages::drifted(&mut conn, SHOWN_OF_A_KIND).await? {
        let message =
            format!("`{}` has drifted at `{}`: {}", page.slug, page.destination, page.drift.unwrap_or_default());
        let help =
            format!("undo that and run `copydesk reconcile`, or run `copydesk reconcile --accept {}`", page.slug);
        faults.push(Fault::new("drift", message, help));
    }
    for exposed in site.settings.site.exposure(&site.settings)? {
        faults.push(Fault::new("exposed", exposed, "`copydesk nightly` refuses to run until that is done"));
    }

    let (freeze, articles) = (history::freeze(&mut conn).await?, standings::counts(&mut conn).await?);
    conn.return_to_pool().await;
    Ok(Status { healthy: faults.is_empty(), faults, notes, quota: gate(site).await?, freeze, articles, last_success })
}
