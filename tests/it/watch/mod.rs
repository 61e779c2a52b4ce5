//! The desk, the digest, `status` and the drill.

mod access;
mod desk;
mod digest;
mod drill;
mod status;
