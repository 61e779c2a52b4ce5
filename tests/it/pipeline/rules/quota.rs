//! Counting the room, and how long news may wait for it.

use chrono::TimeDelta;
use copydesk::domain::lifecycle::{Standing, State};
use copydesk::domain::quota::{Freeze, Quota, QuotaRules, Used};

use super::{MADRID, MONDAY, story, time};

/// Seven a week and three a day, for news that keeps for two days.
fn quota(this_week: u32, today: u32) -> Quota {
    Quota {
        rules: QuotaRules { weekly_limit: 7, daily_limit: Some(3), max_wait_days: std::num::NonZero::new(2) },
        used: Used { this_week, today },
        freeze: None,
        failed_brakes: None,
        calendar: MADRID,
        now: time(MONDAY),
    }
}

#[test]
fn the_room_is_what_the_tighter_limit_leaves_after_those_ahead() {
    const TODAY: Result<u32, (&str, &str)> = Err(("today's quota of 3 is taken", "2027-01-05 00:00"));
    const THIS_WEEK: Result<u32, (&str, &str)> = Err(("this week's quota of 7 is taken", "2027-01-11 00:00"));
    for (this_week, today, ahead, expected) in [
        (0, 0, 0, Ok(3)),
        (1, 1, 1, Ok(1)),
        (5, 0, 0, Ok(2)),
        (5, 0, 1, Ok(1)),
        (2, 2, 1, TODAY),
        (5, 0, 2, THIS_WEEK),
        (9, 4, 0, THIS_WEEK),
    ] {
        let room = quota(this_week, today).room(ahead);
        let room = room.map_err(|shut| (shut.finding.message, MADRID.show(shut.opens_at.unwrap())));
        assert_eq!(room, expected.map_err(|(why, until)| (why.into(), until.into())), "{this_week} {today} {ahead}");
    }
}

#[test]
fn a_full_day_leaves_the_rest_of_the_week_to_write_for() {
    assert_eq!(quota(3, 3).room_this_week(1).unwrap(), 3);
}

#[test]
fn each_kind_of_freeze_names_its_own_way_out_and_never_ends_by_itself() {
    let open = quota(0, 0);
    let frozen =
        |after_restore| Some(Freeze { actor: "editor".into(), reason: None, since: time(MONDAY), after_restore });
    for (quota, way_out) in [
        (Quota { freeze: frozen(false), ..open.clone() }, "copydesk thaw"),
        (Quota { freeze: frozen(true), ..open.clone() }, "copydesk reconcile"),
        (Quota { failed_brakes: Some("fake-key".into()), ..open.clone() }, "copydesk drill"),
        (Quota { rules: QuotaRules { weekly_limit: 0, ..open.rules }, ..open.clone() }, "raise the limit"),
        (Quota { rules: QuotaRules { daily_limit: Some(0), ..open.rules }, ..open.clone() }, "raise the limit"),
    ] {
        let shut = quota.room(0).unwrap_err();
        assert!(shut.finding.help.unwrap().contains(way_out) && shut.opens_at.is_none(), "{way_out}");
    }
    assert!(quota(7, 3).frozen().is_none(), "a full week is no freeze");
}

fn is_stale_after(hours: i64, standing: &Standing) -> bool {
    Quota { now: time(MONDAY) + TimeDelta::hours(hours), ..quota(7, 0) }.waited_too_long(standing).is_some()
}

#[test]
fn news_ages_from_its_submission_or_from_its_date_if_that_is_later() {
    let due = |days| Standing { due_at: Some(time(MONDAY) + TimeDelta::days(days)), ..story(State::Ready) };
    for (standing, keeps_for) in [(story(State::Ready), 48), (due(1), 72), (due(-5), 48)] {
        assert!(!is_stale_after(keeps_for, &standing) && is_stale_after(keeps_for + 1, &standing), "{keeps_for}");
    }
}
