//! Finds a call its place under a task's caps.

use anyhow::Result;
use tokio::sync::{Mutex, watch};

use super::line::Line;
use crate::domain::spend::Measure;
use crate::domain::spend::request::Bound;
use crate::pipeline::Site;
use crate::pipeline::spend::{self, Booking, Call, Shortfall};

/// An answer limited to fewer tokens is not worth its input.
const SHORTEST_ANSWER: u64 = 256;

/// One task's calls in this process.
#[derive(Default)]
pub struct Budget {
    /// Held by the call that is being booked.
    queue: Mutex<()>,
    unsettled: watch::Sender<usize>,
}

/// The limit on a call's output tokens.
#[derive(Clone, Copy, Debug)]
pub enum Limit {
    /// The request's own, or the assumed one where nothing is capped.
    Given(u64),
    /// The gateway's, which it may lower to fit.
    Imposed(u64),
}

/// Counts a call as unsettled for as long as it lives.
pub struct Unsettled(watch::Sender<usize>);

impl Drop for Unsettled {
    fn drop(&mut self) {
        self.0.send_modify(|calls| *calls -= 1);
    }
}

pub struct Booked {
    pub booking: Booking,
    pub limit: Limit,
    pub unsettled: Unsettled,
}

impl Budget {
    /// Reservations are far larger than what calls use, so one that does not fit waits for those in flight.
    pub async fn book(
        &self,
        site: &Site,
        line: &Line,
        call: &Call,
        bound: Bound,
        mut limit: Limit,
    ) -> Result<Result<Booked, Shortfall>> {
        let _turn = self.queue.lock().await;
        let mut settlements = self.unsettled.subscribe();
        loop {
            let others = *settlements.borrow_and_update();
            let (Limit::Given(tokens) | Limit::Imposed(tokens)) = limit;
            let reserved = spend::reserve(site, &mut *line.hold(site).await?, call, bound.usage(tokens)).await?;
            let shortfall = match reserved {
                Ok(booking) => {
                    self.unsettled.send_modify(|calls| *calls += 1);
                    return Ok(Ok(Booked { booking, limit, unsettled: Unsettled(self.unsettled.clone()) }));
                }
                Err(shortfall) => shortfall,
            };
            if others > 0 && shortfall.excess.measure != Measure::Calls {
                settlements.changed().await?;
                continue;
            }
            let fits = |tokens| shortfall.has_room_for(spend::amount(site, call, &bound.usage(tokens)));
            if matches!(limit, Limit::Given(_)) || tokens <= SHORTEST_ANSWER || !fits(SHORTEST_ANSWER) {
                return Ok(Err(shortfall));
            }
            limit = Limit::Imposed(largest(SHORTEST_ANSWER, tokens, fits));
        }
    }

    /// Waits until every call that was booked has been settled.
    pub async fn settled(&self) {
        let _ = self.unsettled.subscribe().wait_for(|calls| *calls == 0).await;
    }
}

/// The largest number that `fits`, given that `low` does and `high` does not.
fn largest(mut low: u64, mut high: u64, fits: impl Fn(u64) -> bool) -> u64 {
    while high - low > 1 {
        let middle = low.midpoint(high);
        *(if fits(middle) { &mut low } else { &mut high }) = middle;
    }
    low
}
