//! `copydesk db`.

use std::path::PathBuf;

use anyhow::{Context as _, Result};
use serde_json::json;

use super::output::Exit;
use super::{Actor, Context};
use crate::pipeline::database;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Stop the private cluster; the next command starts it again
    Stop,
    /// Write everything in the database to one file
    Backup { file: PathBuf },
    /// Load a backup into an empty database; the site is frozen until `reconcile` is clean
    Restore {
        file: PathBuf,
        #[command(flatten)]
        actor: Actor,
    },
    /// Open psql on the site's database
    Shell {
        /// Arguments for psql
        #[arg(last = true)]
        arguments: Vec<String>,
    },
    /// Accept the present time after the clock was wrongly ahead
    TrustClock {
        #[command(flatten)]
        actor: Actor,
    },
}

pub async fn run(command: Command, context: &Context) -> Result<Exit> {
    let out = context.out;
    match command {
        Command::Stop => {
            let stopped = database::stop(context.settings()?).await?;
            out.emit(&json!({ "stopped": stopped }), || {
                if stopped { "Stopped." } else { "The private cluster was not running." }
            });
        }
        Command::Backup { file } => {
            database::back_up(&context.site().await?, &file).await?;
            out.emit(&json!({ "backup": file }), || format!("Wrote {}.", file.display()));
        }
        Command::Restore { file, actor } => {
            database::restore(context.settings()?, &file, &actor.name()).await?;
            out.emit(
                &json!({ "restored": file }),
                || "Restored. The site is frozen until `copydesk reconcile` is clean.",
            );
        }
        Command::Shell { arguments } => {
            let site = context.site().await?;
            let mut psql = tokio::process::Command::from(database::shell(&site)?);
            // Ctrl-C is psql's, to cancel a query with.
            let _interrupts = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::interrupt())?;
            let status = psql.args(arguments).status().await.context("cannot run psql")?;
            return Ok(status.code().map_or(Exit::Broken, |code| Exit::Code(code as u8)));
        }
        Command::TrustClock { actor } => {
            let site = context.site().await?;
            site.trust_clock(&actor.name()).await?;
            let now = site.clock.now();
            out.emit(&json!({ "now": now }), || format!("The site goes on from {}.", site.calendar.show(now)));
        }
    }
    Ok(Exit::Done)
}
