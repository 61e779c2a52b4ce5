//! Findings for a terminal, and as GitHub Actions annotations.

use crate::domain::article::Invalid;
use crate::domain::check::report;
use crate::domain::finding::{Finding, Severity};

/// Styled with ANSI codes, which the output stream strips where they are not wanted.
pub fn render(path: &str, text: &str, findings: &[Finding]) -> String {
    report::draw(path, text, findings, true)
}

pub fn render_invalid(path: &str, invalid: &Invalid) -> String {
    report::draw_invalid(path, invalid, true)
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
