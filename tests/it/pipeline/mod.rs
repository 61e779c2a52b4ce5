//! The state machine, and everything that drives it.

mod approval;
mod cluster;
mod holds;
mod machine;
mod quota;
mod submission;
