//! Findings for a terminal, and as GitHub Actions annotations.

use super::output::{DIM, GREEN, RED, YELLOW};
use crate::domain::article::Invalid;
use crate::domain::check::report;
use crate::domain::figure::{Explanation, Status};
use crate::domain::finding::{Finding, Severity};
use crate::domain::span::Lines;

/// Styled with ANSI codes, which the output stream strips where they are not wanted.
pub fn render(path: &str, text: &str, findings: &[Finding]) -> String {
    report::draw(path, text, findings, true)
}

pub fn render_invalid(path: &str, invalid: &Invalid) -> String {
    report::draw_invalid(path, invalid, true)
}

/// The evidence report: each figure's line, how it matched, and the source's own words.
pub fn explain(text: &str, figures: &[Explanation]) -> String {
    let lines = Lines::of(text);
    let describe = |figure: &Explanation| {
        let (style, mark) = match figure.status {
            Status::Supported | Status::Derived => (GREEN, '✓'),
            Status::Absent | Status::Misplaced => (RED, '✗'),
            Status::Unverified | Status::UnknownName => (YELLOW, '?'),
            Status::Skipped => (DIM, '·'),
        };
        let quotes = [("source", &figure.evidence), ("nearest", &figure.candidate)];
        let quotes = quotes.into_iter().filter_map(|(label, quote)| Some(format!("{label}: {}", quote.as_ref()?)));
        let details = quotes.chain(figure.repair.iter().map(|repair| format!("help: {repair}")));
        let details: String =
            details.map(|detail| format!("\n       {DIM}{}{DIM:#}", report::inert(&detail))).collect();
        let (line, written, reason) =
            (lines.number(figure.span.start), report::inert(&figure.text), report::inert(&figure.reason));
        format!("{DIM}{line:>4}{DIM:#} {style}{mark} {written}{style:#}  {reason}{details}")
    };
    figures.iter().map(describe).collect::<Vec<_>>().join("\n")
}

/// One of GitHub's workflow commands, which shows the finding on its line of a pull request.
pub fn annotation(path: &str, finding: &Finding) -> String {
    let level = match finding.severity {
        Severity::Error => "error",
        Severity::Hold => "warning",
        Severity::Note => "notice",
    };
    let id = finding.id.iter().filter(|_| finding.blocks()).map(|id| format!("id: {id}"));
    let lines: Vec<String> = [finding.message.clone()].into_iter().chain(finding.help.clone()).chain(id).collect();
    command(level, path, finding.line, &format!("{}: {}", finding.check, finding.text), &lines.join("\n"))
}

pub fn invalid_annotation(path: &str, invalid: &Invalid) -> String {
    command("error", path, invalid.line, "invalid", &format!("{}\n{}", invalid.message, invalid.help))
}

/// Escaped as the Actions toolkit does, so that an article's text cannot begin a command of its own.
fn command(level: &str, path: &str, line: Option<usize>, title: &str, message: &str) -> String {
    let data = |text: &str| report::inert(text).replace('%', "%25").replace('\n', "%0A");
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let (file, title) = (property(path.trim_start_matches("./")), property(title.trim_end_matches([':', ' '])));
    format!("::{level} file={file},line={},title={title}::{}", line.unwrap_or(1), data(message))
}
