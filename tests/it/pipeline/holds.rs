//! "Could not tell" never passes, and never accuses.

use copydesk::domain::finding::Check;
use copydesk::domain::lifecycle::State;
use copydesk::store::snapshots;
use wiremock::matchers::{header, path};
use wiremock::{Mock, ResponseTemplate};

use crate::harness::{Desk, article, article_saying, page};

const CLAIM: &str = "Exports rose 14% over the spring.";

async fn citing(desk: &Desk, response: ResponseTemplate) {
    let source = desk.source_answering("exports", response).await;
    desk.submit("story", &article_saying("story", &format!("Exports [rose 14%]({source}) over the spring."))).await;
}

#[tokio::test]
async fn a_dead_source_holds_its_article_and_not_the_batch() {
    let desk = Desk::open().await;
    citing(&desk, ResponseTemplate::new(403)).await;
    desk.submit("other", &article("other")).await;
    desk.run(&["nightly"]).await.exits(0).says("1 published, 0 quarantined, 1 waiting");
    desk.run(&["advance", "story"]).await.exits(3);
    assert_eq!(desk.standing("story").await.hold.unwrap().check, Check::Figures);

    desk.sources().await.reset().await;
    desk.source("exports", CLAIM).await;
    desk.nightly().await;
    assert_eq!(desk.state("story").await, State::Published);
}

#[tokio::test]
async fn a_hold_runs_out_after_failed_tries_on_7_different_days() {
    let desk = Desk::open().await;
    desk.at("2026-11-02T02:30:00Z");
    citing(&desk, ResponseTemplate::new(403)).await;
    // A whole night of tries is one day, and weeks switched off are none.
    for _ in 0..8 {
        desk.nightly().await;
    }
    for gap in [40, 1, 1, 1, 1] {
        desk.days_pass(gap);
        desk.nightly().await;
    }
    let hold = desk.standing("story").await.hold.unwrap();
    assert_eq!((hold.failed_days, hold.since), (6, "2026-11-02T02:30:00Z".parse().unwrap()));

    desk.days_pass(1);
    desk.nightly().await;
    let standing = desk.standing("story").await;
    assert_eq!(standing.state, State::Quarantined);
    assert!(standing.reason.unwrap().starts_with("could not tell on 7 different days"));
}

#[tokio::test]
async fn a_verdict_replays_with_no_network() {
    let desk = Desk::open().await;
    citing(&desk, page("Exports rose 4% over the spring.")).await;
    desk.nightly().await;
    desk.sources().await.reset().await;

    let shown = desk.run(&["show", "story", "--replay", "--format", "json"]).await.exits(0).json().remove(0);
    assert_eq!((&shown["state"], &shown["replay"]["same"]), (&"quarantined".into(), &true.into()));
    assert!(
        shown["replay"]["checks"]
            .as_array()
            .unwrap()
            .iter()
            .any(|check| check["check"] == "figures" && check["verdict"] == "fail")
    );
    desk.run(&["show", "story"]).await.exits(0).says("Exports rose 4% over the spring.").says("copydesk retry story");
    assert!(desk.sources().await.received_requests().await.unwrap().is_empty());

    desk.run(&["waive", "story", "14%", "--reason", "checked by hand"]).await.exits(0);
    desk.run(&["show", "story", "--replay"]).await.exits(1).says("differs");
}

#[tokio::test]
async fn a_later_batch_asks_whether_a_source_has_changed() {
    let desk = Desk::open().await;
    citing(&desk, page(CLAIM).insert_header("etag", "\"first\"")).await;
    desk.nightly().await;

    let server = desk.sources().await;
    server.reset().await;
    Mock::given(path("/exports"))
        .and(header("if-none-match", "\"first\""))
        .respond_with(ResponseTemplate::new(304))
        .mount(server)
        .await;
    for slug in ["second", "third"] {
        desk.submit(
            slug,
            &article_saying(slug, &format!("Exports [rose 14%]({}/exports) over the spring.", server.uri())),
        )
        .await;
    }
    desk.nightly().await;
    assert_eq!(desk.slugs(State::Published).await, ["story", "second", "third"]);
    assert_eq!(server.received_requests().await.unwrap().len(), 1);
}

#[tokio::test]
async fn snapshots_that_no_verdict_rests_on_are_pruned() {
    let desk = Desk::open().await;
    citing(&desk, ResponseTemplate::new(403)).await;
    desk.nightly().await;
    desk.sources().await.reset().await;
    desk.source("exports", CLAIM).await;
    let count = async || {
        sqlx::query_scalar::<_, i64>("SELECT count(*) FROM snapshots").fetch_one(&mut desk.sql().await).await.unwrap()
    };
    desk.nightly().await;
    assert_eq!(count().await, 2);

    desk.days_pass(15);
    desk.nightly().await;
    assert_eq!(count().await, 1);
    let kept = snapshots::behind(&mut desk.sql().await, desk.standing("story").await.revision).await.unwrap().unwrap();
    assert!(format!("{kept:?}").contains(CLAIM));
}

#[tokio::test]
async fn a_failure_outweighs_an_earlier_hold_and_the_reason_counts_the_rest() {
    let desk = Desk::open().await;
    let dead = desk.source_answering("exports", ResponseTemplate::new(403)).await;
    desk.submit("one", &article_saying("one", "Exports rose 14% over the spring.")).await;
    desk.submit("two", &article_saying("two", &format!("Exports [rose 14%]({dead}).\n\n<script>go()</script>"))).await;
    desk.nightly().await;

    assert_eq!(desk.slugs(State::Quarantined).await, ["one", "two"]);
    assert!(!desk.standing("one").await.reason.unwrap().contains("more)"));
    let reason = desk.standing("two").await.reason.unwrap();
    assert!(reason.starts_with("markup: ") && reason.ends_with("(and 1 more)"), "{reason}");
}

#[tokio::test]
async fn each_failed_try_is_recorded_and_an_unchanged_wait_only_once() {
    let desk = Desk::with("quota.weekly_limit = 0").await;
    desk.at("2026-11-02T02:30:00Z");
    citing(&desk, ResponseTemplate::new(403)).await;
    desk.submit("other", &article("other")).await;
    for _ in 0..3 {
        desk.nightly().await;
    }
    let holds = "SELECT check_name, count(*) FROM check_results WHERE verdict = 'hold' GROUP BY 1 ORDER BY 1";
    let holds: Vec<(String, i64)> = sqlx::query_as(holds).fetch_all(&mut desk.sql().await).await.unwrap();
    assert!(holds.contains(&("figures".into(), 3)) && holds.contains(&("quota".into(), 1)), "{holds:?}");
}
