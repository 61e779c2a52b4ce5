//! A database connection kept for admitting calls. The pool tests each one that it lends, which doubles the round trips.

use anyhow::Result;
use sqlx::PgConnection;
use tokio::sync::{MappedMutexGuard, Mutex, MutexGuard};

use crate::pipeline::Site;

#[derive(Default)]
pub struct Line(Mutex<Option<PgConnection>>);

impl Line {
    /// It may have died since it was last used.
    pub async fn hold(&self, site: &Site) -> Result<MappedMutexGuard<'_, PgConnection>> {
        let mut line = self.0.lock().await;
        if line.is_none() {
            *line = Some(site.conn().await?.detach());
        }
        Ok(MutexGuard::map(line, |line| line.as_mut().expect("it was just connected")))
    }

    /// Makes the next holder connect afresh.
    pub async fn hang_up(&self) {
        *self.0.lock().await = None;
    }
}
