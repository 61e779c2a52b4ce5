//! How many new articles may go out.

use std::num::NonZeroU32;

use chrono::{DateTime, TimeDelta, Utc};
use serde::{Deserialize, Serialize};

use super::calendar::Calendar;
use super::finding::{Check, Finding};
use super::lifecycle::{Kind, Standing};

/// The `[quota]` settings. There is no way to say "unlimited".
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct QuotaRules {
    pub weekly_limit: u32,
    pub daily_limit: Option<u32>,
    /// Set a new article aside if it is not out this long after its submission or its date.
    pub max_wait_days: Option<NonZeroU32>,
}

/// A person's order to publish nothing new.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Freeze {
    pub actor: String,
    pub reason: Option<String>,
    pub since: DateTime<Utc>,
    /// A restore froze the site, and only a clean `reconcile` thaws it.
    pub after_restore: bool,
}

/// First publications, with the deliveries that are under way.
#[derive(Clone, Copy, Debug, Default)]
pub struct Used {
    pub this_week: u32,
    pub today: u32,
}

/// The quota at one instant.
#[derive(Clone, Debug)]
pub struct Quota {
    pub rules: QuotaRules,
    pub used: Used,
    pub freeze: Option<Freeze>,
    /// The brakes that failed the last drill.
    pub failed_brakes: Option<String>,
    pub calendar: Calendar,
    pub now: DateTime<Utc>,
}

/// Why nothing more may go out, and when that changes by itself.
#[derive(Clone, Debug)]
pub struct Shut {
    pub finding: Box<Finding>,
    pub opens_at: Option<DateTime<Utc>>,
}

impl Quota {
    /// What stops even a correction.
    pub fn frozen(&self) -> Option<Shut> {
        let (message, help) = match &self.freeze {
            Some(freeze) if freeze.after_restore => {
                ("the site was restored from a backup".to_owned(), "run `copydesk reconcile` until it is clean")
            }
            Some(Freeze { actor, reason, .. }) => {
                let why = reason.as_ref().map(|reason| format!(": {reason}")).unwrap_or_default();
                (format!("{actor} froze the site{why}"), "run `copydesk thaw`")
            }
            None if self.rules.weekly_limit == 0 || self.rules.daily_limit == Some(0) => {
                ("the limit is 0, which freezes the site".to_owned(), "raise the limit under [quota] in copydesk.toml")
            }
            None => {
                let failed = self.failed_brakes.as_ref()?;
                (format!("the last drill failed ({failed})"), "mend what `copydesk drill` names, and run it again")
            }
        };
        Some(Shut { finding: Finding::hold(Check::Quota, "frozen", message).help(help).into(), opens_at: None })
    }

    /// How many more new articles may go out now, once `ahead` others have.
    pub fn room(&self, ahead: u32) -> Result<u32, Shut> {
        let this_week = self.room_this_week(ahead)?;
        let Some(limit) = self.rules.daily_limit else { return Ok(this_week) };
        let today = self.room_until(self.calendar.day(self.now).end, "today's", limit, self.used.today + ahead)?;
        Ok(this_week.min(today))
    }

    /// The same for the rest of the week. A daily limit only spreads these out.
    pub fn room_this_week(&self, ahead: u32) -> Result<u32, Shut> {
        self.frozen().map_or(Ok(()), Err)?;
        let end = self.calendar.week(self.now).end;
        self.room_until(end, "this week's", self.rules.weekly_limit, self.used.this_week + ahead)
    }

    fn room_until(&self, end: DateTime<Utc>, whose: &str, limit: u32, taken: u32) -> Result<u32, Shut> {
        if taken < limit {
            return Ok(limit - taken);
        }
        let finding = Finding::hold(Check::Quota, "full", format!("{whose} quota of {limit} is taken"))
            .help(format!("nothing to do: slots open on {}, oldest article first", self.calendar.show(end)));
        Err(Shut { finding: finding.into(), opens_at: Some(end) })
    }

    /// The fault of an article whose news is too old to go out. A correction is always newer than what is live.
    pub fn waited_too_long(&self, standing: &Standing) -> Option<Finding> {
        let days = self.rules.max_wait_days.filter(|_| standing.kind == Kind::Article)?.get();
        let waiting_since = standing.queued_at.max(standing.due_at.unwrap_or(standing.queued_at));
        (self.now - waiting_since > TimeDelta::days(days.into())).then(|| {
            Finding::error(Check::Quota, "stale", format!("it waited longer than max_wait_days, which is {days}"))
                .help(format!("if it is still news, run `copydesk retry {}`", standing.slug))
        })
    }
}
