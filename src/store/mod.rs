//! All the SQL. Functions take a connection; the caller owns the transaction.

pub mod authorship;
