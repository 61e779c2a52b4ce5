//! Is the work getting done?

use anyhow::Result;
use chrono::TimeDelta;

use super::{Ailment, Health, SHOWN_OF_A_KIND};
use crate::domain::delivery::Purpose;
use crate::domain::drill::Showing;
use crate::notify;
use crate::pipeline::Site;
use crate::pipeline::nightly::Record;
use crate::store::{batches, deliveries, drills, messages, pages};

/// A night's batch may start a little late.
const BATCH_INTERVAL: TimeDelta = TimeDelta::hours(26);

pub(super) async fn examine(site: &Site, health: &mut Health) -> Result<()> {
    let (mut conn, now) = (site.conn().await?, site.clock.now());

    let help = "run `copydesk nightly` by hand, and see that cron or a timer runs it every night";
    match batches::last_success(&mut conn).await? {
        None => _ = health.fault(Ailment::Overdue, "no batch has succeeded yet", help),
        Some(then) if now - then > BATCH_INTERVAL => {
            let days = (now - then).num_days();
            let age = if days < 2 { format!("{} hours", (now - then).num_hours()) } else { format!("{days} days") };
            health.fault(
                Ailment::Overdue,
                format!("no batch has succeeded for {age}, since {}", site.calendar.show(then)),
                help,
            );
        }
        Some(_) => {}
    }
    for trial in drills::latest(&mut conn)
        .await?
        .into_iter()
        .filter(|trial| trial.result == Showing::Failed)
        .take(SHOWN_OF_A_KIND)
    {
        let help = "nothing new is published meanwhile; mend that, then run `copydesk drill`";
        health.fault(Ailment::Drill, format!("the drill `{}` failed: {}", trial.brake, trial.detail), help);
    }
    for delivery in
        deliveries::open(&mut conn, SHOWN_OF_A_KIND as i64).await?.into_iter().filter(|delivery| delivery.is_stuck(now))
    {
        let what = if delivery.purpose == Purpose::Remove { "removal" } else { "delivery" };
        let why = delivery.trouble.as_deref().unwrap_or("it was interrupted");
        let message =
            format!("the {what} of `{}` at `{}` is not confirmed: {why}", delivery.slug, delivery.destination);
        let give_up = if delivery.purpose == Purpose::Publish { "retract" } else { "reconcile --accept" };
        let help = format!(
            "mend the cause, and run `copydesk advance` or wait for the night; `copydesk {give_up} {}` gives it up",
            delivery.slug
        );
        health.fault(Ailment::Stuck, message, help).slug = Some(delivery.slug);
    }
    for page in pages::drifted(&mut conn, SHOWN_OF_A_KIND as i64).await? {
        let message =
            format!("`{}` has drifted at `{}`: {}", page.slug, page.destination, page.drift.unwrap_or_default());
        let help =
            format!("undo that and run `copydesk reconcile`, or run `copydesk reconcile --accept {}`", page.slug);
        health.fault(Ailment::Drift, message, help).slug = Some(page.slug);
    }
    if let Some(report) = batches::last_ended(&mut conn).await?.and_then(|batch| batch.report) {
        let record: Record = serde_json::from_value(report)?;
        for trouble in record.troubles.into_iter().take(SHOWN_OF_A_KIND) {
            health.fault(
                Ailment::Batch,
                format!("in the last batch, {trouble}"),
                "mend that, then run `copydesk nightly`",
            );
        }
        for stray in record.intake.unread.into_iter().take(SHOWN_OF_A_KIND) {
            health.fault(
                Ailment::Inbox,
                format!("drafts are not being read: {stray}"),
                "mend that, then run `copydesk nightly`",
            );
        }
        health.notes.extend(record.intake.turned_away.into_iter().take(SHOWN_OF_A_KIND));
    }
    for channel in notify::channels(&site.settings.notify).into_iter().map(notify::Channel::name) {
        if let Some(trouble) = messages::trouble(&mut conn, channel).await? {
            let help = format!("see to `{channel}` under [notify]; the next batch sends it again");
            health.fault(Ailment::Messages, format!("a message to {channel} could not be sent: {trouble}"), help);
        }
    }
    conn.return_to_pool().await;
    Ok(())
}
