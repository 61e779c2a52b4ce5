//! The rules, as pure functions: no async, database, network, files, environment or clock.

pub mod article;
pub mod authorship;
pub mod check;
pub mod figure;
pub mod finding;
pub mod guard;
pub mod page;
pub mod source;
pub mod span;
pub mod spend;
pub mod stop;
