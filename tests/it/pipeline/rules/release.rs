//! Waiting for a person, for a date, or for a check that could not tell.

use chrono::TimeDelta;
use copydesk::domain::finding::{Check, Finding, Verdict};
use copydesk::domain::lifecycle::{Hold, Standing, State};
use copydesk::domain::release::{ApprovalRules, lateness, schedule};

use super::{MADRID, MONDAY, story, time};

fn held_on_monday(check: Check) -> Hold {
    Hold::on(&Finding::hold(check, "waiting", "it waits"), None, time(MONDAY))
}

#[test]
fn a_request_for_approval_runs_out_from_when_it_was_made() {
    let rules = ApprovalRules { required: true, expire_days: 2 };
    for (waiting_for, hours, approved, expected) in [
        (Check::Approval, 47, false, Verdict::Hold),
        (Check::Approval, 48, false, Verdict::Fail),
        (Check::Approval, 100, true, Verdict::Pass),
        (Check::Schedule, 100, false, Verdict::Hold),
    ] {
        let standing = Standing { hold: Some(held_on_monday(waiting_for)), ..story(State::Verified) };
        let outcome = rules.judge(&standing, approved, time(MONDAY) + TimeDelta::hours(hours));
        assert_eq!(outcome.verdict(), expected, "{waiting_for}, {hours} hours");
    }
}

#[test]
fn an_article_is_early_until_its_date_and_late_from_a_day_after_it() {
    let due = time(MONDAY);
    for (minutes, verdict, is_late) in [
        (-1, Verdict::Hold, false),
        (0, Verdict::Pass, false),
        (24 * 60, Verdict::Pass, false),
        (24 * 60 + 1, Verdict::Pass, true),
    ] {
        let now = due + TimeDelta::minutes(minutes);
        assert_eq!(schedule(Some(due), MADRID, now).verdict(), verdict, "{minutes}");
        assert_eq!(lateness(Some(due), MADRID, now).is_some(), is_late, "{minutes}");
    }
}

#[test]
fn a_hold_keeps_its_age_and_its_failed_days_only_while_it_is_for_the_same_check() {
    let (monday, friday) = (time(MONDAY), time(MONDAY) + TimeDelta::days(4));
    let earlier = held_on_monday(Check::Figures).tried_on(MADRID.date(monday));
    for (check, expected) in [(Check::Figures, (monday, 2)), (Check::Model, (friday, 1))] {
        let finding = Finding::hold(check, "unread", "it still waits");
        let hold = Hold::on(&finding, Some(&earlier), friday).tried_on(MADRID.date(friday));
        assert_eq!((hold.since, hold.failed_days), expected, "{check}");
    }
}

#[test]
fn a_revision_has_waited_since_its_hold_began_or_else_since_it_last_moved() {
    let moved = time(MONDAY) - TimeDelta::days(3);
    let standing = Standing { since: moved, ..story(State::Draft) };
    assert_eq!(standing.waiting_since(), moved);
    assert_eq!(Standing { hold: Some(held_on_monday(Check::Links)), ..standing }.waiting_since(), time(MONDAY));
}
