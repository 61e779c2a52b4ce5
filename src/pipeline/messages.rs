//! Tells the owner: requests for approval at once, and a digest after each night.

use std::time::Duration;

use anyhow::Result;
use chrono::{DateTime, TimeDelta, Utc};
use sqlx::{Connection, PgConnection};

use super::lease::Holder;
use super::nightly::Report;
use super::runs::{self, Outcome};
use super::{Site, health, spend};
use crate::domain::drill::Showing;
use crate::domain::finding::Check;
use crate::domain::lifecycle::{Standing, State};
use crate::domain::message::{self, Digest, Message};
use crate::notify::{self, Channel};
use crate::store::{drills, messages, standings};

/// The pauses before further tries. After those, the next batch tries again.
const PAUSES: [Duration; 2] = [Duration::from_millis(250), Duration::from_secs(1)];
/// A channel that was down for long gets the last week, not a flood.
const SHELF_LIFE: TimeDelta = TimeDelta::days(7);

/// Asks for the approvals that nobody has been asked for yet, in one message.
pub(super) async fn ask_for_approvals(site: &Site) -> Result<()> {
    if notify::channels(&site.settings.notify).is_empty() {
        return Ok(());
    }
    let mut conn = site.conn().await?;
    let mut tx = conn.begin().await?;
    let new = messages::take_new_requests(&mut tx).await?;
    if new.is_empty() {
        return Ok(());
    }
    let request = message::request(standings::of_revisions(&mut tx, &new).await?, site.settings.language());
    enqueue(site, &mut tx, request).await?;
    tx.commit().await?;
    drop(conn);
    send(site).await.map(drop)
}

/// Sends the digest of everything since `since`, and says whether every channel has it.
pub(super) async fn send_digest(site: &Site, report: &Report, since: DateTime<Utc>) -> Result<bool> {
    if notify::channels(&site.settings.notify).is_empty() {
        return Ok(true);
    }
    let language = site.settings.language();
    let (outcomes, spend) = (runs::outcomes_since(site, since).await?, spend::since(site, since).await?);
    let runs = |wanted: &[Outcome]| {
        outcomes.iter().filter(|count| wanted.contains(&count.outcome)).map(|count| count.runs).sum()
    };
    let faults = health::health(site).await?.faults;
    let examined = |check| report.progress.examined.get(&check).copied().unwrap_or(0);
    let mut conn = site.conn().await?;
    let counts = standings::counts(&mut conn).await?;
    let digest = Digest {
        published: entered(&mut conn, State::Published, since).await?,
        quarantined: entered(&mut conn, State::Quarantined, since).await?,
        waiting: [State::Draft, State::Verified, State::Ready].iter().map(|state| counts[state] as usize).sum(),
        waiting_for_a_person: messages::waiting_for_approval(&mut conn).await?,
        turned_away: report.intake.turned_away.len(),
        gate_refusals: runs(&[Outcome::Refused]),
        degraded_runs: runs(&[Outcome::Degraded]),
        failed_runs: runs(&[Outcome::Crashed, Outcome::TimedOut, Outcome::OverBudget, Outcome::ProducedNothing]),
        calls: spend.calls,
        unpriced_calls: spend.unpriced_calls,
        spend: spend.usd,
        figures: examined(Check::Figures),
        links: examined(Check::Links),
        pages: report.reconciled.compared,
        brakes: drills::latest(&mut conn).await?.iter().filter(|trial| trial.result != Showing::NotInUse).count(),
        faults: faults
            .iter()
            .map(|fault| {
                language.say(fault.message.clone(), format!("{}: {}", fault.code.headline(language), fault.message))
            })
            .collect(),
    };
    enqueue(site, &mut conn, digest.message(language)).await?;
    drop(conn);
    send(site).await
}

async fn entered(conn: &mut PgConnection, state: State, since: DateTime<Utc>) -> Result<(usize, Vec<Standing>)> {
    let all = messages::entered_since(conn, state, since).await?;
    Ok((all.len(), standings::of_revisions(conn, &all[..all.len().min(Digest::NAMED)]).await?))
}

async fn enqueue(site: &Site, conn: &mut PgConnection, message: Message) -> Result<()> {
    let channels: Vec<_> = notify::channels(&site.settings.notify).into_iter().map(Channel::name).collect();
    let message = Message { title: format!("{}: {}", site.settings.name(), message.title), ..message };
    messages::enqueue(conn, &channels, &message, site.clock.now()).await
}

/// Sends what is waiting. It says whether all of it went; a failure is noted for `status`.
async fn send(site: &Site) -> Result<bool> {
    let mut holder = Holder::new(site).await?;
    if !holder.wait_for("messages", Duration::from_mins(10), Duration::from_mins(1)).await? {
        return Ok(false);
    }
    let mut all_went = true;
    let (settings, mut conn) = (&site.settings.notify, site.conn().await?);
    messages::discard_older_than(&mut conn, site.clock.now() - SHELF_LIFE).await?;
    for channel in notify::channels(settings) {
        for (id, message) in messages::unsent(&mut conn, channel.name()).await? {
            if let Err(error) = persist(|| channel.send(&message, settings.desk_url.as_ref())).await {
                messages::note_trouble(&mut conn, channel.name(), &format!("{error:#}")).await?;
                all_went = false;
                break;
            }
            messages::note_sent(&mut conn, id).await?;
        }
    }
    holder.close().await.map(|()| all_went)
}

/// Tells the outside monitor, if there is one, that a batch has really succeeded.
pub(super) async fn beat(site: &Site) -> Result<()> {
    match &site.settings.notify.heartbeat {
        Some(monitor) => persist(|| notify::heartbeat(monitor)).await,
        None => Ok(()),
    }
}

async fn persist<F: Future<Output = Result<()>>>(attempt: impl Fn() -> F) -> Result<()> {
    for pause in PAUSES {
        if attempt().await.is_ok() {
            return Ok(());
        }
        tokio::time::sleep(pause).await;
    }
    attempt().await
}
