//! Leases, for workers, tasks and `lock`. One ends when its term does, or at once when its holder dies.

use std::time::Duration;

use anyhow::Result;
use sqlx::{Connection, PgConnection};

use super::Site;
use crate::store::leases;
pub use crate::store::leases::Held;

/// A database session that can hold leases. Dropping it lets them all lapse.
pub struct Holder {
    pub id: i64,
    conn: PgConnection,
    description: String,
}

impl Holder {
    pub async fn new(site: &Site) -> Result<Self> {
        let id = getrandom::u64()?.cast_signed();
        let mut conn = site.database.connect_apart().await?;
        leases::become_holder(&mut conn, id).await?;
        let host = rustix::system::uname();
        let description = format!("process {} on {}", std::process::id(), host.nodename().to_string_lossy());
        Ok(Self { id, conn, description })
    }

    /// Takes the lease if it is free, or extends it if it is this holder's already.
    pub async fn take(&mut self, name: &str, term: Duration) -> Result<bool> {
        leases::take(&mut self.conn, name, self.id, &self.description, term).await
    }

    /// Like [`Holder::take`], but waits up to `patience` for the lease to come free.
    pub async fn wait_for(&mut self, name: &str, term: Duration, patience: Duration) -> Result<bool> {
        let deadline = tokio::time::Instant::now() + patience;
        let mut pause = Duration::from_millis(10);
        while !self.take(name, term).await? {
            if tokio::time::Instant::now() >= deadline {
                return Ok(false);
            }
            tokio::time::sleep(pause).await;
            pause = (pause * 2).min(Duration::from_millis(500));
        }
        Ok(true)
    }

    /// Gives up every lease, and stays able to take more.
    pub async fn release(&mut self) -> Result<()> {
        leases::release_all(&mut self.conn, self.id).await
    }

    pub async fn close(mut self) -> Result<()> {
        self.release().await?;
        Ok(self.conn.close().await?)
    }
}

/// Who has the lease now, if anyone.
pub async fn current(site: &Site, name: &str) -> Result<Option<Held>> {
    leases::current(&mut *site.conn().await?, name).await
}
