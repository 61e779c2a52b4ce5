//! `list` and `gate`.

use anyhow::Result;
use strum::IntoEnumIterator;

use super::Context;
use super::output::{DIM, Exit, GREEN, RED, YELLOW, plural, printable};
use crate::domain::lifecycle::{Standing, State};
use crate::pipeline::Site;
use crate::pipeline::gate::{Gate, gate};
use crate::view;

/// How many rows are read at a time.
pub(super) const PAGE: i64 = 2000;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List articles and their states, newest first
    List {
        /// Only these states [default: all but `replaced`]
        #[arg(long, value_delimiter = ',')]
        state: Vec<State>,
        /// No more than this many
        #[arg(long, value_name = "N")]
        limit: Option<u32>,
    },
    /// Exit 0 only if a new article has room this week
    Gate,
}

pub async fn run(command: Command, context: &Context) -> Result<Exit> {
    let (site, out) = (context.site().await?, context.out);
    match command {
        Command::List { state, limit } => {
            let wanted = |candidate: &State| {
                if state.is_empty() { *candidate != State::Replaced } else { state.contains(candidate) }
            };
            let states: Vec<_> = State::iter().filter(wanted).collect();
            let (mut before, mut left) = (i64::MAX, limit.map_or(i64::MAX, i64::from));
            loop {
                let page = view::list(&site, &states, before, left.min(PAGE)).await?;
                out.emit_all(&page, describe);
                left -= page.len() as i64;
                let Some(last) = page.get(PAGE as usize - 1) else { return Ok(Exit::Done) };
                before = last.revision;
            }
        }
        Command::Gate => {
            let gate = gate(&site).await?;
            out.emit(&gate, || describe_gate(&site, &gate));
            Ok(if gate.open { Exit::Done } else { Exit::Refused })
        }
    }
}

pub(super) fn describe_gate(site: &Site, gate: &Gate) -> String {
    let Gate { room, limit, used, waiting, .. } = gate;
    let count = format!("{used} of {limit} used this week, {waiting} waiting");
    match &gate.reason {
        None => format!("{GREEN}open{GREEN:#}: room for {} ({count})", plural(*room as usize, "new article")),
        Some(reason) => {
            let until = gate.opens_at.map(|at| format!(" until {}", site.calendar.show(at))).unwrap_or_default();
            format!("{YELLOW}shut{YELLOW:#}{until}: {} ({count})", printable(reason))
        }
    }
}

/// The state, coloured, in a column of its own.
pub(super) fn badge(standing: &Standing) -> String {
    let style = match standing.state {
        State::Published => GREEN,
        State::Quarantined => RED,
        State::Retracted | State::Replaced => DIM,
        State::Draft | State::Verified | State::Ready => YELLOW,
    };
    format!("{style}{:>12}{style:#}", standing.state)
}

pub(super) fn describe(standing: &Standing) -> String {
    let why = match &standing.hold {
        Some(hold) => hold.reason.lines().next(),
        None if standing.in_delivery => Some("its destination has not confirmed it yet"),
        None => standing.reason.as_deref(),
    };
    let why = why.map(|why| format!("  {DIM}{}{DIM:#}", printable(why))).unwrap_or_default();
    format!("{} {}{why}", badge(standing), standing.slug)
}

pub(super) fn describe_with_help(standing: &Standing) -> String {
    let help = standing.hold.as_ref().filter(|hold| hold.next_try_at.is_none()).and_then(|hold| hold.help.as_deref());
    describe(standing) + &help.map(|help| format!("\n{:>12} {}", "help:", printable(help))).unwrap_or_default()
}
