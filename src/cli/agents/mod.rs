//! The commands for agents.

mod lock;
mod mcp;
mod run;
mod serve;
mod token;

use std::ffi::OsString;

use anyhow::Result;

use super::Context;
use super::output::{Exit, Format};
use crate::agent::process::Invocation;
use crate::sandbox;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Run an agent in a sandbox, behind the gate, the model gateway and its task's caps
    Run(run::Args),
    /// Offer the desk, and the gateway and MCP to agents that have their own scheduler
    Serve(serve::Args),
    /// Offer the MCP tools on standard input and output, with the token in COPYDESK_TOKEN
    Mcp(mcp::Args),
    /// Create, list or revoke the tokens of agents and people
    #[command(subcommand)]
    Token(token::Command),
    /// Run a script under a lock that expires by itself
    Lock(lock::Args),
    #[command(name = sandbox::SUBCOMMAND, hide = true)]
    InsideSandbox {
        #[arg(long)]
        forward: bool,
        #[arg(last = true)]
        agent: Vec<OsString>,
    },
}

pub async fn run(command: Command, context: &Context) -> Result<Exit> {
    match command {
        Command::Run(args) => run::run(args, context).await,
        Command::Serve(args) => serve::run(args, context).await,
        Command::Token(command) => token::run(command, context).await,
        Command::Lock(args) => lock::run(args, context).await,
        Command::Mcp(args) => mcp::run(args).await,
        Command::InsideSandbox { forward, agent } => Ok(Exit::Code(sandbox::inside::run(&agent, forward).await?)),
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
