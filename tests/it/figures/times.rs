//! Times of day and stopwatch readings, and the scores and decimals that look like them.

use copydesk::domain::check::figures;
use copydesk::domain::figure::FigureRules;
use copydesk::domain::finding::Verdict::{Fail, Pass};

use super::marked::assert_read;
use super::matching::assert_all;
use super::{TODAY, URL, linking, page};

#[test]
fn a_time_must_agree_to_the_minute() {
    assert_all(Pass, &[("en", "It left at 17:20.", "It left at 5.20pm.")]);
    assert_all(
        Fail,
        &[
            ("en", "It left at 17:20.", "It left at 17:21."),
            ("en", "It left at 17:20.", "It left at 18:20."),
            ("en", "It left at 17:20.", "It left at 18:19."),
            ("en", "It left at 17:20.", "It left at 16:40."),
            ("en", "It left at 17:00.", "It left at 18:00."),
            ("en", "It carried 17 cars.", "It left at 17:20."),
        ],
    );
}

#[test]
fn the_half_of_the_day_must_agree_where_both_give_it() {
    assert_all(
        Pass,
        &[
            ("en", "It left at 9:30.", "It left at 9:30 pm."),
            ("en", "It left at 21:30.", "It left at 9:30."),
            ("en", "It left at 09:30.", "It left at 9:30 am."),
            ("en", "It left at 21:30.", "It left at 09:30 pm."),
        ],
    );
    assert_all(
        Fail,
        &[
            ("en", "It left at 9:30 am.", "It left at 9:30 pm."),
            ("en", "It left at 21:30.", "It left at 9:30 am."),
            ("en", "It left at 9:30 pm.", "It left at 09:30."),
        ],
    );
}

#[test]
fn twelve_is_midnight_in_the_morning_and_noon_in_the_afternoon() {
    assert_all(
        Pass,
        &[
            ("en", "It shuts at 12 am.", "It shuts at midnight."),
            ("en", "It shuts at 12 pm.", "It shuts at noon."),
            ("en", "It shuts at 24:00.", "It shuts at midnight."),
            ("en", "It shuts at 12:30 am.", "It shuts at 00:30."),
            ("en", "It shuts at 3 pm.", "It shuts at 15:00 pm."),
        ],
    );
    assert_all(
        Fail,
        &[
            ("en", "It shuts at 12 am.", "It shuts at noon."),
            ("en", "It shuts at 12 pm.", "It shuts at midnight."),
            ("en", "It shuts at 12:30 pm.", "It shuts at 00:30."),
        ],
    );
}

#[test]
fn a_time_before_its_zone_needs_no_colon() {
    assert_all(
        Pass,
        &[
            ("en", "It struck at 2:45 pm.", "It struck at 1445 GMT."),
            ("en", "It struck at 1 am.", "It struck at 0100 GMT."),
            ("en", "It struck at 00:15.", "It struck at 0015 GMT."),
            ("en", "It struck at 9:30 pm.", "It struck at 930 pm."),
        ],
    );
    assert_all(
        Fail,
        &[
            ("en", "It struck at 3 pm.", "It struck at 0015 GMT."),
            ("en", "It struck at 9:30 pm.", "It struck at 0930 GMT."),
        ],
    );
}

#[test]
fn a_time_is_read_whole_and_only_where_a_clock_could_show_it() {
    assert_read(
        "en",
        &[
            "The log stops at [14:05:59].",
            "The log stops at [9:05:59 pm].",
            "It shuts at [23:59].",
            "The mix is [20]:[60].",
            "The mix is [25]:[30].",
            "The tally for gate [10]: [30].",
        ],
    );
}

#[test]
fn a_stopwatch_reading_is_a_length_of_time() {
    assert_read("en", &["She won in [2:14:04], a record.", "The lap took [1:23.456], a record."]);
    assert_all(
        Pass,
        &[
            ("en", "The lap took 83.456 seconds.", "The lap took 1:23.456."),
            ("en", "The heat took 187.5 seconds.", "The heat took 3:07.5."),
            ("en", "She won in 8,044 seconds.", "She won in 2:14:04."),
            ("en", "She won in 134 minutes.", "She won in 2:14:00."),
            ("es", "La vuelta duró 1:23,456.", "The lap took 1:23.456."),
        ],
    );
    assert_all(
        Fail,
        &[
            ("en", "The lap is 83.456 km.", "The lap took 1:23.456."),
            ("en", "It took 33,330 seconds.", "It was posted at 9:15:30 pm."),
            ("en", "It took 40,530 seconds.", "It was posted at 11:15:30."),
        ],
    );
}

