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

#[test]
fn the_page_may_dress_the_querys_number_and_it_still_supports_nothing() {
    for (query, shown) in [("87", "87 million"), ("8412", "8.412"), ("8.412", "8,412")] {
        let verdict = |url: &str| {
            let draft = article("title: Draft\nlang: en", &format!("It is {shown}. [Link]({url})"));
            judged(&draft, &[page(url, &format!("<html lang=en><p>It is {shown}."))]).verdict()
        };
        assert_eq!(verdict(&format!("{URL}?q={query}")), Verdict::Fail, "{shown}");
        assert_eq!(verdict(&format!("{URL}?page=3")), Verdict::Pass, "{shown}");
    }
}

/// Whether `[it]` is among the links nearest to `CLAIM`. Its page uses other words, so only then is it support.
fn is_nearest(front_matter: &str, layout: &str) -> bool {
    let body = layout.replace("CLAIM", "The harbour ferry carried 4,200 commuters.");
    let draft = article(&format!("title: Draft\n{front_matter}"), &format!("{body}\n\n[it]: {URL}\n[other]: {OTHER}"));
    judged(&draft, &[page(URL, "<p>Passengers aboard: 4,200."), page(OTHER, "<p>Boats.")]).verdict() == Verdict::Pass
}

#[test]
fn a_figure_is_judged_by_its_own_links_else_the_next_ones_else_those_before() {
    assert!(is_nearest("", "CLAIM See [it].\n\nSee [other]."));
    assert!(!is_nearest("", "CLAIM See [other].\n\nSee [it]."));
    assert!(is_nearest("", "See [other].\n\nCLAIM\n\nIt was full.\n\nSee [it]."));
    assert!(!is_nearest("", "See [it].\n\nCLAIM\n\nIt was full.\n\nSee [other]."));
    assert!(is_nearest("", "See [it].\n\nSee [other].\n\nCLAIM"));
}

#[test]
fn the_listed_sources_are_near_every_figure_that_has_no_link_of_its_own() {
    let sources = format!("sources: [{URL}]");
    assert!(is_nearest(&sources, "CLAIM\n\nSee [other]."));
    assert!(!is_nearest(&sources, "CLAIM See [other]."));
}

#[test]
fn a_list_of_references_is_one_citation_and_ends_where_prose_resumes() {
    let long = "and the many notes on tides, tolls, timetables and tickets that the port has gathered since it first \
                opened to steamers";
    for (references, is_one) in [
        ("- [other]\n- Port of Vigo. Yearly report. See [it]", true),
        ("[other]\n\nThe port's report: [it]", true),
        ("Fares rose. See [other].\n\n[it]", true),
        ("[other]\n\nFares rose. See [it].", false),
        (&format!("[other]\n\nSee [it] {long}"), false),
        ("- [other]\n\n## Fares\n\n- [it]", false),
    ] {
        assert_eq!(is_nearest("", &format!("CLAIM\n\n{references}")), is_one, "{references}");
    }
}

#[test]
fn a_list_item_takes_its_context_from_what_leads_up_to_it_and_a_paragraph_does_not() {
    let cited = [page(URL, "<p>Boats."), page(OTHER, "<p>The harbour ferry carried commuters: 4,200.")];
    let verdict = |marker: &str| {
        let body =
            format!("See [more]({OTHER}).\n\nThe harbour ferry carried commuters:\n\n{marker}4,200 [so far]({URL})");
        judged(&article("title: Draft", &body), &cited).verdict()
    };
    assert_eq!((verdict("- "), verdict("")), (Verdict::Pass, Verdict::Fail));
}
