//! What a writer is told about a figure: where it stands, what the source says, and what to do.

use copydesk::domain::article::Article;
use copydesk::domain::check::figures;
use copydesk::domain::figure::{Cited, Explanation, FigureRules, Quote, Status};
use copydesk::domain::source::Fetched;

use super::{TODAY, URL, against, article, fetched, linking, page};

const OTHER: &str = "https://other.test/page";

fn first(draft: &Article, cited: &[Cited]) -> Explanation {
    figures::explain(draft, cited, &FigureRules::default(), TODAY).remove(0)
}

fn explained(draft: &str, source: &str) -> Explanation {
    first(&linking("en", draft), &[page(URL, &format!("<html lang=en><body>{source}"))])
}

fn figure(quote: &Option<Quote>) -> Option<&str> {
    quote.as_ref().map(|quote| quote.figure.as_str())
}

#[track_caller]
fn assert_repair(explanation: &Explanation, opening: &str) {
    assert!(explanation.repair.as_ref().is_some_and(|repair| repair.starts_with(opening)), "{explanation:?}");
}

#[test]
fn a_supported_figure_says_how_its_source_states_it() {
    for (draft, source, reason) in [
        ("It sold 24.", "It sold two dozen.", "stated as `two dozen`"),
        ("It sold 48.300.", "It sold 48,300.", "stated as `48,300`, with other separators"),
        ("It shut in the 1990s.", "It shut in 1994.", "the decade of `1994`"),
        ("It is 16 km.", "It is 10 miles.", "converted from `10 miles`"),
        ("It won 61.8%.", "It won 61.84%.", "rounded from `61.84%`"),
    ] {
        let explanation = explained(draft, source);
        assert_eq!((explanation.reason.as_str(), explanation.repair), (reason, None));
    }
}

#[test]
fn an_absent_figure_says_whether_anything_was_cited() {
    assert_eq!(first(&article("title: Draft", "It rose 45%."), &[]).reason, "the article cites no source for `45%`");
    let miss = explained("It rose 45%.", "It rose.");
    assert_eq!((miss.reason.as_str(), figure(&miss.candidate)), ("no cited source states `45%`", None));
    assert_repair(&miss, "link a page that states it");
}

#[test]
fn a_source_figure_with_the_same_digits_is_named_with_its_difference() {
    for (draft, source, difference) in [
        ("It was -5 °C.", "It was 5 °C.", "`5 °C` has the other sign"),
        ("Over 100 came.", "Under 100 came.", "`100` is a bound in the other direction"),
        ("It has 16 GB.", "It has 16 MB.", "`16 MB` has another unit"),
        ("There were 9.", "It was on March 9.", "`March 9` is another kind of figure"),
        ("It sold 5 million.", "It sold 5000.", "`5000` is smaller by a factor of 1,000"),
        ("It sold 5000.", "It sold 5 million.", "`5 million` is larger by a factor of 1,000"),
        ("It sold 5 million.", "It sold 5.", "`5` is smaller by a factor of 1,000,000"),
        ("It sold 5.", "It sold 5 million.", "`5 million` is larger by a factor of 1,000,000"),
        ("It costs $8,400.", "It costs $8.40.", "`$8.40` is smaller by a factor of 1,000"),
    ] {
        let reason = explained(draft, source).reason;
        assert!(reason.ends_with(&format!(": the source's {difference}")), "{reason}");
    }
}

#[test]
fn no_difference_is_named_where_the_figure_is_simply_another() {
    for (draft, source) in [
        ("It sold 5 million.", "It sold 6 million."),
        ("It sold 5.", "It sold 5000."),
        ("It cost $5 million.", "It ran 5000 km."),
        ("It shut on 9 April.", "It shut on 9 March."),
        ("It shut in April 2011.", "Its last year was 2011."),
        ("It rose 2%.", "It rose twice."),
        ("It rose 5%.", "Filed 2019-05."),
    ] {
        let miss = explained(draft, source);
        assert_eq!(miss.reason, format!("no cited source states `{}`", miss.text));
    }
}

#[test]
fn the_figure_most_likely_meant_is_offered() {
    for (source, meant) in [
        ("A bus took 450 pupils. The ferry carried 900 cars.", Some("900")),
        ("The ferry carried 900 cars. A bus took 450 pupils.", Some("900")),
        ("Totals: 12; 9000; 430; 70.", Some("430")),
        ("Totals: 419; 420%.", Some("420%")),
        ("The ferry carried 450 cars.<p>Unrelated prices rose 420%.", Some("450")),
        ("The ferry carried 35% on 3 May.", None),
    ] {
        let miss = explained("The ferry carried 420 cars.", source);
        assert_eq!(figure(&miss.candidate), meant, "{source}");
    }
    assert_eq!(figure(&explained("She came 12th.", "A fifth of them came.").candidate), None);
    assert_repair(
        &explained("It sold 420.", "It sold 430."),
        "if the source's `430` is meant, write that; otherwise link",
    );
}

