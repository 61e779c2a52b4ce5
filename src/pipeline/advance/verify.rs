//! `draft` to `verified`: fetch and judge with no transaction open, then record.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Weak};
use std::time::Duration;

use anyhow::Result;
use tokio_util::task::AbortOnDropHandle;

use super::Pass;
use super::decisions::{Decisions, Wait};
use crate::domain::article::Draft;
use crate::domain::check;
use crate::domain::figure::Source;
use crate::domain::finding::Outcome;
use crate::domain::lifecycle::{Standing, State};
use crate::domain::source::Fetched;
use crate::pipeline::authorship::{self, Subject};
use crate::pipeline::examine::Examined;
use crate::pipeline::lease::Holder;
use crate::pipeline::progress::Watcher;
use crate::pipeline::{Turn, chunk};
use crate::store::column::column;
use crate::store::{reviews, revisions, snapshots, standings};

/// Long enough for a chunk whose sources all time out. A dead worker's claims lapse at once.
const CLAIM: Duration = Duration::from_hours(1);

/// The snapshot stored in this pass for each citation, and the reading that it came from.
type Kept = HashMap<String, (Weak<Source>, i64)>;

/// A chunk of drafts that this worker is judging.
struct Claim {
    standings: Vec<Standing>,
    /// The next chunk begins after this revision.
    last: i64,
    examining: AbortOnDropHandle<Vec<(Draft, Examined)>>,
}

/// A draft, and what the text checks said of it.
pub(super) struct Judged {
    pub standing: Standing,
    pub draft: Draft,
    pub outcomes: Vec<Outcome>,
    pub snapshots: Vec<i64>,
}

