//! The desk's front page: the weeks so far, the spend, and what needs a person.

use anyhow::Result;
use chrono::{NaiveDate, TimeDelta};

use super::status::{Status, status};
use crate::domain::admission::REJECTED;
use crate::domain::finding::Check;
use crate::domain::lifecycle::{Standing, State};
use crate::domain::spend::Money;
use crate::pipeline::runs::{self, Outcome};
use crate::pipeline::{Site, spend};
use crate::store::column::column;
use crate::store::{slots, standings};

const WEEKS: i64 = 10;
const RECENT_DAYS: u16 = 7;
/// A quarantined article that nobody has looked at for this long no longer asks for anybody.
const QUARANTINE_IS_NEWS: TimeDelta = TimeDelta::days(14);
const MOST_LISTED: i64 = 30;

pub struct Overview {
    pub status: Status,
    /// Each week's Monday and its first publications, ending with this week.
    pub weeks: Vec<(NaiveDate, u32)>,
    pub spend_today: Money,
    /// These three are for the last seven days.
    pub spend: Money,
    pub unpriced_calls: i64,
    pub degraded_runs: i64,
    /// Oldest first.
    pub needs_a_person: Vec<Standing>,
}

pub async fn overview(site: &Site) -> Result<Overview> {
    let (calendar, now) = (site.calendar, site.clock.now());
    let (status, days) = (status(site).await?, spend::per_day(site, RECENT_DAYS).await?);
    let outcomes = runs::outcomes_since(site, now - TimeDelta::days(RECENT_DAYS.into())).await?;

    let mut conn = site.conn().await?;
    let midweek = calendar.week(now).start + TimeDelta::days(3);
    let weeks: Vec<_> = (0..WEEKS).rev().map(|back| calendar.week(midweek - TimeDelta::weeks(back))).collect();
    let published = slots::used(&mut conn, &weeks).await?;

    let mut needs_a_person = standings::newest(&mut conn, &[State::Quarantined], i64::MAX, MOST_LISTED).await?;
    let slugs = standings::of_slugs(&mut conn, &column(&needs_a_person, |standing| standing.slug.as_str())).await?;
    needs_a_person.retain(|standing| {
        let is_closed = slugs.iter().any(|other| other.slug == standing.slug && other.state == State::Retracted);
        let was_rejected = standing.reason.as_ref().is_some_and(|reason| reason.starts_with(REJECTED));
        !is_closed && !was_rejected && now - standing.since < QUARANTINE_IS_NEWS
    });
    for check in [Check::Approval, Check::Model, Check::Live] {
        needs_a_person.extend(standings::held_by(&mut conn, check, MOST_LISTED).await?);
    }
    needs_a_person.sort_by_key(|standing| (standing.waiting_since(), standing.revision));
    needs_a_person.truncate(MOST_LISTED as usize);

    Ok(Overview {
        status,
        weeks: weeks.iter().map(|week| calendar.date(week.start)).zip(published).collect(),
        spend_today: Money(days.iter().filter(|day| day.day == calendar.date(now)).map(|day| day.spend.usd.0).sum()),
        spend: Money(days.iter().map(|day| day.spend.usd.0).sum()),
        unpriced_calls: days.iter().map(|day| day.spend.unpriced_calls).sum(),
        degraded_runs: outcomes.iter().filter(|count| count.outcome == Outcome::Degraded).map(|count| count.runs).sum(),
        needs_a_person,
    })
}
