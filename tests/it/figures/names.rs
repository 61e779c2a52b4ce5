//! Which digits belong to a name. An unknown name is only a note, so a quantity must never be taken for one.

use copydesk::domain::finding::Verdict::{Fail, Pass};

use super::against;
use super::marked::assert_read;
use super::matching::assert_all;

#[test]
fn digits_joined_to_a_few_letters_are_a_name() {
    assert_read(
        "en",
        &[
            "It flies the {A320}.",
            "It needs {5G} and {3D}.",
            "It runs on {x86_64} chips.",
            "It stops with {ERR_42} again.",
            "It spreads {H5N1} fast.",
            "It fits the {RX100m} camera body.",
            "It fits the {RX100m}.",
            "It was fixed in {#1234}.",
            "It speaks {HTTP/2} now.",
        ],
    );
}

#[test]
fn a_hyphen_joins_digits_to_a_capitalised_or_well_known_name() {
    assert_read(
        "en",
        &[
            "{F-35} jets flew.",
            "They flew the {Su-57}.",
            "They flew the {F-35A}.",
            "It had {covid-19} twice.",
            "It fixes {CVE-2024-3094}.",
            "It follows {NIS-2022}.",
            "It needs {USB-4x} cables.",
        ],
    );
}

#[test]
fn a_quantity_stays_one_whatever_the_page_joins_to_it() {
    assert_read(
        "en",
        &[
            "Comments[45]",
            "It has [45]users.",
            "It rose by[45%] today.",
            "It rose by[45 km].",
            "It rose by[45 million].",
            "It rose by[$45].",
            "It rose #[45%] today.",
            "It left on [March 15]at noon.",
            "It is a top-[10] hit.",
            "It sold by Mid-[2019].",
            "It is a Sub-[10%] share.",
            "It is a Sub-[10 million] town.",
            "The score was Leeds [-12] points.",
            "The split is Leeds/[45].",
            "They ran [5km]-[10km].",
            "They ran [5K]-[10].",
            "It is [6ft][2].",
        ],
    );
}

#[test]
fn a_name_ends_where_its_digits_and_letters_do() {
    assert_read(
        "en",
        &[
            "They flew the {A320}. [45] landed.",
            "They flew the {A320}- [45] landed.",
            "It is an {A320}-sized jet.",
            "It is a jet -{A320} or so.",
            "They flew ({A320})-{B737} routes.",
        ],
    );
}

#[test]
fn a_number_after_a_well_known_product_is_its_version() {
    assert_read(
        "en",
        &[
            "It needs {Windows 11} laptops.",
            "It needs {Fedora 30} servers.",
            "It needs {Chrome 120} or later.",
            "It sends {RFC 9110} headers.",
            "It needs {Python 3.12} wheels.",
        ],
    );
}

#[test]
fn a_number_that_counts_or_measures_is_no_version() {
    assert_read(
        "en",
        &[
            "On Windows [31] users complained.",
            "On Windows [312] people complained.",
            "On Windows [1,200] users complained.",
            "On Windows [12%] complained.",
            "On Windows [12 million] complained.",
            "On Windows [$12] is the price.",
            "Most crashes were on Windows ([12]).",
            "It came to Windows [12th].",
            "It came to Windows [12 May].",
        ],
    );
}

#[test]
fn a_small_number_that_ends_a_proper_name_is_part_of_it() {
    assert_read(
        "en",
        &[
            "They flew on {Apollo 11}.",
            "They flew on {Apollo 29}, and came back.",
            "They flew on {Apollo 11} (twice).",
            "They flew on {Apollo 11} to the Moon.",
            "They flew on {Apollo 11} in [1969].",
            "They moved the old crew to Space {Station 2}.",
            "They ship with {Blender 4.2} as it is.",
            "{ThinkPad 13} is the cheapest.",
        ],
    );
    assert_read("es", &["Volaron ayer con {Ícaro 11}."]);
}

#[test]
fn a_capital_before_a_number_is_not_enough() {
    assert_read(
        "en",
        &[
            "Arrests [12].",
            "NATO [12].",
            "They counted only [12].",
            "They counted in Madrid [12].",
            "They gave Madrid [30].",
            "They gave Madrid [30.0].",
            "They gave Madrid [45.5].",
            "They gave Madrid [12] buses.",
            "They gave Madrid [12] of them.",
            "They gave Madrid [12] to [15].",
            "They beat Madrid [12]-[10].",
            "They beat Madrid [12]/[10].",
            "Spain won [12] medals and France [15].",
            "They counted on Monday [12].",
            "They gave the Royal North Shore General Hospital [12].",
            "| a | b |\n|-|-|\n| sent to Madrid | [12] |",
        ],
    );
    assert_read("es", &["Ayer dieron a Madrid [2,5]."]);
}

#[test]
fn a_capital_says_nothing_where_most_words_have_one() {
    assert_read(
        "en",
        &["Council Cuts Buses and Leaves the City [12]", "Council Cuts Late Buses, leaves the City [12]"],
    );
    assert_read("en", &["Armstrong, Aldrin flew on {Apollo 11}."]);
    assert_read("de", &["Sie gaben gestern der Stadt [12]."]);
}

#[test]
fn a_name_is_known_however_its_source_joins_or_capitalises_it() {
    let is_known = |draft, source| against("en", draft, source).findings.is_empty();
    assert!(is_known("It flies the F-35.", "It flies the F35."));
    assert!(is_known("It is a Top-10 hit.", "It is a top-10 hit."));
    assert!(is_known("It needs Python 3.12.", "It needs version 3.12."));
    assert!(is_known("It needs Windows 2000.", "It needs the release of 2000."));
    assert!(is_known("They flew on Apollo 11.", "They flew on mission number 11."));
    assert!(!is_known("It flies the F-35.", "It flies the Su-35."));
    assert!(!is_known("It needs Windows 11.", "It needs Android 11."));
}

#[test]
fn a_name_states_no_quantity() {
    assert_all(
        Fail,
        &[("en", "It has 35 jets.", "It has F-35 jets."), ("en", "It has 11 seats.", "It has Windows 11.")],
    );
    assert_all(Pass, &[("en", "They lost 11.", "The losses were for Madrid 11.")]);
}

#[test]
fn a_number_may_begin_with_its_point_or_be_one_sign() {
    assert_read(
        "en",
        &[
            "He hit [.305] that year.",
            "He led the league ([.305]).",
            "It costs [$.75] each.",
            "Add [¾] of it.",
            "It rained.[305] fled.",
            "It rained . [305] fled.",
        ],
    );
    assert_all(Fail, &[("en", "He hit 305.", "He hit .305 that year.")]);
}
