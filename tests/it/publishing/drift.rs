//! What `reconcile` counts as a difference, and what accepting one may change.

use std::fs;

use axum::http::StatusCode;
use copydesk::pipeline::delivery::reconcile::{Reconciled, accept, reconcile};
use copydesk::pipeline::review;
use copydesk::view::article::Presence;

use crate::harness::web::Web;
use crate::harness::{Desk, EDITOR, article, article_saying};

async fn reconciled(desk: &Desk) -> Reconciled {
    reconcile(&desk.site().await, &()).await.unwrap().0
}

async fn adrift(desk: &Desk) -> Vec<String> {
    reconciled(desk).await.drift.into_iter().map(|page| page.slug).collect()
}

async fn accepting(desk: &Desk, slug: &str) -> anyhow::Result<()> {
    accept(&desk.site().await, Some(&[slug.into()]), "editor", None).await.map(drop)
}

#[tokio::test]
async fn readers_must_find_a_checked_pages_text_and_an_imported_page_in_any_form() {
    let desk = Desk::open().await;
    Web::hosting(&desk).await;
    desk.write("content/imported.md", article("imported"));
    desk.run(&["import", "content"]).await.exits(0);
    desk.publish("checked").await;
    let clean = reconciled(&desk).await;
    assert_eq!((clean.compared, clean.visited, clean.drift.len()), (2, 2, 0));

    for slug in ["imported", "checked"] {
        desk.write(&format!("www/{slug}.md"), article_saying(slug, "The generator made something else of it."));
    }
    assert_eq!(adrift(&desk).await, ["checked"]);
    fs::remove_file(desk.path("www/imported.md")).unwrap();
    assert_eq!(adrift(&desk).await, ["checked", "imported"]);
}

#[tokio::test]
async fn a_retracted_page_that_readers_find_again_is_drift_and_an_outage_does_not_clear_it() {
    let desk = Desk::open().await;
    let web = Web::hosting(&desk).await;
    desk.publish("story").await;
    let page = desk.read("www/story.md");
    review::retract(&desk.site().await, "story", EDITOR).await.unwrap();
    desk.nightly().await;
    assert!(adrift(&desk).await.is_empty());

    desk.write("www/story.md", page);
    assert_eq!(adrift(&desk).await, ["story"]);
    web.quirks.lock().unwrap().failing_with = Some(StatusCode::BAD_GATEWAY);
    assert_eq!(adrift(&desk).await, ["story"]);
}

#[tokio::test]
async fn accepting_one_pages_drift_leaves_the_others() {
    let desk = Desk::open().await;
    desk.submit_many("story", 2).await;
    desk.nightly().await;
    for slug in ["story-aaa", "story-aab"] {
        desk.write(&format!("content/{slug}.md"), "changed by hand");
    }
    reconciled(&desk).await;
    accepting(&desk, "story-aab").await.unwrap();
    assert_eq!(adrift(&desk).await, ["story-aaa"]);
}

#[tokio::test]
async fn neither_a_first_delivery_nor_a_removal_that_has_not_failed_can_be_given_up() {
    let desk = Desk::with(&Web::destination("exit 1")).await;
    desk.submit("story", &article("story")).await;
    desk.troubled_nightly().await;
    assert!(accepting(&desk, "story").await.unwrap_err().to_string().contains("no drift to accept"));

    review::retract(&desk.site().await, "story", EDITOR).await.unwrap();
    assert!(accepting(&desk, "story").await.unwrap_err().to_string().contains("no drift to accept"));
    assert_eq!(desk.show("story").await.destinations[0].state, Presence::Removing);
}

#[tokio::test]
async fn a_retraction_ends_a_pages_drift_at_once() {
    let desk = Desk::open().await;
    desk.publish("story").await;
    fs::remove_file(desk.path("content/story.md")).unwrap();
    assert_eq!(adrift(&desk).await, ["story"]);
    review::retract(&desk.site().await, "story", EDITOR).await.unwrap();
    assert!(desk.faults().await.is_empty());
}

#[tokio::test]
async fn a_correction_waits_for_a_page_edited_by_hand_in_a_full_week_too() {
    let desk = Desk::with("quota.weekly_limit = 1").await;
    desk.publish("story").await;
    desk.write("content/story.md", "changed by hand");
    desk.submit("story", &article_saying("story", "The binder is blue.")).await;
    desk.nightly().await;
    assert!(!desk.standing("story").await.in_delivery);
    assert_eq!(desk.read("content/story.md"), "changed by hand");
}

#[tokio::test]
async fn with_no_deploy_a_missing_page_stops_nothing_new() {
    let desk = Desk::open().await;
    desk.publish("old").await;
    fs::remove_file(desk.path("content/old.md")).unwrap();
    desk.publish("new").await;
}

#[tokio::test]
async fn an_unconfirmed_correction_does_not_overwrite_a_page_that_was_put_back_by_hand() {
    let desk = Desk::open().await;
    Web::hosting(&desk).await;
    desk.publish("story").await;
    let page = desk.read("content/story.md");
    desk.configure(&Web::destination("exit 1"));
    desk.submit("story", &article_saying("story", "The binder is blue.")).await;
    desk.troubled_nightly().await;
    desk.write("content/story.md", &page);
    desk.troubled_nightly().await;
    assert_eq!(desk.read("content/story.md"), page);
}
