//! What the text checks say together, and how it is drawn.

use copydesk::domain::article::Article;
use copydesk::domain::check::{self, Rules, report};
use copydesk::domain::finding::{Check, Finding, Outcome};
use copydesk::domain::span::Span;

use super::article;

fn parsed(body: &str) -> Article {
    Article::parse(&article(body), "a").unwrap()
}

fn judge(body: &str, checks: &[Check]) -> Vec<Outcome> {
    check::judge(&parsed(body), &[], &Rules::default(), Default::default(), checks)
}

#[test]
fn a_secret_stops_the_other_checks_and_no_other_fault_does() {
    let run = |body, checks| judge(body, checks).iter().map(|outcome| outcome.check).collect::<Vec<_>>();
    assert_eq!(run("A <form> with password=kQzRmXvTbKdWnHsJ", &Check::TEXT), [Check::Secrets]);
    assert_eq!(run("A <form> for 412 ships.", &Check::TEXT), Check::TEXT);
    assert_eq!(run("A <form> for 412 ships.", &Check::TEXT[1..]), Check::TEXT[1..]);
}

#[test]
fn a_missing_image_is_a_fault_of_markup_on_its_line() {
    let body = "![The quay](quay.png)\n\n![The crane](crane.png)";
    let mut outcomes = judge(body, &Check::TEXT);
    check::require_images(&mut outcomes, &parsed(body), &["quay.png"]);
    outcomes.retain(|outcome| !outcome.findings.is_empty());
    let [Outcome { check: Check::Markup, findings, .. }] = &outcomes[..] else { panic!("{outcomes:?}") };
    assert_eq!(findings.iter().map(|it| (&*it.text, it.line)).collect::<Vec<_>>(), [("crane.png", Some(8))]);
}

#[test]
fn findings_up_to_the_limit_are_all_shown() {
    let findings = judge(&"<form> ".repeat(2000), &[Check::Markup]).remove(0).findings;
    assert_eq!(findings.iter().map(|it| &*it.code).collect::<Vec<_>>(), ["element"; 2000]);
}

#[test]
fn a_finding_at_the_very_start_of_a_file_is_underlined() {
    let finding = Finding::error(Check::Markup, "element", "not allowed").at(Span::new(0, 6), "<form>");
    let drawn = report::draw("a.md", "<form> here.\nMore.", &[finding], false);
    assert!(drawn.contains("1 | <form> here.\n  | ^^^^^^") && !drawn.contains("More"), "{drawn}");
}

#[test]
fn a_file_that_is_no_article_is_reported_with_its_line_the_cause_and_the_repair() {
    let invalid = Article::parse("---\ntitle: Queues: a short guide\n---\nText.", "a").unwrap_err();
    let drawn = report::draw_invalid("drafts/a.md", &invalid, false);
    for part in ["error[invalid]", "drafts/a.md:2", &invalid.message, &invalid.help] {
        assert!(drawn.contains(part), "{part}: {drawn}");
    }
}
