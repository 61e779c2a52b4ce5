//! Words for where a figure stands: what was found, and what to do about a miss.

use std::fmt;
use std::mem::discriminant;

use serde::Serialize;

use super::assess::{Assessment, Fault, Spot, Standing};
use super::claims::{self, Claim, Skip};
use super::derivation::FORMS;
use super::matching::{self, Match};
use super::read::{Figure, Form, Kind, Reading};
use super::rivals::is_same_kind;
use crate::domain::article::prose::BlockKind;
use crate::domain::finding::{Check, Finding};
use crate::domain::source::Fetched;
use crate::domain::span::Span;

/// One line of the evidence report.
#[derive(Clone, Debug, Serialize)]
pub struct Explanation {
    /// In the article's file.
    pub span: Span,
    /// The figure as the page shows it.
    pub text: String,
    pub status: Status,
    /// How a source states it.
    pub matched: Option<Match>,
    /// Why it has this status, in one line.
    pub reason: String,
    /// Where a source has this number.
    pub evidence: Option<Quote>,
    /// For a miss, what the source says instead.
    pub candidate: Option<Quote>,
    pub repair: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Status {
    Supported,
    Derived,
    Skipped,
    /// A name or version that no source holds. It does not block.
    UnknownName,
    /// A source that might state it could not be read.
    Unverified,
    Absent,
    Misplaced,
}

/// A source's figure, in its sentence.
#[derive(Clone, Debug, Serialize)]
pub struct Quote {
    pub figure: String,
    pub sentence: String,
    pub url: String,
}

impl fmt::Display for Quote {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "“{}” ({})", self.sentence, self.url)
    }
}

/// How much of a long sentence is quoted on each side of its figure, in bytes.
const QUOTED: usize = 140;

const WAYS_THROUGH: &str =
    "link a page that states it in the same paragraph, declare its calculation under `derived:`, or remove it";

