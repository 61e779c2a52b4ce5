//! Which words tie a figure to its place in a source.

use copydesk::domain::figure::FigureRules;

use super::{TODAY, URL, figures, linking, page};

/// The sentence of an English page that the report gives as evidence for the draft's last figure.
pub fn evidence(lang: &str, draft: &str, source: &str) -> String {
    let cited = [page(URL, &format!("<html lang=en><body>{source}"))];
    let mut report = figures::explain(&linking(lang, draft), &cited, &FigureRules::default(), TODAY);
    report.pop().and_then(|last| last.evidence).map(|quote| quote.sentence).unwrap_or_default()
}

/// Passages of one page, too far apart to lend each other words.
pub fn apart(passages: &[&str]) -> String {
    let gap = "<p>Photo gallery.".repeat(13);
    passages.iter().fold(gap.clone(), |page, passage| format!("{page}<p>{passage}{gap}"))
}

/// Each row is a draft and two passages that have its figure. The first is the evidence, wherever it stands.
#[track_caller]
fn assert_prefers(lang: &str, rows: &[(&str, &str, &str)]) {
    let is_wrong = |&&(draft, meant, other): &&(&str, &str, &str)| {
        let quotes = [[meant, other], [other, meant]].map(|passages| evidence(lang, draft, &apart(&passages)));
        quotes.iter().any(|quote| !meant.contains(quote) || other.contains(quote))
    };
    let wrong: Vec<_> = rows.iter().filter(is_wrong).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_name_says_more_than_a_word_and_a_word_more_than_grammar() {
    assert_prefers(
        "en",
        &[
            ("In Tarnow output reached 340.", "Near Tarnow they logged 340.", "For output they logged 340."),
            ("It was in the depot that we found 340.", "Each depot holds 340.", "It was in the news: 340."),
            // The capital that opens a sentence makes no name.
            ("Weekly output reached 340.", "Their output stood at 340.", "Their weekly stood at 340."),
        ],
    );
}

#[test]
fn a_word_says_less_the_more_often_the_source_uses_it() {
    let common = format!("Their trams numbered 340. {}", "People love trams. ".repeat(6));
    assert_prefers("en", &[("Electric trams total 340.", "Electric ones now number 340.", &common)]);
    assert_prefers("en", &[("Electric trams total 340.", &common, "Their buses numbered 340.")]);
}

#[test]
fn a_word_says_more_the_closer_it_stands() {
    assert_prefers(
        "en",
        &[
            ("Exports reached 340.", "Exports hit 340.", "Exports lagged while prices slowly hit 340."),
            ("Fresh exports reached 340.", "Exports lagged but later hit 340.", "Exports lagged. Rents hit 340."),
            ("Exports reached 340.", "Exports rose quite slowly to 340.", "Exports hit 75, rents 340."),
            (
                "Exports lagged for many long and dreary months while rents reached 340.",
                "Rents hit 340.",
                "Exports hit 340.",
            ),
        ],
    );
}

#[test]
fn a_word_says_more_on_the_same_side_of_the_figure() {
    assert_prefers(
        "en",
        &[
            (
                "Rovers scored 112 against United.",
                "Rovers made 112, beating United.",
                "United made 112, beating Rovers.",
            ),
            ("Rovers scored 112.", "Rovers went on to make 112.", "A mere 112 sank Rovers."),
            ("Rovers scored 112.", "A mere 112 saved Rovers.", "A mere 112 saved United."),
        ],
    );
}

#[test]
fn the_nearest_words_that_say_something_count_extra() {
    assert_prefers(
        "en",
        &[
            ("Inspectors failed 340 of the lifts.", "A further 340 in lifts.", "Inspectors saw 340."),
            (
                "City inspectors failed 340 of the lifts.",
                "City staff and inspectors then saw 340.",
                "A further 340 in lifts.",
            ),
            (
                "City inspectors failed 340 of the lifts.",
                "They failed at 340 in lifts.",
                "City inspectors saw 340 old lifts.",
            ),
        ],
    );
}

#[test]
fn a_word_is_the_same_in_the_singular_and_the_plural() {
    assert_prefers(
        "en",
        &[
            ("Cars numbered 340.", "The car count was 340.", "The cart count was 340."),
            ("Each ship holds 340.", "Ships carry 340.", "Shops carry 340."),
            ("Each train holds 340.", "Trains carry 340.", "Trails carry 340."),
            ("Gas cost 340.", "Gas sold at 340.", "In GA it was 340."),
        ],
    );
}

#[test]
fn months_weekdays_and_units_are_the_same_in_every_language() {
    assert_prefers(
        "es",
        &[
            ("En enero hubo 340.", "In January there were 340.", "In August there were 340."),
            ("El lunes hubo 340.", "On Monday there were 340.", "On Friday there were 340."),
            ("En toneladas fueron 340.", "In tonnes it was 340.", "In litres it was 340."),
            ("En toneladas fueron 340.", "It was 340 tonnes.", "It was 340 litres."),
            ("En dólares fueron 340.", "It was US$340.", "It was €340."),
            ("En euros fueron 340.", "It was €340.", "It was £340."),
        ],
    );
}

#[test]
fn a_letter_on_its_own_is_no_unit() {
    assert_prefers("en", &[("In metres it was 340.", "It was, they say, 340.", "Row m: 340.")]);
}

#[test]
fn a_small_word_that_two_languages_spell_alike_ties_nothing() {
    let (draft, first) = ("Llegó a sumar 340.", "Output was 340.");
    assert_eq!(evidence("es", draft, &apart(&[first, "A total of 340."])), first);
}

#[test]
fn the_evidence_is_one_whole_sentence() {
    for (before, sentence, after) in [
        ("It rained.", "The hall seats 340.", "Nobody came."),
        ("Is it big?", "The hall seats 340!", "Nobody came."),
        ("She said “it is big.”", "The hall (it seats 340.)", "Nobody came."),
        ("It rained.", "The hall is “big” and seats 340; nobody came.", "It shut."),
        ("It rained.", "Dr. Okafor and J. Lindqvist counted 340.", "It shut."),
        ("It rained.", "Big halls, e.g. ours, seat 340.", "It shut."),
        ("It rained.", "The hall seats approx. as many as the old one, 340.", "It shut."),
        ("It rained.", "The list at halls.example gives 340.", "It shut."),
        ("We met in Leeds.", "The hall seats 340.", "It shut."),
        ("Solve it for n.", "The hall seats 340.", "It shut."),
        ("We chose plan B .", "The hall seats 340 .", "It shut ."),
    ] {
        assert_eq!(evidence("en", "It seats 340.", &format!("{before} {sentence} {after}")), sentence);
    }
}
