//! What digits and their separators are worth.

use copydesk::domain::check::figures;
use copydesk::domain::figure::{Explanation, FigureRules, Match, Status};
use copydesk::domain::finding::Verdict::{self, Fail};

use super::matching::assert_all;
use super::{TODAY, URL, judged, linking, page};

fn explained(lang: &str, draft: &str, source_lang: &str, source: &str) -> Vec<Explanation> {
    let cited = [page(URL, &format!("<html lang={source_lang}><body>{source}"))];
    let rules = FigureRules { strict: true, ..Default::default() };
    figures::explain(&linking(lang, draft), &cited, &rules, TODAY)
}

fn is_exact(report: &[Explanation]) -> bool {
    !report.is_empty() && report.iter().all(|it| (it.status, it.matched) == (Status::Supported, Some(Match::Exact)))
}

#[track_caller]
fn assert_each<Row: std::fmt::Debug>(rows: &[Row], holds: impl Fn(&Row) -> bool) {
    let wrong: Vec<_> = rows.iter().filter(|row| !holds(row)).collect();
    assert!(wrong.is_empty(), "{wrong:?}");
}

/// Each row is a language, a source in it, and an English draft whose figures it states exactly.
#[track_caller]
pub fn assert_states(rows: &[(&str, &str, &str)]) {
    assert_each(rows, |(lang, source, draft)| is_exact(&explained("en", draft, lang, source)));
}

/// Each row is a language, a text in it, and the same figures in plain English. Either may cite the other.
#[track_caller]
pub fn assert_same(rows: &[(&str, &str, &str)]) {
    assert_each(rows, |(lang, text, plain)| {
        is_exact(&explained("en", plain, lang, text)) && is_exact(&explained(lang, text, "en", plain))
    });
}

/// Each row is a language, a source in it, and an English draft that cites it.
#[track_caller]
pub fn assert_citing(verdict: Verdict, rows: &[(&str, &str, &str)]) {
    assert_each(rows, |(lang, source, draft)| {
        let outcome = judged(&linking("en", draft), &[page(URL, &format!("<html lang={lang}><body>{source}"))]);
        outcome.verdict() == verdict && outcome.examined > 0
    });
}

/// Each row is a language, a draft, and the figures that are found in it.
#[track_caller]
pub fn assert_found(rows: &[(&str, &str, &[&str])]) {
    let found = |lang, draft| explained(lang, draft, "en", "News.").into_iter().map(|it| it.text).collect::<Vec<_>>();
    let rows: Vec<_> = rows.iter().map(|&(lang, draft, expected)| (draft, expected, found(lang, draft))).collect();
    assert_each(&rows, |(_, expected, found)| found == expected);
}

#[test]
fn one_mark_before_three_digits_is_read_by_the_language() {
    assert_same(&[
        ("en", "It weighs 4,321 kg.", "It weighs 4321 kg."),
        ("en", "It weighs 4.321 kg.", "It weighs 4.3210 kg."),
        ("en", "It costs $4.320.", "It costs $4.32."),
        ("es", "Pesa 4.321 kg.", "It weighs 4321 kg."),
        ("es", "Pesa 4,321 kg.", "It weighs 4.3210 kg."),
        ("es", "Pesa 0.321 kg.", "It weighs 0.3210 kg."),
        ("es", "Pesa 5432.198 kg.", "It weighs 5432.1980 kg."),
    ]);
}

#[test]
fn a_price_or_a_round_number_has_no_three_decimals_where_the_comma_marks_them() {
    assert_same(&[
        ("es", "Pesa 4,320 kg.", "It weighs 4320 kg."),
        ("es", "Cuesta $4,321.", "It costs $4321."),
        ("es", "Cuesta 4,321 euros.", "It costs €4321."),
        ("es", "Cuesta 4,321 €.", "It costs €4321."),
    ]);
}

#[test]
fn the_other_numbers_of_a_text_overrule_its_language() {
    let (decimal, whole) = ("It weighs 4.3210 kg.", "It weighs 4321 kg.");
    assert_states(&[
        ("es", "Mide 2.5 m. Pesa 4.321 kg.", decimal),
        ("es", "El índice es 12.75. Pesa 4.321 kg.", decimal),
        ("es", "El índice es 2.5 y pesa 4.321 kg.", decimal),
        ("es", "Hay 7,200,000 iguales. Pesa 4.321 kg.", decimal),
        ("es", "Mide 2.5 m. Pesa 4,321 kg.", whole),
        ("es", "Mide 2,5 m por 3,5 m por 1.5 m. Pesa 4.321 kg.", whole),
        ("en", "It is 2,5 m long. It weighs 4.321 kg.", whole),
        ("en", "There are 7.200.000 of them. It weighs 4.321 kg.", whole),
        // No English text writes three decimals after a comma.
        ("en", "It is 2,5 m long. It weighs 4,321 kg.", whole),
    ]);
}

#[test]
fn versions_dates_and_punctuation_show_no_habit() {
    let whole = "It weighs 4321 kg.";
    assert_states(&[
        ("es", "Lleva la versión 2.10.7 y pesa 4.321 kg.", whole),
        ("es", "Salió el 13.5.24 y pesa 4.321 kg.", whole),
        ("es", "Véase la pág.12 del manual. Pesa 4.321 kg.", whole),
        ("es", "Hay 7,200, y pesa 4.321 kg.", whole),
        ("es", "Mide 2.5 m por 3,5 m. Pesa 4.321 kg.", whole),
        ("en", "It is 2.5 m by 3,5 m. It weighs 4.321 kg.", "It weighs 4.3210 kg."),
    ]);
}

