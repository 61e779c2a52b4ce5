//! Days and weeks in the site's time zone.

use chrono::{DateTime, Days, NaiveDate, NaiveDateTime, NaiveTime, TimeZone, Utc, Weekday};
use chrono_tz::{GapInfo, Tz};

use super::article::WrittenDate;

/// From `start` up to, but without, `end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    pub start: DateTime<Utc>,
    pub end: DateTime<Utc>,
}

#[derive(Clone, Copy, Debug)]
pub struct Calendar(pub Tz);

impl Calendar {
    pub fn date(self, instant: DateTime<Utc>) -> NaiveDate {
        instant.with_timezone(&self.0).date_naive()
    }

    pub fn day(self, instant: DateTime<Utc>) -> Period {
        self.days(self.date(instant), 1)
    }

    /// Weeks start on Monday.
    pub fn week(self, instant: DateTime<Utc>) -> Period {
        self.days(self.date(instant).week(Weekday::Mon).first_day(), 7)
    }

    pub fn instant(self, written: WrittenDate) -> DateTime<Utc> {
        match written {
            WrittenDate::Instant(instant) => instant.to_utc(),
            WrittenDate::Local(local) => self.first_at_or_after(local),
        }
    }

    /// For people: `2027-01-04 00:00`, local time.
    pub fn show(self, instant: DateTime<Utc>) -> String {
        instant.with_timezone(&self.0).format("%Y-%m-%d %H:%M").to_string()
    }

    fn days(self, first: NaiveDate, count: u64) -> Period {
        let midnight = |date: NaiveDate| self.first_at_or_after(date.and_time(NaiveTime::MIN));
        Period { start: midnight(first), end: midnight(first + Days::new(count)) }
    }

    /// When the clocks change, a local time happens twice or never.
    fn first_at_or_after(self, local: NaiveDateTime) -> DateTime<Utc> {
        let first = self.0.from_local_datetime(&local).earliest();
        first.or_else(|| GapInfo::new(&local, &self.0)?.end).expect("every gap in a time zone ends").to_utc()
    }
}
