//! Named locks, for tasks and for the user's own scripts. A holder's descendants share its lock.

use std::time::Duration;

use anyhow::Result;

use super::process::{Ending, GRACE, Group, Interruptions, Invocation};
use crate::domain::stop::Stop;
use crate::pipeline::Site;
use crate::pipeline::lease::{self, Holder};

/// The ids of the holders that a process descends from.
pub(super) const HOLDERS_VARIABLE: &str = "COPYDESK_LOCKS";

/// How much longer a lease lasts than its command may, so that the command has ended before another begins.
const MARGIN: Duration = GRACE.saturating_add(Duration::from_secs(2));

pub(super) struct Lock {
    /// Holds nothing if the lock is an ancestor's, so closing it leaves that lock alone.
    pub holder: Holder,
}

impl Lock {
    /// Takes the lock for a command that may run for `limit`. The error says who has it.
    pub async fn take(site: &Site, name: &str, limit: Duration, patience: Duration) -> Result<Result<Self, String>> {
        let lease = format!("lock {name}");
        let mut holder = Holder::new(site).await?;
        let is_an_ancestors = |held: lease::Held| ancestors().split(',').any(|id| id == held.holder.to_string());
        if lease::current(site, &lease).await?.is_some_and(is_an_ancestors)
            || holder.wait_for(&lease, limit.saturating_add(MARGIN), patience).await?
        {
            return Ok(Ok(Self { holder }));
        }
        holder.close().await?;
        Ok(Err(match lease::current(site, &lease).await? {
            Some(held) => {
                let until = site.calendar.show(held.expires_at);
                format!("{} has the lock `{name}`, until {until} at the latest", held.description)
            }
            None => format!("another process had the lock `{name}`"),
        }))
    }

    pub async fn release(self) {
        // If the connection is lost, the lease has lapsed with it.
        let _ = self.holder.close().await;
    }

    /// The value of [`HOLDERS_VARIABLE`] for a child.
    pub fn inheritance(&self) -> String {
        format!("{},{}", self.holder.id, ancestors()).trim_end_matches(',').to_owned()
    }
}

fn ancestors() -> String {
    std::env::var(HOLDERS_VARIABLE).unwrap_or_default()
}

/// Runs a script under the lock `name`, for `limit` at most, after waiting up to `patience` for it.
pub async fn with(site: &Site, name: &str, script: &Invocation, limit: Duration, patience: Duration) -> Result<Ending> {
    let lock = Lock::take(site, name, limit, patience).await?.map_err(Stop::Unsure)?;
    let mut command = script.command();
    command.env(HOLDERS_VARIABLE, lock.inheritance());
    let interruptions = Interruptions::listen()?;
    let mut group = Group::start(command)?;
    let ending = group.watch(limit, interruptions, std::future::pending()).await?;
    group.release().await?;
    lock.release().await;
    Ok(ending)
}