#[test]
fn thousands_are_grouped_by_marks_by_spaces_or_in_pairs() {
    assert_same(&[
        ("en", "It has 7,654,321 users.", "It has 7654321 users."),
        ("en", "It has 76,54,321 users.", "It has 7654321 users."),
        ("en", "It has 9,87,65,43,210 users.", "It has 9876543210 users."),
        ("en", "It weighs 4.321,5 kg.", "It weighs 4321.5 kg."),
        ("de", "Es hat 7.654.321 Nutzer.", "It has 7654321 users."),
        ("en", "It costs 12 500 USD.", "It costs $12500."),
        ("en", "It has 12 500 Y chromosomes.", "It has 12500 Y chromosomes."),
        ("en", "It has 12 050 NHS beds.", "It has 12050 NHS beds."),
        ("en", "It has 12\u{A0}500 NHS beds.", "It has 12500 NHS beds."),
        ("de", "Ein 12 500-Euro-Preis.", "A €12500 prize."),
    ]);
}

#[test]
fn numbers_that_only_stand_together_are_read_apart() {
    assert_found(&[
        ("en", "She ran 3 400-metre races.", &["3", "400-metre"]),
        ("en", "In 2019 350 came.", &["2019", "350"]),
        ("en", "Seats 14,15,16 are free.", &["14", "15", "16"]),
        ("en", "Seats 14,15,16,17 are free.", &["14", "15", "16", "17"]),
        ("en", "Seats 7,14,15 are free.", &["7", "14", "15"]),
        ("en", "Seats 14,15,1600 are free.", &["14", "15", "1600"]),
        ("en", "Seats 14,15, 160 are free.", &["14,15", "160"]),
        ("en", "Seats 4,5,160 are free.", &["4", "5,160"]),
        ("es", "Tras subir,14,5 es la media.", &["14,5"]),
        ("es", "Da 12, 14,5 y 16.", &["12", "14,5", "16"]),
        ("en", "It rose by 14.Then it fell.", &["14"]),
    ]);
}

#[test]
fn digits_with_too_many_points_are_no_number() {
    assert_found(&[
        ("en", "Please install 4.12.7 now.", &["4.12.7"]),
        ("en", "Ping 192.168.10.4 now.", &["192.168.10.4"]),
    ]);
    assert_citing(
        Fail,
        &[("en", "Install 4.12.7 now.", "It is 4.12."), ("en", "Ping 192.168.10.4 now.", "It is 192168.")],
    );
}

#[test]
fn a_fraction_is_worth_its_decimals() {
    assert_same(&[
        ("en", "He hit .275 last season.", "He hit 0.275 last season."),
        ("en", "Add ¾ cup.", "Add 0.75 cups."),
        ("en", "Then add 3/8 cup.", "Add 0.375 cups."),
        ("en", "Add 2 1/4 cups.", "Add 2.25 cups."),
        ("en", "Add 2 ½ cups.", "Add 2.5 cups."),
    ]);
}

#[test]
fn a_slash_makes_a_fraction_only_of_a_common_part_of_one() {
    assert_found(&[
        ("en", "She scored 3/7 today.", &["3", "7"]),
        ("en", "She scored 4/4 today.", &["4", "4"]),
        ("en", "She scored 0/4 today.", &["0", "4"]),
        ("en", "The odds are 5/2 today.", &["5", "2"]),
        ("en", "She scored 1/2.5 today.", &["1", "2.5"]),
        ("en", "Buy 2.5 1/2 portions.", &["2.5", "1/2"]),
    ]);
}

#[test]
fn an_exponent_multiplies_by_a_power_of_ten() {
    assert_same(&[
        ("en", "It holds 2.5e6 cells.", "It holds 2500000 cells."),
        ("en", "It holds 2.5E+6 cells.", "It holds 2500000 cells."),
        ("en", "The error is 2.5e-3.", "The error is 0.0025."),
        ("en", "It holds 3 x 10^8 cells.", "It holds 300 million cells."),
        ("en", "The error is 4 × 10^-2.", "The error is 0.04."),
        ("en", "It holds 3 × 10¹² cells.", "It holds 3 trillion cells."),
        ("en", "The error is 2.5·10⁻³.", "The error is 0.0025."),
        ("en", "It holds 10⁶ cells.", "It holds 1000000 cells."),
        ("en", "It holds 10^6 cells.", "It holds 1000000 cells."),
    ]);
    assert_states(&[("en", "It holds 3 × 10<sup>8</sup> cells.", "It holds 300 million cells.")]);
    assert_all(
        Fail,
        &[
            ("en", "It holds 3 × 10⁹ cells.", "It holds 3 × 10⁸ cells."),
            ("en", "It holds 10⁹ cells.", "It holds 10⁸ cells."),
        ],
    );
}

#[test]
fn an_exponent_is_told_from_what_looks_like_one() {
    assert_found(&[
        ("en", "It is 2.5e-3 kg in all.", &["2.5e-3 kg"]),
        ("en", "It is 3 × 10⁸ km in all.", &["3 × 10⁸ km"]),
        ("en", "Commit 12e4ab fixed it.", &["12e4ab"]),
        ("pt", "Entre 12 e 14 casos.", &["12", "14"]),
        ("fr", "Le 12e 14 fois.", &["12e", "14 fois"]),
        ("fr", "Le 12e -4 fois.", &["12e", "4 fois"]),
        ("fr", "Le 12e- 4 fois.", &["12e", "4 fois"]),
    ]);
    assert_states(&[
        ("en", "The room is 3 x 10 metres.", "It is 10 metres long."),
        ("en", "The room is 3 x 12² metres.", "It is 12."),
        ("en", "They took 12 E4 buses.", "They took 12 buses."),
    ]);
}
