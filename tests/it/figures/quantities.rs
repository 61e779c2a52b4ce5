//! What stands round a number: its sign, currency, scale letter and ordinal ending.

use copydesk::domain::finding::Verdict::{Fail, Pass};

use super::matching::assert_all;
use super::numerals::{assert_citing, assert_found, assert_same, assert_states};

#[test]
fn a_minus_makes_a_number_negative_wherever_it_opens_one() {
    let sources = [
        "The margin was -14.",
        "The margin was −14.",
        "The margin was minus 14.",
        "The margin (-14) held.",
        "margin=-14",
        "After 3 games the margin was -14.",
        "The margin was -14 overall.",
        "-14 was the margin.",
        "<table><tr><td>30<td>-14</table>",
    ];
    assert_all(Pass, &sources.map(|source| ("en", "The margin was -14.", source)));
    assert_all(Fail, &sources.map(|source| ("en", "The margin was 14.", source)));
    assert_all(Fail, &[("en", "It was 14 degrees.", "-14 degrees is cold.")]);
}

#[test]
fn a_minus_may_stand_on_either_side_of_a_currency() {
    assert_same(&[("en", "The balance is $-40.", "The balance is -$40.")]);
    assert_all(
        Fail,
        &[
            ("en", "The balance is $40.", "The balance is $-40."),
            ("en", "The balance is -€40.", "The balance is $-40."),
        ],
    );
    assert_found(&[("en", "Prices are in USD (40).", &["40"]), ("en", "Prices are in USD- 40 of them.", &["40"])]);
}

#[test]
fn a_dash_that_joins_two_things_is_no_minus() {
    let sources = ["Allow 30 -50 days.", "Allow 30-50 days.", "Allow time - 50 days.", "Allow time,-50 days."];
    assert_all(Pass, &sources.map(|source| ("en", "Up to 50 days.", source)));
    assert_all(Fail, &sources.map(|source| ("en", "Up to -50 days.", source)));
}

#[test]
fn a_bullet_a_long_dash_or_brackets_may_be_a_minus_or_not() {
    for source in ["-14 goals", "The margin –14 goals– held.", "The margin was $(14)."] {
        assert_all(Pass, &[("en", "The margin was 14.", source), ("en", "The margin was -14.", source)]);
    }
}

#[test]
fn a_word_for_a_fall_stands_for_a_minus_when_it_is_near() {
    let draft = "Sales changed by -14%.";
    assert_all(
        Pass,
        &[
            ("en", draft, "Sales fell in the north of the country by 14%."),
            ("en", draft, "Sales saw a 14% year-on-year drop."),
        ],
    );
    assert_all(
        Fail,
        &[
            ("en", draft, "Costs fell, which nobody at the firm had dared to hope for, and sales rose 14%."),
            ("en", draft, "Sales rose 14% in a year when the cost of paper fell."),
            ("en", draft, "Costs fell and sales were +14%."),
        ],
    );
}

#[test]
fn a_plus_after_a_number_means_more_unless_it_adds() {
    assert_all(Pass, &[("en", "It has 200+ shops.", "It has 214 shops.")]);
    assert_all(Fail, &[("en", "It has 200+ shops.", "It has 194 shops.")]);
    assert_found(&[("en", "We run 200+ shops.", &["200+"]), ("en", "It seats 200+14 guests.", &["200", "14"])]);
}

#[test]
fn a_letter_after_a_number_scales_it_where_it_is_no_unit() {
    assert_same(&[
        ("en", "It has 40k users.", "It has 40000 users."),
        ("en", "It has 40M users.", "It has 40 million users."),
        ("en", "It has 40 M users.", "It has 40 million users."),
        ("en", "It has 40m users.", "It has 40 million users."),
        ("en", "It is 40m long.", "It is 40 metres long."),
        ("en", "It costs $40 m.", "It costs $40 million."),
        ("en", "It is 40m² in size.", "It is 40 square metres in size."),
        ("en", "It moves at 40m/s.", "It moves at 40 metres per second."),
    ]);
    assert_citing(
        Fail,
        &[
            ("en", "It is 40 m long.", "It has 40 million."),
            ("en", "It is 40M long.", "It is 40 metres long."),
            ("en", "It is 40m² in size.", "It has 40 million."),
            ("en", "See flat 40b.", "It has 40 billion."),
            ("en", "It has 40 B shares.", "It has 40 billion."),
            ("en", "It cools to 40 K.", "It has 40000."),
            ("en", "It closed 40 M&amp;A deals.", "It has 40 million."),
            ("en", "It sold 40 M3 laptops.", "It has 40 million."),
            ("en", "It sold $40 million B shares.", "It has $40000000 billion."),
        ],
    );
}

