//! The commands for agents.

use anyhow::Result;

use super::Context;
use super::output::Exit;

#[derive(clap::Subcommand)]
pub enum Command {}

pub async fn run(command: Command, _: &Context) -> Result<Exit> {
    match command {}
}
