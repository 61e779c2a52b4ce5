//! Load, decide, commit. Only this module opens transactions.

pub mod authorship;
pub mod examine;
pub mod init;
pub mod runs;
pub mod spend;
pub mod tokens;
