//! Which numbers of a draft need a source, and which only look as if they did.

use copydesk::domain::check::figures;
use copydesk::domain::figure::{FigureRules, Status};

use super::{TODAY, article, judged, objections};

/// Each row is a draft, and those of its figures that are checked.
#[track_caller]
fn assert_checked(lang: &str, rows: &[(&str, &[&str])]) {
    let mut wrong = Vec::new();
    for &(draft, expected) in rows {
        let draft_file = article(&format!("title: Draft\nlang: {lang}"), draft);
        let report = figures::explain(&draft_file, &[], &FigureRules::default(), TODAY);
        let checked: Vec<_> = report.iter().filter(|it| it.status != Status::Skipped).map(|it| &it.text).collect();
        if report.is_empty() || checked != expected {
            wrong.push(format!("{draft:?} has {checked:?} checked, of {}", report.len()));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_number_in_words_is_checked_from_ten_up_or_when_it_carries_weight() {
    assert_checked(
        "en",
        &[
            ("Nine boats left and ten stayed.", &["ten"]),
            ("She came ninth and he came twelfth.", &["twelfth"]),
            ("It rose five per cent to three dollars in two days.", &["five per cent", "three dollars"]),
            ("It has two million readers.", &["two million"]),
        ],
    );
}

#[test]
fn only_the_day_month_and_year_of_submission_are_taken_on_trust() {
    assert_checked(
        "en",
        &[
            ("It is 2 January 2027.", &[]),
            ("As of January 2027 it stands.", &[]),
            ("It opens on 3 January or 2 March.", &["3 January", "2 March"]),
            ("It opens in March 2027.", &["March 2027"]),
            ("It opened on 2 January 2019.", &["2 January", "2019"]),
            ("On 2 January the old harbour bridge that opened in 2019 was shut.", &["2019"]),
        ],
    );
}

#[test]
fn inline_code_is_checked_when_it_is_only_a_quantity_or_a_range() {
    assert_checked(
        "en",
        &[
            ("It takes `~250 ms`, or `≤ 300 ms`.", &["250 ms", "300 ms"]),
            ("On a quiet day it usually takes `30-50 ms`.", &["30", "50 ms"]),
            ("Run `sleep 250 ms` or `utf8`.", &[]),
            ("Read `lines 30-50`.", &[]),
            ("Set `wait=30-50 ms` or call `wait(30-50 ms)`.", &[]),
            ("It logs `retrying the upload in 30-50 ms`.", &[]),
            ("Run `make` 250 times.", &["250 times"]),
        ],
    );
}

#[test]
fn a_marker_that_opens_a_line_is_no_claim() {
    assert_checked(
        "en",
        &[
            ("## 7. Soak the beans", &[]),
            ("**7)** Soak the beans", &[]),
            ("(7) Soak the beans", &[]),
            ("Then this:\\\n7.- Soak the beans", &[]),
            ("## 7 ways to soak beans", &["7"]),
            ("## 250. That many were lost", &["250"]),
            ("## $7. That was the price", &["$7"]),
            ("## Twelve. That many were lost", &["Twelve"]),
            ("How many were lost?\n\n(7)", &["7"]),
        ],
    );
    assert_checked("de", &[("## 7. Bohnen einweichen", &[]), ("Erst der 1. Gang, dann der 7. Gang.", &["1.", "7."])]);
    assert_checked("es", &[("7.º) Remojar", &[])]);
}

#[test]
fn a_number_alone_in_square_brackets_is_a_reference() {
    assert_checked(
        "en",
        &[
            ("Beans swell [7].", &[]),
            ("Beans swell [7 of them] or [page 8].", &["7", "8"]),
            ("She said that they lost [100] boats.", &["100"]),
        ],
    );
}

#[test]
fn a_label_counts_from_one_and_without_gaps() {
    assert_checked(
        "en",
        &[
            ("Myth 1: soak.\n\nMyth 2: salt.\n\nMyth 3: boil.", &[]),
            ("Case study 1. Soak.\n\nCase study 2. Salt.", &[]),
            ("Myth 1 — soak.\n\nMyth 2 — salt.", &[]),
            ("Myth #1: soak.\n\nMyth #2: salt.", &[]),
            ("## Myth 1\n\n## Myth 2", &[]),
            ("## The Myth 1\n\n## The Myth 2", &[]),
            ("Myth 1: soak.\n\nMyth 3: boil.\n\nMyth 4: salt.", &["3", "4"]),
            ("Myth 1: soak.\n\nDeaths 2: both at sea.", &["2"]),
            ("## Myth 2", &["2"]),
        ],
    );
}

#[test]
fn a_lone_one_is_a_label_only_in_a_heading_or_before_a_colon_or_bracket() {
    assert_checked(
        "en",
        &[
            ("## Myth 1", &[]),
            ("Myth 1: soak.", &[]),
            ("Beans swell in water (1).", &[]),
            ("They scored 1. Then it rained.", &["1"]),
            ("Deaths: 1. Injuries: 40.", &["1", "40"]),
            ("| Loss | Count | Place |\n|-|-|-|\n| Deaths | 1 | Sea |", &["1"]),
        ],
    );
}

#[test]
fn numbers_that_happen_to_run_on_are_still_claims() {
    assert_checked(
        "en",
        &[
            ("They won 1-0.\n\nThey won 2-0.", &["1", "0", "2", "0"]),
            ("Deaths 1\n\nDeaths 2", &["1", "2"]),
            ("## Only 1 survived", &["1"]),
            ("In all they scored 1: a header.", &["1"]),
            ("Goals, 1: a header.", &["1"]),
            ("Price € 1: cheap.", &["€ 1"]),
            ("Lost: 1 boat. Found: 2 oars.", &["1", "2"]),
            ("At home they scored 1. Away they scored 2. Then it rained.", &["1", "2"]),
        ],
    );
}

#[test]
fn markers_inside_a_sentence_and_ranks_in_a_table_count_like_labels() {
    assert_checked(
        "en",
        &[
            ("You will need to (1) soak them and then (2) boil them.", &[]),
            ("Do it in this order: 1. Soak them well. 2. Boil them.", &[]),
            ("You will need to (1) soak all of the beans (40).", &["40"]),
            ("| Rank | Port | Ships |\n|-|-|-|\n| 1 | Vigo | 40 |\n| 2 | Brest | 3 |", &["40", "3"]),
        ],
    );
}

#[test]
fn a_heading_may_open_with_its_section_number() {
    assert_checked(
        "en",
        &[
            ("## 2.1 Method\n\n## 2.2. Results\n\n### 2.2.1 Costs", &[]),
            ("## 2.1 Method\n\n## 2.7 Magnitude Quake", &["2.7"]),
            ("## 2.1 children a family", &["2.1"]),
            ("## 14,250.1 Points At The Close", &["14,250.1"]),
            ("## 1.001 Nights", &["1.001"]),
            ("## Now 2.1 Children A Family", &["2.1"]),
            ("2.1 Danes a day leave.", &["2.1"]),
        ],
    );
}

#[test]
fn a_draft_that_names_no_language_is_read_in_that_of_its_prose_and_not_its_code() {
    let code = "```\n# This is the total of all the rows that are in the table, and it is not rounded.\n```";
    let draft = article("title: Deuda", &format!("La deuda de la ciudad es de cuarenta millones.\n\n{code}"));
    assert_eq!(objections(&judged(&draft, &[])), ["cuarenta millones"]);
}

#[test]
fn a_waiver_holds_while_the_figures_sentence_is_unchanged() {
    let id = |body| judged(&article("title: Draft", body), &[]).findings[0].id.clone().unwrap();
    assert_eq!(id("Sales rose 45%. It rained."), id("It snowed. Sales rose 45%."));
    assert_ne!(id("Sales rose 45%."), id("Costs rose 45%."));
}
