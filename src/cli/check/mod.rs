//! `copydesk check`: the text checks on files, with no database.

mod report;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context as _, Result};
use chrono::NaiveDate;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use futures::{StreamExt, stream};
use tokio::sync::Semaphore;

use self::report::{Judged, Report, Tally};
use super::Context;
use super::output::{Exit, Format};
use crate::clock::Clock;
use crate::config::Settings;
use crate::domain::article::{Article, Invalid};
use crate::domain::check;
use crate::domain::finding::Check;
use crate::domain::stop::Stop;
use crate::drafts;
use crate::fetch::on_cores;
use crate::pipeline::examine::accepted::Accepted;
use crate::pipeline::examine::{ARTICLES_AT_ONCE, Examined, Examiner};

/// Reports are printed in order. They are small, so many may wait behind an article whose source is slow.
const REPORTS_WAITING: usize = 2048;

#[derive(clap::Args)]
pub struct Args {
    /// Markdown files, or folders to search for them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Show how each figure matched, with the source's sentence and address
    #[arg(long)]
    explain: bool,
    /// Run only these checks
    #[arg(long, value_name = "CHECK", value_delimiter = ',', value_parser = text_check())]
    only: Vec<Check>,
    /// Leave these checks out
    #[arg(long, value_name = "CHECK", value_delimiter = ',', value_parser = text_check())]
    skip: Vec<Check>,
    /// Findings to accept, as `ID = "reason"` lines [default: copydesk-accepted.toml, if it exists]
    #[arg(long, value_name = "FILE")]
    accepted: Option<PathBuf>,
}

fn text_check() -> impl TypedValueParser<Value = Check> {
    PossibleValuesParser::new(Check::TEXT.map(<&str>::from)).try_map(|name| name.parse::<Check>())
}

pub async fn run(args: Args, context: &Context) -> Result<Exit> {
    let wanted = |check: &Check| (args.only.is_empty() || args.only.contains(check)) && !args.skip.contains(check);
    let checks: Vec<Check> = Check::TEXT.into_iter().filter(wanted).collect();
    if checks.is_empty() {
        return Err(Stop::Usage("`--skip` leaves no check to run".to_owned()).into());
    }
    let settings = Settings::find_or_default(&context.folder)?;
    let paths = drafts::find(&args.paths)?;
    if paths.is_empty() {
        return Err(Stop::Usage("there is no Markdown file there, so nothing was checked".to_owned()).into());
    }
    let clock = Clock::system();
    let batch = Arc::new(Batch {
        accepted: Accepted::read(args.accepted.as_deref(), &settings.root)?,
        today: clock.now().with_timezone(&settings.site.timezone.unwrap_or_default()).date_naive(),
        examiner: Examiner::new(&settings, clock)?,
        explain: args.explain && checks.contains(&Check::Figures),
        format: context.out.format,
        checks,
        turns: Semaphore::new(ARTICLES_AT_ONCE),
    });

    let progress = context.out.progress("checking", paths.len());
    let mut tally = Tally::default();
    let mut reports =
        stream::iter(paths).map(|path| tokio::spawn(batch.clone().report(path))).buffered(REPORTS_WAITING);
    while let Some(report) = reports.next().await {
        let report = report.context("an article could not be checked")?;
        progress.suspend(|| report.print(context.out));
        progress.inc(1);
        tally.add(&report);
    }
    progress.finish_and_clear();
    context.out.say(&tally);
    Ok(tally.exit())
}

struct Batch {
    examiner: Examiner,
    accepted: Accepted,
    checks: Vec<Check>,
    today: NaiveDate,
    explain: bool,
    format: Format,
    turns: Semaphore,
}

impl Batch {
    async fn report(self: Arc<Self>, path: PathBuf) -> Report {
        let _turn = self.turns.acquire().await;
        let shown = path.to_string_lossy().into_owned();
        let (article, images) = match read(path).await {
            Ok(read) => read,
            Err(invalid) => return Report::invalid(shown, &invalid, self.format),
        };
        let Examined { mut outcomes, cited } =
            self.examiner.examine_one(article.clone(), self.today, &self.checks).await;
        check::require_images(&mut outcomes, &article, &images);
        for outcome in &mut outcomes {
            outcome.waive(|id| self.accepted.reason_for(id));
        }
        let figures = self.explain.then(|| check::explain(&article, &cited, self.examiner.rules(), self.today));
        Report::judged(shown, Judged { article: &article, outcomes, figures }, self.format)
    }
}

/// The article and the paths of its images, whose bytes no check needs.
async fn read(path: PathBuf) -> Result<(Arc<Article>, Vec<String>), Invalid> {
    let read = move || {
        drafts::read(&path)
            .map(|draft| (Arc::new(draft.article), draft.images.into_iter().map(|image| image.path).collect()))
    };
    let broke = || {
        Err(Invalid::new("copydesk failed while it read this file", "this is a bug: please report it, with the file"))
    };
    on_cores(read).await.unwrap_or_else(broke)
}
