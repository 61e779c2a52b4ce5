//! When a number that the source does have is taken to be said of something else.

use super::context::apart;
use super::{against, article, judged, objections, page};

/// The figures of a draft that are stopped, all of them as misplaced.
#[track_caller]
fn misplaced_in(lang: &str, draft: &str, passages: &[&str]) -> Vec<String> {
    let outcome = against(lang, draft, &apart(passages));
    assert!(outcome.examined > 0 && outcome.findings.iter().all(|it| it.code == "misplaced"), "{outcome:?}");
    objections(&outcome).into_iter().map(String::from).collect()
}

#[track_caller]
fn passes(draft: &str, passages: &[&str]) {
    assert_eq!(misplaced_in("en", draft, passages), [""; 0], "{draft} against {passages:?}");
}

#[track_caller]
fn stops(figure: &str, draft: &str, passages: &[&str]) {
    assert_eq!(misplaced_in("en", draft, passages), [figure], "{draft} against {passages:?}");
}

#[test]
fn each_figure_of_a_report_passes_in_its_own_place_and_in_no_other() {
    let report = [
        "The museum drew 4,100 visitors in its first week. The gift shop took 5,200 orders.",
        "Building work cost $18 million, and the city council lent $7 million.",
        "The east wing opened in 1968. A fire closed the library in 1974.",
        "Guided tours start at 10:30. The last tickets are sold at 16:45.",
    ];
    for (draft, right, wrong) in [
        ("The museum drew {} visitors.", "4,100", "5,200"),
        ("It was a good start.\n\nThe gift shop took {} orders.", "5,200", "4,100"),
        ("The city council lent {}.", "$7 million", "$18 million"),
        ("The east wing opened in {}.", "1968", "1974"),
        ("Guided tours start at {}.", "10:30", "16:45"),
    ] {
        passes(&draft.replace("{}", right), &report);
        stops(wrong, &draft.replace("{}", wrong), &report);
    }
}

#[test]
fn a_paraphrase_passes_unless_another_figure_fits_clearly_better() {
    passes("Each fund offers 450.", &["Grants are 450.", "The fund turned down 300."]);
    stops("450", "The fund pays 450.", &["Grants are 450.", "The fund pays 300."]);
}

#[test]
fn the_less_a_figure_shares_with_its_source_the_sooner_another_wins() {
    let (draft, rival) = ("The village bakery sold 340.", "A village bakery needs 210.");
    passes(draft, &["Its bakery shifted 340.", rival]);
    stops("340", draft, &["The school enrolled 340.", rival]);
    stops("340", "Our village bakery sold 340.", &["Pupils numbered 340.", "One village got its bakery for 210."]);
}

#[test]
fn two_figures_of_one_sentence_are_told_apart_by_few_words() {
    let report = ["Rents rose by 7% and wages by 12%."];
    passes("Rents rose by 7%.", &report);
    stops("12%", "Rents rose by 12%.", &report);
    let report = ["Its hall seats 210 and an annexe seats 340."];
    passes("The annexe seats 340.", &report);
    stops("340", "Its hall seats 340.", &report);
}

#[test]
fn a_year_or_a_rank_may_stand_further_from_its_words_than_an_amount() {
    stops(
        "974",
        "That stone bridge cost 974.",
        &["Price: 974.", "A stone bridge nearby was closed for repairs worth 988."],
    );
    passes(
        "That stone bridge dates from 1974.",
        &["Built: 1974.", "A stone bridge nearby was closed for repairs in 1988."],
    );
    passes("Her rowing team ranks 14th.", &["Final place: 14th.", "Her rowing team started 11th."]);
    stops("14th", "Her rowing team finished 14th.", &["Their rivals came 14th.", "Her rowing team finished 11th."]);
}

#[test]
fn a_figure_that_the_source_keeps_repeating_belongs_to_its_whole_story() {
    let (draft, rival) = ("Each fund offers artists 450.", "A fund rejected 300 artists.");
    let repeated = "Grants are 450. Poets get 450. Writers get 450. Dancers get 450.";
    stops("450", draft, &["Grants are 450.", rival]);
    passes(draft, &[repeated, rival]);
    stops("450", "A fund rejected 450 artists.", &[repeated, rival]);
}

