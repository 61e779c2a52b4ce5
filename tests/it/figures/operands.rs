//! Which figures of an article a declared calculation may use.

use super::{URL, article, judged, page};

fn codes(body: &str, derived: &str, source: &str) -> Vec<String> {
    let draft = article(&format!("title: Draft\nlang: en\nderived: ['{derived}']"), &format!("{body} [Link]({URL})"));
    judged(&draft, &[page(URL, source)]).findings.iter().map(|finding| finding.code.to_string()).collect()
}

#[test]
fn a_small_number_in_words_needs_a_source_once_it_is_an_operand() {
    let (body, derived) = ("Four vans took 120 crates, or 30 each.", "30 = 120 / 4");
    assert_eq!(codes(body, derived, "<p>Four vans took 120 crates."), [""; 0]);
    assert_eq!(codes(body, derived, "<p>Some vans took 120 crates."), ["derivation", "absent"]);
}

#[test]
fn an_operand_with_a_thousands_mark_must_be_in_the_article_too() {
    let (body, source) = ("Its 12 vans took 3,600 crates, or {} each.", "<p>Its 12 vans took 3,600 crates.");
    assert_eq!(codes(&body.replace("{}", "300"), "300 = 3,600 / 12", source), [""; 0]);
    assert_eq!(codes(&body.replace("{}", "400"), "400 = 4,800 / 12", source), ["derivation", "absent"]);
}
