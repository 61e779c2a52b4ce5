//! `copydesk status`.

use anyhow::Result;

use super::output::{DIM, Exit, GREEN, RED, YELLOW, printable};
use super::{Context, inspect};
use crate::domain::lifecycle::State;
use crate::pipeline::Site;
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
    lines.extend(status.notes.iter().map(|note| format!("{YELLOW}{:>12}{YELLOW:#} {}", "note", printable(note))));
    for fault in &status.faults {
        lines.push(format!("{RED}{:>12}{RED:#} {}", fault.code, printable(&fault.message)));
        lines.push(row("help", printable(&fault.help)));
    }
    lines.join("\n")
}
