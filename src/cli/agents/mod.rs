//! The commands for agents.

mod lock;
mod run;
mod serve;
mod token;

use std::ffi::OsString;

use anyhow::Result;

use super::Context;
use super::output::{Exit, Format};
use crate::agent::process::Invocation;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Run an agent behind the gate, the model gateway and its task's caps
    Run(run::Args),
    /// Offer the gateway to agents that have their own scheduler
    Serve(serve::Args),
    /// Create, list or revoke the tokens of agents and people
    #[command(subcommand)]
    Token(token::Command),
    /// Run a script under a lock that expires by itself
    Lock(lock::Args),
}

pub async fn run(command: Command, context: &Context) -> Result<Exit> {
    match command {
        Command::Run(args) => run::run(args, context).await,
        Command::Serve(args) => serve::run(args, context).await,
        Command::Token(command) => token::run(command, context).await,
        Command::Lock(args) => lock::run(args, context).await,
    }
}

/// The words after `--`.
#[derive(clap::Args)]
struct CommandLine {
    /// The program and its arguments
    #[arg(last = true, required = true, value_name = "COMMAND")]
    words: Vec<OsString>,
}

impl CommandLine {
    fn invocation(mut self, context: &Context) -> Invocation {
        let program = self.words.remove(0);
        Invocation { program, arguments: self.words, keep_stdout_clear: context.out.format == Format::Json }
    }
}
