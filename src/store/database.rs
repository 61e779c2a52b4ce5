//! Connects to the site's database and brings its schema up to date.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use sqlx::pool::PoolConnection;
use sqlx::postgres::PgPoolOptions;
use sqlx::{Connection, Executor, PgConnection, PgPool, Postgres};
use tokio::time::timeout;

use super::MIGRATOR;
use super::address::Address;
use super::cluster::Cluster;
use crate::config::Settings;
use crate::domain::stop::Stop;

pub const URL_VARIABLE: &str = "COPYDESK_DATABASE_URL";

/// Every query here has an index. Left free, the planner keeps the scan that it chose while a table was still empty,
/// and the first large batch takes quadratic time.
const SESSION: &str = "SET enable_seqscan = off; SET jit = off";

/// Which server holds the site.
#[derive(Clone, Debug)]
pub enum Server {
    Private(Cluster),
    Outside(Box<Address>),
}

impl Server {
    /// The server that the environment names, else the site's own.
    pub fn of(settings: &Arc<Settings>) -> Result<Self, Stop> {
        match std::env::var(URL_VARIABLE) {
            Ok(url) if !url.is_empty() => Self::at(&url),
            _ => Ok(Self::Private(Cluster::of(settings))),
        }
    }

    pub fn at(url: &str) -> Result<Self, Stop> {
        // The URL holds a password, so no message repeats it.
        let unreadable =
            || Stop::Usage(format!("{URL_VARIABLE} must look like postgres://USER:PASSWORD@HOST/DATABASE"));
        Ok(Self::Outside(Box::new(Address::parse(url).ok_or_else(unreadable)?)))
    }

    /// Where the server listens. A private cluster is made first if there is none.
    async fn address(&self) -> Result<Address> {
        match self {
            Self::Outside(address) => Ok(address.as_ref().clone()),
            Self::Private(cluster) => match cluster.address()? {
                Some(address) => Ok(address),
                None => cluster.start().await,
            },
        }
    }
}

#[derive(Clone, Debug)]
pub struct Database {
    pub pool: PgPool,
    pub address: Address,
    pub server: Server,
}

impl Database {
    pub async fn open(server: Server) -> Result<Self> {
        let database = Self::unmigrated(server).await?;
        let mut conn = database.acquire().await?;
        migrate(&mut conn).await?;
        // Dropping hands it back later, and the next query would open a second one meanwhile.
        conn.return_to_pool().await;
        Ok(database)
    }

    /// The database as it is, which may be empty.
    pub async fn unmigrated(server: Server) -> Result<Self> {
        let address = server.address().await?;
        let pool = PgPoolOptions::new()
            .max_connections(8)
            .after_connect(|conn, _| Box::pin(async move { conn.execute(SESSION).await.map(drop) }))
            .connect_lazy_with(address.options.clone());
        Ok(Self { pool, address, server })
    }

    /// A connection, after starting the private cluster if that is what it takes.
    pub async fn acquire(&self) -> Result<PoolConnection<Postgres>> {
        // The pool keeps quiet about a refused connection, and tries again until it times out.
        if let Ok(Ok(conn)) = timeout(Duration::from_millis(500), self.pool.acquire()).await {
            return Ok(conn);
        }
        match &self.server {
            Server::Private(cluster) => drop(cluster.start().await?),
            Server::Outside(_) => self.connect_apart().await?.close().await?,
        }
        self.pool.acquire().await.context("cannot connect to the database")
    }

    /// A connection that ends when it is dropped.
    pub async fn connect_apart(&self) -> Result<PgConnection> {
        let connecting = timeout(Duration::from_secs(30), PgConnection::connect_with(&self.address.options));
        async { anyhow::Ok(connecting.await??) }.await.context("cannot connect to the database")
    }
}

/// One query where there is nothing to do, which is nearly always.
async fn migrate(conn: &mut PgConnection) -> Result<()> {
    let applied: Vec<Vec<u8>> = sqlx::query_scalar("SELECT checksum FROM _sqlx_migrations ORDER BY version")
        .fetch_all(&mut *conn)
        .await
        .unwrap_or_default();
    if applied.iter().map(Vec::as_slice).eq(MIGRATOR.iter().map(|migration| &*migration.checksum)) {
        return Ok(());
    }
    MIGRATOR.run(conn).await.context("cannot bring the database's schema up to date; was it made by a newer copydesk?")
}
