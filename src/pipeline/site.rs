//! An open site: its settings, its clock and its database.

use std::fs::File;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use chrono::{DateTime, TimeDelta, Utc};
use sqlx::pool::PoolConnection;
use sqlx::{PgConnection, PgPool, Postgres, Transaction};

use crate::clock::Clock;
use crate::config::Settings;
use crate::domain::calendar::Calendar;
use crate::domain::quota::QuotaRules;
use crate::domain::stop::Stop;
use crate::publish::{self, Outlet};
use crate::store::database::Database;
pub use crate::store::database::Server;
use crate::store::history::Act;
use crate::store::{self, history};

/// The actor of every move that no person asked for.
pub const PIPELINE: &str = "copydesk";

/// Hosts that share a database may disagree by this much. Beyond it, a clock is wrong.
const CLOCK_TOLERANCE: TimeDelta = TimeDelta::minutes(10);

#[derive(Clone, Debug)]
pub struct Site {
    pub settings: Arc<Settings>,
    pub clock: Clock,
    pub calendar: Calendar,
    pub quota: QuotaRules,
    pub pool: PgPool,
    pub(super) database: Database,
}

impl Site {
    /// Opens the site on the server that the environment names, else on its own.
    pub async fn open(settings: Settings, clock: Clock) -> Result<Self> {
        let server = Server::of(&Arc::new(settings.clone()))?;
        Self::open_on(server, settings, clock).await
    }

    pub async fn open_on(server: Server, settings: Settings, clock: Clock) -> Result<Self> {
        let (quota, timezone) = settings.for_publishing()?;
        let database = Database::open(server).await?;
        let pool = database.pool.clone();
        Ok(Self { settings: Arc::new(settings), clock, calendar: Calendar(timezone), quota, pool, database })
    }

    /// The site under its settings as they are now. A server that kept the old ones would publish by a limit that is gone.
    pub fn reloaded(&self) -> Result<Self> {
        let root = &self.settings.root;
        let settings =
            Settings::find(root)?.filter(|settings| settings.root == *root).context("the settings are gone")?;
        Ok(self.under(Arc::new(settings))?)
    }

    pub(super) fn under(&self, settings: Arc<Settings>) -> Result<Self, Stop> {
        let (quota, timezone) = settings.for_publishing()?;
        Ok(Self { settings, quota, calendar: Calendar(timezone), ..self.clone() })
    }

    /// A connection, for reading and for writes that change no state.
    pub async fn conn(&self) -> Result<PoolConnection<Postgres>> {
        self.database.acquire().await
    }

    /// Waits for the turn to change states. Nothing slow may happen before [`Turn::commit`], least of all the network.
    pub async fn turn(&self) -> Result<Turn> {
        let mut tx = Transaction::begin(self.conn().await?, None).await?;
        self.compare_clocks(&mut tx).await?;
        let last_seen = store::site::lock(&mut tx).await?.last_seen_at;
        // Read after the wait, or a turn that began on Sunday could count a week that has ended.
        let now = self.clock.now();
        if let Some(last_seen) = last_seen.filter(|last_seen| *last_seen - now > CLOCK_TOLERANCE) {
            bail!(
                "the clock reads {}, but this site has already acted at {}; nothing was changed. Set the clock or, \
                 if it was wrong then and is right now, run `copydesk db trust-clock`",
                self.calendar.show(now),
                self.calendar.show(last_seen)
            );
        }
        let now = last_seen.map_or(now, |last_seen| now.max(last_seen));
        store::site::see(&mut tx, now).await?;
        Ok(Turn { tx, now })
    }

    pub(super) fn outlets(&self) -> Vec<Outlet> {
        publish::outlets(&self.settings)
    }

    /// Waits for, and returns, a lock that the processes on this host share. It ends when the file is dropped.
    pub(super) async fn lock_file(&self, name: &str) -> Result<File> {
        let settings = self.settings.clone();
        let name = name.to_owned();
        tokio::task::spawn_blocking(move || settings.lock_file(&name)).await?
    }

    /// Under a generator or in a repository, a misplaced folder would put unchecked text or secrets on the web.
    pub(super) fn ensure_nothing_is_exposed(&self) -> Result<()> {
        let exposed = self.settings.site.exposure(&self.settings)?;
        if !exposed.is_empty() {
            bail!(Stop::Usage(exposed.join("\n")));
        }
        Ok(())
    }

    /// Accepts the present time although the history is ahead of it.
    pub async fn trust_clock(&self, actor: &str) -> Result<()> {
        let mut tx = Transaction::begin(self.conn().await?, None).await?;
        let now = self.clock.now();
        store::site::see(&mut tx, now).await?;
        history::log(&mut tx, Act { kind: "trust-clock", slug: None, detail: None, actor, reason: None }, now).await?;
        Ok(tx.commit().await?)
    }

    /// A clock that has jumped ahead would open next week's quota. Only a second clock can show that.
    async fn compare_clocks(&self, conn: &mut PgConnection) -> Result<()> {
        if self.clock.is_system() && matches!(self.database.server, Server::Outside(_)) {
            let theirs = store::site::server_time(conn).await?;
            let ours = self.clock.now();
            if (ours - theirs).abs() > CLOCK_TOLERANCE {
                let (ours, theirs) = (self.calendar.show(ours), self.calendar.show(theirs));
                bail!("this machine's clock reads {ours} and the database server's {theirs}; set the wrong one");
            }
        }
        Ok(())
    }
}

/// A transaction during which nobody else changes a state.
pub struct Turn {
    tx: Transaction<'static, Postgres>,
    pub now: DateTime<Utc>,
}

impl Turn {
    pub async fn commit(self) -> Result<()> {
        Ok(self.tx.commit().await?)
    }
}

impl Deref for Turn {
    type Target = PgConnection;

    fn deref(&self) -> &PgConnection {
        &self.tx
    }
}

impl DerefMut for Turn {
    fn deref_mut(&mut self) -> &mut PgConnection {
        &mut self.tx
    }
}
