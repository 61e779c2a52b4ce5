//! A page that the article cites for something else supports a figure only in a similar context.

use copydesk::domain::finding::Verdict::{self, Fail, Pass};

use super::{URL, article, judged, page};

const OTHER: &str = "https://other.test/page";

/// `claim` links the page `nearest`, and the next paragraph links `other`. Both are in English.
fn verdict(lang: &str, claim: &str, nearest: &str, other: &str) -> Verdict {
    let body = format!("{claim} [Source]({URL})\n\nThere is more to say. See [this]({OTHER}).");
    let cited = [(URL, nearest), (OTHER, other)].map(|(url, text)| page(url, &format!("<html lang=en><body>{text}")));
    judged(&article(&format!("title: Draft\nlang: {lang}"), &body), &cited).verdict()
}

#[test]
fn a_word_or_a_unit_in_common_is_not_a_similar_context() {
    for (claim, other, expected) in [
        ("Harbour ferries carried 4,200.", "Harbour ferries carried some 4,200.", Pass),
        ("Harbour ferries carried 4,200.", "Lorries carried 4,200.", Fail),
        ("Ferry fares rose 12%.", "Ferry fares rose by 12%.", Pass),
        ("Ferry fares rose 12%.", "Bus fares fell short of 12%.", Fail),
    ] {
        assert_eq!(verdict("en", claim, "Boats.", other), expected, "{other}");
    }
}

#[test]
fn across_languages_a_name_in_common_is_a_similar_context() {
    let claim = "El puerto de Vigo acogió 4.200 barcos.";
    assert_eq!(verdict("es", claim, "Boats.", "The port of Vigo received 4,200 ships."), Pass);
    assert_eq!(verdict("es", claim, "Boats.", "The port of Leith received 4,200 ships."), Fail);
}

#[test]
fn a_table_must_match_by_both_row_and_column() {
    let table = "<table><tr><th>port<th>ships<tr><td>Vigo<td>412<tr><td>Leith<td>388</table>";
    assert_eq!(verdict("en", "Vigo had 412 ships.", "Boats.", table), Pass);
    assert_eq!(verdict("en", "Cork had 412 ships.", "Boats.", table), Fail);
}

#[test]
fn it_does_not_overrule_a_nearer_page_that_fits_better() {
    let (claim, other) = ("The harbour ferry carried 4,200 commuters.", "One ferry has carried 4,200.");
    assert_eq!(verdict("en", claim, "Boats.", other), Pass);
    assert_eq!(verdict("en", claim, "The harbour ferry carried 3,100 commuters.", other), Fail);
}
