//! The rules, as pure functions: no async, database, network, files, environment or clock.

pub mod admission;
pub mod article;
pub mod authorship;
pub mod calendar;
pub mod check;
pub mod delivery;
pub mod drill;
mod element;
pub mod figure;
pub mod finding;
pub mod forem;
pub mod grant;
pub mod guard;
pub mod language;
pub mod lifecycle;
pub mod live;
pub mod message;
pub mod page;
pub mod quota;
pub mod release;
pub mod sitemap;
pub mod source;
pub mod span;
pub mod spend;
pub mod stop;