impl Assessment<'_> {
    pub fn examined(&self) -> usize {
        self.claims.iter().filter(|claim| claim.skip.is_none()).count()
    }

    /// Only the misses are put into words.
    pub fn findings(&self) -> Vec<Finding> {
        let is_miss = |standing: &Standing| {
            !matches!(standing, Standing::Skipped(_) | Standing::Supported(_) | Standing::Derived(_))
        };
        let misses = self.claims.iter().zip(&self.standings).filter(|(_, standing)| is_miss(standing));
        let misses = misses.map(|(claim, &standing)| {
            let Explanation { span, text, status, reason, evidence, candidate, repair, .. } =
                self.explanation(claim, standing);
            let finding = match status {
                Status::UnknownName => Finding::note,
                Status::Unverified => Finding::hold,
                _ => Finding::error,
            };
            let candidate = candidate.map(|quote| format!("; nearest: {quote}")).unwrap_or_default();
            let evidence = evidence.map(|quote| format!("; this number is in: {quote}")).unwrap_or_default();
            finding(Check::Figures, status.into(), format!("{reason}{candidate}{evidence}"))
                .at(span, text)
                .help(repair.unwrap_or_default())
                .waivable_in(self.body.sentence(self.body.figure(claim)))
        });
        self.faults.iter().map(|(entry, fault)| self.fault(*entry, fault)).chain(misses).collect()
    }

    /// Every figure, in the order of the file.
    pub fn explanations(&self) -> Vec<Explanation> {
        let mut all: Vec<_> =
            self.claims.iter().zip(&self.standings).map(|(claim, &it)| self.explanation(claim, it)).collect();
        let addresses = self.body.reading.addresses.iter();
        all.extend(
            addresses.map(|&url| Explanation::skipped(self.body.locate(url), url.of(&self.body.text), Skip::Url)),
        );
        for block in self.article.prose.blocks.iter().filter(|block| block.kind == BlockKind::Code) {
            let code = Reading::of(&block.text, self.body.reading.language);
            let figures = claims::stated(&code).map(|index| code.figures[index]).filter(|it| it.form != Form::Words);
            all.extend(
                figures.map(|it| Explanation::skipped(block.locate(it.span), it.span.of(&block.text), Skip::Code)),
            );
        }
        all.sort_by_key(|explanation| explanation.span);
        all
    }

    fn explanation(&self, claim: &Claim, standing: Standing) -> Explanation {
        let figure = self.body.figure(claim);
        let (span, text) = (self.body.locate(figure.span), figure.span.of(&self.body.text));
        let new = |status, reason: String| Explanation::new(span, text, status, reason);
        let miss = match standing {
            Standing::Skipped(skip) => return Explanation::skipped(span, text, skip),
            Standing::Derived(entry) => {
                return new(Status::Derived, format!("derived: {}", self.article.derived[entry].value));
            }
            Standing::Supported(support) => {
                let quote = self.quote(support.spot);
                let reason = matched(support.how, &quote.figure);
                return Explanation {
                    matched: Some(support.how),
                    evidence: Some(quote),
                    ..new(Status::Supported, reason)
                };
            }
            Standing::UnknownName => {
                let repair =
                    Some("check its spelling; the operator can list it under `glossary` in `[figures]`".into());
                return Explanation {
                    repair,
                    ..new(Status::UnknownName, format!("no cited source has the name `{text}`"))
                };
            }
            Standing::Misplaced(support, rival) => {
                let (other, rival) = (self.pages[rival.page].figure(rival.figure), self.quote(rival));
                let reason = match difference(figure, other).filter(|_| rival.figure == text) {
                    Some(difference) => format!("where the source says this, its `{text}` {difference}"),
                    None => format!("the source says this of `{}`, not of `{text}`", rival.figure),
                };
                let repair = format!(
                    "if the source's `{}` is meant, write that; otherwise say what `{text}` counts as the source does",
                    rival.figure
                );
                Explanation {
                    evidence: Some(self.quote(support.spot)),
                    candidate: Some(rival),
                    repair: Some(repair),
                    ..new(Status::Misplaced, reason)
                }
            }
            Standing::Unrelated(support) => {
                let reason = format!("the source has `{text}` only where it speaks of something else");
                let repair = format!("say what `{text}` counts as the source does, or link a page that states it");
                Explanation {
                    evidence: Some(self.quote(support.spot)),
                    repair: Some(repair),
                    ..new(Status::Misplaced, reason)
                }
            }
            Standing::Elsewhere(support) => {
                let reason = format!(
                    "the nearest links do not state `{text}`, and another cited page has it in a different context"
                );
                Explanation {
                    evidence: Some(self.quote(support.spot)),
                    ..self.absent(claim, new(Status::Absent, reason))
                }
            }
            Standing::Absent if self.cited.is_empty() => {
                self.absent(claim, new(Status::Absent, format!("the article cites no source for `{text}`")))
            }
            Standing::Absent => self.absent(claim, new(Status::Absent, format!("no cited source states `{text}`"))),
        };
        match self.unread() {
            None => miss,
            Some(unread) => Explanation {
                status: Status::Unverified,
                reason: format!("`{text}` could not be verified: {unread}"),
                repair: Some("try again later, or link another page that states it".into()),
                ..miss
            },
        }
    }

    /// A source that says nothing yet, and so might state anything.
    fn unread(&self) -> Option<String> {
        self.cited.iter().find_map(|cited| match cited.source.fetched() {
            Fetched::Unavailable { cause } => Some(format!("{} could not be read ({cause})", cited.target)),
            _ => None,
        })
    }

    fn absent(&self, claim: &Claim, mut miss: Explanation) -> Explanation {
        let Some((spot, difference)) = self.candidate(claim) else {
            return Explanation { repair: Some(WAYS_THROUGH.into()), ..miss };
        };
        let quote = self.quote(spot);
        if let Some(difference) = difference {
            miss.reason = format!("{}: the source's `{}` {difference}", miss.reason, quote.figure);
        }
        let is_echo = self.pages[spot.page].is_echo(self.pages[spot.page].figure(spot.figure));
        let correction = if is_echo {
            String::new()
        } else {
            format!("if the source's `{}` is meant, write that; otherwise ", quote.figure)
        };
        Explanation { candidate: Some(quote), repair: Some(format!("{correction}{WAYS_THROUGH}")), ..miss }
    }

    /// What the writer most likely meant, and how it differs if that is more than its value.
    fn candidate(&self, claim: &Claim) -> Option<(Spot, Option<&'static str>)> {
        let figure = self.body.figure(claim);
        let mut best: Option<(f32, Spot, _)> = None;
        for &page in self.nearest_to(claim) {
            let (source, context) = (&self.pages[page], self.context(claim, page));
            let lookalikes = [1.0, 1e3, 1e-3, 1e6, 1e-6].into_iter().flat_map(|factor| {
                let value = figure.magnitude() * factor;
                source.index().valued(value * (1.0 - 1e-9)..=value * (1.0 + 1e-9)).take(10)
            });
            for index in lookalikes.chain(context.candidates()) {
                let other = source.figure(index);
                let is_echo = other.value == figure.value && source.is_echo(other);
                let difference = if is_echo {
                    Some("was put on the page by the link's own query")
                } else {
                    difference(figure, other)
                };
                if difference.is_none() && !is_same_kind(figure, other) {
                    continue;
                }
                let closeness =
                    figure.magnitude().min(other.magnitude()) / figure.magnitude().max(other.magnitude()).max(1e-9);
                let score = context.score(other) + if difference.is_some() { 1.5 } else { closeness as f32 / 2.0 };
                if best.is_none_or(|(best, ..)| score > best) {
                    best = Some((score, Spot { page, figure: index }, difference));
                }
            }
        }
        best.map(|(_, spot, difference)| (spot, difference))
    }

    fn quote(&self, spot: Spot) -> Quote {
        let page = &self.pages[spot.page];
        let (text, figure) = (&page.snapshot.content.text, page.figure(spot.figure));
        let whole = page.index().reading.sentence(figure, text);
        let start = whole.start.max(text.floor_char_boundary(figure.span.start.saturating_sub(QUOTED)));
        let end = whole.end.min(text.ceil_char_boundary(figure.span.end + QUOTED)).max(figure.span.end);
        let cut = |is_cut| if is_cut { "…" } else { "" };
        let words = text[start..end]
            .split(|c: char| c.is_control())
            .filter(|part| !part.is_empty())
            .collect::<Vec<_>>()
            .join(" | ");
        let sentence = format!("{}{words}{}", cut(start > whole.start), cut(end < whole.end));
        Quote { figure: figure.span.of(text).to_owned(), sentence, url: page.snapshot.url.clone() }
    }

    fn fault(&self, entry: usize, fault: &Fault) -> Finding {
        let field = &self.article.derived[entry];
        let error =
            |problem: String| Finding::error(Check::Figures, "derivation", format!("`{}` {problem}", field.value));
        let finding = match fault {
            Fault::Malformed(why) => error(format!("cannot be read: {why}")).help(FORMS),
            Fault::Miscalculated(None) => error("divides by zero".into()).help(FORMS),
            Fault::Miscalculated(Some(value)) => {
                let value = format!("{value:.4}");
                error(format!("does not recompute: it comes to {}", value.trim_end_matches('0').trim_end_matches('.')))
                    .help("correct the result, here and in the text")
            }
            Fault::Unfounded(operand) => match self.unread() {
                Some(unread) => {
                    Finding::hold(Check::Figures, "derivation", format!("`{operand}` could not be verified: {unread}"))
                }
                None => error(format!("uses `{operand}`, which is not a supported figure of the article")),
            }
            .help("state both operands in the text, each with a link to a page that states it"),
        };
        finding.at(field.span, &field.value).waivable_in(&field.value)
    }
}

