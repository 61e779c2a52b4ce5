//! The commands that work through the queues: `nightly`, `advance`, `sitemap` and `reconcile`.

use std::collections::BTreeMap;

use anyhow::Result;
use indicatif::ProgressBar;
use serde_json::json;

use super::output::{Exit, Output, RED, YELLOW, plural, printable};
use super::{Actor, Context, inspect};
use crate::agent::drill::drill;
use crate::domain::delivery::{Effect, Purpose};
use crate::domain::lifecycle::{Standing, State};
use crate::pipeline::Site;
use crate::pipeline::advance::{Scope, advance, rehearse};
use crate::pipeline::delivery::reconcile::{self, Reconciled};
use crate::pipeline::nightly::{Night, nightly};
use crate::pipeline::progress::{Progress, Watcher};
use crate::pipeline::sitemap::{self, Sitemap};
use crate::view;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Take in the inbox, check, publish, reconcile, and write the sitemap
    Nightly {
        /// Say what would happen, and change nothing
        #[arg(long)]
        dry_run: bool,
    },
    /// Move articles as far as they may go
    Advance {
        /// [default: all]
        slugs: Vec<String>,
        /// Stop at `verified` or `ready`
        #[arg(long, value_name = "STATE", default_value = "published")]
        to: State,
    },
    /// Rewrite the sitemap from the database
    Sitemap,
    /// Compare the database with the destinations, and report drift
    Reconcile {
        /// Take the destinations' word for these articles, or for all that have drifted
        #[arg(long, value_name = "SLUG", num_args = 0..)]
        accept: Option<Vec<String>>,
        /// Why, for the history
        #[arg(long, requires = "accept")]
        reason: Option<String>,
        #[command(flatten)]
        actor: Actor,
    },
}

pub async fn run(command: Command, context: &Context) -> Result<Exit> {
    let (site, out) = (&context.site().await?, context.out);
    let watcher = &Terminal::new(out);
    match command {
        Command::Nightly { dry_run: false } => night(site, watcher).await,
        Command::Nightly { dry_run: true } => dry_run(site, out).await,
        Command::Advance { slugs, to } => {
            let scope = Scope { slugs: Some(&slugs[..]).filter(|slugs| !slugs.is_empty()), to };
            report(site, &advance(site, scope, watcher).await?, watcher).await
        }
        Command::Sitemap => {
            let sitemap = sitemap::refresh(site).await?;
            out.emit(&sitemap, || describe_sitemap(&sitemap));
            Ok(Exit::Done)
        }
        Command::Reconcile { accept, reason, actor } => {
            if let Some(slugs) = accept {
                let slugs = Some(&slugs[..]).filter(|slugs| !slugs.is_empty());
                for page in reconcile::accept(site, slugs, &actor.name(), reason.as_deref()).await? {
                    out.say(printable(&format!(
                        "{:>12} {}: {}",
                        "accepted",
                        page.slug,
                        page.drift.unwrap_or_default()
                    )));
                }
            }
            let (reconciled, progress) = reconcile::reconcile(site, watcher).await?;
            watcher.finish();
            out.emit(&reconciled, || describe_drift(&reconciled));
            Ok(troubles(&progress, out).max(if reconciled.drift.is_empty() { Exit::Done } else { Exit::Refused }))
        }
    }
}

async fn night(site: &Site, watcher: &Terminal) -> Result<Exit> {
    let out = watcher.out;
    let report = match nightly(site, watcher, async { drill(site).await.map(drop) }).await? {
        Night::Done(report) => report,
        Night::Busy(held) => {
            let by = held.map_or("another process".into(), |held| held.description);
            out.emit(&json!({ "nightly": "busy", "held_by": by }), || {
                format!("Nothing to do: {by} is running tonight's batch.")
            });
            return Ok(Exit::Done);
        }
    };
    let (intake, progress, reconciled) = (&report.intake, &report.progress, &report.reconciled);
    watcher.finish();
    for why in intake.unread.iter().chain(&intake.turned_away) {
        out.say(format!("{RED}{:>12}{RED:#} {}", "turned away", printable(why)));
    }
    let tally = match print_standings(site, progress, out).await {
        Ok(tally) => tally,
        Err(error) => return Ok(troubles(progress, out).max(out.fail(&error))),
    };
    let summary = json!({
        "nightly": if progress.troubles.is_empty() { "done" } else { "incomplete" },
        "inbox": intake,
        "published": tally.published,
        "quarantined": tally.quarantined,
        "waiting": tally.waiting,
        "examined": progress.examined,
        "expected": progress.effects,
        "reconciled": reconciled,
        "sitemap": progress.sitemap,
    });
    out.emit(&summary, || {
        let sitemap = progress.sitemap.as_ref().filter(|sitemap| sitemap.path.is_some()).map(describe_sitemap);
        let drift = (!reconciled.drift.is_empty()).then(|| describe_drift(reconciled));
        [Some(tally.describe(&progress.examined)), sitemap, drift].into_iter().flatten().collect::<Vec<_>>().join("\n")
    });
    Ok(troubles(progress, out))
}