#[test]
fn a_count_of_one_thing_is_not_a_count_of_another() {
    let draft = "She wrote 40 recipes.";
    stops("40", draft, &["She owns 40 books, 25 recipes and a stove."]);
    stops("40", draft, &["She once wrote about 40 poems.", "She has 25 recipes."]);
    stops("40", draft, &["There are 40 books.", "Her recipes now number 25."]);
    passes(draft, &["There are 40 in all.", "Her recipes now number 25."]);
    passes(draft, &["She has 40 soups and other recipes.", "Another 25 recipes are online."]);
    passes(draft, &["She wrote 40 dishes.", "She owns 25 books."]);
    passes("She wrote 40 in all.", &["There are 40 dishes.", "Another 25 in print are by others."]);
}

#[test]
fn a_figure_that_the_draft_uses_in_its_own_place_is_no_rival() {
    let report = ["The north line carried 820 riders.", "For its southern twin it was 640."];
    passes("The north line carried 820 riders. The south line carried 640 riders.", &report);
    stops("640", "The north line carried 640 riders.\n\nIn all, 820 came.", &report);

    let report = ["Sales were 340.", "The town bakery was told that it would have to aim for 210."];
    stops("340", "Our town bakery sold 340.", &report);
    passes("Our town bakery sold 340.\n\nIts target was 210.", &report);
    let report = ["The school enrolled 340.", "A village bakery needs 210."];
    stops("340", "Our village bakery sold 340.\n\nBreak-even is 210.", &report);
}

#[test]
fn only_a_figure_of_the_same_kind_is_a_rival() {
    let (draft, support) = ("The trail is 16 km long.", "Distance: 16 km.");
    stops("16 km", draft, &[support, "The trail is 12 km long."]);
    passes(draft, &[support, "The trail is 4 hours long."]);
    passes("Turnout rose by 340.", &["Another 340 voted.", "Turnout rose by 12%."]);
    passes("The record was set in 1974.", &["Season review, 1974.", "The record was set in 48 races."]);
}

#[test]
fn another_quantity_is_a_rival_in_any_unit_that_converts() {
    let report = ["The power cut lasted 3 hours.", "Crews arrived after 45 minutes."];
    stops("45 minutes", "The power cut lasted 45 minutes.", &report);
    passes("The power cut lasted 180 minutes.", &report);
    stops("16 km", "The coastal trail is 16 km long.", &["The drive is 16 km.", "The coastal trail is 25 miles long."]);
    passes("The coastal trail is 16.3 km long.", &["Distance: 16.3 km.", "The coastal trail is 10 miles long."]);
    passes("The new striker is 188 cm tall and fast.", &["The new striker is 6 ft 2 in tall and fast."]);
    passes("The final lasted 90 minutes in all.", &["The final lasted 1 hour and 30 minutes in all."]);
    passes("The new stadium cost $22 million.", &["That is $22 million.", "The new stadium cost €20 million."]);
}

#[test]
fn the_same_digits_in_another_month_unit_or_sign_are_a_rival() {
    for (draft, right, wrong, elsewhere) in [
        ("The spring fair opens on {}.", "9 March", "9 April", "Entries close by 9 April."),
        ("The coastal trail is {} long.", "16 miles", "16 km", "The drive takes 16 km."),
        ("The coldest night reached {}.", "-5 °C", "5 °C", "Fridges run at 5 °C."),
    ] {
        let fact = draft.replace("{}", right);
        passes(&fact, &[&fact, elsewhere]);
        stops(wrong, &draft.replace("{}", wrong), &[&fact, elsewhere]);
    }
}

#[test]
fn a_bare_number_is_a_weaker_rival_to_a_figure_with_a_unit() {
    let (draft, support) = ("The bakery sold 340.", "Sales were 340.");
    stops("340", draft, &[support, "The bakery made 210."]);
    passes(draft, &[support, "The bakery made $210."]);
    stops("340", "The bakery made 340.", &[support, "The bakery made $210."]);
}

#[test]
fn one_and_both_are_too_common_to_be_rivals() {
    let (draft, support) = ("The jury heard 12 witnesses.", "In all there were 12.");
    passes(draft, &[support, "The jury heard one witness by video."]);
    passes(draft, &[support, "The jury heard both witnesses by video."]);
    stops("12", draft, &[support, "The jury heard two witnesses."]);
    stops("12", draft, &[support, "The jury heard 1 witness."]);
}

#[test]
fn a_close_figure_is_a_rival_unless_the_source_says_that_it_rounds() {
    let (draft, support) = ("City rents rose 6.2%.", "Elsewhere it was 6.2%.");
    passes(draft, &[support, "City rents rose about 6%."]);
    stops("6.2%", draft, &[support, "City rents rose 6%."]);
    stops("6.2%", draft, &[support, "City rents rose about 9%."]);
}