impl Explanation {
    fn new(span: Span, text: &str, status: Status, reason: String) -> Self {
        Self {
            span,
            text: text.to_owned(),
            status,
            matched: None,
            reason,
            evidence: None,
            candidate: None,
            repair: None,
        }
    }

    fn skipped(span: Span, text: &str, skip: Skip) -> Self {
        Self::new(span, text, Status::Skipped, format!("not checked: {skip}"))
    }
}

fn matched(how: Match, stated: &str) -> String {
    match how {
        Match::Exact => format!("stated as `{stated}`"),
        Match::Separators => format!("stated as `{stated}`, with other separators"),
        Match::Decade => format!("the decade of `{stated}`"),
        Match::Converted => format!("converted from `{stated}`"),
        Match::Rounded => format!("rounded from `{stated}`"),
    }
}

/// How `other` differs from a claim that has the same digits. It completes "the source's figure …".
pub fn difference(claim: &Figure, other: &Figure) -> Option<&'static str> {
    if other.kind == Kind::Name || other.form == Form::Implied {
        return None;
    }
    if claim.value == other.value {
        return Some(match () {
            () if matching::signs_differ(claim, other) => "has the other sign",
            () if matching::hedges_differ(claim, other) => "is a bound in the other direction",
            () if !matching::units_agree(claim, other) => "has another unit",
            () if discriminant(&claim.kind) != discriminant(&other.kind) => "is another kind of figure",
            () => return None,
        });
    }
    let is_times = |factor: f64| (claim.magnitude() / other.magnitude() / factor - 1.0).abs() < 1e-9;
    let factors = [
        (1e3, "is smaller by a factor of 1,000"),
        (1e-3, "is larger by a factor of 1,000"),
        (1e6, "is smaller by a factor of 1,000,000"),
        (1e-6, "is larger by a factor of 1,000,000"),
    ];
    let is_scaled = claim.scale > 0 || other.scale > 0 || matches!(claim.form, Form::Grouped(_));
    factors
        .into_iter()
        .find(|&(factor, _)| is_scaled && is_same_kind(claim, other) && is_times(factor))
        .map(|(_, words)| words)
}
