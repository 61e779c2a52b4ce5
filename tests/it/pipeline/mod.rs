//! The state machine, and everything that drives it.

mod acts;
mod approval;
mod batches;
mod cluster;
mod folders;
mod holds;
mod leases;
mod machine;
mod quota;
mod rules;
mod schedule;
mod submission;
