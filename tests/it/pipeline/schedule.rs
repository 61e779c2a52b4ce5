//! What an article's `date:` does, and what it cannot do.

use copydesk::domain::lifecycle::State;

use super::quota::room;
use crate::harness::{Desk, article};

fn dated(slug: &str, date: &str) -> String {
    article(slug).replacen("---\n", &format!("---\ndate: {date}\n"), 1)
}

#[tokio::test]
async fn the_gate_counts_checked_articles_that_are_due_this_week() {
    let desk = Desk::open().await;
    desk.at("2026-12-29T10:00:00Z");
    desk.submit("friday", &dated("friday", "2027-01-01")).await;
    desk.submit("next-week", &dated("next-week", "2027-01-04")).await;
    assert_eq!(room(&desk).await, 5);
    desk.publish("today").await;
    assert_eq!(room(&desk).await, 3);
}

#[tokio::test]
async fn a_backdated_date_changes_nothing() {
    let desk = Desk::with("quota.weekly_limit = 1").await;
    desk.at("2026-12-29T10:00:00Z");
    desk.submit("first", &dated("first", "2020-01-01")).await;
    desk.submit("second", &dated("second", "2019-01-01")).await;
    desk.nightly().await;
    assert_eq!((desk.state("first").await, desk.state("second").await), (State::Published, State::Ready));
    let page = desk.read("content/first.md");
    assert!(page.contains("2026-12-29") && !page.contains("2020"), "{page}");
}

#[tokio::test]
async fn an_article_due_at_0230_goes_out_once_on_the_nights_the_clocks_change() {
    // In March 02:30 never comes, and in October it comes twice.
    for (day, eve, batches) in [
        ("2027-03-28", "2027-03-27T12:00:00Z", [("00:59", 0), ("01:00", 1), ("01:30", 1)]),
        ("2026-10-25", "2026-10-24T12:00:00Z", [("00:29", 0), ("00:30", 1), ("01:30", 1)]),
    ] {
        let desk = Desk::open().await;
        desk.at(eve);
        desk.submit("due", &dated("due", &format!("{day} 02:30"))).await;
        for (utc, expected) in batches {
            desk.at(&format!("{day}T{utc}:00Z"));
            desk.nightly().await;
            let history = desk.show("due").await.history;
            assert_eq!(history.iter().filter(|event| event.what == "published").count(), expected, "{day} {utc}");
        }
        assert_eq!(desk.standing("due").await.reason, None);
    }
}

#[tokio::test]
async fn an_article_due_on_tuesday_goes_out_on_thursday_and_is_reported_late() {
    let desk = Desk::open().await;
    desk.at("2026-12-28T02:30:00+01:00");
    desk.submit("due", &dated("due", "2026-12-29")).await;
    desk.nightly().await;
    let waiting = desk.standing("due").await;
    assert_eq!(
        (waiting.state, waiting.hold.unwrap().next_try_at),
        (State::Verified, Some("2026-12-28T23:00:00Z".parse().unwrap()))
    );

    desk.at("2026-12-31T02:30:00+01:00");
    desk.nightly().await;
    let out = desk.standing("due").await;
    assert_eq!((out.state, out.reason.as_deref()), (State::Published, Some("late: it was due on 2026-12-29 00:00")));
}
