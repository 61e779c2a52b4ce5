//! The command line: arguments in, text or JSON and an exit code out. No rules and no SQL.

mod agents;
mod batch;
mod check;
mod database;
mod diagnostics;
mod drill;
mod guard;
mod help;
mod init;
mod inspect;
mod output;
mod review;
mod show;
mod status;
mod submit;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{FromArgMatches, Parser, Subcommand};

use self::output::{Exit, Format, Output};
use crate::clock::Clock;
use crate::config::{FILE_NAME, Settings};
use crate::domain::stop::Stop;
use crate::fetch::pdf;
use crate::pipeline::Site;

#[derive(Parser)]
#[command(version, about)]
struct Cli {
    /// Run as if started in this folder
    #[arg(short = 'C', long, global = true, value_name = "FOLDER", help_heading = "Global options")]
    site: Option<PathBuf>,
    /// `json` prints one object a line, and nothing else; `github` is for `check`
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
    /// Store drafts, with the evidence of who wrote them
    Submit(submit::Args),
    /// Say why an article is where it is, and what would move it
    Show(show::Args),
    /// Say whether the site is well, and how to mend it if not
    Status,
    /// Provoke each fault, to see that every brake still brakes
    Drill,
    /// Judge a shell command before an agent runs it
    Guard(guard::Args),
    /// Look after the database
    #[command(subcommand)]
    Db(database::Command),
    #[command(name = pdf::SUBCOMMAND, hide = true)]
    ReadPdf,
    #[command(flatten)]
    Batch(batch::Command),
    #[command(flatten)]
    Inspect(inspect::Command),
    #[command(flatten)]
    Review(review::Command),
    #[command(flatten)]
    Agents(agents::Command),
    #[command(flatten)]
    Help(help::Command),
}

/// What every command is given.
struct Context {
    /// The absolute working folder.
    folder: PathBuf,
    out: Output,
}

impl Context {
    /// The settings here or in a folder above.
    fn settings(&self) -> Result<Settings> {
        let missing = || Stop::Usage(format!("there is no {FILE_NAME} here or above; `copydesk init` writes one"));
        Ok(Settings::find(&self.folder)?.ok_or_else(missing)?)
    }

    async fn site(&self) -> Result<Site> {
        Site::open(self.settings()?, Clock::system()).await
    }
}

/// Who is at the keyboard, for the history.
#[derive(clap::Args)]
struct Actor {
    /// Your name, for the history [default: your account's]
    #[arg(long = "as", value_name = "NAME", env = "COPYDESK_ACTOR", hide_env_values = true)]
    actor: Option<String>,
}

impl Actor {
    fn name(&self) -> String {
        let from_login = ["SUDO_USER", "USER", "LOGNAME"].into_iter().filter_map(|name| std::env::var(name).ok());
        let mut names = self.actor.clone().into_iter().chain(from_login);
        names
            .find(|name| !name.trim().is_empty())
            .unwrap_or_else(|| format!("uid {}", rustix::process::getuid().as_raw()))
    }
}

pub fn main() -> ExitCode {
    let cli = match help::command().try_get_matches().and_then(|matches| Cli::from_arg_matches(&matches)) {
        Ok(cli) => cli,
        Err(error) if error.use_stderr() && asks_for_json() => {
            let usage = Stop::Usage(error.to_string().trim_start_matches("error: ").trim().into());
            return Output::new(Format::Json).fail(&usage.into()).into();
        }
        Err(error) => error.exit(),
    };
    let out = Output::new(cli.format);
    // The panic has been printed by now. What is left is to exit as broken, which scripts rely on.
    let ran = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| run(cli, out)));
    ran.map_or(Exit::Broken, |ran| ran.unwrap_or_else(|error| out.fail(&error))).into()
}

/// For arguments that do not parse.
fn asks_for_json() -> bool {
    let words: Vec<_> = std::env::args_os().take_while(|word| word != "--").collect();
    words.iter().any(|word| word == "--format=json") || words.windows(2).any(|pair| pair == ["--format", "json"])
}

fn run(cli: Cli, out: Output) -> Result<Exit> {
    if let Some(folder) = &cli.site {
        std::env::set_current_dir(folder)
            .map_err(|error| Stop::Usage(format!("cannot enter {}: {error}", folder.display())))?;
    }
    let context = &Context { folder: std::env::current_dir()?, out };
    let runtime = tokio::runtime::Builder::new_multi_thread().enable_all().build()?;
    let exit = runtime.block_on(async {
        match cli.command {
            Command::Init(args) => init::run(args, context),
            Command::Check(args) => check::run(args, context).await,
            Command::Submit(args) => submit::run(args, context).await,
            Command::Show(args) => show::run(args, context).await,
            Command::Status => status::run(context).await,
            Command::Drill => drill::run(context).await,
            Command::Guard(args) => guard::run(args, context),
            Command::Db(command) => database::run(command, context).await,
            Command::ReadPdf => pdf::read_standard_input().map(|()| Exit::Done),
            Command::Batch(command) => batch::run(command, context).await,
            Command::Inspect(command) => inspect::run(command, context).await,
            Command::Review(command) => review::run(command, context).await,
            Command::Agents(command) => agents::run(command, context).await,
            Command::Help(command) => help::run(command, out),
        }
    });
    // A name look-up that was given up on may still be blocking a thread.
    runtime.shutdown_background();
    exit
}