impl Pass<'_> {
    pub(super) async fn verify(
        &mut self,
        slugs: Option<&[String]>,
        holder: &mut Holder,
        watcher: &dyn Watcher,
    ) -> Result<()> {
        let waiting = standings::counts(&mut *self.site.conn().await?).await?[&State::Draft];
        watcher.stage("checking", slugs.map_or(waiting as usize, <[_]>::len));
        let mut kept = Kept::new();
        let mut next = self.claim(slugs, holder, 0, &kept).await;
        while let Some(claim) = next? {
            // The cores judge the next chunk while the database records this one.
            next = self.claim(slugs, holder, claim.last, &kept).await;
            let examined = claim.examining.await?;
            let snapshots = self.keep_snapshots(&column(&examined, |(_, examined)| examined), &mut kept).await?;
            let judged = claim.standings.into_iter().zip(examined).zip(snapshots);
            let judged = Vec::from_iter(judged.map(|((standing, (draft, examined)), snapshots)| Judged {
                standing,
                draft,
                outcomes: examined.outcomes,
                snapshots,
            }));
            let revisions = column(&judged, |judged| judged.standing.revision);

            let mut turn = self.site.turn().await?;
            self.settle(&mut turn, judged).await?;
            if self.scope.to >= State::Ready {
                // Now, while the cores have the next chunk to judge.
                let mut verified = standings::of_revisions(&mut turn, &revisions).await?;
                verified.retain(|standing| standing.state == State::Verified);
                self.release_these(&mut turn, &verified).await?;
            }
            turn.commit().await?;
            standings::unclaim(&mut *self.site.conn().await?, holder.id, &revisions).await?;
            watcher.advanced(revisions.len());
        }
        holder.release().await
    }

    /// Claims the next chunk of drafts, if there is one, and sets the text checks going on it.
    async fn claim(&self, slugs: Option<&[String]>, holder: &Holder, after: i64, kept: &Kept) -> Result<Option<Claim>> {
        let mut conn = self.site.conn().await?;
        let claimed = standings::claim_drafts(&mut conn, holder.id, CLAIM, slugs, after, chunk::ROWS).await?;
        let mut standings = chunk::fit(standings::of_revisions(&mut conn, &claimed).await?, |standing| standing.size);
        let Some(last) = standings.last().map(|last| last.revision) else { return Ok(None) };
        standings.retain(|standing| standing.state == State::Draft);
        let drafts = revisions::drafts(&mut conn, &column(&standings, |standing| standing.revision)).await?;
        drop(conn);

        self.recall_snapshots(&drafts, kept).await?;
        let days = column(&standings, |standing| self.site.calendar.date(standing.submitted_at));
        let examining = AbortOnDropHandle::new(tokio::spawn(self.examiner.clone().examine(drafts, days)));
        Ok(Some(Claim { standings, last, examining }))
    }

    /// Adds waivers and the model check to the text checks, and moves each draft accordingly.
    pub(super) async fn settle(&mut self, turn: &mut Turn, mut judged: Vec<Judged>) -> Result<()> {
        let mut unmoved = standings::unmoved(turn, &column(&judged, |judged| &judged.standing)).await?.into_iter();
        judged.retain(|_| unmoved.next() == Some(true));
        let waivers = reviews::waivers(turn, &column(&judged, |judged| judged.standing.slug.as_str())).await?;
        let subjects = column(&judged, |Judged { standing, draft, .. }| Subject {
            revision: standing.revision,
            previous: standing.previous,
            task: standing.task.as_deref(),
            submitted_at: standing.submitted_at,
            article: &draft.article,
            file: &standing.file,
        });
        let models = authorship::judge(turn, &self.site.settings, &subjects).await?;

        let mut decisions = Decisions::new(turn);
        let mut rest_on = Vec::new();
        for (Judged { standing, outcomes, snapshots, .. }, model) in judged.iter_mut().zip(models) {
            outcomes.push(model);
            waivers.apply(&standing.slug, outcomes);
            rest_on.push((standing.revision, std::mem::take(snapshots)));
            if decisions.weigh(standing, std::mem::take(outcomes), Wait::FailedTry(self.site.calendar.date(turn.now))) {
                decisions.send(standing, State::Verified, None);
            }
        }
        let now = turn.now;
        snapshots::rest_on(turn, &rest_on, &self.settings_digest, now).await?;
        decisions.record(turn, self.progress).await
    }

    /// Lets a server answer "not modified" for a source that an earlier batch read.
    async fn recall_snapshots(&self, drafts: &[Draft], kept: &Kept) -> Result<()> {
        let cited = drafts.iter().flat_map(|draft| check::citations(&draft.article));
        let unread: HashSet<_> = cited.filter(|cited| !kept.contains_key(cited)).collect();
        for (cited, fetched) in snapshots::revalidatable(&mut *self.site.conn().await?, &Vec::from_iter(unread)).await?
        {
            if let Fetched::Page(earlier) = fetched {
                self.examiner.remember(&cited, earlier);
            }
        }
        Ok(())
    }

    /// Stores each reading once, and returns the ids that each article's citations have.
    async fn keep_snapshots(&self, examined: &[&Examined], kept: &mut Kept) -> Result<Vec<Vec<i64>>> {
        let is_kept = |target: &String, source: &Arc<Source>| {
            kept.get(target).is_some_and(|(seen, _)| seen.as_ptr() == Arc::as_ptr(source))
        };
        let cited = examined.iter().flat_map(|examined| &examined.cited);
        let new: HashMap<_, _> = cited
            .map(|cited| (&cited.target, &cited.source))
            .filter(|(target, source)| !is_kept(target, source))
            .collect();
        for group in Vec::from_iter(new).chunks(50) {
            let read = column(group, |(target, source)| (target.as_str(), source.fetched()));
            let ids = snapshots::keep(&mut *self.site.conn().await?, &read, self.site.clock.now()).await?;
            kept.extend(
                group.iter().zip(ids).map(|((target, source), id)| ((*target).clone(), (Arc::downgrade(source), id))),
            );
        }
        Ok(column(examined, |examined| column(&examined.cited, |cited| kept[&cited.target].1)))
    }
}
