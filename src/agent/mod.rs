//! Runs other programs under copydesk's rules: an agent behind the gateway, or a script under a lock.

pub mod drill;
mod environment;
pub mod lock;
pub mod process;
pub mod run;
