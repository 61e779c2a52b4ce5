//! The integration tests: one binary, a file for each behaviour.

mod agents;
mod authorship;
mod figures;
mod guard;
mod sites;
mod text;
