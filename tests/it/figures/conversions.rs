//! The same quantity in another unit.

use super::matching::assert_supports;

#[test]
fn a_measure_converts_to_about_its_last_digit() {
    assert_supports(&[
        ("23 miles", &["37 km", "38 km", "37.0 km"], &["36 km", "39 km", "37.2 km"]),
        ("11 lb", &["5 kg", "4.99 kg"], &["4 kg", "4.8 kg"]),
        // Where the last digit is the only one, a tenth is the limit.
        ("2 miles", &["3 km"], &["4 km"]),
        ("1.6 miles", &["2.6 km"], &["2 km", "3 km"]),
    ]);
}

#[test]
fn a_converted_measure_may_end_in_the_nearest_zero_within_five_per_cent() {
    assert_supports(&[
        ("263 miles", &["420 km"], &["430 km", "400 km"]),
        ("255 miles", &["410 km", "400 km"], &[]),
        ("21 miles", &[], &["30 km"]),
        ("2 miles", &["3,200 m"], &["3,000 m"]),
    ]);
}

#[test]
fn a_round_source_allows_a_conversion_as_round_within_ten_per_cent() {
    assert_supports(&[
        ("200 miles", &["300 km"], &["400 km"]),
        ("10 feet", &["3 m"], &[]),
        ("20 miles", &["30 km"], &["40 km"]),
        ("80 miles", &["130 km"], &["100 km"]),
        ("270 miles", &[], &["400 km"]),
        ("100 yards", &["90 m", "100 m"], &[]),
    ]);
}

#[test]
fn a_converted_measure_may_end_in_the_nearest_five_if_that_is_close() {
    assert_supports(&[
        ("85 mph", &["135 km/h"], &["145 km/h"]),
        ("85 million miles", &["135 million km"], &[]),
        ("138 miles", &["220 km"], &["225 km"]),
        ("138.5 miles", &["225 km"], &[]),
        ("13.85 miles", &["22.5 km"], &["22.1 km"]),
        ("29 miles", &["47 km"], &["45 km"]),
    ]);
}

#[test]
fn a_height_in_feet_and_inches_is_right_to_the_inch() {
    assert_supports(&[("178 cm", &["5 ft 10 in"], &["5 ft 11 in"]), ("180 cm", &["5 ft 11 in"], &["5 ft 10 in"])]);
}

#[test]
fn a_temperature_converts_with_its_sign_to_within_a_degree() {
    assert_supports(&[
        ("98 °F", &["37 °C", "36 °C", "36.7 °C"], &["38 °C", "98 °C"]),
        ("23 °F", &["-5 °C"], &["5 °C"]),
        ("-15 °C", &["5 °F"], &["-5 °F"]),
        ("33 °F", &["0 °C", "1 °C"], &["2 °C"]),
        ("-18 °C", &["0 °F"], &[]),
        ("0 °C", &["32 °F", "33 °F"], &["35 °F"]),
        ("0 °F", &["-18 °C"], &["18 °C"]),
        ("90 °F", &["32 °C"], &["30 °C"]),
    ]);
}

#[test]
fn time_converts_exactly_unless_the_draft_shows_that_it_rounds() {
    assert_supports(&[
        ("48 hours", &["2 days"], &[]),
        ("50 hours", &["about 2 days", "2.1 days"], &["2 days", "2.0 days"]),
        ("52 hours", &[], &["about 2 days"]),
        ("100 minutes", &["1.7 hours"], &["1.6 hours"]),
        ("730 minutes", &["about 12 hours"], &["12 hours"]),
        ("755 minutes", &[], &["about 12 hours"]),
        ("25 months", &["about 2 years"], &["2 years"]),
        ("2 seconds", &["2,000,000,000 ns", "at least 2,000,000,000 ns"], &[]),
        ("1,001 ms", &[], &["1 second"]),
    ]);
}

#[test]
fn money_converts_only_to_its_own_cents_and_exactly() {
    assert_supports(&[
        ("250 cents", &["$2.50", "€2.5"], &["$2.51", "$2.6"]),
        ("$0.07", &["7 cents"], &["8 cents"]),
        ("$19,999.99", &["1,999,999 cents"], &[]),
        ("199 cents", &["$1.99"], &["$2"]),
        ("€100", &[], &["$108", "$100"]),
    ]);
}

#[test]
fn a_converted_bound_must_hold_too() {
    assert_supports(&[
        ("60 miles", &["nearly 100 km", "under 100 km", "about 100 km"], &["over 100 km"]),
        ("63 miles", &["over 100 km"], &["nearly 100 km", "under 100 km"]),
        ("115 minutes", &["nearly 2 hours"], &["more than 2 hours"]),
        ("120 minutes", &["at least 2 hours"], &[]),
        ("103 °F", &["nearly 40 °C"], &["above 40 °C"]),
        ("over 60 miles", &["over 100 km"], &["under 100 km"]),
    ]);
}
