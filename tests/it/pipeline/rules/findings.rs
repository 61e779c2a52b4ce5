//! From findings to a verdict, a reason and a waiver.

use copydesk::domain::finding::{Check, Finding, Outcome, Verdict};
use copydesk::domain::lifecycle::{gravest, summarise};
use copydesk::domain::span::{Lines, Span};

fn outcomes<const N: usize>(findings: [&Finding; N]) -> Vec<Outcome> {
    findings.map(|finding| Outcome::new(finding.check, 1, [finding.clone()])).into()
}

fn unsourced(check: Check, figure: &str, sentence: &str) -> Finding {
    Finding::error(check, "absent", "no source has it").at(Span::new(0, figure.len()), figure).waivable_in(sentence)
}

#[test]
fn the_gravest_finding_gives_the_verdict_and_the_reason_and_notes_count_for_nothing() {
    let note = &Finding::note(Check::Figures, "rounded", "it is rounded");
    let hold = &Finding::hold(Check::Links, "unread", "the page did not answer");
    let error = &Finding::error(Check::Headline, "absent", "the body lacks it\nand a long explanation");
    for (outcomes, verdict, reason) in [
        (outcomes([]), Verdict::Pass, None),
        (outcomes([note]), Verdict::Pass, None),
        (outcomes([note, hold]), Verdict::Hold, Some("links: the page did not answer")),
        (outcomes([hold, note, error]), Verdict::Fail, Some("headline: the body lacks it (and 1 more)")),
        (outcomes([hold, hold, hold, error]), Verdict::Fail, Some("headline: the body lacks it (and 3 more)")),
    ] {
        assert_eq!(Verdict::of(&outcomes), verdict);
        assert_eq!(gravest(&outcomes).map(|(finding, count)| summarise(finding, count)).as_deref(), reason);
    }
}

#[test]
fn a_finding_has_a_line_only_if_it_points_at_something() {
    let finding = Finding::error(Check::Markup, "script", "it would run");
    let outcome = Outcome::new(Check::Markup, 2, [finding.clone().at(Span::new(8, 16), "<script>"), finding]);
    let numbered = outcome.numbered(&Lines::of("Hello.\n\n<script>\n"));
    assert_eq!(Vec::from_iter(numbered.findings.iter().map(|finding| finding.line)), [Some(3), None]);
}

#[test]
fn a_waiver_survives_rewrapping_and_no_other_change() {
    let sentence = "We saw 412 gulls and 37 terns.";
    let waived = unsourced(Check::Figures, "412", sentence).id.unwrap();
    for (finding, expected) in [
        (unsourced(Check::Figures, "412", "We saw 412\n  gulls and 37 terns."), Verdict::Pass),
        (unsourced(Check::Figures, "412", "We saw 412 herons and 37 terns."), Verdict::Fail),
        (unsourced(Check::Figures, "412", "We saw 412 gull sand 37 terns."), Verdict::Fail),
        (unsourced(Check::Figures, "37", sentence), Verdict::Fail),
        (unsourced(Check::Headline, "412", sentence), Verdict::Fail),
    ] {
        let mut outcome = outcomes([&finding]).remove(0);
        outcome.waive(|id| (id == waived).then_some("our own count"));
        assert_eq!(outcome.verdict(), expected, "{finding:?}");
    }
}

#[test]
fn a_finding_with_no_id_cannot_be_waived() {
    let mut outcome = Outcome::new(Check::Secrets, 1, [Finding::error(Check::Secrets, "key", "it holds a key")]);
    outcome.waive(|_| Some("anything goes"));
    assert_eq!(outcome.verdict(), Verdict::Fail);
}
