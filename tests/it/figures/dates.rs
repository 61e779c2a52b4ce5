//! Days, years, decades, ages and quarters, and the quantities that look like them.

use copydesk::domain::finding::Verdict::{Fail, Pass};

use super::marked::assert_read;
use super::matching::assert_all;

#[test]
fn a_date_in_digits_is_a_day_and_a_year() {
    assert_read("en", &["It opened on [3/5]/[2019].", "It opened on [2019]-[05-03].", "[3-5]-[2019] was wet."]);
    assert_read("de", &["Es öffnet am [03.05].[19].", "Es öffnet am [3.5]. wieder."]);
    assert_all(
        Pass,
        &[
            ("en", "It opened on May 3, 2019.", "Opened 5/3/19."),
            ("en", "It opened on May 3, 2019.", "Opened 03.05.19."),
            ("en", "It opened on May 3, 2019.", "Opened 3/5/2019."),
            ("es", "Abrió el 3/5/2019.", "It opened on May 3, 2019."),
        ],
    );
    assert_all(
        Fail,
        &[
            ("es", "Abrió el 3/5/2019.", "It opened on March 5, 2019."),
            ("en", "It has 25 rooms.", "Opened 25/12/2019."),
        ],
    );
}

#[test]
fn a_year_of_two_digits_lies_between_1940_and_2039() {
    assert_all(
        Pass,
        &[
            ("en", "The lease ends in 2039.", "The lease ends 1/6/39."),
            ("en", "The lease began in 1940.", "The lease began 1/6/40."),
            ("en", "The class of '98 met.", "The class of 1998 met."),
        ],
    );
    assert_all(
        Fail,
        &[
            ("en", "The class of 98 met.", "The class of 1998 met."),
            ("en", "The class of '8 met.", "The class of 2008 met."),
            ("en", "It was sawn in 2010.", "The plank is 6'10 long."),
        ],
    );
}

#[test]
fn versions_formations_and_codes_are_no_dates() {
    assert_read("en", &["Install {3.10.12} now.", "Install {10.4.11} now.", "Install {10.11.2019.4} now."]);
    assert_all(
        Fail,
        &[
            ("en", "It was in 2012.", "The lock opens with 10-11-12."),
            ("en", "It was filed on 3 May.", "It was filed as 3-005-2019."),
            ("en", "It was filed on 3 May.", "It was filed as 3-5-2019-77."),
        ],
    );
}

#[test]
fn only_german_writes_a_day_as_two_numbers_with_points() {
    let source = "It opens on May 3.";
    assert_all(Pass, &[("de", "Es öffnet am 3.5. wieder.", source)]);
    assert_all(
        Fail,
        &[
            ("de", "Die Note ist 3.5.", source),
            ("de", "Es gibt bis 3.5 dazu.", source),
            ("de", "Es dauert bis 3-5.", source),
            ("en", "It scored 3.5.", source),
        ],
    );
}

#[test]
fn a_number_beside_a_month_is_its_day_unless_it_measures_something() {
    assert_read(
        "en",
        &[
            "It shut on [March 15].",
            "It shut on [15 March].",
            "Filed under [RugbyMarch 15].",
            "In March [15%] ran late.",
            "In March [15 percent] ran late.",
            "In March [15 million] travelled.",
            "In March [two dozen] ran late.",
            "In March [45] ran late.",
            "| a | b |\n|-|-|\n| March | [15] |",
        ],
    );
    assert_all(Fail, &[("en", "It shut on May 1.", "It shut in May a year ago.")]);
    assert_read("es", &["Cerró el [15 de marzo].", "En marzo [15] llegaron tarde."]);
}

#[test]
fn after_in_and_a_month_a_number_may_count_what_follows() {
    let source = "That month 15 ferries sank.";
    assert_all(Pass, &[("en", "In March 15 ferries sank.", source)]);
    assert_all(
        Fail,
        &[
            ("en", "On March 15 ferries sank.", source),
            ("en", "The ferries sank in March 15.", source),
            ("en", "In March 15th ferries sank.", source),
        ],
    );
}

#[test]
fn a_year_takes_the_month_before_it() {
    assert_read("en", &["It shut in [May, 2019].", "It shut in [May of 2019].", "It fell in [October 1066]."]);
    assert_all(Fail, &[("en", "It shut in May, 2019.", "It shut in June 2019.")]);
}

#[test]
fn what_is_surely_a_year_is_no_quantity() {
    assert_all(
        Fail,
        &[
            ("en", "The road is 1850 km long.", "The road opened in 1850."),
            ("en", "The road is 1500 km long.", "The road opened in 1500."),
            ("en", "The road is 1850 km long.", "In 1850 Brunel opened the road."),
            ("en", "The road is 1066 km long.", "The road opened in October 1066."),
            ("en", "The road is 1066 km long.", "The road opened on October 14, 1066."),
            ("en", "The road opened in 1850.", "The road has 1,850 lamps."),
        ],
    );
}

