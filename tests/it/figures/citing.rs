//! Which source speaks for a figure, and the honest ways through.

use copydesk::domain::finding::Verdict;
use copydesk::domain::source::Fetched;

use super::{URL, article, fetched, judged, linking, objections, page};

const OTHER: &str = "https://other.test/page";

#[test]
fn figures_without_links_fail_and_no_figures_pass_with_none_examined() {
    assert_eq!(objections(&judged(&article("title: Draft", "It rose 45%."), &[])), ["45%"]);
    let outcome = judged(&article("title: Draft", "It rose."), &[]);
    assert_eq!((outcome.verdict(), outcome.examined), (Verdict::Pass, 0));
}

#[test]
fn a_number_that_the_query_put_on_the_page_supports_nothing() {
    let search = "https://source.test/search?q=87%25";
    let draft = article("title: Draft\nlang: es", &format!("Es el 87 %, no el 12 %. [Fuente]({search})"));
    assert_eq!(objections(&judged(&draft, &[page(search, "<p>Results for 87%<p>It is 12%.")])), ["87 %"]);
}

#[test]
fn a_page_cited_for_something_else_supports_only_in_the_same_context() {
    let body = format!("The harbour ferry carried 4,200 commuters.[^a]\n\nSee [more]({OTHER}).\n\n[^a]: <{URL}>");
    let verdict =
        |other| judged(&article("title: Draft", &body), &[page(URL, "<p>Boats."), page(OTHER, other)]).verdict();
    assert_eq!(verdict("<p>The harbour ferry carried 4,200 commuters."), Verdict::Pass);
    assert_eq!(verdict("<p>A library lent 4,200 novels."), Verdict::Fail);
}

#[test]
fn an_unread_source_holds_the_article_only_if_a_figure_needed_it() {
    let cited = [page(URL, "<p>It rose 45%."), fetched(OTHER, Fetched::Unavailable { cause: "429".into() })];
    assert_eq!(judged(&linking("en", "It rose 45%."), &cited).verdict(), Verdict::Pass);
    assert_eq!(judged(&linking("en", "It rose 46%."), &cited).verdict(), Verdict::Hold);
}

#[test]
fn the_sites_own_numbers_come_from_its_facts() {
    let draft =
        article("title: Draft\nsources: [facts/a.csv, facts/b.json]", "We had 1,204 readers, 38% new, and 77 posts.");
    let csv = page("facts/a.csv", "readers,new (%)\n1204,38\n");
    assert_eq!(objections(&judged(&draft, std::slice::from_ref(&csv))), ["77"]);
    assert_eq!(judged(&draft, &[csv, page("facts/b.json", r#"{"posts": 77}"#)]).verdict(), Verdict::Pass);
}

#[test]
fn a_derived_figure_passes_only_if_declared_founded_and_right() {
    let codes = |figure: &str, derived: &str| {
        let body = format!("It went from 50 ms to 230 ms. That is {figure}. [Link]({URL})");
        let draft = article(&format!("title: Draft\nderived: [{derived}]"), &body);
        let outcome = judged(&draft, &[page(URL, "<p>It went from 50 ms to 230 ms.")]);
        outcome.findings.into_iter().map(|finding| finding.code).collect::<Vec<_>>()
    };
    for (figure, derived) in [("4.6x", "4.6 = 230 / 50"), ("360%", "360% = 50 -> 230"), ("22%", "22% = 50 / 230")] {
        assert!(codes(figure, derived).is_empty(), "{derived}");
        assert_eq!(codes(figure, ""), ["absent"]);
    }
    for derived in ["4.7 = 230 / 50", "4.7 = 235 / 50", "4.7 = 230 / 50 + 0.1", "4.7", "4.7 = 230 / 0"] {
        assert_eq!(codes("4.7x", derived), ["derivation", "absent"], "{derived}");
    }
}
