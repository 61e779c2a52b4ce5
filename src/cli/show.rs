//! `copydesk show`.

use std::fmt::Write;

use anyhow::Result;
use serde::Serialize;

use super::output::{BOLD, DIM, Exit, GREEN, RED, YELLOW, printable};
use super::{Context, diagnostics, inspect};
use crate::domain::calendar::Calendar;
use crate::domain::check::secrets;
use crate::domain::figure::Explanation;
use crate::domain::finding::Verdict;
use crate::domain::stop::Stop;
use crate::view::article::{ArticleView, CheckView, article};
use crate::view::evidence::evidence;

#[derive(clap::Args)]
pub struct Args {
    slug: String,
    /// An earlier revision [default: the newest]
    #[arg(long, value_name = "ID")]
    revision: Option<i64>,
    /// Run the text checks again on the stored snapshots, with no network; exit 1 if the verdict differs
    #[arg(long)]
    replay: bool,
    /// Print only the text as it was submitted, with secrets blanked
    #[arg(long, conflicts_with = "replay")]
    text: bool,
}

#[derive(Serialize)]
struct Shown {
    #[serde(flatten)]
    article: ArticleView,
    figures: Vec<Explanation>,
    #[serde(skip_serializing_if = "Option::is_none")]
    replay: Option<Replay>,
}

#[derive(Serialize)]
struct Replay {
    same: bool,
    checks: Vec<CheckView>,
}

pub async fn run(args: Args, context: &Context) -> Result<Exit> {
    let site = context.site().await?;
    let article = article(&site, &args.slug, args.revision).await?;
    if args.text {
        let text = secrets::blank(&article.text);
        context.out.emit(&serde_json::json!({ "text": text }), || printable(text.strip_suffix('\n').unwrap_or(&text)));
        return Ok(Exit::Done);
    }
    let evidence = evidence(&site, &article.standing).await?;
    let replay = match (&evidence, args.replay) {
        (_, false) => None,
        (None, true) => return Err(Stop::Unsure(format!("`{}` has no verdict to replay", args.slug)).into()),
        (Some(evidence), true) => {
            let checks: Vec<CheckView> = evidence.replay().into_iter().map(Into::into).collect();
            let same = checks.iter().all(|again| article.checks.iter().any(|then| then.outcome == again.outcome));
            Some(Replay { same, checks })
        }
    };
    let exit = if replay.as_ref().is_some_and(|replay| !replay.same) { Exit::Refused } else { Exit::Done };
    let shown = Shown { article, figures: evidence.map(|evidence| evidence.figures()).unwrap_or_default(), replay };
    context.out.emit(&shown, || describe(&shown, site.calendar));
    Ok(exit)
}

fn describe(Shown { article, figures, replay }: &Shown, calendar: Calendar) -> String {
    let standing = &article.standing;
    let mut text = format!("{BOLD}{}{BOLD:#}\n", printable(&standing.title));
    let _ = writeln!(text, "{} since {}", inspect::badge(standing), calendar.show(standing.since));
    let mut row = |label: &str, value: String| text += &format!("{DIM}{label:>12}{DIM:#} {}\n", printable(&value));
    row("why", article.why.clone());
    if let Some(hold) = &standing.hold {
        let next_try = hold.next_try_at.map_or("in the next batch".into(), |at| calendar.show(at));
        row("waiting", format!("since {}; next try {next_try}", calendar.show(hold.since)));
    }
    article.next.iter().for_each(|next| row("next", next.clone()));
    let task = standing.task.as_ref().map(|task| format!(", from the task `{task}`")).unwrap_or_default();
    row("revision", format!("{} of `{}`{task}, SHA-256 {:.12}", standing.revision, standing.slug, standing.sha256));
    if let Some(live) = article.live_revision.filter(|live| *live != standing.revision) {
        row("live", format!("revision {live}"));
    }
    for (index, share) in article.authors.iter().enumerate() {
        row(
            if index == 0 { "written by" } else { "" },
            format!("{}, {}% ({})", share.author, share.percent(), share.kind),
        );
    }
    for at in &article.destinations {
        let details = [&at.url, &at.trouble].into_iter().flatten().map(|detail| format!("  {detail}"));
        row(&at.destination, format!("{}{}", at.state, details.collect::<String>()));
    }

    let checks = replay.as_ref().map_or(&article.checks, |replay| &replay.checks);
    section(&mut text, if replay.is_some() { "Checks, replayed" } else { "Checks" }, checks.iter().map(describe_check));
    let findings: Vec<_> = checks.iter().flat_map(|check| check.outcome.findings.clone()).collect();
    if !findings.is_empty() {
        let _ = writeln!(
            text,
            "\n{}",
            diagnostics::render(&format!("{}.md", standing.slug), &article.text, &findings).trim_end()
        );
    }
    section(
        &mut text,
        "Figures",
        (!figures.is_empty()).then(|| diagnostics::explain(&article.text, figures)).into_iter(),
    );
    let events = article.history.iter().map(|event| {
        let subject = event.revision.map(|id| format!("revision {id}")).or(event.detail.clone());
        let reason = event.reason.as_ref().map(|reason| format!(": {reason}")).unwrap_or_default();
        printable(&format!(
            "  {}  {:<11} {}, by {}{reason}",
            calendar.show(event.at),
            event.what,
            subject.unwrap_or_default(),
            event.actor
        ))
    });
    section(&mut text, "History", events);
    if let Some(replay) = replay {
        text += if replay.same {
            "\nThe replay reached the recorded verdict."
        } else {
            "\nThe replay differs from the record: the settings, the waivers or copydesk have changed since."
        };
    }
    text.trim_end().to_owned()
}

fn section(text: &mut String, heading: &str, lines: impl Iterator<Item = String>) {
    let lines: Vec<_> = lines.collect();
    if !lines.is_empty() {
        let _ = writeln!(text, "\n{BOLD}{heading}{BOLD:#}\n{}", lines.join("\n").trim_end());
    }
}

fn describe_check(CheckView { verdict, outcome }: &CheckView) -> String {
    let style = match verdict {
        Verdict::Pass => GREEN,
        Verdict::Hold => YELLOW,
        Verdict::Fail => RED,
    };
    format!("  {:<9} {style}{verdict}{style:#}  {} examined", outcome.check, outcome.examined)
}
