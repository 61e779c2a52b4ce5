//! One quantity in several parts, and fractions in words.

use copydesk::domain::finding::Verdict::{Fail, Pass};

use super::matching::assert_all;
use super::series::assert_states;
use super::{URL, against, judged, linking, objections, page};

#[test]
fn a_measure_and_its_remainder_state_their_sum() {
    assert_states(&[
        ("He stands 5'11\".", "He is 180 cm tall.", "He is 190 cm tall."),
        ("He stands 5'11\".", "He is over 5 feet tall.", "He lost 5 kg."),
        ("He stands 6 foot 2.", "He is 6 ft 2 inches tall.", "He lost 2 kg."),
        ("He stands 6 foot 2.", "He is 188 cm tall.", "He is 198 cm tall."),
        ("It took 1 hour, 30 minutes.", "It took 90 minutes.", "It took 130 minutes."),
        ("It took an hour and 20 minutes.", "It took 80 minutes.", "It took 120 minutes."),
        ("She weighed 7 lb 8 oz.", "She weighed 3.4 kg.", "She weighed 3.8 kg."),
        ("She weighed 7 pounds 8 ounces.", "She weighed 3.4 kg.", "She cost £7."),
        ("He weighs 12 stone 4 pounds.", "He weighs 172 lb.", "He has £4."),
    ]);
    assert_all(Pass, &[("fr", "Il mesure 1m88.", "He is 188 cm tall.")]);
}

#[test]
fn a_race_time_in_words_is_the_same_as_on_a_stopwatch() {
    for words in ["2 hours, 14 minutes and 4 seconds", "2 hours, 14 minutes, and 4 seconds", "2 hr 14 min 4 sec"] {
        let words = &format!("She won in {words}.");
        assert_all(Pass, &[("en", words, "She won in 2:14:04."), ("en", "She won in 2:14:04.", words)]);
        for other in ["She won in 3:14:04.", "She won in 2:15:04.", "She won in 2:14:09.", "She won in 14:04.0."] {
            assert_all(Fail, &[("en", words, other), ("en", other, words)]);
        }
    }
    assert_states(&[("The lap took 1:23.4.", "It took 1 minute 23.4 seconds.", "It took 1 minute 23.9 seconds.")]);
    assert_all(Pass, &[("es", "Ganó en 2 horas, 14 minutos y 4 segundos.", "She won in 2:14:04.")]);
}

#[test]
fn each_quantity_of_a_sentence_has_its_own_sum() {
    assert_states(&[(
        "It took 1 hour 10 minutes at first, and then 2 minutes 5 seconds.",
        "It took 70 minutes at first, and then 125 seconds.",
        "It took 4,205 seconds.",
    )]);
}

#[test]
fn a_bound_holds_for_the_whole() {
    assert_states(&[
        ("It took under 90 minutes.", "It took under 1 hour 30 minutes.", "It took over 1 hour 30 minutes."),
        ("Fewer than one in five smoke.", "Under 20% smoke.", "Over 20% smoke."),
    ]);
}

#[test]
fn neighbours_that_are_not_one_quantity_are_not_added_up() {
    assert_all(
        Fail,
        &[
            ("en", "It took 90 minutes.", "It took 1 hour, not 30 minutes."),
            ("en", "It took 90 minutes.", "It took 1 hour versus 30 minutes."),
            ("en", "It took 90 minutes.", "In 1 hour 30 km were covered."),
            ("en", "It took 90 minutes.", "After 1 hour 30 had left."),
            ("en", "It took 90 minutes.", "<table><tr><td>1 hour<td>30 minutes</table>"),
            ("en", "It took 120 minutes.", "It takes 1 hour, 60 minutes to be exact."),
            ("en", "It took 110 minutes.", "The films run 1.5 hours and 20 minutes."),
            ("en", "It is 188 cm deep.", "At 6 feet 2 divers turned back."),
            ("en", "It is 188 cm deep.", "At 6 feet, 2 gave up."),
            ("en", "It is 188 cm deep.", "It was dug to 6 feet 2nd time round."),
            ("en", "It is 188 cm deep.", "They won 6-2."),
            ("en", "It is 188 cm deep.", "It has 6 '2 for now."),
            ("en", "It is 279 cm long.", "Goals: 9' 2-0."),
            ("fr", "À 3 m 5 sont tombés.", "It is 305 cm."),
        ],
    );
}

#[test]
fn a_count_out_of_a_round_number_is_a_share() {
    assert_states(&[
        ("Three out of every four agree.", "75% agree.", "34% agree."),
        ("7 in 100 agree.", "7% agree.", "70% agree."),
    ]);
    assert_all(
        Fail,
        &[
            ("en", "20% agree.", "It went from 1 to 5."),
            ("en", "20% agree.", "It came 1st in 5."),
            ("en", "20% agree.", "It won 1 in 5th place."),
            ("en", "It won 100%.", "It scored 5 in 5."),
            ("en", "It won 200%.", "It scored 10 in 5."),
            ("en", "It won 50%.", "It scored 6 in 12."),
        ],
    );
}

#[test]
fn a_fraction_in_words_is_a_share_or_a_part_of_a_measure() {
    assert_states(&[
        ("Two fifths agreed.", "40% agreed.", "20% agreed."),
        ("Three quarters of them agreed.", "75% agreed.", "There were 3."),
        ("A fifth of MS patients agreed.", "20% agreed.", "It took 0.2 ms."),
        ("It rose by a quarter.", "It rose by 25%.", "It rose by 1."),
        ("It is a quarter mile away.", "It is 0.25 miles away.", "It is 25% away."),
        ("It is a tenth of a mile away.", "It is 0.1 miles away.", "It is 10% away."),
        ("It has a quarter million users.", "It has 250,000 users.", "It has 1 million users."),
    ]);
}

#[test]
fn a_word_for_a_fraction_may_only_count_or_rank() {
    assert_states(&[
        ("It grew for two quarters.", "It grew for 2 quarters.", "It grew 50%."),
        ("It grew for five quarters.", "It grew for 5 quarters.", "It grew 125%."),
        ("She won a fifth title.", "It was her 5th title.", "She won 20%."),
        ("It ran for a fifth year.", "It was its 5th year.", "It ran for 0.2 years."),
        ("She won four, and then a fifth.", "It was her 5th.", "It was her 6th."),
    ]);
    assert_all(Fail, &[("en", "There were 2.", "Two thirds agreed.")]);
}

#[test]
fn a_fraction_in_words_needs_a_source_only_with_a_scale_word() {
    let stopped = |draft| objections(&against("en", draft, "Many came.")).join(" and ");
    assert_eq!(stopped("A quarter of a million came."), "A quarter of a million");
    assert_eq!(stopped("It took a tenth of a percentage point, and then a tenth."), "");
}

#[test]
fn a_german_word_may_hold_a_number_and_its_unit() {
    let source = [page(URL, "<html lang=de><body>Die zwölftägige Reise.")];
    assert_eq!(judged(&linking("de", "Sie dauert 12 Tage."), &source).verdict(), Pass);
    assert_eq!(judged(&linking("de", "Sie dauert 12 Wochen."), &source).verdict(), Fail);
    assert_eq!(objections(&against("de", "Die zwölftägige Reise.", "It took 14 days.")), ["zwölftägige"]);
    assert_eq!(against("de", "Sie warten auf den Elfenkönig.", "They wait.").examined, 0);
}
