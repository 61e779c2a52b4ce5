//! The members of a range or a list share what only one of them spells out.

use copydesk::domain::finding::Verdict::{Fail, Pass};

use super::matching::assert_all;
use super::{against, objections};

/// Each row is a source, a draft that it supports and one that it does not.
#[track_caller]
pub fn assert_states(rows: &[(&str, &str, &str)]) {
    let drafts = rows.iter().flat_map(|&(source, right, wrong)| [(source, right, Pass), (source, wrong, Fail)]);
    let is_wrong = |&(source, draft, verdict): &(&str, &str, _)| {
        let outcome = against("en", draft, source);
        outcome.verdict() != verdict || outcome.examined == 0
    };
    let wrong: Vec<_> = drafts.filter(is_wrong).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn the_start_of_a_range_takes_the_unit_of_its_end() {
    assert_states(&[
        ("It rose 30-40%.", "It rose 30%.", "It rose by 30."),
        ("It rose 30 to 40%.", "It rose 30%.", "It rose by 30."),
        ("It rose 30--40%.", "It rose 30%.", "It rose by 30."),
        ("It rose between 30 and 40%.", "It rose 30%.", "It rose by 30."),
        ("A 30- to 40-minute wait.", "It takes 30 minutes.", "It takes 30 hours."),
        ("A 30-to-40-minute wait.", "It takes 30 minutes.", "It takes 30 hours."),
        ("It weighs 15 to 20 pounds.", "It weighs 15 lb.", "It weighs 15 kg."),
        ("It takes 2 to 3 hours 30 minutes.", "It takes 2 hours.", "It takes 2 minutes."),
    ]);
    assert_all(Pass, &[("es", "Subió entre el 30 y el 40 %.", "It rose 30% here and 40% there.")]);
}

#[test]
fn a_unit_travels_down_a_whole_list() {
    assert_states(&[
        ("They won 20, 30 and 45%.", "It won 20%.", "It won 25%."),
        ("They won 20, 30, or 45%.", "It won 20%.", "It won 25%."),
        ("The 30- and 45-percent bands.", "One is 30%.", "One is 35%."),
    ]);
}

#[test]
fn a_number_before_an_and_or_a_fall_may_also_stand_alone() {
    assert_states(&[
        ("The clinics numbered 12 and 40% were full.", "There were 12 clinics.", "There were 40 clinics."),
        ("Its seats rose by 90 to 40% of the house.", "It gained 90 seats.", "It gained 40 seats."),
        ("The towns numbered 2 and 3 million lived there.", "There were 2 towns.", "There were 3 towns."),
    ]);
}

#[test]
fn numbers_that_are_only_neighbours_share_nothing() {
    assert_states(&[
        ("Of the 30, 40% left.", "There were 30.", "It was 30%."),
        ("Of the 30, 40 to 45% left.", "There were 30.", "It was 30%."),
        ("Of the 30 polled 40 and 45% agreed.", "There were 30.", "It was 30%."),
        ("Of the 30, some 40 or 45% agreed.", "There were 30.", "It was 30%."),
        ("It had 30 and lost 40%.", "There were 30.", "It was 30%."),
        ("It had 30 in 40% of towns.", "There were 30.", "It was 30%."),
        ("Count and share: 30/40%.", "There were 30.", "It was 30%."),
        ("<table><tr><td>30<td>- 40%</table>", "There were 30.", "It was 30%."),
        ("<table><tr><td>30 -<td>40%</table>", "There were 30.", "It was 30%."),
        ("It sold 30 and half were red.", "It sold 30.", "It sold 30%."),
        ("It rose 2% to 3 million.", "It rose 2%.", "It rose 2 million."),
    ]);
    assert_all(Fail, &[("en", "It was 2%.", "It hit both and 40% burned.")]);
}

#[test]
fn a_scale_word_is_shared_unless_the_two_would_be_far_apart() {
    assert_states(&[
        ("It sold 2 to 3 million.", "It sold 2 million.", "It sold 2."),
        ("It cost $2-3 billion.", "It cost $2 billion.", "It cost $2."),
        ("It went from 40 to 5 million.", "It had 40 million.", "It had 40 billion."),
        ("They have 59 and 47 million.", "Italy has 59 million.", "Italy has 59 billion."),
        ("It went from 900 to 2 million.", "It had 900.", "It had 900 million."),
        ("It went from 50 to 5 million.", "It had 50.", "It had 50 million."),
        ("It went from 2 thousand to 900 million.", "It had 2,000.", "It had 2 billion."),
    ]);
}

#[test]
fn the_end_of_a_range_takes_the_currency_of_its_start() {
    assert_states(&[
        ("It costs $15-20.", "Expect $20.", "Expect €20."),
        ("It costs $15 to 20 million.", "Expect $20 million.", "Expect €20 million."),
        ("It gives $5 to 12-year-olds.", "They are 12 years old.", "They get $12."),
    ]);
    assert_all(
        Pass,
        &[
            ("en", "They are 12 years old.", "Entry is $5 and 12 is the age limit."),
            ("en", "They are 12 years old.", "It gives $50 to 12 and over."),
        ],
    );
}

#[test]
fn the_word_that_ends_a_range_is_no_licence_to_round() {
    assert_all(Fail, &[("es", "Van desde 50 hasta 100.", "From 50 to 98.")]);
    assert_all(
        Pass,
        &[
            ("es", "Van hasta 100.", "There are 98."),
            ("en", "Groups of 50 to 100 or more.", "Groups of 50 to 104."),
            ("en", "Groups of 50 and 100 or fewer.", "Groups of 50 and 98."),
        ],
    );
}

#[test]
fn four_digits_that_open_a_range_of_measures_are_no_year() {
    assert_states(&[
        ("It grows from 1995 to 2500 metres.", "It grows at 1,995 metres.", "It grew in 1995."),
        ("It grows from 1500 to 2500 metres.", "It grows at 1.5 km.", "It grows at 1,500 feet."),
    ]);
    assert_all(
        Pass,
        &[
            ("en", "It began in the 1990s.", "It dates from 1995 and 2500 metres remain."),
            ("en", "It began in the 1990s.", "It shrank after 1995 to 40 metres."),
            ("en", "It began in the 1990s.", "It grew after 1995 to $3 million."),
            ("en", "It began in the 1990s.", "It grew after 1995 to 2500 members."),
        ],
    );
}

#[test]
fn two_digits_after_a_year_and_a_dash_are_a_later_year_or_a_month() {
    assert_states(&[
        ("The 1998-02 survey.", "It ended in 2002.", "It ended in 1902."),
        ("The 2018/19 season.", "It ended in 2019.", "It had 19 games."),
        ("The painter (1809-65).", "She died in 1865.", "She died in 1965."),
        ("Opened 2019-05.", "It opened in May 2019.", "It opened in 2105."),
        ("Opened 2011-11.", "It opened in November 2011.", "It had 11 rooms."),
        ("It grew after 2007 to 11.", "It grew to 11.", "It grew in 2011."),
        ("Wins in 2007 - 9.", "It won 9.", "It won in 2009."),
    ]);
}

#[test]
fn days_share_the_month_that_follows_them() {
    assert_states(&[
        ("It ran 3-5 May.", "It began on 3 May.", "It had 3 stages."),
        ("It ran on 3, 4 and 5 May.", "It began on 3 May.", "It began on 3 June."),
        ("The dead numbered 12 and 15 May is their day.", "There were 12 dead.", "There were 15 dead."),
        ("It ran from the 28th to 5 May.", "It ended on 5 May.", "It began on 28 May."),
        ("It extended all 15 to 15 May.", "There are 15.", "There are 16."),
        ("It ran from the 3rd to May 5.", "It ended on 5 May.", "It began on 3 May."),
    ]);
    assert_all(Pass, &[("de", "Termin: 3.-5. Mai.", "From May 3 to May 5.")]);
    assert_all(Fail, &[("de", "Termin: 3.-5. Mai.", "From April 3 to May 5.")]);
}

#[test]
fn days_share_the_month_that_comes_before_them() {
    assert_states(&[
        ("It ran May 3 to 5.", "It ended on May 5.", "It had 5 stages."),
        ("The May 3-5 meeting.", "It ended on May 5.", "It had 5 stages."),
        ("It ran on May 3, 4 and 5.", "May 4 was wet.", "It had 4 stages."),
        ("It ran on May 3, 4 and 5.", "It ended on May 5.", "It had 5 stages."),
        ("It ran May 3 to 5 and 12 people came.", "It ended on May 5.", "It ended on May 12."),
        ("It ran May 3 to 5 with 12 of them.", "There were 12.", "It ended on May 12."),
        ("On May 3, 4 or 5 people came.", "There were 4.", "They came on May 4."),
        ("On May 3, 12 were hurt.", "It hurt 12.", "It was on May 12."),
        ("It ran May 28 to 3.", "It began on May 28.", "It ended on May 3."),
        ("It opened on May 12 and 12 were hired.", "It hired 12.", "It hired 13."),
    ]);
    assert_all(Pass, &[("es", "Abrió el 3 de mayo y 12 de ellos vinieron.", "It opened on May 3. In all, 12 came.")]);
}

#[test]
fn a_bare_number_that_opens_a_range_of_times_is_an_hour() {
    assert_states(&[
        ("Open 9 to 11 am.", "It opens at 9 am.", "It opens at 10 am."),
        ("Open 12-2 am.", "It opens at 12 am.", "It opens at 1 am."),
        ("Open 14-16:30.", "It opens at 2 pm.", "It opens at 2 am."),
        ("It moved both to 11 am.", "It moved 2.", "They are at 2 am."),
        ("Take bus 9 or the 11 am train.", "Take bus 9.", "It leaves at 9 am."),
    ]);
    assert_all(Pass, &[("es", "Abre de 14 a 16 h.", "It opens at 2 pm and shuts at 4 pm.")]);
    assert_all(Fail, &[("es", "Abre de 15 a 16 h.", "It opens at 2 pm and shuts at 4 pm.")]);
}

#[test]
fn inline_code_that_is_only_a_range_of_measures_is_checked() {
    let stopped = |draft| objections(&against("en", draft, "It is quick.")).join(" and ");
    assert_eq!(stopped("It takes `30-50 ms`."), "30 and 50 ms");
    assert_eq!(stopped("It takes `500ms-2s`."), "500ms and 2s");
    assert_eq!(stopped("Run `sleep 30s 50s`."), "");
}
