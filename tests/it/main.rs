//! The integration tests: one binary, a file for each behaviour.

mod agents;
mod authorship;
mod boundary;
mod faults;
mod figures;
mod guard;
pub mod harness;
mod layers;
mod manual;
mod pipeline;
mod publishing;
mod sites;
mod text;
mod watch;
