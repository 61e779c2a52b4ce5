//! `verified` to `ready`.

use anyhow::Result;

use super::Pass;
use super::decisions::{Decisions, Wait};
use crate::domain::finding::Verdict;
use crate::domain::lifecycle::{Standing, State};
use crate::domain::release::schedule;
use crate::pipeline::{Turn, chunk};
use crate::store::column::column;
use crate::store::{reviews, standings};

impl Pass<'_> {
    pub(super) async fn release(&mut self) -> Result<()> {
        let mut cursor = Some(0);
        while let Some(after) = cursor {
            let mut turn = self.site.turn().await?;
            cursor = self.release_chunk(&mut turn, after).await?;
            turn.commit().await?;
        }
        Ok(())
    }

    /// Returns where the next chunk starts, if there may be one.
    pub(super) async fn release_chunk(&mut self, turn: &mut Turn, after: i64) -> Result<Option<i64>> {
        let queue = standings::queue(turn, State::Verified, after, chunk::ROWS).await?;
        self.release_these(turn, &queue).await?;
        Ok(queue.get(chunk::ROWS as usize - 1).map(|last| last.revision))
    }

    pub(super) async fn release_these(&mut self, turn: &mut Turn, queue: &[Standing]) -> Result<()> {
        let (settings, now) = (&self.site.settings, turn.now);
        let approved =
            reviews::approved(turn, &column(queue, |standing| standing.revision), &settings.where_articles_go())
                .await?;
        let mut decisions = Decisions::new(turn);
        for standing in queue.iter().filter(|standing| self.scope.covers(standing)) {
            let approval = settings.approval.judge(standing, approved.contains(&standing.revision), now);
            let wait = Wait::Until(standing.due_at.filter(|_| approval.verdict() == Verdict::Pass));
            if decisions.weigh(standing, vec![approval, schedule(standing.due_at, self.site.calendar, now)], wait) {
                decisions.send(standing, State::Ready, None);
            }
        }
        decisions.record(turn, self.progress).await
    }
}
