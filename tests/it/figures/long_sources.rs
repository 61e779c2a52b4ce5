//! A source with hundreds of figures is searched from the claim's words, and gives the verdicts of a short one.

use super::context::evidence;
use super::{against, objections};

/// `passage` amid 800 other figures, among them 5,400 to 6,199.
fn amid_a_ledger(passage: &str) -> String {
    let entries = |from: u32| (from..from + 400).map(|sum| format!("<p>Paid {sum}.")).collect::<String>();
    format!("{}<p>{passage}{}", entries(5400), entries(5800))
}

#[test]
fn a_rival_is_found_before_and_after_the_claims_words() {
    for passage in [
        "The Tarnow glassworks employs 730.",
        "Some 730 work at the Tarnow glassworks.",
        "The Tarnow glassworks, long since sold and twice rebuilt, still has 730.",
        "Some 730 people, young and old alike, still work at the Tarnow glassworks.",
    ] {
        let source = amid_a_ledger(passage);
        let stopped = |staff| objections(&against("en", &format!("The Tarnow glassworks has {staff}."), &source)).len();
        assert_eq!((stopped(730), stopped(5500)), (0, 1), "{passage}");
    }
}

#[test]
fn the_rarest_words_lead_the_search() {
    let others: String = (5400..5590).map(|staff| format!("<p>Another firm employs {staff}.")).collect();
    let source = format!("{others}{}", amid_a_ledger("The Tarnow glassworks employs 730."));
    let outcome = against("en", "The Tarnow glassworks employs 5500.", &source);
    assert!(outcome.findings[0].message.contains("says this of `730`"), "{outcome:?}");
}

#[test]
fn a_number_that_a_page_repeats_a_hundred_times_is_still_found_in_its_place() {
    let fact = "The Tarnow glassworks employs 730.";
    let source = format!("{}{}", "<p>Room 730 is free.".repeat(100), amid_a_ledger(fact));
    assert_eq!(evidence("en", fact, &source), fact);
}
