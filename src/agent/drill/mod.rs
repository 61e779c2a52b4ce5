//! Provokes each fault through the real code and the site's real settings, to see that every brake still brakes.

mod articles;
mod cap;
mod sandbox;

use anyhow::{Result, ensure};
use axum::Router;
use strum::IntoEnumIterator;

use crate::domain::drill::{Brake, Showing, Trial};
use crate::pipeline::Site;
use crate::pipeline::scratch::{self, Scratch};
use crate::server::{Address, Listener};
use crate::store::drills;

/// What one trial saw. An error is a failure: a brake that could not be tried has not been seen to brake.
type Seen = Result<Observation>;

enum Observation {
    Held(String),
    NotInUse(&'static str),
}

/// Runs every trial and records the result. It publishes nothing and spends nothing.
pub async fn drill(site: &Site) -> Result<Vec<Trial>> {
    drill_in(site, Scratch::of(site).await).await
}

/// The same, in a scratch site that is made already.
pub async fn drill_in(site: &Site, scratch: Result<Scratch>) -> Result<Vec<Trial>> {
    let mut seen = Vec::new();
    let tried = async {
        let scratch = scratch?;
        seen.push((Brake::SkippedState, skipped_state(site, &scratch.site).await));
        seen.push((Brake::SpentCap, cap::try_it(&scratch).await));
        seen.push((Brake::Sandbox, sandbox::try_it(site).await));
        let tried = articles::try_them(&scratch, &mut seen).await;
        scratch.discard(site).await.and(tried)
    };
    let interruption = tried.await.err().map(|error| format!("it could not be tried: {error:#}"));

    let trial = |brake| {
        let (result, detail) = match seen.iter().find(|(tried, _)| *tried == brake).map(|(_, seen)| seen) {
            Some(Ok(Observation::Held(how))) => (Showing::Ok, how.clone()),
            Some(Ok(Observation::NotInUse(why))) => (Showing::NotInUse, (*why).to_owned()),
            Some(Err(error)) => (Showing::Failed, format!("{error:#}")),
            None => (Showing::Failed, interruption.clone().unwrap_or_default()),
        };
        Trial { brake, result, detail }
    };
    let trials: Vec<_> = Brake::iter().map(trial).collect();
    scratch::record(site, &trials).await?;
    Ok(trials)
}

/// This one is tried on the real schema, in a transaction that is taken back: that is the wall which must stand.
async fn skipped_state(real: &Site, scratch: &Site) -> Seen {
    let mut conn = real.conn().await?;
    for state in ["verified", "published"] {
        ensure!(drills::refuses_to_skip_to(&mut conn, state).await?, "Postgres let an unchecked draft become {state}");
    }
    let as_shipped = drills::edges(&mut *scratch.conn().await?).await?;
    ensure!(drills::edges(&mut conn).await? == as_shipped, "the machine's edges have been changed");
    Ok(Observation::Held("Postgres refused hand-typed SQL".into()))
}

/// Serves `routes` on a free loopback port while `work`, which is given the URL, runs.
async fn serving<T>(routes: Router, work: impl AsyncFnOnce(String) -> Result<T>) -> Result<T> {
    let listener = Listener::bind(&Address::loopback(0)).await?;
    let url = listener.address.to_string();
    tokio::select! {
        done = work(url) => done,
        Err(error) = listener.serve(routes) => Err(error),
    }
}
