//! Where a revision stands, and how long it may wait there. The edges between states are rows in Postgres.

use chrono::{DateTime, NaiveDate, TimeDelta, Utc};
use serde::{Deserialize, Serialize};
use strum::{Display, EnumIter, EnumString, IntoStaticStr};

use super::finding::{Check, Finding, Outcome, Severity};

/// A verdict older than this is reached again before the article goes out.
pub const VERDICT_LIFE: TimeDelta = TimeDelta::days(7);

/// A hold runs out after failed tries on this many different days.
pub const DAYS_OF_TRIES: i32 = 7;

/// How the end of a hold starts in the history.
pub const RAN_OUT: &str = "could not tell";

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    Display,
    EnumIter,
    EnumString,
    IntoStaticStr,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum State {
    Draft,
    Verified,
    Ready,
    Published,
    Quarantined,
    Retracted,
    Replaced,
}

impl State {
    /// Whether it may yet be published.
    pub fn is_pending(self) -> bool {
        matches!(self, Self::Draft | Self::Verified | Self::Ready | Self::Quarantined)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Display, EnumString, IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Kind {
    /// Not yet on the site, so it takes a slot.
    Article,
    /// Takes the place of a live revision.
    Correction,
    /// Was live before copydesk knew it.
    Import,
}

/// A revision without its text, and the newest row of its history.
#[derive(Clone, Debug, Serialize)]
pub struct Standing {
    pub slug: String,
    pub state: State,
    pub revision: i64,
    pub title: String,
    pub since: DateTime<Utc>,
    /// Why it entered its state.
    pub reason: Option<String>,
    pub hold: Option<Hold>,
    /// A delivery has begun, so the page may be up already.
    pub in_delivery: bool,
    pub kind: Kind,
    pub task: Option<String>,
    pub sha256: String,
    pub submitted_at: DateTime<Utc>,
    pub due_at: Option<DateTime<Utc>>,
    /// Why a person must approve it, even on a site that asks for no approval.
    pub review_reason: Option<String>,
    #[serde(skip)]
    pub step: i32,
    #[serde(skip)]
    pub queued_at: DateTime<Utc>,
    #[serde(skip)]
    pub previous: Option<i64>,
    #[serde(skip)]
    pub file: String,
    #[serde(skip)]
    pub size: i64,
}

impl Standing {
    pub fn waiting_since(&self) -> DateTime<Utc> {
        self.hold.as_ref().map_or(self.since, |hold| hold.since)
    }

    /// The next row of its history.
    pub fn go(&self, to: State, reason: Option<String>) -> Transition {
        Transition { revision: self.revision, step: self.step + 1, from: self.state.into(), to, reason }
    }
}

/// A move that states where it starts, so that it cannot apply to a revision that has moved since.
#[derive(Clone, Debug)]
pub struct Transition {
    pub revision: i64,
    pub step: i32,
    pub from: &'static str,
    pub to: State,
    pub reason: Option<String>,
}

impl Transition {
    /// The first row of a history.
    pub fn entry(revision: i64, kind: Kind, reason: Option<String>) -> Self {
        let (from, to) = if kind == Kind::Import { ("import", State::Published) } else { ("submit", State::Draft) };
        Self { revision, step: 1, from, to, reason }
    }

    /// The row after this one.
    pub fn then(&self, to: State, reason: Option<String>) -> Self {
        Self { revision: self.revision, step: self.step + 1, from: self.to.into(), to, reason }
    }
}

/// Why a revision keeps its state for now.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hold {
    pub check: Check,
    pub reason: String,
    /// The command or the event that would move it.
    pub help: Option<String>,
    pub since: DateTime<Utc>,
    /// `None` where the next batch tries again.
    pub next_try_at: Option<DateTime<Utc>>,
    pub failed_days: i32,
    pub last_failed_on: Option<NaiveDate>,
}

impl Hold {
    /// A wait for `finding`, which goes on from `earlier` if that was for the same check.
    pub fn on(finding: &Finding, earlier: Option<&Hold>, now: DateTime<Utc>) -> Self {
        let earlier = earlier.filter(|earlier| earlier.check == finding.check);
        Self {
            check: finding.check,
            reason: finding.message.clone(),
            help: finding.help.clone(),
            since: earlier.map_or(now, |earlier| earlier.since),
            next_try_at: None,
            failed_days: earlier.map_or(0, |earlier| earlier.failed_days),
            last_failed_on: earlier.and_then(|earlier| earlier.last_failed_on),
        }
    }

    /// Counts a failed try. Only days with a try count, so time switched off costs an article nothing.
    pub fn tried_on(self, day: NaiveDate) -> Self {
        let failed_days = self.failed_days + i32::from(self.last_failed_on != Some(day));
        Self { failed_days, last_failed_on: Some(day), ..self }
    }

    pub fn has_run_out(&self) -> bool {
        self.failed_days >= DAYS_OF_TRIES
    }
}

/// The first of the gravest findings that block, and how many block in all.
pub fn gravest(outcomes: &[Outcome]) -> Option<(&Finding, usize)> {
    let blocking = || outcomes.iter().flat_map(|outcome| &outcome.findings).filter(|finding| finding.blocks());
    let first = blocking().find(|finding| finding.severity == Severity::Error).or_else(|| blocking().next())?;
    Some((first, blocking().count()))
}

/// A finding in one line, for the history.
pub fn summarise(finding: &Finding, blocking: usize) -> String {
    let more = if blocking > 1 { format!(" (and {} more)", blocking - 1) } else { String::new() };
    format!("{}: {}{more}", finding.check, finding.message.lines().next().unwrap_or_default())
}
