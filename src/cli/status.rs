//! `copydesk status`.

use anyhow::Result;

use super::output::{DIM, Exit, GREEN, RED, YELLOW, printable};
use super::{Context, inspect};
use crate::domain::drill::Showing;
use crate::domain::lifecycle::State;
use crate::pipeline::Site;
use crate::pipeline::health::TaskStatus;
use crate::view::status::{Status, status};

pub async fn run(context: &Context) -> Result<Exit> {
    let site = context.site().await?;
    let status = status(&site).await?;
    context.out.emit(&status, || describe(&site, &status));
    Ok(if status.healthy { Exit::Done } else { Exit::Refused })
}

fn describe(site: &Site, status: &Status) -> String {
    let row = |label: &str, value: String| format!("{DIM}{label:>12}{DIM:#} {value}");
    let counts = status
        .articles
        .iter()
        .filter(|(state, _)| **state != State::Replaced)
        .map(|(state, count)| format!("{count} {state}"));
    let mut lines = vec![
        row("health", if status.healthy { format!("{GREEN}green{GREEN:#}") } else { format!("{RED}red{RED:#}") }),
        row("gate", inspect::describe_gate(site, &status.quota)),
        row("articles", counts.collect::<Vec<_>>().join(", ")),
        row(
            "last batch",
            status
                .last_success
                .map_or("none has succeeded yet".into(), |at| format!("succeeded on {}", site.calendar.show(at))),
        ),
    ];
    let showing = |wanted| status.drill.iter().filter(|trial| trial.result == wanted).count();
    let [ok, failed, unused] = [Showing::Ok, Showing::Failed, Showing::NotInUse].map(showing);
    let drill = format!("{ok} ok, {failed} failed, {unused} not in use");
    lines.push(row("last drill", if status.drill.is_empty() { "none has run yet".into() } else { drill }));
    for task in &status.health.tasks {
        lines.push(row("task", describe_task(site, task)));
        for (power, causes) in task.rule_of_two.powers() {
            let answer = if causes.is_empty() { "no".into() } else { format!("yes, by {}", causes.join(", ")) };
            lines.push(row("", format!("  {power}: {answer}")));
        }
        lines.extend(
            task.accepted_risk.iter().map(|why| row("", format!("  all three are accepted: {}", printable(why)))),
        );
    }
    lines
        .extend(status.health.notes.iter().map(|note| format!("{YELLOW}{:>12}{YELLOW:#} {}", "note", printable(note))));
    for fault in &status.health.faults {
        lines.push(format!("{RED}{:>12}{RED:#} {}", fault.code, printable(&fault.message)));
        lines.push(row("help", printable(&fault.help)));
    }
    lines.join("\n")
}

fn describe_task(site: &Site, TaskStatus { activity, .. }: &TaskStatus) -> String {
    let success = activity
        .last_success
        .map_or("no success yet".into(), |at| format!("last success on {}", site.calendar.show(at)));
    let last_run = activity.last_run.as_ref().map(|run| match run.outcome {
        Some(outcome) if run.detail.is_empty() => format!("; last run: {outcome}"),
        Some(outcome) => format!("; last run: {outcome} ({})", printable(&run.detail)),
        None => "; it is running".into(),
    });
    format!("{}: {success}{}", activity.task, last_run.unwrap_or_default())
}
