//! How far a draft may round what its source says.

use super::matching::assert_supports;

#[test]
fn a_dropped_decimal_or_a_scale_word_rounds_to_the_nearest() {
    assert_supports(&[
        ("61.84%", &["61.8%", "62%"], &["61.9%", "61%", "61.80%"]),
        ("2,360,000", &["2.4 million", "2.36 million"], &["2.3 million", "2.40 million"]),
        ("12.5 kg", &["12 kg", "13 kg"], &["14 kg"]),
        ("4.35%", &["4.3%", "4.4%"], &["4.5%"]),
        ("1.15%", &["1.1%", "1.2%"], &[]),
    ]);
}

#[test]
fn a_rounding_without_a_hedge_stays_within_five_per_cent() {
    assert_supports(&[
        ("2.1 million", &["2 million"], &[]),
        ("1.9 million", &["2 million"], &[]),
        ("2.2 million", &[], &["2 million"]),
        ("1.9%", &["2%"], &[]),
        ("1.8%", &[], &["2%"]),
    ]);
}

#[test]
fn trailing_zeros_are_no_licence_and_a_draft_adds_no_precision() {
    assert_supports(&[
        ("1,204", &["about 1,200"], &["1,200"]),
        ("2.4 million", &["2,400,000"], &["2.41 million", "about 2.41 million"]),
    ]);
}

#[test]
fn a_hedge_rounds_only_in_its_own_direction() {
    assert_supports(&[
        ("1,234", &["over 1,200", "at least 1,230", "about 1,200"], &["under 1,200", "up to 1,200", "nearly 1,200"]),
        ("1,280", &["under 1,300", "up to 1,300", "nearly 1,300", "about 1,300"], &["over 1,300"]),
    ]);
}

#[test]
fn a_bound_is_the_next_round_number_and_within_ten_per_cent() {
    assert_supports(&[
        ("1,234", &["under 1,300"], &["over 1,100", "under 1,400"]),
        ("1,090", &["over 1,000"], &[]),
        ("1,130", &[], &["over 1,000"]),
        ("910", &["under 1,000"], &[]),
        ("890", &[], &["under 1,000"]),
        ("2.3%", &[], &["over 2.2%", "about 2.2%"]),
    ]);
}

#[test]
fn nearly_and_about_need_the_figure_to_be_close() {
    assert_supports(&[
        ("1,260", &["nearly 1,300"], &[]),
        ("1,240", &[], &["nearly 1,300"]),
        ("1,255", &["about 1,200", "about 1,300"], &[]),
        ("1,270", &[], &["about 1,200"]),
        ("14", &[], &["about 10"]),
        ("4.27%", &["about 4.3%"], &["about 4.2%"]),
    ]);
}

#[test]
fn years_and_ordinals_never_round() {
    assert_supports(&[
        ("built in 1994", &[], &["built around 1990", "about 2,000"]),
        ("the 41st", &[], &["about the 40th", "about 40"]),
        ("40.2", &[], &["the 40th"]),
    ]);
}
