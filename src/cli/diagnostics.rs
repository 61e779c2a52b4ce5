//! Findings for a terminal, and as GitHub Actions annotations.

use crate::domain::check::report;
use crate::domain::finding::Finding;

/// Styled with ANSI codes, which the output stream strips where they are not wanted.
pub fn render(path: &str, text: &str, findings: &[Finding]) -> String {
    report::draw(path, text, findings, true)
}
