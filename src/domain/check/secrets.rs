//! The article holds no credential.

use percent_encoding::percent_decode_str;

use crate::domain::article::Article;
pub use crate::domain::article::secrets::blank;
use crate::domain::article::secrets::find;
use crate::domain::finding::{Check, Finding, Outcome};
use crate::domain::span::{Lines, Span};

const HELP: &str = "revoke it if it is real, and write a stand-in such as `YOUR_API_KEY`";

/// Counts the lines examined. Nothing here can be waived: the repair is always at hand.
pub fn judge(article: &Article) -> Outcome {
    let finding = |kind, place: &str| {
        Finding::error(Check::Secrets, "secret", format!("this{place} looks like {kind}")).help(HELP)
    };
    let written = find(&article.text).into_iter();
    let mut findings: Vec<Finding> =
        written.map(|secret| finding(secret.kind, "").at(secret.span, "********")).collect();
    if findings.is_empty() {
        // These have no span, since a report would show the line and `blank` cannot see through it.
        findings.extend(disguised(article).map(|(kind, span)| {
            finding(kind, &format!(" text, once line {} is decoded,", Lines::of(&article.text).number(span.start)))
        }));
    }
    Outcome::new(Check::Secrets, article.text.lines().count(), findings)
}

/// The first secret that shows only on the page or in a request: spelt with entities, escapes or markup.
fn disguised(article: &Article) -> Option<(&'static str, Span)> {
    let first = |text: &str, span: Span| find(text).first().map(|secret| (secret.kind, span));
    let links = article.prose.links.iter().map(|link| (&link.target, link.span));
    let mut targets = links.chain(article.sources.iter().map(|source| (&source.value, source.span)));
    let mut fields = [Some(&article.title), article.description.as_ref(), article.social.as_ref()]
        .into_iter()
        .flatten()
        .chain(&article.tags);
    (article.prose.blocks.iter().find_map(|block| first(&block.text, block.span)))
        .or_else(|| targets.find_map(|(target, span)| first(&percent_decode_str(target).decode_utf8_lossy(), span)))
        .or_else(|| fields.find_map(|field| first(&field.value, field.span)))
}
