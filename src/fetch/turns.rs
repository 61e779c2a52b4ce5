//! Takes turns at each host, and stops asking one that has stopped answering.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;
use tokio::sync::{Semaphore, SemaphorePermit};
use url::{Origin, Url};

/// As many as a browser opens.
const PER_HOST: usize = 6;

/// After this many time-outs or rate limits in a row, a thousand more links would only cost the night.
const PATIENCE: u32 = 12;

#[derive(Default)]
pub struct Hosts(Mutex<FxHashMap<Origin, Arc<Host>>>);

pub struct Host {
    turns: Semaphore,
    stalls_in_a_row: AtomicU32,
}

impl Hosts {
    pub fn of(&self, url: &Url) -> Arc<Host> {
        let new = || Arc::new(Host { turns: Semaphore::new(PER_HOST), stalls_in_a_row: AtomicU32::new(0) });
        self.0.lock().expect("no holder panics").entry(url.origin()).or_insert_with(new).clone()
    }
}

impl Host {
    /// Waits for a turn. There is none at a host that was given up on.
    pub async fn turn(&self) -> Option<SemaphorePermit<'_>> {
        self.turns.acquire().await.ok()
    }

    pub fn record(&self, stalled: bool) {
        if !stalled {
            self.stalls_in_a_row.store(0, Ordering::Relaxed);
        } else if self.stalls_in_a_row.fetch_add(1, Ordering::Relaxed) + 1 >= PATIENCE {
            self.turns.close();
        }
    }
}
