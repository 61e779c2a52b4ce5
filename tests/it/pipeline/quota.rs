//! The quota and the freeze.

use copydesk::domain::finding::Check;
use copydesk::domain::lifecycle::State;
use copydesk::pipeline::advance::{Scope, advance};
use copydesk::pipeline::gate::gate;
use copydesk::pipeline::review;
use futures::future::join_all;

use crate::harness::web::Web;
use crate::harness::{Desk, EDITOR, article, article_saying, numbered};

async fn published(desk: &Desk) -> usize {
    desk.slugs(State::Published).await.len()
}

pub async fn room(desk: &Desk) -> u32 {
    gate(&desk.site().await).await.unwrap().room
}

#[tokio::test]
async fn eight_nightly_processes_over_45_drafts_publish_exactly_5() {
    let desk = Desk::open().await;
    desk.submit_many("story", 45).await;
    for ran in join_all((0..8).map(|_| desk.run(&["nightly"]))).await {
        ran.exits(0);
    }
    assert_eq!(desk.slugs(State::Published).await, Vec::from_iter((0..5).map(|index| numbered("story", index))));
    assert_eq!(desk.slugs(State::Ready).await.len(), 40);
    assert_eq!(desk.files("content").len(), 5);
}

#[tokio::test]
async fn eight_workers_that_really_overlap_publish_exactly_5() {
    let desk = Desk::open().await;
    desk.submit_many("story", 45).await;
    for ran in join_all((0..8).map(|_| desk.run(&["advance"]))).await {
        assert!(matches!(ran.code, Some(0 | 3)), "{ran:?}");
    }
    assert_eq!((published(&desk).await, desk.files("content").len()), (5, 5));
}

#[tokio::test]
async fn lowering_the_limit_leaves_198_live_pages_byte_for_byte() {
    let desk = Desk::with("quota.weekly_limit = 500").await;
    desk.at("2026-11-03T02:30:00Z");
    desk.submit_many("old", 194).await;
    desk.nightly().await;
    desk.days_pass(14);
    desk.submit_many("recent", 4).await;
    desk.nightly().await;
    let (pages, sitemap) = (desk.files("content"), desk.read("public/sitemap.xml"));
    assert_eq!(pages.len(), 198);

    desk.submit_many("new", 3).await;
    for limit in [0, 2] {
        desk.configure(&format!("quota.weekly_limit = {limit}"));
        desk.nightly().await;
        assert_eq!((published(&desk).await, room(&desk).await), (198, 0));
        assert!(desk.files("content") == pages && desk.read("public/sitemap.xml") == sitemap);
    }
}

#[tokio::test]
async fn a_months_freeze_quarantines_nothing_and_thawing_releases_no_flood() {
    let desk = Desk::open().await;
    desk.at("2026-11-02T02:30:00Z");
    desk.publish("already-live").await;
    review::freeze(&desk.site().await, EDITOR).await.unwrap();
    desk.submit_many("story", 12).await;
    for _ in 0..31 {
        desk.nightly().await;
        desk.days_pass(1);
    }
    assert_eq!((desk.slugs(State::Ready).await.len(), published(&desk).await), (12, 1));
    let waiting = desk.show("story-aaa").await;
    assert_eq!(
        (waiting.why.as_str(), waiting.next.as_deref()),
        ("editor froze the site: a test says so", Some("run `copydesk thaw`"))
    );

    review::thaw(&desk.site().await, EDITOR).await.unwrap();
    desk.nightly().await;
    desk.nightly().await;
    assert_eq!(desk.slugs(State::Published).await[1..], Vec::from_iter((0..5).map(|index| numbered("story", index))));
    assert!(desk.slugs(State::Quarantined).await.is_empty());
}

#[tokio::test]
async fn the_gate_opens_on_monday_at_midnight_local_time() {
    let desk = Desk::open().await;
    desk.at("2026-12-29T10:00:00+01:00");
    desk.submit_many("story", 5).await;
    desk.nightly().await;
    for (time, expected) in
        [("2027-01-02T12:00:00+01:00", 0), ("2027-01-03T23:59:59+01:00", 0), ("2027-01-04T00:00:00+01:00", 5)]
    {
        desk.at(time);
        let gate = gate(&desk.site().await).await.unwrap();
        assert_eq!(gate.room, expected, "{time}");
        assert_eq!(gate.opens_at, (expected == 0).then(|| "2027-01-03T23:00:00Z".parse().unwrap()));
    }
}

