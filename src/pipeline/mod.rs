//! Load, decide, commit. Every change of state is committed here.

pub mod advance;
pub mod authorship;
mod chunk;
pub mod database;
pub mod delivery;
pub mod edit;
pub mod examine;
pub mod gate;
pub mod health;
pub mod import;
pub mod inbox;
pub mod init;
pub mod lease;
mod messages;
pub mod nightly;
pub mod progress;
mod quarantine;
pub mod review;
pub mod runs;
pub mod scratch;
mod site;
pub mod sitemap;
pub mod spend;
pub mod submit;
pub mod tokens;

pub use self::site::{PIPELINE, Server, Site, Turn};
use crate::domain::stop::Stop;

pub fn no_such_slug(slug: &str) -> Stop {
    Stop::Usage(format!("there is no article `{slug}`; `copydesk list` shows those there are"))
}
