//! `nightly --dry-run`: the real decisions, in a transaction that is never committed.

use std::collections::HashMap;

use anyhow::Result;

use super::dispatch::Walk;
use super::verify::Judged;
use super::{Pass, Scope};
use crate::domain::article::Draft;
use crate::domain::delivery::Delivery;
use crate::domain::finding::Outcome;
use crate::domain::lifecycle::{Standing, State};
use crate::pipeline::authorship::Evidence;
use crate::pipeline::progress::Progress;
use crate::pipeline::submit::{Counter, Receipt, Submission};
use crate::pipeline::{Site, inbox, sitemap};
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
    let offers = column(&trays, |tray| column(&tray.files, |file| tray.offer(file)));

    // The sources are fetched first, so that the turn below waits for no network.
    let mut conn = site.conn().await?;
    let stored = standings::queue(&mut conn, State::Draft, 0, i64::MAX).await?;
    let mut drafts = revisions::drafts(&mut conn, &column(&stored, |standing| standing.revision)).await?;
    drop(conn);
    let mut days = column(&stored, |standing| site.calendar.date(standing.submitted_at));
    drafts.extend(offers.iter().flatten().flat_map(|offer| offer.draft.clone()));
    days.resize(drafts.len(), site.calendar.date(site.clock.now()));
    let mut by_content: HashMap<_, (Draft, Vec<Outcome>)> = HashMap::new();
    for (draft, examined) in pass.examiner.clone().examine(drafts, days).await {
        by_content
            .entry((draft.article.slug.clone(), hex::encode(draft.sha256())))
            .or_insert((draft, examined.outcomes));
    }

    let mut turn = site.turn().await?;
    for (tray, offers) in trays.iter().zip(&offers) {
        let mut counter = Counter::open(site, Submission::new(inbox::ACTOR, Some(&tray.task), &Evidence::None))?;
        let receipts = tray.readdress(site, &tray.files, counter.take_in(&mut turn, offers).await?);
        turned_away.extend(receipts.iter().filter_map(Receipt::objection));
    }
    let judged = standings::queue(&mut turn, State::Draft, 0, i64::MAX).await?.into_iter().filter_map(|standing| {
        let (draft, outcomes) = by_content.remove(&(standing.slug.clone(), standing.sha256.clone()))?;
        Some(Judged { standing, draft, outcomes, snapshots: Vec::new() })
    });
    pass.settle(&mut turn, judged.collect()).await?;
    let mut cursor = Some(0);
    while let Some(after) = cursor {
        cursor = pass.release_chunk(&mut turn, after).await?;
    }
    let mut walk = Walk::default();
    while pass.dispatch_chunk(&mut turn, &mut walk).await? {}

    let standings = standings::of_revisions(&mut turn, &Vec::from_iter(progress.revisions)).await?;
    Ok(Rehearsal { turned_away, standings, deliveries: deliveries::open(&mut turn, i64::MAX).await? })
}
