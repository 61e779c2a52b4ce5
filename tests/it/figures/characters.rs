//! A figure is the same whatever characters spell it.

use copydesk::domain::finding::Verdict::{Fail, Pass};

use super::matching::assert_all;
use super::numerals::{assert_citing, assert_found, assert_same, assert_states};

#[test]
fn digits_and_signs_are_read_in_any_script_or_typeface() {
    assert_same(&[
        ("en", "It rose ４７．５％.", "It rose 47.5%."),
        ("en", "It rose 𝟒𝟕%.", "It rose 47%."),
        ("en", "It rose ٤٧٫٥٪.", "It rose 47.5%."),
        ("en", "It has ٤٧٬٥٠٩ users.", "It has 47509 users."),
        ("en", "It has ४०९ users.", "It has 409 users."),
        ("en", "Add 3⁄4 cup.", "Add 0.75 cups."),
        ("de", "Es hat 47’509 Nutzer.", "It has 47509 users."),
        ("de", "Es hat 47ʼ509 Nutzer.", "It has 47509 users."),
        ("en", "It runs GPT-４７.", "It runs GPT‑47."),
    ]);
    // Tamil has a sign for ten, which is no digit.
    assert_found(&[("en", "It is written ௰ there.", &[])]);
}

#[test]
fn an_invisible_character_neither_splits_nor_hides_a_figure() {
    assert_same(&[
        ("en", "It has 4\u{200B}7 users.", "It has 47 users."),
        ("en", "It has 47\u{2060}.5 users.", "It has 47.5 users."),
        ("en", "It has 47 \u{200E}509 users.", "It has 47509 users."),
        ("en", "It has 47 mil\u{AD}lion users.", "It has 47000000 users."),
        ("es", "Tiene 1 millo\u{301}n de usuarios.", "It has 1000000 users."),
    ]);
}

#[test]
fn a_number_in_words_is_read_through_accents_and_soft_hyphens() {
    assert_same(&[
        ("es", "Tiene diecise\u{301}is pisos.", "It has 16 floors."),
        ("de", "Es hat fu\u{308}nfzig Zimmer.", "It has 50 rooms."),
        ("de", "Es hat drei\u{AD}hundert Zimmer.", "It has 300 rooms."),
        ("en", "It has for\u{200B}ty rooms.", "It has 40 rooms."),
        ("en", "It has ｆｏｒｔｙ rooms.", "It has 40 rooms."),
    ]);
}

#[test]
fn two_spaces_part_two_numbers() {
    assert_found(&[("en", "It has 47\u{A0} 509 users.", &["47", "509"])]);
}

#[test]
fn a_lowered_digit_is_part_of_its_word() {
    assert_found(&[("en", "It cut CO₂ by 14%.", &["14%"])]);
    assert_citing(Fail, &[("en", "It cut CO₂.", "It cut 2.")]);
}

#[test]
fn a_number_needs_no_spaces_in_a_script_that_has_none() {
    assert_states(&[("en", "参加者は470人でした。", "There were 470.")]);
}

#[test]
fn the_digits_of_an_address_are_no_figure() {
    let addresses = ["https://news.test/470", "www.news.test?p=470", "news.test/470", "news.io/470"];
    for address in addresses {
        assert_all(Fail, &[("en", "There were 470.", &format!("See {address} for more."))]);
    }
    assert_all(
        Pass,
        &[
            ("en", "There were 470.", "Total:470 in all."),
            ("en", "There were 470.", "They came.then 470 left."),
            ("en", "There were 470.", "They came.then,470 left."),
            ("en", "There were 470.", "It is approx.n/470 in all."),
            ("en", "There were 470.", "Votes:yes/470 in all."),
        ],
    );
}
