//! Draws findings the way a compiler does, for terminals and for quarantine reports.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::secrets::blank;
use crate::domain::article::Invalid;
use crate::domain::finding::{Finding, Severity};
use crate::domain::span::{Lines, Span};

/// How much of a line is handed to the renderer on each side, so that one huge line is not drawn once per finding.
const CONTEXT_BYTES: usize = 2000;

/// `text` is the article's, with its secrets still in it. Findings are separated by blank lines.
pub fn draw(path: &str, text: &str, findings: &[Finding], styled: bool) -> String {
    let text = blank(text);
    let lines = Lines::of(&text);
    let path = inert(path);
    let drawn = findings.iter().map(|finding| {
        let level = match finding.severity {
            Severity::Error => Level::ERROR,
            Severity::Hold => Level::WARNING.with_name("hold"),
            Severity::Note => Level::NOTE,
        };
        let group = Group::with_title(level.primary_title(inert(&finding.message)).id(finding.check.to_string()));
        let group = match finding.span.filter(|span| text.get(span.range()).is_some()) {
            Some(span) => group.element(snippet(&path, &text, span, lines.number(span.start))),
            None => group.element(origin(&path, finding.line)),
        };
        let help = finding.help.iter().map(|help| Level::HELP.message(inert(help)));
        let id = finding.id.iter().filter(|_| finding.blocks());
        render(group.elements(help).elements(id.map(|id| Level::NOTE.with_name("id").message(inert(id)))), styled)
    });
    drawn.collect::<Vec<_>>().join("\n\n")
}

/// Why the file at `path` is not an article.
pub fn draw_invalid(path: &str, invalid: &Invalid, styled: bool) -> String {
    let path = inert(path);
    let group = Group::with_title(Level::ERROR.primary_title(inert(&invalid.message)).id("invalid"));
    render(group.element(origin(&path, invalid.line)).element(Level::HELP.message(inert(&invalid.help))), styled)
}

fn render(group: Group, styled: bool) -> String {
    if styled { Renderer::styled() } else { Renderer::plain() }.term_width(120).render(&[group])
}

fn origin(path: &str, line: Option<usize>) -> Origin<'_> {
    line.into_iter().fold(Origin::path(path), Origin::line)
}

/// The first line of `span`, underlined.
fn snippet<'a>(path: &'a str, text: &str, span: Span, line: usize) -> Snippet<'a, annotate_snippets::Annotation<'a>> {
    let before = &text[text.ceil_char_boundary(span.start.saturating_sub(CONTEXT_BYTES))..span.start];
    let before = printable(before.rsplit('\n').next().unwrap_or_default());
    let rest = &text[span.start..text.floor_char_boundary(span.start + CONTEXT_BYTES)];
    let rest = rest.split('\n').next().unwrap_or_default();
    let (marked, after) = rest.split_at(span.range().len().min(rest.len()));
    let (marked, after) = (printable(marked), printable(after));
    let underline = AnnotationKind::Primary.span(before.len()..before.len() + marked.len());
    Snippet::source(before + &marked + &after).path(path).line_start(line).annotation(underline)
}

/// Text from an article or a source that can neither steer a terminal nor repeat a secret.
pub fn inert(text: &str) -> String {
    printable(&blank(text))
}

/// Text that cannot steer a terminal.
pub fn printable(text: &str) -> String {
    let reorders = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(|c: char| (c.is_control() && !matches!(c, '\n' | '\t')) || reorders(c), "\u{fffd}")
}