#[test]
fn the_same_digits_are_found_anywhere_in_a_long_source() {
    let rows: String = (3000..3400).map(|number| format!("<p>Lot {number}")).collect();
    for stated in ["4.1 million", "4.1 trillion", "4100", "4.1 billion km"] {
        let miss = explained("Sales hit $4.1 billion.", &format!("{rows}<p>Total: {stated}{rows}"));
        assert_eq!(figure(&miss.candidate), Some(stated));
    }
}

#[test]
fn a_number_from_the_links_own_query_is_named_and_never_offered() {
    let search = "https://source.test/search?q=87";
    let miss = |draft| {
        let draft = article("title: Draft\nlang: en", &format!("{draft} [Link]({search})"));
        first(&draft, &[page(search, "<p>Results for 87")])
    };
    assert!(miss("It sold 87.").reason.ends_with("`87` was put on the page by the link's own query"));
    assert_eq!(miss("It sold 88.").reason, "no cited source states `88`");
    assert_repair(&miss("It sold 87."), "link a page");
    assert_repair(&miss("It sold 88."), "link a page");
}

#[test]
fn a_misplaced_figure_shows_both_of_the_sources_sentences() {
    let (draft, source) = ("The jury heard 165 witnesses.", "He faced 165 counts. The jury heard 92 witnesses.");
    assert_eq!(
        against("en", draft, source).findings[0].message,
        format!(
            "the source says this of `92`, not of `165`; nearest: “The jury heard 92 witnesses.” ({URL}); \
            this number is in: “He faced 165 counts.” ({URL})"
        )
    );
    assert_repair(&explained(draft, source), "if the source's `92` is meant");
}

#[test]
fn a_number_that_stands_among_other_words_is_shown_there() {
    let gates: String = (10..30).map(|gate| format!("<p>Parking is free behind gate {gate}.")).collect();
    let miss = explained("The bakery hired 14 apprentices.", &gates);
    assert_repair(&miss, "say what `14` counts");
    assert_eq!(miss.evidence.unwrap().sentence, "Parking is free behind gate 14.");

    let draft = article("title: Draft", &format!("The ferry took 4,200 cars. [Link]({URL})\n\nSee [more]({OTHER})."));
    let miss = first(&draft, &[page(URL, "<p>Boats."), page(OTHER, "<p>A library lent 4,200 novels.")]);
    assert!(miss.reason.starts_with("the nearest links do not state `4,200`"), "{miss:?}");
    assert_eq!((miss.status, miss.evidence.unwrap().url.as_str()), (Status::Absent, OTHER));
}

#[test]
fn a_held_figure_names_the_source_that_could_not_be_read() {
    let held = first(&linking("en", "It rose 45%."), &[fetched(URL, Fetched::Unavailable { cause: "429".into() })]);
    assert_eq!(held.reason, format!("`45%` could not be verified: {URL} could not be read (429)"));
    assert_repair(&held, "try again later");
}

#[test]
fn an_unknown_name_points_to_its_spelling_and_the_glossary() {
    assert_repair(&explained("It runs Python 3.10.", "It runs."), "check its spelling; the operator can list it");
}

#[test]
fn a_long_sentence_is_quoted_round_its_figure_and_a_row_by_its_cells() {
    let filler = "très long ".repeat(40);
    let quote = explained("It sold 420.", &format!("A {filler}tale sold 420 in a {filler}year.")).evidence.unwrap();
    let (before, after) = quote.sentence.split_once("420").unwrap();
    assert!(before.starts_with('…') && after.ends_with('…'), "{quote}");
    assert!([before, after].iter().all(|side| (100..200).contains(&side.len())), "{quote}");

    let row = explained("It sold 420.", "<table><tr><td>Vigo<td>420</table>").evidence.unwrap();
    assert_eq!(row.sentence, "Vigo | 420");
}

#[test]
fn a_rival_that_is_written_alike_is_told_apart_in_words() {
    let source = "The old harbour ferry carried under 100 passengers each winter morning. Elsewhere over 100 came.";
    let explained = explained("The old harbour ferry carried over 100 passengers each winter morning.", source);
    assert_eq!(explained.reason, "where the source says this, its `100` is a bound in the other direction");
}
