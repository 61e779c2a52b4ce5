//! Books each call at its worst case before it is made, and settles it afterwards.

use std::fmt;

use anyhow::Result;
use chrono::{DateTime, Days, Utc};
use sqlx::{Connection, PgConnection};

use super::Site;
use crate::domain::authorship::response::{Response, Usage};
use crate::domain::authorship::{Author, Kind};
use crate::domain::spend::{Amount, Caps, Excess, Money, Price};
use crate::store::authorship::{self, Origin};
use crate::store::spend::{self as store, Settlement};
pub use crate::store::spend::{Call, DailySpend, Spend};

/// A call that has its place under every cap.
#[derive(Clone, Debug)]
pub struct Booking {
    id: i64,
    pub call: Call,
    at: DateTime<Utc>,
    worst_case: Usage,
}

/// A cap that leaves no room for a call.
#[derive(Clone, Debug)]
pub struct Shortfall {
    pub excess: Excess,
    /// The name of the setting.
    period: &'static str,
    task: String,
    used: Vec<(Caps, Amount)>,
}

impl Shortfall {
    /// Whether another amount would have fitted.
    pub fn has_room_for(&self, amount: Amount) -> bool {
        self.used.iter().all(|(caps, used)| caps.excess(*used, amount).is_none())
    }
}

impl fmt::Display for Shortfall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { excess, period, task, .. } = self;
        write!(f, "{excess} ({period}.{} under [tasks.{task}])", excess.measure)
    }
}

/// What became of a call that was booked.
#[derive(Clone, Debug, Default)]
pub struct Answer {
    pub status: Option<u16>,
    /// The provider was not reached or turned the call away, so it charged nothing.
    pub was_declined: bool,
    /// A router says that it fell back.
    pub fell_back: bool,
    pub response: Response,
}

/// The price of the model that `call` asks for.
pub fn price<'a>(site: &'a Site, call: &Call) -> Option<&'a Price> {
    Price::of(&Author::new(Kind::Recorded, &call.model), &site.settings.prices)
}

pub fn amount(site: &Site, call: &Call, usage: &Usage) -> Amount {
    Amount::of_call(usage.tokens(), price(site, call).map_or(Money(0), |price| price.cost(usage)))
}

/// The caps on the call's day and on its run.
pub fn caps(site: &Site, call: &Call) -> Result<(Caps, Caps)> {
    let task = site.settings.task(&call.task)?;
    Ok(match call.run {
        Some(_) => (task.day_caps(), task.run_caps()),
        None => (task.day_caps_without_runs(), Caps::default()),
    })
}

/// Counts the call against its run and its day, unless it could pass a cap.
pub async fn reserve(
    site: &Site,
    conn: &mut PgConnection,
    call: &Call,
    worst_case: Usage,
) -> Result<Result<Booking, Shortfall>> {
    let (day_caps, run_caps) = caps(site, call)?;
    let (now, wanted) = (site.clock.now(), amount(site, call, &worst_case));
    let reserved = store::reserve(conn, call, (site.calendar.date(now), now), wanted, (day_caps, run_caps)).await?;
    if let Some(id) = reserved.id {
        return Ok(Ok(Booking { id, call: call.clone(), at: now, worst_case }));
    }
    let run = reserved.run.map(|used| ("per_run", (run_caps, used)));
    let periods: Vec<_> = run.into_iter().chain([("per_day", (day_caps, reserved.day))]).collect();
    let passed = periods.iter().find_map(|(period, (caps, used))| Some((*period, caps.excess(*used, wanted)?)));
    let (period, excess) = passed.ok_or_else(|| anyhow::anyhow!("the database refused a call that passes no cap"))?;
    let used = periods.into_iter().map(|(_, used)| used).collect();
    Ok(Err(Shortfall { excess, period, task: call.task.clone(), used }))
}

/// The model that stood in for the one that was asked for, if the task does not accept it.
pub fn stand_in<'a>(site: &Site, call: &Call, answer: &'a Answer) -> Option<&'a Author> {
    let models = &site.settings.tasks.get(&call.task)?.models;
    let meant_a_listed_model = answer.fell_back || models.accepts(&Author::new(Kind::Recorded, &call.model));
    let mut responders = answer.response.parts.iter().map(|part| &part.model);
    responders.find(|model| meant_a_listed_model && !models.accepts(model))
}

/// Records who answered and what they wrote, and frees what the call is known not to have used. Safe to repeat.
pub async fn settle(site: &Site, booking: &Booking, answer: &Answer) -> Result<()> {
    let Booking { call, worst_case, .. } = booking;
    let Response { parts, usage, .. } = &answer.response;
    // No call that was answered uses nothing, so zeros mean that nobody counted.
    let reported = usage.filter(|usage| usage.tokens() > 0);
    let usage = if answer.was_declined { Usage::default() } else { reported.unwrap_or(*worst_case) };
    let price_of = |model| Price::of(model, &site.settings.prices).or(price(site, call));
    let dearest = parts.iter().filter_map(|part| price_of(&part.model)).map(|price| price.cost(&usage)).max();
    let cost = usage.cost.map(Money::from_dollars).or(dearest).or(price(site, call).map(|price| price.cost(&usage)));
    let settlement = Settlement {
        amount: Amount::of_call(usage.tokens(), cost.unwrap_or_default()),
        status: answer.status,
        models: parts.iter().map(|part| part.model.name.as_str()).collect(),
        usage_reported: reported.is_some(),
        unpriced: cost.is_none() && usage.tokens() > 0,
        degraded: stand_in(site, call, answer).is_some(),
    };
    let written: Vec<_> = parts.iter().filter(|part| !part.fingerprints.is_empty()).collect();

    let mut conn = site.conn().await?;
    let mut tx = conn.begin().await?;
    authorship::add_outputs(&mut tx, &Origin::Task(call.task.clone()), booking.at, &written).await?;
    // Last, because the day's totals stay locked until the commit.
    if store::settle(&mut tx, booking.id, &settlement).await? {
        tx.commit().await?;
    }
    Ok(())
}

/// What all tasks have spent since `instant`.
pub async fn since(site: &Site, instant: DateTime<Utc>) -> Result<Spend> {
    store::since(&mut *site.conn().await?, instant).await
}

/// What each task spent on each of the last `days` days, today included, oldest first. Idle days are left out.
pub async fn per_day(site: &Site, days: u16) -> Result<Vec<DailySpend>> {
    let today = site.calendar.date(site.clock.now());
    store::per_day(&mut *site.conn().await?, today + Days::new(1) - Days::new(days.into())).await
}
