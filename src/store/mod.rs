//! All the SQL. Functions take a connection; the caller owns the transaction.

pub mod authorship;
pub mod leases;
pub mod runs;
pub mod spend;
pub mod tokens;

pub static MIGRATOR: sqlx::migrate::Migrator = sqlx::migrate!();
