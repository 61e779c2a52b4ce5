//! Calculations that a draft declares under `derived:`.

use copydesk::domain::finding::{Outcome, Verdict};
use copydesk::domain::source::Fetched;

use super::{URL, article, fetched, judged, page};

const FACTS: &str = "It went from 50 to 230, at 20% and then 25% or 5‰, in 30 minutes, 90 minutes and 2 hours, \
    from 20 °C to 30 °C, on 3 lines, for 0.1 and 0.2 more.";

/// A draft that states the facts, and then `result`.
fn declaring(entry: &str, result: &str) -> Outcome {
    let body = format!("{FACTS} That makes {result}. [Link]({URL})");
    judged(&article(&format!("title: Draft\nlang: en\nderived: ['{entry}']"), &body), &[page(URL, FACTS)])
}

/// Each row is a calculation, a result that it has and one that it has not.
#[track_caller]
fn assert_results(rows: &[(&str, &str, &str)]) {
    for (sum, right, wrong) in rows {
        assert_eq!(declaring(&format!("{right} = {sum}"), right).findings, [], "{right} = {sum}");
        let outcome = declaring(&format!("{wrong} = {sum}"), wrong);
        let is_miscalculated = outcome.findings.iter().any(|it| it.message.contains("does not recompute"));
        assert!(is_miscalculated && outcome.verdict() == Verdict::Fail, "{wrong} = {sum}: {outcome:?}");
    }
}

#[test]
fn each_operation_is_recomputed() {
    assert_results(&[
        ("230 + 50", "280", "180"),
        ("230 - 50", "180", "280"),
        ("230-50", "180", "181"),
        ("230 * 3", "690", "233"),
        ("230 × 3", "690", "691"),
        ("230 / 50", "4.6", "4.5"),
        ("50 of 230", "22%", "23%"),
        ("50 -> 230", "360%", "460%"),
        ("230 to 50", "78%", "360%"),
    ]);
}

#[test]
fn a_share_is_a_part_of_a_whole_in_a_product_or_a_quotient() {
    assert_results(&[
        ("20% * 230", "46", "4600"),
        ("230 * 20%", "46", "4600"),
        ("20% * 25%", "5%", "500%"),
        ("230 / 25%", "920", "9.2"),
        ("20% / 50", "0.4%", "40%"),
        ("25% / 5‰", "50x", "5x"),
        ("50 / 230", "217‰", "22‰"),
        ("25% - 20%", "5 percentage points", "25 percentage points"),
    ]);
}

#[test]
fn a_share_or_a_change_may_be_written_as_at_school() {
    assert_results(&[
        ("50 / 230 * 100", "22%", "0.22%"),
        ("(230 - 50) / 50", "360%", "78%"),
        ("(230 - 50) / 230", "78%", "360%"),
        ("(230 - 50) / 50 × 100", "360%", "3.6%"),
        ("(230 - 50) / 50", "3.6", "360"),
    ]);
}

#[test]
fn a_change_is_in_per_cent_unless_it_says_otherwise() {
    assert_results(&[("50 -> 230", "3.6x", "360x")]);
    assert_eq!(declaring("360 = 50 -> 230", "360%").verdict(), Verdict::Pass);
    assert_eq!(declaring("360 = 50 -> 230", "360 times").verdict(), Verdict::Fail);
}

#[test]
fn operands_and_result_may_be_in_different_units() {
    assert_results(&[
        ("2 hours / 30 minutes", "4x", "0.07x"),
        ("2 hours / 30 minutes", "4 days", "240 minutes"),
        ("90 minutes + 2 hours", "210 minutes", "92 minutes"),
        ("90 minutes + 2 hours", "3.5 hours", "210 hours"),
        ("2 hours - 50", "48 hours", "48 minutes"),
        ("3 * 90 minutes", "4.5 hours", "270 hours"),
        ("2 hours * 20%", "24 minutes", "0.4 minutes"),
        ("2 hours / 3", "40 minutes", "0.67 minutes"),
        ("30 °C - 20 °C", "18 °F", "50 °F"),
    ]);
}

