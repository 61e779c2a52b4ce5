//! `copydesk lock`.

use std::time::Duration;

use anyhow::Result;
use humantime::{format_duration, parse_duration};

use super::CommandLine;
use crate::agent::lock;
use crate::agent::process::{Ending, exit_code};
use crate::cli::Context;
use crate::cli::output::{Exit, Format};
use crate::domain::stop::Stop;

#[derive(clap::Args)]
pub struct Args {
    /// Any name. A task's name is the lock that `run` takes
    name: String,
    /// End the command, and all that it started, after this long
    #[arg(long, value_name = "TIME", default_value = "1h", value_parser = parse_duration)]
    time_limit: Duration,
    /// Give up, with exit code 3, if the lock is not free within this time
    #[arg(long, value_name = "TIME", default_value = "1h", value_parser = parse_duration)]
    wait: Duration,
    #[command(flatten)]
    command: CommandLine,
}

pub async fn run(Args { name, time_limit, wait, command }: Args, context: &Context) -> Result<Exit> {
    let site = context.site().await?;
    let why = match lock::with(&site, &name, &command.invocation(context), time_limit, wait).await? {
        Ending::Exited(status) => {
            let code = exit_code(status);
            if context.out.format == Format::Json {
                context.out.emit(&serde_json::json!({ "lock": name, "exit_code": code }), String::new);
            }
            return Ok(Exit::Code(code));
        }
        Ending::TimedOut => format!("it held the lock `{name}` for its limit of {}", format_duration(time_limit)),
        Ending::Interrupted | Ending::Stopped => "copydesk was told to stop".to_owned(),
    };
    Err(Stop::Refused(format!("the command was ended: {why}")).into())
}