#[test]
fn four_digits_that_may_be_a_year_may_also_be_a_quantity() {
    assert_all(
        Pass,
        &[
            ("en", "It has 1,850 lamps.", "Lamps: 1850."),
            ("en", "It is sold in 1,850 shops.", "It is sold in 1850 shops."),
            ("en", "It is sold in 1,450.", "Of all shops, it is sold in 1450."),
        ],
    );
}

#[test]
fn a_count_of_four_digits_may_be_rounded_but_a_year_may_not() {
    assert_all(
        Pass,
        &[
            ("en", "About 1800 came.", "In all 1,790 came."),
            ("en", "The total was about 1800.", "The total was 1,790."),
            ("en", "The total was about 1450.", "The total was 1,448."),
            ("en", "It ran for about 1850 hours.", "It ran for 1,848 hours."),
        ],
    );
    assert_all(Fail, &[("en", "It was built around 1850.", "It was built in 1848.")]);
}

#[test]
fn over_and_under_are_no_hedges_before_a_year() {
    assert_all(Pass, &[("en", "Sales grew over 2019.", "Sales grew under the 2019 plan.")]);
}

#[test]
fn a_decade_is_stated_by_itself_or_by_a_year_in_it() {
    assert_all(
        Pass,
        &[
            ("en", "It boomed in the 1980s.", "It boomed in the eighties."),
            ("en", "It boomed in the 80s.", "It boomed in 1984."),
            ("en", "It dates from the 1500s.", "The year was 1500."),
            ("en", "It dates from the 1850s.", "The 1853 flood made it."),
            ("es", "Creció en los 90.", "It grew in 1994."),
            ("es", "Es música de los 20.", "It is music from 1924."),
        ],
    );
    assert_all(
        Fail,
        &[
            ("en", "It boomed in the 1980s.", "It boomed in the nineties."),
            ("en", "It boomed in the 1980s.", "It boomed in 1990."),
            ("en", "It boomed in the 80s.", "It had 80 shops."),
            ("en", "It dates from the 1800s.", "It has 1800 lamps."),
            ("en", "It boomed for 1,980 seconds.", "It boomed in the 1980s."),
        ],
    );
}

#[test]
fn a_round_number_is_not_always_a_decade() {
    assert_all(
        Pass,
        &[("en", "It boots in 30s.", "It boots in 30 seconds."), ("en", "It boots in 120s.", "It boots in 2 minutes.")],
    );
    assert_all(
        Fail,
        &[
            ("en", "It boots in 45s.", "It was made in 1947."),
            ("en", "It boots in 30s.", "It boots in 30 minutes."),
            ("en", "Of the 20, most stayed.", "In 2024 most stayed."),
            ("es", "Creció en los 90 pueblos.", "It grew in 1994."),
            ("es", "Creció en los 95.", "It grew in 1996."),
            ("es", "Creció en los 10.", "It grew in 2014."),
            ("es", "Creció en las 40 horas.", "It grew in 1944."),
        ],
    );
}

#[test]
fn a_number_set_off_after_a_name_or_after_aged_is_an_age() {
    assert_all(
        Pass,
        &[
            ("en", "Okafor is in her 30s.", "Okafor, 34, won."),
            ("en", "Álvarez is in her 30s.", "Álvarez, 34, won."),
            ("en", "She is in her 30s.", "She won aged 34."),
            ("en", "It has 34 rooms.", "Rooms in Lagos, 34, in all."),
            ("en", "The oak has stood for 2 centuries.", "The oak is aged 200."),
        ],
    );
    assert_all(
        Fail,
        &[
            ("en", "The school has stood for 12 decades.", "Most pupils are in Lagos, 120."),
            ("en", "She ran 34 km.", "She ran aged 34."),
            ("en", "She is in her 30s.", "She won, 34, and left."),
            ("en", "She is in her 30s.", "She wore the écru, 34, and left."),
            ("en", "She is in her 30s.", "In Lagos, 34 won."),
        ],
    );
}

#[test]
fn a_quarter_stands_by_itself() {
    assert_read(
        "en",
        &[
            "Sales rose ([Q3]).",
            "Sales rose in [Q3]/[Q4].",
            "Sales rose in [3Q][24].",
            "It drives a {Q5}.",
            "It drives a {Q3e}.",
            "It runs {Q3.5}.",
            "It fits the {X3Q} socket.",
            "The hardest was Q [3].",
        ],
    );
}
