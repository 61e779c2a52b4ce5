//! All the SQL. Functions take a connection; the caller owns the transaction.

pub mod address;
pub mod authorship;
pub mod backup;
pub mod batches;
pub mod cluster;
pub mod column;
pub mod database;
pub mod deliveries;
pub mod drills;
pub mod filings;
pub mod history;
pub mod leases;
pub mod messages;
pub mod pages;
pub mod programs;
pub mod results;
pub mod reviews;
pub mod revisions;
pub mod runs;
pub mod site;
pub mod slots;
pub mod snapshots;
pub mod spend;
pub mod standings;
pub mod tokens;

pub static MIGRATOR: sqlx::migrate::Migrator = sqlx::migrate!();
