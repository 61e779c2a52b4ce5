//! Keeps the quarantine folder true to the database: a copy of each article that is set aside, beside its report.

use std::fmt::Write;

use anyhow::Result;

use super::{Site, chunk};
use crate::domain::article::Article;
use crate::domain::check::{report, secrets};
use crate::domain::delivery::digest;
use crate::domain::finding::Outcome;
use crate::domain::lifecycle::{Standing, State};
use crate::domain::page;
use crate::publish::disk;
use crate::store::column::column;
use crate::store::filings::Filing;
use crate::store::{filings, results, revisions, standings};

/// Works from the database alone, so the next call mends whatever a crash left undone.
pub(super) async fn file(site: &Site) -> Result<()> {
    let _turn = site.lock_file("quarantine").await?;
    let folder = site.settings.path(&site.settings.site.quarantine);
    let paths = |name: &str| (folder.join(format!("{name}.md")), folder.join(format!("{name}.report.txt")));
    let mut conn = site.conn().await?;

    let outdated = filings::outdated(&mut conn).await?;
    for filing in &outdated {
        let (copy, report) = paths(&filing.name);
        // A copy that somebody has edited is their work now.
        if disk::read(&copy)?.is_some_and(|bytes| digest(bytes) == filing.digest) {
            disk::remove(&copy)?;
        }
        disk::remove(&report)?;
    }
    filings::forget(&mut conn, &outdated).await?;

    for ids in filings::missing(&mut conn).await?.chunks(chunk::ROWS as usize / 10) {
        let mut set_aside = standings::of_revisions(&mut conn, ids).await?;
        set_aside.retain(|standing| standing.state == State::Quarantined);
        let articles = revisions::articles(&mut conn, &column(&set_aside, |standing| standing.revision)).await?;
        let (mut files, mut filed) = (Vec::new(), Vec::new());
        for (standing, article) in set_aside.iter().zip(&articles) {
            let text = page::quarantined(&secrets::blank(&article.text));
            let is_taken = disk::read(&paths(&standing.slug).0)?.is_some_and(|bytes| bytes != text.as_bytes());
            let name =
                if is_taken { format!("{}.{}", standing.slug, standing.revision) } else { standing.slug.clone() };
            let (copy, report) = paths(&name);
            filed.push(Filing { revision_id: standing.revision, step: standing.step, name, digest: digest(&text) });
            files
                .push((report, write_report(standing, article, &results::latest(&mut conn, standing.revision).await?)));
            files.push((copy, text));
        }
        disk::write_all(&column(&files, |(path, text)| (path.clone(), text.as_bytes())))
            .into_iter()
            .collect::<Result<()>>()?;
        filings::add(&mut conn, &filed).await?;
    }
    Ok(())
}

fn write_report(standing: &Standing, article: &Article, outcomes: &[Outcome]) -> String {
    let Standing { slug, title, reason, .. } = standing;
    let mut text = report::inert(&format!("{title}\n\nSet aside: {}\n\n", reason.as_deref().unwrap_or_default()));
    for outcome in outcomes {
        let _ = writeln!(text, "  {:<9} {}  {} examined", outcome.check, outcome.verdict(), outcome.examined);
    }
    let findings: Vec<_> = outcomes.iter().flat_map(|outcome| outcome.findings.clone()).collect();
    let drawn = report::draw(&format!("{slug}.md, as submitted"), &article.text, &findings, false);
    let _ = writeln!(text, "\n{}\n", drawn.trim_end());
    let _ = writeln!(
        text,
        "To mend it, submit a corrected draft with the slug `{slug}`. To have it checked again as it is:\n"
    );
    if findings.iter().any(|finding| finding.blocks() && finding.id.is_some()) {
        let _ = writeln!(text, "  copydesk waive {slug} FINDING --reason WHY");
    }
    let _ = writeln!(text, "  copydesk retry {slug}");
    text
}