#[tokio::test]
async fn gate_exits_0_only_when_there_is_room() {
    let desk = Desk::with("quota.weekly_limit = 1").await;
    assert_eq!(desk.run(&["gate", "--format", "json"]).await.exits(0).json()[0]["room"], 1);
    desk.run(&["freeze", "--reason", "holidays"]).await.exits(0);
    desk.run(&["gate"]).await.exits(1).says("editor froze the site: holidays");
    desk.run(&["thaw"]).await.exits(0);
    desk.publish("only").await;
    desk.run(&["gate"]).await.exits(1).says("quota of 1 is taken");
}

#[tokio::test]
async fn quarantined_and_imported_articles_use_no_slot() {
    let desk = Desk::with("quota.weekly_limit = 1").await;
    desk.write("content/archive.md", article("archive"));
    desk.run(&["import", "content"]).await.exits(0);
    desk.submit("unsourced", &article_saying("unsourced", "Exports rose 14% last spring.")).await;
    desk.nightly().await;
    assert_eq!((desk.state("unsourced").await, room(&desk).await), (State::Quarantined, 1));
    desk.publish("sound").await;
}

#[tokio::test]
async fn a_retraction_frees_no_slot_and_a_correction_takes_none() {
    let desk = Desk::with("quota.weekly_limit = 2").await;
    desk.publish("kept").await;
    desk.publish("withdrawn").await;
    desk.run(&["retract", "withdrawn", "--reason", "wrong"]).await.exits(0);
    desk.submit("third", &article("third")).await;
    desk.submit("kept", &article_saying("kept", "The binder is blue.")).await;
    desk.nightly().await;
    assert_eq!(desk.state("third").await, State::Ready);
    assert!(desk.read("content/kept.md").contains("blue"));
}

#[tokio::test]
async fn a_freeze_and_a_limit_of_0_stop_corrections_too() {
    for stop in ["quota.weekly_limit = 0", "quota.daily_limit = 0", "freeze"] {
        let desk = Desk::open().await;
        desk.publish("story").await;
        match stop {
            "freeze" => drop(review::freeze(&desk.site().await, EDITOR).await.unwrap()),
            limit => desk.configure(limit),
        }
        desk.submit("story", &article_saying("story", "The binder is blue.")).await;
        desk.nightly().await;
        assert_eq!(desk.standing("story").await.hold.unwrap().check, Check::Quota, "{stop}");
        assert!(desk.read("content/story.md").contains("green"));
    }
}

#[tokio::test]
async fn a_delivery_in_flight_holds_its_slot_into_the_next_week() {
    let desk = Desk::with(&format!("quota.weekly_limit = 1\n{}", Web::destination("exit 1"))).await;
    desk.at("2027-01-03T22:00:00Z");
    desk.submit_many("story", 2).await;
    desk.troubled_nightly().await;
    desk.days_pass(1);
    desk.troubled_nightly().await;
    assert!(desk.standing("story-aaa").await.in_delivery && !desk.standing("story-aab").await.in_delivery);

    review::retract(&desk.site().await, "story-aaa", EDITOR).await.unwrap();
    desk.troubled_nightly().await;
    assert!(!desk.standing("story-aab").await.in_delivery, "the page may have been up, so the slot stays used");
}

#[tokio::test]
async fn a_delivery_in_flight_counts_against_the_daily_limit_too() {
    let desk = Desk::with(&format!("quota.daily_limit = 1\n{}", Web::destination("exit 1"))).await;
    desk.submit_many("story", 2).await;
    for _ in 0..2 {
        desk.troubled_nightly().await;
        assert!(desk.standing("story-aaa").await.in_delivery && !desk.standing("story-aab").await.in_delivery);
    }
}

#[tokio::test]
async fn a_daily_limit_spreads_the_week_out() {
    let desk = Desk::with("quota.daily_limit = 2").await;
    desk.at("2026-12-28T02:30:00Z");
    desk.submit_many("story", 7).await;
    for expected in [2, 4, 5, 5] {
        desk.nightly().await;
        desk.nightly().await;
        assert_eq!(published(&desk).await, expected);
        desk.days_pass(1);
    }
}

