//! A publication pipeline for articles written by AI agents.
//!
//! A module imports only from those to its right, and a test keeps it so:
//!
//! ```text
//! cli → agent → server → view → pipeline → { store, fetch, publish, notify, drafts, sandbox } → { config, clock, http } → domain
//! ```

pub mod agent;
pub mod cli;
pub mod clock;
pub mod config;
pub mod domain;
pub mod drafts;
pub mod fetch;
pub mod http;
pub mod notify;
pub mod pipeline;
pub mod publish;
pub mod sandbox;
pub mod server;
pub mod store;
pub mod view;
