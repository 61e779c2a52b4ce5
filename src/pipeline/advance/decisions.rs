//! Turns the outcomes for a chunk of revisions into results, holds and transitions.

use anyhow::Result;
use chrono::{DateTime, NaiveDate, Utc};

use crate::domain::finding::{Outcome, Severity};
use crate::domain::lifecycle::{DAYS_OF_TRIES, Hold, RAN_OUT, Standing, State, Transition, gravest, summarise};
use crate::pipeline::progress::Progress;
use crate::pipeline::{PIPELINE, Turn};
use crate::store::{history, results};

/// What a hold would mean.
#[derive(Clone, Copy)]
pub enum Wait {
    /// A try on this day failed. Enough such days quarantine the revision.
    FailedTry(NaiveDate),
    /// It waits its turn, for as long as that takes.
    Until(Option<DateTime<Utc>>),
}

pub struct Decisions<'a> {
    now: DateTime<Utc>,
    seen: Vec<i64>,
    results: Vec<(&'a Standing, Outcome)>,
    holds: Vec<(i64, Hold)>,
    moves: Vec<Transition>,
}

impl<'a> Decisions<'a> {
    pub fn new(turn: &Turn) -> Self {
        Self { now: turn.now, seen: Vec::new(), results: Vec::new(), holds: Vec::new(), moves: Vec::new() }
    }

    /// Quarantines or holds the revision if an outcome says so, and returns whether all of them passed.
    pub fn weigh(&mut self, standing: &'a Standing, outcomes: Vec<Outcome>, wait: Wait) -> bool {
        self.seen.push(standing.revision);
        let gravest = gravest(&outcomes);
        let passed = gravest.is_none();
        match gravest {
            None => {}
            Some((finding, count)) if finding.severity == Severity::Error => {
                self.send(standing, State::Quarantined, Some(summarise(finding, count)));
            }
            Some((finding, count)) => {
                let hold = Hold::on(finding, standing.hold.as_ref(), self.now);
                let hold = match wait {
                    Wait::FailedTry(day) => hold.tried_on(day),
                    Wait::Until(next_try_at) => Hold { next_try_at, ..hold },
                };
                if hold.has_run_out() {
                    let reason = format!("{RAN_OUT} on {DAYS_OF_TRIES} different days; {}", summarise(finding, count));
                    self.send(standing, State::Quarantined, Some(reason));
                } else if standing.hold.as_ref() != Some(&hold) {
                    self.holds.push((standing.revision, hold));
                } else if matches!(wait, Wait::Until(_)) {
                    // The same wait as last night adds nothing to the record.
                    return false;
                }
            }
        }
        self.results.extend(outcomes.into_iter().map(|outcome| (standing, outcome)));
        passed
    }

    pub fn send(&mut self, standing: &Standing, to: State, reason: Option<String>) {
        self.seen.push(standing.revision);
        self.moves.push(standing.go(to, reason));
    }

    pub async fn record(self, turn: &mut Turn, progress: &mut Progress) -> Result<()> {
        let outcomes: Vec<_> = self.results.iter().map(|(standing, outcome)| (*standing, outcome)).collect();
        results::record(turn, &outcomes, self.now).await?;
        results::hold(turn, &self.holds).await?;
        history::append(turn, &self.moves, PIPELINE, self.now).await?;
        progress.revisions.extend(self.seen);
        for (_, outcome) in outcomes {
            *progress.examined.entry(outcome.check).or_default() += outcome.examined;
        }
        Ok(())
    }
}
