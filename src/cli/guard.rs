//! `copydesk guard`.

use anyhow::Result;

use super::Context;
use super::output::Exit;

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args, _: &Context) -> Result<Exit> {
    anyhow::bail!("this command is not built yet")
}
