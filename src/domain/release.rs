//! The two checks between `verified` and `ready`: has a person approved it, and is it due?

use chrono::{DateTime, TimeDelta, Utc};
use serde::Deserialize;

use super::calendar::Calendar;
use super::finding::{Check, Finding, Outcome};
use super::lifecycle::Standing;

/// A nightly batch may take up to a day to meet a due date.
const ON_TIME: TimeDelta = TimeDelta::days(1);

/// The `[approval]` settings.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ApprovalRules {
    pub required: bool,
    /// A request that nobody answers in this time is denied. 0 suits a site with nobody there.
    pub expire_days: u32,
}

impl Default for ApprovalRules {
    fn default() -> Self {
        Self { required: false, expire_days: 7 }
    }
}

impl ApprovalRules {
    /// Why `standing` needs a person, if it does.
    pub fn needed_for(self, standing: &Standing) -> Option<&str> {
        standing.review_reason.as_deref().or(self.required.then_some("this site approves every article"))
    }

    /// `approved` says whether an unspent approval names this revision and today's destinations.
    pub fn judge(self, standing: &Standing, approved: bool, now: DateTime<Utc>) -> Outcome {
        let Some(why) = self.needed_for(standing) else { return Outcome::new(Check::Approval, 0, []) };
        let Standing { slug, revision, .. } = standing;
        let asked_at =
            standing.hold.as_ref().filter(|hold| hold.check == Check::Approval).map_or(now, |hold| hold.since);
        let finding = if approved {
            None
        } else if now - asked_at >= TimeDelta::days(self.expire_days.into()) {
            let message = format!("nobody approved it within {} days ({why})", self.expire_days);
            let help = format!("to ask again, run `copydesk retry {slug}`, then `copydesk approve {slug}`");
            Some(Finding::error(Check::Approval, "unanswered", message).help(help))
        } else {
            let help = format!(
                "run `copydesk approve {slug} --revision {revision}`, or `copydesk reject {slug} --reason WHY`"
            );
            Some(Finding::hold(Check::Approval, "waiting", format!("it waits for a person: {why}")).help(help))
        };
        Outcome::new(Check::Approval, 1, finding)
    }
}

pub fn schedule(due_at: Option<DateTime<Utc>>, calendar: Calendar, now: DateTime<Utc>) -> Outcome {
    let early = due_at.filter(|due| *due > now).map(|due| {
        Finding::hold(Check::Schedule, "early", format!("it is due on {}", calendar.show(due)))
            .help("nothing to do; to publish it sooner, submit it again with an earlier `date:`")
    });
    Outcome::new(Check::Schedule, due_at.iter().len(), early)
}

/// What to report about an article that goes out well after its date.
pub fn lateness(due_at: Option<DateTime<Utc>>, calendar: Calendar, now: DateTime<Utc>) -> Option<String> {
    due_at.filter(|due| now - *due > ON_TIME).map(|due| format!("late: it was due on {}", calendar.show(due)))
}
