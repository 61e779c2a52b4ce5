//! Tests with outside programs. `make test-outside` installs them first.

mod agents;
mod boundary;
#[path = "../it/harness/mod.rs"]
pub mod harness;
mod sites;
mod watch;
