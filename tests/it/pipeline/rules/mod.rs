//! The machine's rules, with no database.

mod admission;
mod calendar;
mod findings;
mod quota;
mod release;

use chrono::{DateTime, Utc};
use copydesk::domain::calendar::Calendar;
use copydesk::domain::lifecycle::{Kind, Standing, State};

const MADRID: Calendar = Calendar(chrono_tz::Europe::Madrid);
const MONDAY: &str = "2027-01-04T09:00:00Z";

fn time(rfc_3339: &str) -> DateTime<Utc> {
    rfc_3339.parse().unwrap()
}

/// A new article that the task `daily` submitted on [`MONDAY`].
fn story(state: State) -> Standing {
    Standing {
        slug: "story".into(),
        state,
        revision: 1,
        title: "The ferry".into(),
        since: time(MONDAY),
        reason: None,
        hold: None,
        in_delivery: false,
        kind: Kind::Article,
        task: Some("daily".into()),
        sha256: "first".into(),
        submitted_at: time(MONDAY),
        due_at: None,
        review_reason: None,
        step: 1,
        queued_at: time(MONDAY),
        previous: None,
        file: "story.md".into(),
        size: 100,
    }
}