#[tokio::test]
async fn news_that_waits_past_max_wait_days_is_set_aside_until_a_person_retries() {
    let desk = Desk::with("quota = { weekly_limit = 1, max_wait_days = 2 }").await;
    desk.at("2026-12-28T02:30:00Z");
    desk.submit_many("story", 2).await;
    for expected in [State::Ready, State::Ready, State::Ready, State::Quarantined] {
        desk.nightly().await;
        assert_eq!(desk.state("story-aab").await, expected);
        desk.days_pass(1);
    }
    desk.days_pass(3);
    review::retry(&desk.site().await, review::Seen::slug("story-aab"), EDITOR).await.unwrap();
    desk.nightly().await;
    assert_eq!(desk.state("story-aab").await, State::Published);
}

#[tokio::test]
async fn naming_an_article_does_not_take_it_past_older_ones() {
    let desk = Desk::with("quota.weekly_limit = 2").await;
    desk.submit_many("story", 3).await;
    advance(&desk.site().await, Scope { slugs: None, to: State::Ready }, &()).await.unwrap();
    desk.run(&["advance", "story-aac"]).await.exits(3);
    desk.run(&["advance", "story-aab"]).await.exits(0);
    assert_eq!(desk.slugs(State::Published).await, ["story-aab"]);
}

#[tokio::test]
async fn a_stale_verdict_is_reached_again_and_keeps_its_place_in_the_queue() {
    let desk = Desk::with("quota.weekly_limit = 1").await;
    desk.at("2026-12-21T02:30:00Z");
    desk.publish("first").await;
    let source = desk.source("exports", "Exports rose 14% over the spring.").await;
    desk.submit("changed", &article_saying("changed", &format!("Exports [rose 14%]({source}) over the spring."))).await;
    desk.submit("older", &article("older")).await;
    desk.nightly().await;
    desk.days_pass(6);
    desk.submit("younger", &article("younger")).await;
    desk.nightly().await;

    desk.sources().await.reset().await;
    desk.source("exports", "Exports rose 4% over the spring.").await;
    desk.days_pass(2);
    desk.nightly().await;
    assert_eq!(desk.state("changed").await, State::Quarantined);
    assert_eq!(desk.slugs(State::Published).await, ["first", "older"]);
    let states: Vec<_> = desk.show("older").await.history.into_iter().map(|event| event.what).collect();
    assert_eq!(states, ["draft", "verified", "ready", "draft", "verified", "ready", "published"]);
}

#[tokio::test]
async fn a_verdict_does_not_outlive_the_settings_that_it_was_reached_under() {
    let desk = Desk::open().await;
    desk.submit_for_task("story", &article("story")).await;
    desk.run(&["advance", "--to", "ready"]).await.exits(0);
    desk.configure("tasks.daily.models = ['other-model']");
    desk.nightly().await;
    assert_eq!(desk.state("story").await, State::Quarantined);
}

#[tokio::test]
async fn a_missing_negative_or_misspelt_limit_is_a_settings_error() {
    let desk = Desk::open().await;
    let settings = desk.read("copydesk.toml");
    for (from, to, message) in [
        ("[quota]\nweekly_limit = 5", "", "add `weekly_limit = 5`"),
        ("weekly_limit = 5", "", "weekly_limit"),
        ("weekly_limit = 5", "weekly_limit = -1", "expected a whole number, 0 or more"),
        ("weekly_limit = 5", "weekly_limit = \"unlimited\"", "copydesk.toml:7"),
        ("weekly_limit = 5", "weekly_limt = 5", "did you mean `weekly_limit`?"),
        ("weekly_limit = 5", "weekly_limit = 5\nmax_wait_days = 0", "expected a whole number, 1 or more"),
        ("[quota]", "[qouta]", "did you mean `quota`?"),
        ("Europe/Madrid", "Europe/Madird", "copydesk.toml:4: that is not a time zone; did you mean \"Europe/Madrid\"?"),
        ("[site]", "[site]\ncontent = '~/blog'", "write the whole path"),
    ] {
        desk.write("copydesk.toml", settings.replace(from, to));
        for command in ["gate", "nightly"] {
            desk.run(&[command]).await.exits(2).says(message);
        }
    }
}
