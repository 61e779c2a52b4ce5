//! A number is the same figure only with the same unit, or with one that converts to it.

use copydesk::domain::finding::Verdict::{Fail, Pass};

use super::matching::assert_all;
use super::numerals::{assert_citing, assert_same};

#[test]
fn the_same_number_of_another_unit_is_another_figure() {
    let units = [
        "mAh",
        "Ah",
        "rpm",
        "V",
        "kV",
        "mA",
        "A",
        "W",
        "mW",
        "dB",
        "kcal",
        "kJ",
        "psi",
        "bar",
        "hPa",
        "mmHg",
        "px",
        "megapixels",
        "fps",
        "Hz",
        "Nm",
        "nm",
        "lb-ft",
        "lumens",
        "nits",
        "ppm",
        "mpg",
        "mph",
        "µg",
        "mg",
        "µm",
        "cc",
        "cl",
    ];
    let texts = units.map(|unit| format!("It is rated at 480 {unit}."));
    for (index, draft) in texts.iter().enumerate() {
        assert_all(Pass, &[("en", draft, draft)]);
        assert_all(Fail, &texts[..index].iter().map(|source| ("en", &**draft, &**source)).collect::<Vec<_>>());
    }
    assert_all(
        Fail,
        &[("en", "It needs 24V.", "It needs 12V."), ("en", "It has a 48MP camera.", "It has a 12MP camera.")],
    );
}

#[test]
fn a_technical_unit_is_the_same_in_words_and_in_each_language() {
    assert_same(&[
        ("en", "It needs 230 volts.", "It needs 230V."),
        ("en", "It shoots 60 frames per second.", "It shoots 60fps."),
        ("en", "It holds 32 pounds per square inch.", "It holds 32 psi."),
        ("es", "Tiene 250 calorías.", "It has 250 kcal."),
        ("es", "Llega a 85 decibelios.", "It reaches 85 dB."),
        ("pt", "Tem 640 píxeis.", "It has 640 pixels."),
        ("fr", "Il tourne à 900 tr/min.", "It turns at 900 rpm."),
        ("fr", "Il tire 16 ampères.", "It draws 16 amps."),
        ("de", "Es dreht mit 900 Umdrehungen pro Minute.", "It turns at 900 rpm."),
        ("de", "Es braucht 40 Kilowattstunden.", "It needs 40 kWh."),
    ]);
}

#[test]
fn technical_units_convert_within_their_kind() {
    assert_all(
        Pass,
        &[
            ("en", "It holds 5 Ah.", "It holds 5000 mAh."),
            ("en", "It holds 2.2 bar.", "It holds 32 psi."),
            ("en", "It has 1,046 kJ.", "It has 250 calories."),
            ("en", "It makes 407 Nm.", "It makes 300 lb-ft."),
            ("en", "It has 12 megapixels.", "It has 12 million pixels."),
        ],
    );
    assert_all(Fail, &[("en", "It holds 2.6 bar.", "It holds 32 psi.")]);
}

#[test]
fn bare_degrees_are_on_whichever_scale_fits() {
    assert_all(
        Pass,
        &[
            ("en", "It was 95 °F.", "It was 35 degrees."),
            ("en", "It was 35 °C.", "It was 95 degrees."),
            ("en", "It was 35 degrees.", "It was 95 °F."),
            ("en", "It was 95 degrees.", "It was 35 °C."),
            ("en", "It was 35 degrees.", "It was 95 degrees."),
            ("en", "It was -10 °C.", "It was 14 °F."),
        ],
    );
    assert_all(
        Fail,
        &[
            ("en", "It was 95 °C.", "It was 35 degrees."),
            ("en", "It was 36 degrees.", "It was 35 °C."),
            ("en", "It was 35 °F.", "It was 95 degrees."),
            ("en", "It was 10 °C.", "It was 14 °F."),
            ("en", "It is 95 km.", "It was 35 degrees."),
        ],
    );
}

#[test]
fn pounds_are_money_or_weight_unless_the_text_says_which() {
    assert_all(
        Pass,
        &[("en", "It weighs 20 lb.", "It is 20 pounds."), ("en", "It is £20.", "It is 20 pounds sterling.")],
    );
    assert_all(
        Fail,
        &[
            ("en", "It weighs 20 lb.", "It is 20 pounds sterling."),
            ("en", "It is 20 MB/s.", "It is 20 Mb/s."),
            ("en", "It is 20 nm.", "It is 20 Nm."),
        ],
    );
}

#[test]
fn a_count_of_things_is_no_measure() {
    assert_all(
        Fail,
        &[
            ("de", "Es sind 300 Meter.", "There are 300 people."),
            ("en", "There are 300 children.", "It is 300 metres."),
            ("de", "Es kamen 300 Gäste.", "It is 300 metres."),
        ],
    );
    assert_citing(
        Fail,
        &[("de", "Es kamen 300 Menschen.", "It is 300 metres."), ("fr", "Il y a 300 bateaux.", "It is 300 metres.")],
    );
    assert_citing(
        Pass,
        &[
            ("de", "Es kamen 300 Menschen.", "In all, 300 people came."),
            ("de", "Es sind 300 Höhenmeter.", "It climbs 300 metres."),
            ("de", "Es dauert 14 Werktage.", "It takes 14 days."),
            ("de", "Es dauert 14 lange Tage.", "It takes 14 days."),
            ("de", "Der Rekord liegt bei 300 oder höher.", "The record is 300 metres."),
            ("de", "<table><tr><td>300<td>Bremen</table>", "It is 300 metres."),
            ("fr", "Il a fallu 14 longs jours.", "It took 14 days."),
            ("en", "The depth of 300 exceeds the record.", "It is 300 metres."),
        ],
    );
}

#[test]
fn a_unit_of_two_words_is_not_its_last_word() {
    assert_all(
        Pass,
        &[
            ("es", "Está a 40 años luz.", "It is 40 light years away."),
            ("en", "It is 22 km out.", "It is 12 nautical miles out."),
            ("en", "It holds 355 ml.", "It holds 12 fl oz."),
            ("en", "It makes 2,000 GW.", "It makes 2 TW."),
        ],
    );
    assert_all(
        Fail,
        &[
            ("es", "Está a 40 años luz.", "It took 40 years."),
            ("en", "It is 12 miles out.", "It is 12 nautical miles out."),
            ("en", "It makes 2 GW.", "It makes 2 TW."),
            ("en", "The balance is USD -40.", "The balance is -€40."),
        ],
    );
}
