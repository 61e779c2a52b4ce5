//! `copydesk run`.

use anyhow::Result;
use serde::Serialize;

use super::CommandLine;
use crate::agent;
use crate::cli::Context;
use crate::cli::output::{Exit, Output, printable};
use crate::pipeline::runs::{Outcome, Report, Run};
use crate::pipeline::submit::{Receipt, Stored};

#[derive(clap::Args)]
pub struct Args {
    /// A task from the settings
    task: String,
    #[command(flatten)]
    command: CommandLine,
}

#[derive(Serialize)]
struct View<'a> {
    #[serde(flatten)]
    run: &'a Run,
    stored: Vec<&'a Stored>,
    turned_away: Vec<String>,
}

pub async fn run(args: Args, context: &Context) -> Result<Exit> {
    let site = context.site().await?;
    let agent = args.command.invocation(context);
    let report = agent::run::run(&site, &args.task, &agent, |earlier| show(&earlier, context.out)).await?;
    show(&report, context.out);
    Ok(match report.run.outcome {
        Some(Outcome::Ok) => Exit::Done,
        Some(Outcome::Busy) => Exit::Unsure,
        _ => Exit::Refused,
    })
}

fn show(Report { run, receipts }: &Report, out: Output) {
    let stored = receipts.iter().filter_map(Receipt::stored).collect();
    let view = View { run, stored, turned_away: receipts.iter().filter_map(Receipt::objection).collect() };
    out.emit(&view, || {
        let outcome = run.outcome.map(|outcome| outcome.to_string()).unwrap_or_default();
        let mut lines = vec![format!("run {} of {}: {outcome}", run.id, run.task)];
        lines.extend((!run.detail.is_empty()).then(|| run.detail.clone()));
        if run.calls > 0 {
            let cost = if run.usd.0 > 0 { format!(", cost: {}", run.usd) } else { String::new() };
            lines.push(format!("calls: {}, tokens: {}{cost}", run.calls, run.tokens));
        }
        lines.extend(view.stored.iter().map(|stored| format!("{}: {}", stored.slug, stored.state)));
        lines.extend(view.turned_away.iter().cloned());
        printable(&lines.join("\n  "))
    });
}
