//! The headline against the body.

use copydesk::domain::check::headline;
use copydesk::domain::figure::FigureRules;

use super::{TODAY, article, objections};

fn misses(front_matter: &str, body: &str) -> Vec<String> {
    let outcome = headline::judge(&article(front_matter, body), &FigureRules::default(), TODAY);
    objections(&outcome).into_iter().map(str::to_owned).collect()
}

#[test]
fn a_headline_may_round_or_cut_what_the_body_states() {
    assert!(misses("title: Club Pays $2M to 5 Players", "It paid $2.1 million to five players.").is_empty());
    assert_eq!(misses("title: Club Pays $2B", "It paid $2.1 million."), ["$2B"]);
}

#[test]
fn a_number_that_only_a_source_or_a_copy_of_the_title_holds_fails() {
    assert_eq!(misses("title: Sales rise 45%", "Sales rose, says [a report](https://source.test/45)."), ["45%"]);
    assert_eq!(misses("title: Sales rise 45%", "## Sales rise 45%\n\nThey rose."), ["45%"]);
}

#[test]
fn a_list_or_a_run_of_headings_supports_its_own_length() {
    for body in ["- a\n- b\n- c", "## A\n\n### Aside\n\n## B\n\n## C"] {
        assert!(misses("title: The 3 layers", body).is_empty());
        assert_eq!(misses("title: The 4 layers", body), ["4"]);
    }
}

#[test]
fn the_description_and_the_slug_are_checked_too() {
    assert_eq!(misses("title: Turnout\ndescription: It was 70%\nslug: turnout-61-8", "It was 61.8%."), ["70%"]);
    assert_eq!(misses("title: Turnout\nslug: turnout-71", "It was 61.8%."), ["71"]);
}

#[test]
fn a_headline_may_respell_a_share_or_a_quarter_but_not_change_a_month() {
    assert!(misses("title: Profit up 20% in Q3", "Profit rose by a fifth in the third quarter.").is_empty());
    assert_eq!(misses("title: Profit up in Q2", "Profit rose in the third quarter."), ["Q2"]);
    assert_eq!(misses("title: Open since March 2006", "It opened in June 2006."), ["March 2006"]);
}

#[test]
fn numbered_headings_count_without_the_plain_ones_among_them() {
    let body = "## Overview\n\n## Step 1: Soak\n\n## Step 2: Rinse\n\n## Step 3: Dry\n\n## Summary";
    assert!(misses("title: Wash in 3 steps", body).is_empty());
    assert_eq!(misses("title: Wash in 4 steps", body), ["4"]);
    // The headings under one parent are a run of their own.
    let nested = "## A\n\n### a\n\n### b\n\n### c\n\n## B\n\n### d\n\n### e\n\n### f\n\n### g";
    assert!(misses("title: The 3 sinks and 4 taps", nested).is_empty());
    assert_eq!(misses("title: The 7 taps", nested), ["7"]);
    assert_eq!(misses("title: Sales rise 3%", "- a\n- b\n- c"), ["3%"]);
}

#[test]
fn a_sentence_that_holds_the_title_is_no_copy_of_it() {
    for body in ["This spring Sales rise 45%.", "Sales rise 45% this spring."] {
        assert!(misses("title: Sales rise 45%", body).is_empty(), "{body}");
    }
}

#[test]
fn a_month_in_the_headline_must_be_in_the_body() {
    assert!(misses("title: The flood of March 1998", "It came in March 1998.").is_empty());
    assert_eq!(misses("title: The flood of March 1998", "It came in 1998.").len(), 1);
}

#[test]
fn a_slug_may_join_figures_that_touch_and_no_others() {
    assert!(misses("title: The final\nslug: final-2417", "It ended 24-17.").is_empty());
    assert_eq!(misses("title: The final\nslug: final-2417", "They had 24 shots and 17 fouls."), ["2417"]);
}

#[test]
fn a_miss_is_underlined_in_the_front_matter_and_every_figure_is_counted() {
    let article = article("title: \"Turnout of 61% beats 58%\"\nslug: turnout-61", "It was 61%.");
    let outcome = headline::judge(&article, &FigureRules::default(), TODAY);
    assert_eq!((outcome.examined, outcome.findings[0].span.unwrap().of(&article.text)), (3, "58%"));
}

/// Each row is what a body says, what its title may then say, and what it may not.
#[track_caller]
fn assert_titles(rows: &[(&str, &[&str], &[&str])]) {
    for &(body, supported, refused) in rows {
        let body = format!("The log has it as {body}.");
        let passes = |title: &&str| misses(&format!("title: Now said to be {title}\nlang: en"), &body).is_empty();
        let passed: Vec<&str> = [supported, refused].concat().into_iter().filter(passes).collect();
        assert_eq!(passed, supported, "{body}");
    }
}

#[test]
fn a_headline_may_cut_digits_or_round_to_the_nearest_within_ten_per_cent() {
    assert_titles(&[
        ("1,280", &["1,200", "1,300"], &["1,100", "1,400", "1,000"]),
        ("1,220", &["1,200"], &["1,300"]),
        ("$2.2 million", &["$2M"], &["$3M"]),
        ("$2.3 million", &[], &["$2M", "$2.2M"]),
        ("2.3%", &[], &["2.2%"]),
        ("138 miles", &["220 km"], &["225 km"]),
    ]);
}

#[test]
fn a_headline_keeps_the_bodys_time_and_decade() {
    assert_titles(&[
        ("8:30 pm", &["8:30", "20:30"], &["8:30 am", "9:30", "1,230"]),
        ("built in 1994", &["the 1990s", "the '90s"], &["the 1980s", "the 1890s", "the '80s", "about 2,000"]),
        ("the 1990s", &["the '90s"], &["the 1980s", "the 1890s"]),
        ("a nurse aged 34", &["in her 30s"], &["in her 20s", "in her 40s"]),
        ("the 41st", &["41st"], &["40"]),
    ]);
}

#[test]
fn a_name_that_the_body_lacks_is_a_note() {
    let notes = |body| {
        let outcome = headline::judge(&article("title: Inside the F-35", body), &FigureRules::default(), TODAY);
        assert!(objections(&outcome).is_empty());
        outcome.findings.into_iter().map(|it| it.code).collect::<Vec<_>>()
    };
    assert!(notes("They flew the F-35 home.").is_empty());
    assert_eq!(notes("They flew the F-22 home."), ["unknown_name"]);
}

#[test]
fn a_label_or_a_lone_heading_supports_no_number() {
    assert_eq!(misses("title: The 7 myths", "## 7. Soaking\n\nRun `soak(7)`."), ["7"]);
    assert_eq!(misses("title: Fire leaves 1 dead", "## The fire\n\nIt spread."), ["1"]);
}

#[test]
fn a_slug_may_write_in_digits_what_the_article_writes_in_words() {
    assert!(misses("title: Boats\nslug: 12-boats", "Twelve boats left.").is_empty());
    assert_eq!(misses("title: Boats\nslug: 0-boats", "The F-35 left."), ["0"]);
}

#[test]
fn a_miss_in_a_field_with_escapes_underlines_the_whole_field() {
    let article = article(r#"title: "A \"record\" 58%""#, "It was 61%.");
    let outcome = headline::judge(&article, &FigureRules::default(), TODAY);
    assert_eq!(outcome.findings[0].span.unwrap().of(&article.text), r#""A \"record\" 58%""#);
}
