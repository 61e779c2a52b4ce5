//! Gives the free slots to the oldest `ready` revisions, and commits the intent to deliver them.

use anyhow::Result;

use super::Pass;
use super::decisions::{Decisions, Wait};
use crate::domain::delivery::Purpose;
use crate::domain::finding::{Check, Outcome};
use crate::domain::lifecycle::{Kind, Standing, State, VERDICT_LIFE};
use crate::pipeline::delivery::Load;
use crate::pipeline::{Turn, chunk, gate, sitemap};
use crate::store::column::column;
use crate::store::{deliveries, snapshots, standings};

/// How far a walk down the queue has come.
#[derive(Default)]
pub(super) struct Walk {
    after: i64,
    /// Slots that are kept for older revisions whose delivery did not begin in this walk.
    kept: u32,
    /// The slugs sent back to `draft`.
    stale: Vec<String>,
}

impl Pass<'_> {
    /// Returns the slugs whose verdicts were too stale to go out on.
    pub(super) async fn dispatch(&mut self) -> Result<Vec<String>> {
        if standings::counts(&mut *self.site.conn().await?).await?[&State::Ready] > 0 {
            sitemap::ensure_nothing_is_forgotten(self.site).await?;
        }
        let mut walk = Walk::default();
        loop {
            let mut turn = self.site.turn().await?;
            let goes_on = self.dispatch_chunk(&mut turn, &mut walk).await?;
            turn.commit().await?;
            if !goes_on {
                return Ok(walk.stale);
            }
        }
    }

    /// Returns whether there may be another chunk.
    pub(super) async fn dispatch_chunk(&mut self, turn: &mut Turn, walk: &mut Walk) -> Result<bool> {
        let now = turn.now;
        let queue =
            chunk::fit(standings::queue(turn, State::Ready, walk.after, chunk::ROWS).await?, |standing| standing.size);
        let Some(last) = queue.last() else { return Ok(false) };
        walk.after = last.revision;
        let queue: Vec<_> = queue.iter().filter(|standing| !standing.in_delivery).collect();
        let quota = gate::quota(self.site, turn, now).await?;
        let ids = column(&queue, |standing| standing.revision);
        let fresh = snapshots::fresh_verdicts(turn, &ids, &self.settings_digest, now - VERDICT_LIFE).await?;

        // A site with a long queue and no room reads none of the texts.
        let may_go = |standing: &&Standing| {
            quota.frozen().is_none() && (standing.kind == Kind::Correction || quota.room(walk.kept).is_ok())
        };
        let hopeful = queue.iter().copied().filter(may_go).filter(|standing| self.scope.covers(standing));
        let load = Load::of(self.site, turn, self.first_outlet.name, &hopeful.collect::<Vec<_>>()).await?;
        let mut objections = load.objections(turn, &self.first_outlet, now).await?;

        let mut decisions = Decisions::new(turn);
        let (mut going, mut taken) = (Vec::new(), 0);
        for standing in queue {
            let slots = u32::from(standing.kind == Kind::Article);
            let shut = if slots == 0 { quota.frozen() } else { quota.room(walk.kept + taken).err() };
            if !self.scope.covers(standing) {
                walk.kept += slots;
            } else if let Some(finding) = quota.waited_too_long(standing) {
                decisions.weigh(standing, vec![Outcome::new(Check::Quota, 1, [finding])], Wait::Until(None));
            } else if let Some(shut) = shut {
                decisions.weigh(
                    standing,
                    vec![Outcome::new(Check::Quota, 1, [*shut.finding])],
                    Wait::Until(shut.opens_at),
                );
            } else if !fresh.contains(&standing.revision) {
                decisions.send(
                    standing,
                    State::Draft,
                    Some("its verdict is over 7 days old, or the settings changed".into()),
                );
                walk.stale.push(standing.slug.clone());
                walk.kept += slots;
            } else {
                let mut outcomes = vec![Outcome::new(Check::Quota, 1, [])];
                let objection = objections.remove(&standing.revision);
                outcomes.extend(objection.map(|finding| Outcome::new(Check::Live, 1, [finding])));
                if decisions.weigh(standing, outcomes, Wait::Until(None)) {
                    going.push(standing);
                    taken += slots;
                }
            }
        }
        decisions.record(turn, self.progress).await?;
        deliveries::begin(turn, &going, self.first_outlet.name, Purpose::Publish, now).await?;
        Ok(true)
    }
}
