//! Days and weeks where the clocks change.

use copydesk::domain::article::WrittenDate;
use copydesk::domain::calendar::{Calendar, Period};

use super::{MADRID, time};

fn period(start: &str, end: &str) -> Period {
    Period { start: time(start), end: time(end) }
}

#[test]
fn days_and_weeks_run_from_local_midnight_to_local_midnight() {
    let spring = time("2027-03-28T12:00:00Z");
    assert_eq!(MADRID.day(spring), period("2027-03-28T00:00:00+01:00", "2027-03-29T00:00:00+02:00"));
    assert_eq!(MADRID.week(spring), period("2027-03-22T00:00:00+01:00", "2027-03-29T00:00:00+02:00"));
    assert_eq!(MADRID.week(time("2027-03-28T22:00:00Z")).start, time("2027-03-29T00:00:00+02:00"));
}

#[test]
fn a_day_whose_midnight_is_skipped_starts_when_the_clocks_have_changed() {
    let day = Calendar(chrono_tz::America::Santiago).day(time("2024-09-08T12:00:00Z"));
    assert_eq!(day, period("2024-09-08T01:00:00-03:00", "2024-09-09T00:00:00-03:00"));
}

#[test]
fn a_skipped_time_is_met_as_the_clocks_change_and_a_repeated_one_the_first_time() {
    for (written, met) in [
        ("2027-03-28T01:59:00", "2027-03-28T01:59:00+01:00"),
        ("2027-03-28T02:00:00", "2027-03-28T03:00:00+02:00"),
        ("2027-03-28T02:40:00", "2027-03-28T03:00:00+02:00"),
        ("2027-03-28T02:59:59", "2027-03-28T03:00:00+02:00"),
        ("2027-03-28T03:01:00", "2027-03-28T03:01:00+02:00"),
        ("2026-10-25T02:40:00", "2026-10-25T02:40:00+02:00"),
    ] {
        assert_eq!(MADRID.instant(WrittenDate::Local(written.parse().unwrap())), time(met), "{written}");
    }
}
