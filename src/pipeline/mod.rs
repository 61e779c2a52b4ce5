//! Load, decide, commit. Only this module opens transactions.

pub mod authorship;
mod chunk;
pub mod examine;
pub mod gate;
pub mod init;
pub mod lease;
pub mod runs;
mod site;
pub mod spend;
pub mod submit;
pub mod tokens;

pub use self::site::{PIPELINE, Server, Site, Turn};