#[test]
fn across_languages_one_name_is_enough_to_misplace_a_figure() {
    let report = ["Vigo received 210 ships.", "Bilbao received 340 ships."];
    assert_eq!(misplaced_in("es", "Vigo acogió 210 barcos.", &report), [""; 0]);
    assert_eq!(misplaced_in("es", "Vigo acogió 340 barcos.", &report), ["340"]);
    assert_eq!(misplaced_in("es", "Vigo facturó 340.", &["Vigo billed 210.", "Bilbao billed 340."]), ["340"]);
    let report = ["In Vigo 210 dockers unloaded the 340 ships."];
    assert_eq!(misplaced_in("es", "En Vigo hubo 340 barcos.", &report), [""; 0]);
}

/// A page with enough small numbers to have any of them by chance.
const TIMETABLE: &str = "Buses 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31 or 33 stop outside.";

#[test]
fn a_bare_number_under_a_hundred_must_share_a_word_with_its_source() {
    let draft = "The bakery hired 14 apprentices.";
    passes(draft, &[TIMETABLE, "Our bakery now has 14."]);
    stops("14", draft, &[TIMETABLE, "The gate is 14."]);
    stops("14", "14 apprentices joined our bakery.", &[TIMETABLE, "The gate is 14."]);
    passes("The bakery hired 100 apprentices.", &[TIMETABLE, "Headcount grew by 100."]);
}

#[test]
fn a_unit_that_both_give_is_enough_for_a_small_number() {
    passes("The new footpath runs 14 km.", &[TIMETABLE, "Distance: 14 km."]);
    stops("14 km", "The new footpath runs 14 km.", &[TIMETABLE, "Use gate 14."]);
    stops("2.4", "The bakery earns a rating of 2.4.", &[TIMETABLE, "Slope: 2.43."]);
    passes("The bakery earns a rating of 2.4.", &[TIMETABLE, "Score: 2.4."]);
    stops("14th", "The bakery ranks 14th nationwide.", &[TIMETABLE, "Use gate 14."]);
    passes("The bakery ranks 14th nationwide.", &[TIMETABLE, "The list puts it at 14."]);
}

#[test]
fn a_small_number_is_not_doubted_where_no_words_could_be_shared() {
    let page_with_14 = [TIMETABLE, "Headcount grew by 14."];
    passes("Bakers knead dough daily. They hired 14 of them. Ovens stay warm.", &page_with_14);
    assert_eq!(misplaced_in("es", "La panadería contrató 14 aprendices.", &page_with_14), [""; 0]);

    let facts = format!("n\n{}", (10..30).map(|n| format!("{n}\n")).collect::<String>());
    let draft = article("title: Draft\nlang: en\nsources: [facts/f.csv]", "The bakery hired 14 apprentices.");
    assert!(judged(&draft, &[page("facts/f.csv", &facts)]).findings.is_empty());
}

fn stopped_by_table(draft: &str, table: &str) -> Vec<String> {
    let draft = article("title: Draft\nlang: en\nsources: [facts/f.csv]", draft);
    objections(&judged(&draft, &[page("facts/f.csv", table)])).into_iter().map(String::from).collect()
}

#[test]
fn a_figure_is_about_the_row_that_its_own_clause_names() {
    let ports = "port,ships\nVigo,412\nLeith,388\n";
    for draft in [
        "Vigo is busy, but Leith had {} ships.",
        "Vigo is busy; Leith had {} ships.",
        "Vigo is busy — Leith had {} ships.",
        "Vigo is busy (Leith had {} ships).",
        "Vigo is busy and Leith had {} ships.",
    ] {
        assert_eq!(stopped_by_table(&draft.replace("{}", "388"), ports), [""; 0], "{draft}");
        assert_eq!(stopped_by_table(&draft.replace("{}", "412"), ports), ["412"], "{draft}");
    }
    for draft in ["Vigo outdid its sister-port Leith with 412 ships.", "Of Vigo, Leith and Cork, the first had 412."] {
        assert_eq!(stopped_by_table(draft, ports), [""; 0], "{draft}");
    }
}

#[test]
fn every_number_of_a_column_is_a_rival_even_one_that_looks_like_a_year() {
    let ports = "port,ships\nVigo,1987\nLeith,388\n";
    assert_eq!(stopped_by_table("Vigo had 388 ships.", ports), ["388"]);
    assert_eq!(stopped_by_table("Leith had 388 ships.", ports), [""; 0]);
}
