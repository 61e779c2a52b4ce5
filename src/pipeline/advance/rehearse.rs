//! `nightly --dry-run`: the real decisions, in a transaction that is never committed.

use std::collections::HashMap;

use anyhow::Result;
use sqlx::PgConnection;

use super::dispatch::Walk;
use super::verify::Judged;
use super::{Pass, Scope};
use crate::domain::article::Draft;
use crate::domain::delivery::Delivery;
use crate::domain::lifecycle::{Standing, State};
use crate::pipeline::authorship::Evidence;
use crate::pipeline::progress::Progress;
use crate::pipeline::submit::{Counter, Receipt, Submission};
use crate::pipeline::{Site, chunk, inbox, sitemap};
use crate::store::column::column;
use crate::store::{deliveries, revisions, standings};

/// What a batch would do now.
#[derive(Debug, Default)]
pub struct Rehearsal {
    /// Why each inbox file would be turned away.
    pub turned_away: Vec<String>,
    /// Where each revision would stand when the deliveries start.
    pub standings: Vec<Standing>,
    pub deliveries: Vec<Delivery>,
}

pub async fn rehearse(site: &Site) -> Result<Rehearsal> {
    site.ensure_nothing_is_exposed()?;
    sitemap::ensure_nothing_is_forgotten(site).await?;
    let mut progress = Progress::default();
    let mut pass = Pass::new(site, Scope::EVERYTHING, &mut progress)?;
    let (trays, mut turned_away) = inbox::trays(site)?;

    // The sources are fetched first, so that the turn below waits for no network.
    let mut verdicts = HashMap::new();
    let mut examine = async |drafts: Vec<Draft>, days| {
        for (draft, examined) in pass.examiner.clone().examine(drafts, days).await {
            verdicts.entry((draft.article.slug.clone(), hex::encode(draft.sha256()))).or_insert(examined.outcomes);
        }
    };
    let mut after = 0;
    while let Some((standings, drafts)) = next_drafts(&mut *site.conn().await?, &mut after).await? {
        examine(drafts, column(&standings, |standing| site.calendar.date(standing.submitted_at))).await;
    }
    for tray in &trays {
        for files in tray.files.chunks(chunk::FILES) {
            let drafts = files.iter().flat_map(|file| tray.offer(file).draft).collect();
            examine(drafts, vec![site.calendar.date(site.clock.now()); files.len()]).await;
        }
    }

    let mut turn = site.turn().await?;
    for tray in &trays {
        let mut counter = Counter::open(site, Submission::new(inbox::ACTOR, Some(&tray.task), &Evidence::None))?;
        for files in tray.files.chunks(chunk::FILES) {
            let receipts = counter.take_in(&mut turn, &column(files, |file| tray.offer(file))).await?;
            turned_away.extend(tray.readdress(site, files, receipts).iter().filter_map(Receipt::objection));
        }
    }
    let mut after = 0;
    while let Some((standings, drafts)) = next_drafts(&mut turn, &mut after).await? {
        let judged = standings.into_iter().zip(drafts).filter_map(|(standing, draft)| {
            let outcomes = verdicts.remove(&(standing.slug.clone(), standing.sha256.clone()))?;
            Some(Judged { standing, draft, outcomes, snapshots: Vec::new() })
        });
        pass.settle(&mut turn, judged.collect()).await?;
    }
    let mut cursor = Some(0);
    while let Some(after) = cursor {
        cursor = pass.release_chunk(&mut turn, after).await?;
    }
    let mut walk = Walk::default();
    while pass.dispatch_chunk(&mut turn, &mut walk).await? {}

    let standings = standings::of_revisions(&mut turn, &Vec::from_iter(progress.revisions)).await?;
    Ok(Rehearsal { turned_away, standings, deliveries: deliveries::open(&mut turn, i64::MAX).await? })
}

/// The chunk of drafts that follows the revision `after`, which it moves on.
async fn next_drafts(conn: &mut PgConnection, after: &mut i64) -> Result<Option<(Vec<Standing>, Vec<Draft>)>> {
    let queue = chunk::fit(standings::queue(conn, State::Draft, *after, chunk::ROWS).await?, |standing| standing.size);
    let Some(last) = queue.last() else { return Ok(None) };
    *after = last.revision;
    let drafts = revisions::drafts(conn, &column(&queue, |standing| standing.revision)).await?;
    Ok(Some((queue, drafts)))
}
