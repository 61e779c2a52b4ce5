//! The article links to no ad host and to none that the operator bans.

use rustc_hash::{FxHashMap, FxHashSet};

use super::SourceRules;
use super::citation::{self, Citation};
use super::hosts::{self, Standing};
use crate::domain::article::Article;
use crate::domain::figure::Cited;
use crate::domain::finding::{Check, Finding, Outcome};
use crate::domain::source::Fetched;
use crate::domain::span::Span;

/// The most sources that one article may cite. Nothing is fetched for one that cites more.
pub const MAX_SOURCES: usize = 200;

/// How many different sources `targets` name.
pub fn count_sources<'a>(targets: impl IntoIterator<Item = &'a str>) -> usize {
    targets.into_iter().filter_map(Citation::parse).collect::<FxHashSet<_>>().len()
}

/// Counts the sources cited. One that is dead or could not be read is a note: `figures` says if that matters.
pub fn judge(article: &Article, cited: &[Cited], rules: &SourceRules) -> Outcome {
    let examined = count_sources(citation::targets(article).map(|(target, _)| target));
    if examined > MAX_SOURCES {
        let message = format!("the article cites {examined} sources, and the limit is {MAX_SOURCES}");
        let finding = Finding::error(Check::Links, "too-many", message).help("cite fewer pages, or split the article");
        return Outcome::new(Check::Links, examined, [finding]);
    }
    let fetched: FxHashMap<&str, &Fetched> = cited.iter().map(|it| (it.target.as_str(), it.source.fetched())).collect();
    let links = citation::targets(article).filter_map(|(target, span)| {
        banned_outright(target, span, rules).or_else(|| after_fetching(target, span, fetched.get(target)?))
    });
    let embedded = article.prose.links.iter().filter(|link| link.is_image);
    let embedded = embedded.filter_map(|link| banned_outright(&link.target, link.span, rules));
    let unusable = article.sources.iter().filter(|source| Citation::parse(&source.value).is_none()).map(|source| {
        Finding::note(Check::Links, "not-evidence", "this source is neither a web address nor a file under facts/")
            .at(source.span, &source.value)
            .help("give its whole address, from `https://` on")
    });
    Outcome::new(Check::Links, examined, links.chain(embedded).chain(unusable))
}

fn banned_outright(target: &str, span: Span, rules: &SourceRules) -> Option<Finding> {
    let Citation::Web(url) = Citation::parse(target)? else { return None };
    let Standing::Banned { host } = hosts::standing(&url, rules, None) else { return None };
    Some(banned(target, span, &host))
}

fn banned(target: &str, span: Span, host: &str) -> Finding {
    Finding::error(Check::Links, "banned", format!("this link leads to {host}, an ad host or one that this site bans"))
        .at(span, target)
        .help("link to the publisher's own page, or remove the link")
        .waivable_in(host)
}

fn after_fetching(target: &str, span: Span, fetched: &Fetched) -> Option<Finding> {
    let (code, message, help) = match fetched {
        Fetched::Page(_) => return None,
        Fetched::Banned { host } => return Some(banned(target, span, host)),
        Fetched::NotEvidence { cause } => (
            "not-evidence",
            format!("this link is not evidence: {cause}"),
            "if a figure rests on it, cite the page that states the figure",
        ),
        Fetched::Unavailable { cause } => (
            "unavailable",
            format!("this link could not be read: {cause}"),
            "if a figure rests on it, try again later or cite another page",
        ),
    };
    Some(Finding::note(Check::Links, code, message).at(span, target).help(help))
}