#[test]
fn a_point_marks_a_time_after_at_where_the_comma_marks_decimals() {
    let source = "It opens at 8:30 pm.";
    assert_all(
        Pass,
        &[
            ("es", "Abre a las 20.30.", source),
            ("es", "Abre a las 20.30 mañana.", source),
            ("es", "Abre a las 20.30 en verano.", source),
            ("es", "A las 20.30 en Vigo abre.", source),
        ],
    );
    assert_all(Fail, &[("es", "El índice marca 20.30.", source), ("en", "The index stands at 20.30.", source)]);
    assert_read("fr", &["Le prix monte à [20.30 euros].", "À [20.30 euros] le kilo.", "Il monte à [20.30 %]."]);
}

#[test]
fn a_bare_number_is_an_hour_after_at_or_before_h() {
    let source = "It opens at 9 pm.";
    assert_all(
        Pass,
        &[
            ("en", "It opens at 9.", source),
            ("en", "It opens at 9 on Fridays.", source),
            ("es", "Abre a las 21 horas mañana.", source),
            ("fr", "Ouverture : 21 h.", source),
        ],
    );
    assert_all(
        Fail,
        &[
            ("en", "It opens at 9 sites.", source),
            ("en", "It opens for 9 hours.", source),
            ("en", "It opens 9.", source),
            ("en", "It opens at 1 pm.", "It opens at an hour that suits."),
        ],
    );
}

#[test]
fn an_hour_in_words_is_checked_like_one_in_digits() {
    assert_all(
        Pass,
        &[
            ("en", "It opens at nine pm.", "It opens at 21:00."),
            ("es", "Abre a las diez y media de la noche.", "It opens at 22:30."),
        ],
    );
    assert_all(
        Fail,
        &[
            ("en", "It opens at nine pm.", "It opens at 20:00."),
            ("es", "Abre a las diez.", "It opens at 10:30."),
            ("es", "Abre a las diez y media de la noche.", "It opens at 10:30 am."),
        ],
    );
}

#[test]
fn noon_and_twice_may_state_a_figure_but_need_no_source() {
    assert_read("en", &["It shuts at noon, twice as early as in the eighties."]);
    assert_read("es", &["Año y medio después volvió."]);
    assert_all(Pass, &[("en", "It is 2x as fast.", "It is twice as fast.")]);
    assert_all(Fail, &[("en", "It is 2 km long.", "It is twice as long.")]);
}

#[test]
fn german_reads_a_colon_as_a_score_unless_something_makes_it_a_time() {
    assert_read(
        "de",
        &[
            "Das Spiel endete [21]:[17].",
            "Das Spiel endete um [21:17].",
            "Das Spiel endete [21:17 Uhr].",
            "Das Protokoll endet [21:17:05].",
        ],
    );
    assert_all(Pass, &[("de", "Anpfiff 21:15.", "Kick-off is at 9.15pm.")]);
    assert_read("en", &["The match ended [21:17]."]);
}

#[test]
fn the_report_quotes_the_source_as_written_whichever_way_it_was_read() {
    let cited = [page(URL, "<p>It rained. The crossing takes 1h30.")];
    let draft = linking("en", "The crossing takes 90 minutes.");
    let report = figures::explain(&draft, &cited, &FigureRules::default(), TODAY);
    let quote = report[0].evidence.as_ref().unwrap();
    assert_eq!((quote.figure.as_str(), quote.sentence.as_str()), ("1h30", "The crossing takes 1h30."));
}

#[test]
fn the_night_runs_through_midnight() {
    for (draft, right, wrong) in
        [("11", "23:00", "11 am"), ("12", "midnight", "noon"), ("2", "2 am", "14:00"), ("4", "4 am", "16:00")]
    {
        let draft = format!("It left at {draft} at night.");
        assert_all(Pass, &[("en", &draft, &format!("It left at {right}."))]);
        assert_all(Fail, &[("en", &draft, &format!("It left at {wrong}."))]);
    }
    assert_all(Pass, &[("es", "Salió a las 12 de la noche.", "It left at midnight.")]);
}

#[test]
fn a_range_of_hours_begins_shortly_before_it_ends() {
    for (range, right, wrong) in [
        ("9 to 11 am", "9 am", "9 pm"),
        ("11 to 2 pm", "11 am", "11 pm"),
        ("1 to 3 pm", "1 pm", "1 am"),
        ("10 to 2 am", "10 pm", "10 am"),
        ("8 to 8 pm", "8 am", "9 am"),
    ] {
        let source = format!("The bar is open from {range}.");
        assert_all(Pass, &[("en", &format!("Doors: {right}."), &source)]);
        assert_all(Fail, &[("en", &format!("Doors: {wrong}."), &source)]);
    }
}

#[test]
fn a_month_of_this_year_needs_only_the_month_in_its_source() {
    assert_all(Pass, &[("en", "It opens in March 2027, after 14 delays.", "It opens in March, after 14 delays.")]);
    assert_all(
        Fail,
        &[
            ("en", "It opens in March 2027.", "It opens in April."),
            ("en", "It opens in March 2028.", "It opens in March."),
        ],
    );
}
