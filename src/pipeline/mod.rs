//! Load, decide, commit. Only this module opens transactions.

pub mod authorship;
pub mod examine;
