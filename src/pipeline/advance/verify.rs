//! `draft` to `verified`: fetch and judge with no transaction open, then record.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Weak};
use std::time::Duration;

use anyhow::Result;

use super::Pass;
use super::decisions::{Decisions, Wait};
use crate::domain::article::Draft;
use crate::domain::check;
use crate::domain::figure::Source;
use crate::domain::finding::{Check, Outcome};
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
        let (mut after, mut kept) = (0, Kept::new());
        loop {
            let mut conn = self.site.conn().await?;
            let claimed = standings::claim_drafts(&mut conn, holder.id, CLAIM, slugs, after, chunk::ROWS).await?;
            let claimed = chunk::fit(standings::of_revisions(&mut conn, &claimed).await?, |standing| standing.size);
            let Some(last) = claimed.last() else { return Ok(()) };
            after = last.revision;
            let claimed: Vec<_> = claimed.into_iter().filter(|standing| standing.state == State::Draft).collect();
            let drafts = revisions::drafts(&mut conn, &column(&claimed, |standing| standing.revision)).await?;
            drop(conn);

            self.recall_snapshots(&drafts, &kept).await?;
            let days = column(&claimed, |standing| self.site.calendar.date(standing.submitted_at));
            let examined = self.examine(&drafts, &days).await;
            let snapshots = self.keep_snapshots(&examined, &mut kept).await?;
            let judged = claimed.into_iter().zip(drafts).zip(examined).zip(snapshots);
            let judged = judged.map(|(((standing, draft), examined), snapshots)| Judged {
                standing,
                draft,
                outcomes: examined.outcomes,
                snapshots,
            });
            let judged: Vec<_> = judged.collect();
            let count = judged.len();

            let mut turn = self.site.turn().await?;
            self.settle(&mut turn, judged).await?;
            turn.commit().await?;
            holder.release().await?;
            watcher.advanced(count);
        }
    }

    pub(super) async fn examine(&self, drafts: &[Draft], days: &[chrono::NaiveDate]) -> Vec<Examined> {
        let articles: Vec<_> = drafts.iter().map(|draft| &draft.article).zip(days.iter().copied()).collect();
        let mut examined = self.examiner.examine(&articles, &Check::TEXT).await;
        for (examined, draft) in examined.iter_mut().zip(drafts) {
            check::require_images(&mut examined.outcomes, &draft.article, &column(&draft.images, |image| &image.path));
        }
        examined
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
    async fn keep_snapshots(&self, examined: &[Examined], kept: &mut Kept) -> Result<Vec<Vec<i64>>> {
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
