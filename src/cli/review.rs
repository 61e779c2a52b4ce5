//! A person's acts.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use super::batch::{self, Terminal};
use super::output::{DIM, Exit, GREEN, RED, plural, printable};
use super::{Actor, Context, inspect};
use crate::domain::lifecycle::State;
use crate::pipeline::advance::{Scope, advance};
use crate::pipeline::import::{Import, Imported, import};
use crate::pipeline::review::{self, Person, Seen};
use crate::pipeline::{delivery, sitemap};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Approve an article's exact text for its destination, and deliver it
    Approve(Decision),
    /// Set an article aside
    #[command(mut_arg("reason", |reason| reason.required(true)))]
    Reject(Decision),
    /// Accept findings, for as long as their sentences are unchanged
    #[command(mut_arg("reason", |reason| reason.required(true)))]
    Waive {
        #[command(flatten)]
        decision: Decision,
        /// Each finding's id from `show`, or the figure as it is written
        #[arg(required = true, allow_negative_numbers = true)]
        findings: Vec<String>,
    },
    /// Send a quarantined article through the checks again
    Retry(Decision),
    /// Take an article down, and close its slug
    #[command(mut_arg("reason", |reason| reason.required(true)))]
    Retract {
        slug: String,
        #[command(flatten)]
        signature: Signature,
    },
    /// Publish nothing new until `thaw`; what is live stays
    Freeze(Signature),
    /// End a freeze
    Thaw(Signature),
    /// Adopt pages that are live already, unjudged and unchanged
    Import {
        /// Markdown files in the content folder, or folders of them
        #[arg(required = true)]
        paths: Vec<PathBuf>,
        #[command(flatten)]
        signature: Signature,
    },
}

#[derive(clap::Args)]
pub struct Signature {
    /// Why, for the history
    #[arg(long, value_name = "WHY")]
    reason: Option<String>,
    #[command(flatten)]
    actor: Actor,
}

#[derive(clap::Args)]
pub struct Decision {
    slug: String,
    /// The revision that you read; refuse if the article has changed since
    #[arg(long, value_name = "ID")]
    revision: Option<i64>,
    #[command(flatten)]
    signature: Signature,
}

impl Decision {
    fn seen(&self) -> Seen<'_> {
        Seen { revision: self.revision, ..Seen::slug(&self.slug) }
    }
}

impl Command {
    fn signature(&self) -> &Signature {
        match self {
            Self::Approve(decision) | Self::Reject(decision) | Self::Retry(decision) | Self::Waive { decision, .. } => {
                &decision.signature
            }
            Self::Retract { signature, .. }
            | Self::Import { signature, .. }
            | Self::Freeze(signature)
            | Self::Thaw(signature) => signature,
        }
    }
}

pub async fn run(command: Command, context: &Context) -> Result<Exit> {
    let (site, out) = (&context.site().await?, context.out);
    let name = command.signature().actor.name();
    let person = Person { name: &name, reason: command.signature().reason.as_deref() };
    let watcher = &Terminal::new(out);
    match &command {
        Command::Approve(decision) => {
            let approved = review::approve(site, decision.seen(), person).await?;
            out.say(format!("{GREEN}{:>12}{GREEN:#} {} (revision {})", "approved", approved.slug, approved.revision));
            let progress =
                advance(site, Scope { slugs: Some(&[approved.slug]), to: State::Published }, watcher).await?;
            // The approval stands although the article may still wait for its date or a slot.
            let exit = batch::report(site, &progress, watcher).await?;
            return Ok(if exit == Exit::Unsure && progress.troubles.is_empty() { Exit::Done } else { exit });
        }
        Command::Reject(decision) => {
            out.emit_all(&[review::reject(site, decision.seen(), person).await?], inspect::describe)
        }
        Command::Retry(decision) => {
            out.emit_all(&[review::retry(site, decision.seen(), person).await?], inspect::describe);
            out.say(format!("The next batch checks it; `copydesk advance {}` does so now.", decision.slug));
        }
        Command::Waive { decision, findings } => {
            let waived = review::waive(site, decision.seen(), findings, person).await?;
            let next = if waived.standing.state == State::Quarantined { "retry" } else { "advance" };
            out.emit(&waived, || match waived.remaining {
                0 => format!("Waived. Nothing else blocks it: run `copydesk {next} {}`.", decision.slug),
                left => format!("Waived. {} left; see `copydesk show {}`.", plural(left, "finding"), decision.slug),
            });
        }
        Command::Retract { slug, .. } => {
            let retracted = review::retract(site, slug, person).await?;
            out.emit_all(&[retracted], inspect::describe);
            let progress = delivery::deliver(site, watcher).await?;
            watcher.finish();
            return Ok(batch::troubles(&progress, out));
        }
        Command::Freeze(_) => {
            let changed = review::freeze(site, person).await?;
            out.emit(
                &json!({ "frozen": true, "changed": changed }),
                || "Frozen: nothing new goes out until `copydesk thaw`. What is live stays.",
            );
        }
        Command::Thaw(_) => {
            let changed = review::thaw(site, person).await?;
            let said =
                if changed { "Thawed: what waits goes out within the quota." } else { "Nobody had frozen the site." };
            out.emit(&json!({ "frozen": false, "changed": changed }), || said);
        }
        Command::Import { paths, .. } => {
            let imports = import(site, paths, person, watcher).await?;
            watcher.finish();
            out.emit_all(&imports, describe_import);
            sitemap::refresh(site).await?;
            if imports.iter().any(|import| matches!(import.result, Imported::Refused { .. })) {
                return Ok(Exit::Refused);
            }
        }
    }
    Ok(Exit::Done)
}

fn describe_import(Import { path, result }: &Import) -> String {
    let (style, verb, detail) = match result {
        Imported::Adopted { slug, url } => (GREEN, "imported", format!("`{slug}`, at {url}")),
        Imported::Known { slug } => (DIM, "known", format!("it is `{slug}` already")),
        Imported::Skipped { reason } => (DIM, "skipped", reason.clone()),
        Imported::Refused { reason } => (RED, "refused", reason.clone()),
    };
    format!("{style}{verb:>12}{style:#} {}", printable(&format!("{path}: {detail}")))
}
