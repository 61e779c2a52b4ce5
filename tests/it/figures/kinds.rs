//! The same digits are not the same figure: times, decades, years, ranks, names and units.

use copydesk::domain::finding::Verdict;

use super::against;
use super::matching::{assert_all, assert_supports};

#[test]
fn a_time_that_names_no_half_of_the_day_may_be_in_either() {
    assert_supports(&[
        ("8:30", &["8:30 am", "8:30 pm", "20:30"], &["8:31", "9:30"]),
        ("8:30 pm", &["8:30", "20:30"], &["8:30 am"]),
        ("8:30 am", &["8:30"], &["20:30"]),
    ]);
}

#[test]
fn a_time_is_no_count_of_minutes() {
    assert_supports(&[("8:30 am", &[], &["510", "30", "8"]), ("510", &[], &["8:30 am"])]);
}

#[test]
fn a_decade_is_supported_by_itself_or_by_a_year_in_it() {
    assert_supports(&[
        ("built in 1990", &["the 1990s", "the '90s"], &["the 1980s"]),
        ("built in 1999", &["the 1990s", "the '90s"], &["the 2000s", "the 1890s"]),
        ("built in 2024", &["the 2020s", "the '20s"], &["the 1920s", "the '30s"]),
        ("the 1990s", &["the '90s"], &["the 1980s", "the 1890s"]),
        ("the nineties", &["the 1990s"], &["the 1980s"]),
    ]);
}

#[test]
fn a_decade_supports_no_single_year_and_no_amount() {
    assert_supports(&[("the 1990s", &[], &["built in 1990", "built in 1994", "1,990"])]);
}

#[test]
fn a_decade_is_not_supported_by_a_count_or_a_measure() {
    for source in ["1,994", "90", "ninety boats", "ninety metres", "90 years"] {
        assert_supports(&[(source, &[], &["the 1990s"])]);
    }
    // Many languages name a decade by its bare number.
    assert_supports(&[("ninety", &["the 1990s"], &[]), ("ninety-four", &[], &["the '90s"])]);
}

#[test]
fn a_decade_of_life_is_supported_by_an_age_in_it() {
    assert_supports(&[
        ("a nurse aged 34", &["a nurse in her 30s"], &["a nurse in her 20s", "a nurse in her 40s"]),
        ("34 km", &[], &["a nurse in her 30s"]),
    ]);
}

#[test]
fn a_year_is_no_amount_unless_its_four_digits_might_be_either() {
    assert_supports(&[
        ("built in 1850", &["1850"], &["1,850", "$1850", "1850 km", "the 1850th"]),
        ("1,850", &["1850"], &["built in 1850"]),
        ("$1850", &["1850"], &["built in 1850"]),
        ("1850%", &[], &["1850"]),
        ("1200", &["built in 1200"], &[]),
    ]);
}

#[test]
fn a_rank_may_be_written_as_a_number_or_a_time_but_not_as_a_measure() {
    assert_supports(&[
        ("minute 65", &["the 65th minute"], &[]),
        ("18 years", &["her 18th year"], &[]),
        ("12 km", &[], &["12th"]),
        ("12th", &["number 12"], &["$12", "12 kg"]),
        ("number 1", &["1st"], &[]),
        ("number two", &["2nd"], &[]),
        ("one of them", &[], &["1st"]),
    ]);
}

#[test]
fn a_unit_may_be_left_out_unless_it_is_a_per_cent_or_the_number_counts_something_else() {
    assert_supports(&[
        ("45 km", &["45"], &["45 boats"]),
        ("45 boats", &["45"], &["45 km"]),
        ("45%", &[], &["45"]),
        ("45", &["45 km", "$45"], &["45%"]),
        ("45 credits", &["$45"], &[]),
        ("a year", &["1 year"], &["1 boat"]),
    ]);
}

#[test]
fn only_a_depth_may_drop_its_minus() {
    assert_supports(&[
        ("-40 m", &["40 m", "-40 m"], &["+40 m"]),
        ("40 m", &[], &["-40 m"]),
        ("-40%", &["-40%"], &["40%", "+40%"]),
    ]);
}

#[test]
fn one_separator_before_three_digits_may_be_read_either_way() {
    assert_supports(&[
        ("8.412", &["8,412"], &["8412", "8,413", "8,412 million"]),
        ("8,412", &["8.412"], &["8.41", "8.413"]),
    ]);
}

#[test]
fn a_name_is_the_same_whether_or_not_a_text_makes_it_look_like_a_number() {
    for (draft, source) in [
        ("They flew the F-35.", "F 35 was the model."),
        ("F 35 was the model.", "They flew the F-35."),
        ("They flew the F-35.", "They flew the F35."),
        ("Tern 3.5 is out.", "Get v3.5 now."),
    ] {
        let outcome = against("en", draft, source);
        assert!(outcome.examined == 1 && outcome.findings.is_empty(), "{draft}: {outcome:?}");
    }
}

#[test]
fn the_digits_of_a_name_support_no_quantity() {
    let source = "They tested GPT-3.5 on the F-35.";
    let drafts = ["It has 3.5 million users.", "It rose 3.5%.", "It costs $3.5.", "They tested it on 35 jets."];
    assert_all(Verdict::Fail, &drafts.map(|draft| ("en", draft, source)));
}
