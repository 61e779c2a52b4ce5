//! `copydesk guard`.

use std::io::{Read, Write};
use std::time::Duration;

use anyhow::Result;
use serde_json::{Value, json};

use super::Context;
use super::output::{Exit, Format, printable};
use crate::config::Settings;
use crate::domain::guard::{self, Denial};

/// The only exit code that makes Claude Code block a call. Any other failure would let the command run.
const DENIED: Exit = Exit::Code(2);

/// A hook that times out lets the command run, so the guard gives up first.
const TIME_LIMIT: Duration = Duration::from_secs(5);

/// The parser recurses once for each bracket, and a stack overflow cannot be caught.
const STACK_BYTES: usize = 512 << 20;

/// A hook's event also carries whole files, for tools that write them.
const MAX_EVENT_BYTES: u64 = 64 << 20;

#[derive(clap::Args)]
pub struct Args {
    /// The command, as one argument [default: standard input, as text or as a PreToolUse hook's JSON]
    command: Option<String>,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let (sender, answer) = std::sync::mpsc::channel();
    let folder = context.folder.clone();
    let judging = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        let _ = sender.send(command(args).and_then(|command| {
            let Some(command) = command else { return Ok(()) };
            let settings = Settings::find_or_default(&folder).map_err(|error| broken(format!("{error:#}")))?;
            guard::judge(&command, &settings.guard)
        }));
    });
    let verdict = judging.map_err(broken).and_then(|_| answer.recv_timeout(TIME_LIMIT).map_err(broken)?);
    if context.out.format == Format::Json {
        let denial = verdict.as_ref().err();
        let (rule, reason) = (denial.map(|it| it.rule), denial.map(|it| &it.reason));
        context.out.emit(&json!({ "allowed": verdict.is_ok(), "rule": rule, "reason": reason }), String::new);
    }
    // Silence leaves the caller's own permission rules in force, where an explicit "allow" would skip them.
    let Err(denial) = verdict else { return Ok(Exit::Done) };
    let _ = writeln!(std::io::stderr(), "denied by copydesk guard: {}", printable(&denial.reason));
    Ok(DENIED)
}

/// The command to judge; none if the event is about a tool that runs no command.
fn command(args: Args) -> Result<Option<String>, Denial> {
    let mut input = args.command.clone().unwrap_or_default();
    if args.command.is_none() {
        std::io::stdin().take(MAX_EVENT_BYTES).read_to_string(&mut input).map_err(broken)?;
    }
    let input = input.trim_start_matches('\u{feff}').trim();
    if input.is_empty() {
        return Err(broken("it was given no command"));
    }
    if !input.strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with(['"', '}'])) {
        return Ok(Some(input.replace("\r\n", "\n")));
    }
    let event: Value =
        serde_json::from_str(input).map_err(|error| broken(format!("the event is not JSON: {error}")))?;
    match (&event["tool_input"]["command"], event["tool_name"].as_str()) {
        (Value::String(command), _) => Ok(Some(command.clone())),
        (Value::Null, Some(tool)) if tool != "Bash" => Ok(None),
        _ => Err(broken("the event has no text in `tool_input.command`")),
    }
}

fn broken(why: impl std::fmt::Display) -> Denial {
    Denial { rule: guard::Rule::Unreadable, reason: format!("the guard could not judge this command: {why}") }
}
