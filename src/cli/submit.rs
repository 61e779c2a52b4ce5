//! `copydesk submit`.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use super::output::{Exit, GREEN, RED, printable};
use super::{Actor, Context};
use crate::domain::authorship::response::Response;
use crate::domain::check::report;
use crate::domain::lifecycle::{Kind, State};
use crate::domain::stop::Stop;
use crate::drafts;
use crate::pipeline::authorship::Evidence;
use crate::pipeline::submit::{Answer, Offer, Receipt, Stored, Submission, submit_files};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("author").args(["task", "human"]).required(true))]
pub struct Args {
    /// Markdown files, or folders of them
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// The task in copydesk.toml that wrote them
    #[arg(long)]
    task: Option<String>,
    /// The provider's raw responses, as JSON or as a saved stream
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["model", "human"])]
    response: Vec<PathBuf>,
    /// The model that wrote them, on your word
    #[arg(long, value_name = "NAME", conflicts_with = "human")]
    model: Option<String>,
    /// You wrote them, or the changes in them
    #[arg(long)]
    human: bool,
    /// They correct the articles that have their slugs, even under a new title
    #[arg(long)]
    correction: bool,
    #[command(flatten)]
    actor: Actor,
}

pub async fn run(args: Args, context: &Context) -> Result<Exit> {
    let (out, actor) = (context.out, args.actor.name());
    let files = drafts::find(&args.paths)?;
    if files.is_empty() {
        return Err(Stop::Usage("there are no Markdown files there".into()).into());
    }
    let evidence = evidence(&args, &actor)?;
    let site = context.site().await?;
    let submission =
        Submission { as_correction: args.correction, ..Submission::new(&actor, args.task.as_deref(), &evidence) };

    let bar = out.progress("storing", files.len());
    let mut exit = Exit::Done;
    let read =
        |path: &PathBuf| Offer { file: context.folder.join(path).display().to_string(), draft: drafts::read(path) };
    let mut paths = files.iter().map(|path| path.display().to_string());
    submit_files(&site, submission, &files, read, |_, receipts| {
        bar.inc(receipts.len() as u64);
        for (receipt, file) in receipts.into_iter().zip(&mut paths) {
            exit = exit.max(bar.suspend(|| print(&Receipt { file, ..receipt }, context)));
        }
        Ok(())
    })
    .await?;
    bar.finish_and_clear();
    Ok(exit)
}

fn evidence(args: &Args, actor: &str) -> Result<Evidence, Stop> {
    let mut responses = Vec::new();
    for path in &args.response {
        let at_fault = |why: String| Stop::Usage(format!("{}: {why}", path.display()));
        let bytes = std::fs::read(path).map_err(|error| at_fault(error.to_string()))?;
        responses.extend(Response::from_file(&bytes).map_err(|stop| at_fault(stop.to_string()))?);
    }
    Ok(match &args.model {
        _ if args.human => Evidence::Human(actor.to_owned()),
        Some(model) => Evidence::Model(model.clone()),
        None if responses.is_empty() => Evidence::None,
        None => Evidence::Responses(responses),
    })
}

/// Says what became of one file.
pub(super) fn print(receipt: &Receipt, context: &Context) -> Exit {
    let (out, path) = (context.out, &receipt.file);
    match &receipt.answer {
        Answer::Stored(stored) => {
            let mut line = json!(stored);
            line["path"] = json!(path);
            out.emit(&line, || describe(stored));
            Exit::Done
        }
        Answer::Invalid(invalid) => {
            let line = json!({ "path": path, "error": "invalid", "line": invalid.line, "message": invalid.message, "help": invalid.help });
            out.emit(&line, || report::draw_invalid(path, invalid, true));
            Exit::Refused
        }
        Answer::Refused(stop) => {
            let line = json!({ "path": path, "error": Exit::from(stop), "message": stop.to_string() });
            out.emit(&line, || format!("{RED}{:>12}{RED:#} {}", "refused", printable(&format!("{path}: {stop}"))));
            stop.into()
        }
    }
}

fn describe(Stored { slug, revision, state, kind, is_new }: &Stored) -> String {
    let (verb, remark) = match (is_new, state) {
        (true, _) if *kind == Kind::Correction => ("stored", ", a correction".to_owned()),
        (true, _) => ("stored", String::new()),
        (false, State::Quarantined) => ("unchanged", format!(", quarantined; `copydesk retry {slug}` checks it again")),
        (false, State::Draft) => ("unchanged", ", draft; any evidence of its author is added".to_owned()),
        (false, _) => ("unchanged", format!(", {state}")),
    };
    format!("{GREEN}{verb:>12}{GREEN:#} {slug} (revision {revision}{remark})")
}