#[test]
fn a_currency_may_follow_a_scale_word_or_narrow_a_dollar_sign() {
    assert_found(&[
        ("es", "Costó 40 millones de euros.", &["40 millones de euros"]),
        ("es", "Compró 40 de libra.", &["40"]),
        ("en", "It spent 40 million of euro funds.", &["40 million"]),
        ("en", "It costs $40 CAD.", &["$40 CAD"]),
        ("en", "It is a $40 day pass.", &["$40"]),
    ]);
    assert_all(Pass, &[("en", "It costs C$40.", "It costs $40 CAD."), ("en", "It costs $40.", "It costs $40 EUR.")]);
    assert_all(
        Fail,
        &[
            ("es", "Costó 40 millones de euros.", "It cost $40 million."),
            ("en", "It costs US$40.", "It costs $40 CAD."),
            ("en", "It costs C$40.", "It costs US$40 dollars."),
        ],
    );
}

#[test]
fn a_currency_between_two_numbers_goes_with_the_one_it_prices() {
    assert_found(&[
        ("en", "It sold 12 $40 tickets.", &["12", "$40"]),
        ("en", "It raised in 2019 USD 40 million.", &["2019", "USD 40 million"]),
        ("fr", "Il a payé 12 € 400 fois.", &["12 €", "400 fois"]),
        ("fr", "Il a payé 2500€ 400 fois.", &["2500€", "400 fois"]),
    ]);
}

#[test]
fn a_letter_that_begins_something_else_is_no_unit() {
    assert_found(&[
        ("fr", "Le 12 s'est enfui.", &["12"]),
        ("en", "It sold 12 C-class cars.", &["12"]),
        ("en", "It has a 12m-long hull.", &["12m"]),
        ("en", "It has a 12 km-long wall.", &["12 km"]),
        ("en", "It has twelve C programs.", &["twelve"]),
        ("en", "It rose twelve %.", &["twelve %"]),
        ("en", "It moves at twelve m/s.", &["twelve m/s"]),
        ("en", "It draws 12 A at most.", &["12 A"]),
        ("en", "It has 12 A roads.", &["12"]),
        ("en", "It has 12 V8 engines.", &["12", "V8"]),
        ("en", "It has a 12 V battery.", &["12 V"]),
        ("en", "It is 12 V 5 times.", &["12 V", "5 times"]),
        ("en", "It holds 12 bar at most.", &["12 bar"]),
        ("en", "In all 12 bar owners sued.", &["12"]),
        ("en", "It has a 12A fuse.", &["12A"]),
        ("en", "They flew 12 F-35C jets.", &["12", "F-35C"]),
        ("en", "It is the MiG-29A.", &["MiG-29A"]),
        ("en", "In Oslo -12C is mild.", &["-12C"]),
        ("en", "In Oslo, 12 C is mild.", &["12 C"]),
        ("en", "It has a Type-12kW motor.", &["12kW"]),
        ("en", "The pump takes 12V-24V.", &["12V", "24V"]),
    ]);
    assert_all(Fail, &[("en", "The pump takes 12V-24V.", "It takes 12 volts or 24 amps.")]);
    assert_citing(Fail, &[("en", "It has a 5G modem.", "It weighs 5 grams.")]);
}

#[test]
fn a_year_before_a_word_of_time_dates_it() {
    assert_found(&[
        ("en", "The 2018 year ended well.", &["2018"]),
        ("en", "In 2018 A. Smith won.", &["2018"]),
        ("en", "It was the 2018 bar of the year.", &["2018"]),
        ("en", "It draws 1950W.", &["1950W"]),
        ("en", "It is 1950 m high.", &["1950 m"]),
        ("en", "It is 2000 years old.", &["2000 years"]),
        ("en", "It is 2,018 years old.", &["2,018 years"]),
        ("en", "It took 2018 ms.", &["2018 ms"]),
        ("en", "It is 2018 miles long.", &["2018 miles"]),
    ]);
}

#[test]
fn an_ordinal_is_told_from_a_decade_a_degree_and_a_full_stop() {
    assert_same(&[
        ("de", "Er traf in der 65. Minute.", "He scored in the 65th minute."),
        ("de", "Es ist ihr 30ter Sieg.", "It is her 30th win."),
        ("de", "Es war in den 80ern.", "It was in the 80s."),
        ("es", "Hizo 31ºC.", "It was 31 °C."),
        ("es", "Consume 12A.", "It draws 12 amps."),
    ]);
    assert_states(&[("es", "Hizo 31º a la sombra.", "It was 31 °C.")]);
    assert_citing(Fail, &[("es", "Quedó 31ª.", "It was 31 °C."), ("es", "Hizo 31º a la sombra.", "It is 31 km.")]);
    assert_found(&[
        ("de", "Er traf in der 65. Minute.", &["65."]),
        ("de", "Die Zahl stieg auf 65. Das ist viel.", &["65"]),
        ("de", "Die Zahl stieg auf 1000. Experten warnen.", &["1000"]),
        ("de", "Es gibt sie seit 1998. Experten warnen.", &["1998"]),
    ]);
}