async fn dry_run(site: &Site, out: Output) -> Result<Exit> {
    let rehearsal = rehearse(site).await?;
    for why in &rehearsal.turned_away {
        out.emit(&json!({ "would": "turn away", "reason": why }), || {
            format!("{:>18} {}", "would turn away", printable(why))
        });
    }
    let say = |would: &str, slug: &str, reason: Option<&str>| {
        let why = reason.map(|reason| format!(": {}", printable(reason))).unwrap_or_default();
        out.emit(&json!({ "would": would, "slug": slug, "reason": reason }), || {
            format!("{:>18} {slug}{why}", format!("would {would}"))
        });
    };
    for standing in rehearsal.standings.iter().filter(|standing| !standing.in_delivery) {
        match (&standing.hold, standing.state) {
            (Some(hold), _) => say("hold", &standing.slug, Some(&hold.reason)),
            (None, State::Quarantined) => say("quarantine", &standing.slug, standing.reason.as_deref()),
            (None, _) => say("check again", &standing.slug, standing.reason.as_deref()),
        }
    }
    for delivery in &rehearsal.deliveries {
        let would = if delivery.purpose == Purpose::Remove { "remove" } else { "publish" };
        say(would, &delivery.slug, Some(&format!("at `{}`", delivery.destination)));
    }
    out.say("This was a dry run: nothing was changed.");
    Ok(Exit::Done)
}

/// Prints where each revision of a batch ended up, and returns the exit of the worst.
pub(super) async fn report(site: &Site, progress: &Progress, watcher: &Terminal) -> Result<Exit> {
    watcher.finish();
    let tally = print_standings(site, progress, watcher.out).await?;
    if progress.revisions.len() != 1 {
        watcher.out.say(tally.describe(&progress.examined));
    }
    let exit = match tally {
        Tally { quarantined: 1.., .. } => Exit::Refused,
        Tally { waiting: 1.., .. } => Exit::Unsure,
        _ => Exit::Done,
    };
    Ok(exit.max(troubles(progress, watcher.out)))
}

pub(super) fn troubles(progress: &Progress, out: Output) -> Exit {
    progress.troubles.iter().map(|trouble| out.fail(trouble)).max().unwrap_or(Exit::Done)
}

#[derive(Default)]
struct Tally {
    published: usize,
    quarantined: usize,
    waiting: usize,
}

impl Tally {
    fn count(&mut self, standing: &Standing) {
        self.published += usize::from(standing.state == State::Published);
        self.quarantined += usize::from(standing.state == State::Quarantined);
        // A draft with no hold is being checked by another worker.
        self.waiting += usize::from(standing.hold.is_some() || standing.in_delivery || standing.state == State::Draft);
    }

    fn describe(&self, examined: &BTreeMap<crate::domain::finding::Check, usize>) -> String {
        use crate::domain::finding::Check::{Figures, Links};
        let Self { published, quarantined, waiting } = self;
        let examined = |check, noun| plural(examined.get(&check).copied().unwrap_or(0), noun);
        format!(
            "{published} published, {quarantined} quarantined, {waiting} waiting; {} and {} examined.",
            examined(Figures, "figure"),
            examined(Links, "link")
        )
    }
}

async fn print_standings(site: &Site, progress: &Progress, out: Output) -> Result<Tally> {
    let mut tally = Tally::default();
    for revisions in Vec::from_iter(progress.revisions.iter().copied()).chunks(inspect::PAGE as usize) {
        let standings = view::standings_of(site, revisions).await?;
        standings.iter().for_each(|standing| tally.count(standing));
        out.emit_all(&standings, inspect::describe_with_help);
    }
    Ok(tally)
}

fn describe_sitemap(sitemap: &Sitemap) -> String {
    match &sitemap.path {
        None => "This site has no folder destination, and so no sitemap.".into(),
        Some(_) if sitemap.urls == 0 => "There is no sitemap, since nothing is published.".into(),
        Some(path) => {
            format!(
                "{} {} {}.",
                path.display(),
                if sitemap.changed { "now lists" } else { "still lists" },
                plural(sitemap.urls, "URL")
            )
        }
    }
}

fn describe_drift(reconciled: &Reconciled) -> String {
    let Reconciled { compared, visited, drift, strangers } = reconciled;
    let line = |page: &crate::domain::delivery::Page| {
        format!(
            "{YELLOW}{:>12}{YELLOW:#} {}: {}",
            "drifted",
            page.slug,
            printable(page.drift.as_deref().unwrap_or_default())
        )
    };
    let mut lines: Vec<_> = drift.iter().map(line).collect();
    lines.push(format!(
        "{} compared, {visited} of them fetched as a reader would; {} drifted.",
        plural(*compared, "page"),
        drift.len()
    ));
    if !drift.is_empty() {
        lines.push("Undo each change, or keep it with `copydesk reconcile --accept SLUG`.".into());
    }
    if *strangers > 0 {
        lines.push(format!("{} there that copydesk did not write, and leaves alone.", plural(*strangers, "page")));
    }
    lines.join("\n")
}

/// Shows a batch's progress on a terminal, and its expected effect anywhere.
pub(super) struct Terminal {
    out: Output,
    bar: ProgressBar,
}

impl Terminal {
    pub fn new(out: Output) -> Self {
        Self { out, bar: out.progress("", 0) }
    }

    pub fn finish(&self) {
        self.bar.finish_and_clear();
    }
}

impl Watcher for Terminal {
    fn stage(&self, name: &'static str, total: usize) {
        self.bar.set_message(name);
        self.bar.set_length(total as u64);
        self.bar.set_position(0);
    }

    fn advanced(&self, count: usize) {
        self.bar.inc(count as u64);
    }

    fn expect(&self, Effect { destination, entries_before, to_put, to_remove }: &Effect) {
        let before = plural(*entries_before, "page");
        let effect = format!(
            "{:>12} {to_put} up and {to_remove} down at `{destination}`, and no other change to its {before}",
            "expecting"
        );
        self.bar.suspend(|| self.out.say(effect));
    }
}
