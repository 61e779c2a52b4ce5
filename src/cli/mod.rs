//! The command line: arguments in, text or JSON and an exit code out. No rules and no SQL.

mod agents;
mod check;
mod diagnostics;
mod guard;
mod init;
mod output;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context as _, Result};
use clap::{Parser, Subcommand};

use self::output::{Exit, Format, Output};

#[derive(Parser)]
#[command(version, about)]
struct Cli {
    /// Run as if started in this folder
    #[arg(short = 'C', long, global = true, value_name = "FOLDER", help_heading = "Global options")]
    site: Option<PathBuf>,
    /// `json` prints one object a line, and nothing else, on standard output
    #[arg(long, global = true, value_enum, default_value_t, help_heading = "Global options")]
    format: Format,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Write a commented site, fitted to the generator found here
    Init(init::Args),
    /// Run the text checks on files or folders, with no database
    Check(check::Args),
    /// Judge a shell command before an agent runs it
    Guard(guard::Args),
    #[command(flatten)]
    Agents(agents::Command),
}

/// What every command is given.
struct Context {
    /// The absolute working folder.
    folder: PathBuf,
    out: Output,
}

pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let out = Output::new(cli.format);
    run(cli, out).unwrap_or_else(|error| out.fail(&error)).into()
}

fn run(cli: Cli, out: Output) -> Result<Exit> {
    if let Some(folder) = &cli.site {
        std::env::set_current_dir(folder).with_context(|| format!("cannot enter {}", folder.display()))?;
    }
    let context = Context { folder: std::env::current_dir()?, out };
    let runtime = tokio::runtime::Builder::new_multi_thread().enable_all().build()?;
    runtime.block_on(async {
        match cli.command {
            Command::Init(args) => init::run(args, &context),
            Command::Check(args) => check::run(args, &context).await,
            Command::Guard(args) => guard::run(args, &context),
            Command::Agents(command) => agents::run(command, &context).await,
        }
    })
}