#[test]
fn a_result_may_leave_out_its_sign_but_not_have_the_wrong_one() {
    assert_results(&[
        ("50 - 230", "180", "+180"),
        ("50 - 230", "-180", "-181"),
        ("230 - 50", "+180", "-180"),
        ("230 -> 50", "-78%", "+78%"),
    ]);
}

#[test]
fn a_result_is_right_to_its_last_digit_and_within_a_tenth() {
    assert_results(&[
        ("230 / 3", "76.67", "76.66"),
        ("230 / 3", "77", "80"),
        ("230 / 20", "12", "13"),
        ("230 / 20", "11", "10"),
        ("230 / 50", "5", "4"),
        ("230 / 90", "2.6", "3"),
        ("50 - 50", "0", "1"),
    ]);
}

#[test]
fn a_hedged_result_may_be_rounder_in_the_direction_of_its_hedge() {
    assert_results(&[
        ("230 / 3", "about 80", "about 70"),
        ("230 / 3", "nearly 80", "over 80"),
        ("230 + 90", "over 300", "under 300"),
        ("0.1 + 0.2", "at most 0.3", "at most 0.2"),
        ("230 * 0.1", "at least 23", "at least 24"),
    ]);
}

#[test]
fn the_result_may_come_last() {
    assert_eq!(declaring("230 / 50 = 4.6", "4.6x").verdict(), Verdict::Pass);
    assert_eq!(declaring("230 / 50 ≈ 4.7", "4.7x").verdict(), Verdict::Fail);
}

#[test]
fn an_entry_that_does_not_hold_says_why_and_what_to_do() {
    for (entry, problem, repair) in [
        ("4.6", "cannot be read: it has no `=`", "write `RESULT = A / B`"),
        ("4.6 = 230", "cannot be read: it has no operation", "write `RESULT"),
        ("speed = 230 / 50", "cannot be read: `speed` is not a number", "write `RESULT"),
        ("4.6 = fast", "cannot be read: it has no operation", "write `RESULT"),
        ("233 = 230 + 3 May", "cannot be read: `3 May` is not a number", "write `RESULT"),
        (
            "7.6 = 230 / 50 + 3",
            "`50 + 3` is more than one number, and a calculation has one operation",
            "write `RESULT",
        ),
        ("4.6 = 230 / 0", "divides by zero", "write `RESULT"),
        ("4.7 = 230 / 50", "does not recompute: it comes to 4.6", "correct the result"),
        ("281 = 230 + 50", "does not recompute: it comes to 280", "correct the result"),
        ("4.7 = 235 / 50", "uses `235`, which is not a supported figure of the article", "state both operands"),
    ] {
        let [finding] = &declaring(entry, "sense").findings[..] else { panic!("one finding for {entry}") };
        assert_eq!((finding.code.as_str(), finding.text.as_str()), ("derivation", entry));
        assert!(finding.message.ends_with(problem), "{finding:?}");
        assert!(finding.help.as_ref().unwrap().starts_with(repair), "{finding:?}");
    }
}

#[test]
fn a_calculation_waits_for_a_source_that_could_not_be_read() {
    let draft = article("title: Draft\nderived: [4.6 = 230 / 50]", &format!("From 50 to 230 is 4.6x. [Link]({URL})"));
    let outcome = judged(&draft, &[fetched(URL, Fetched::Unavailable { cause: "429".into() })]);
    assert_eq!((outcome.verdict(), outcome.findings[0].code.as_str()), (Verdict::Hold, "derivation"));
}

#[test]
fn the_text_may_not_give_a_result_another_sign_or_bound() {
    let passes = |result| declaring("77 = 230 / 3", result).verdict() == Verdict::Pass;
    assert_eq!(["77", "nearly 77", "over 77", "-77"].map(passes), [true, true, false, false]);
}
