//! Approval, rejection and waivers.

use copydesk::domain::finding::Check;
use copydesk::domain::lifecycle::State;
use copydesk::pipeline::authorship::Evidence;
use copydesk::pipeline::review::{self, Seen};
use copydesk::pipeline::submit::Submission;

use crate::harness::{Desk, EDITOR, article, article_saying};

async fn waiting_for_approval() -> Desk {
    let desk = Desk::with("approval.required = true").await;
    desk.submit("story", &article("story")).await;
    desk.nightly().await;
    assert_waits_for_a_person(&desk).await;
    desk
}

async fn assert_waits_for_a_person(desk: &Desk) {
    let standing = desk.standing("story").await;
    assert_eq!((standing.state, standing.hold.map(|hold| hold.check)), (State::Verified, Some(Check::Approval)));
    assert!(desk.files("content").is_empty());
}

async fn approve(desk: &Desk) -> anyhow::Result<()> {
    review::approve(&desk.site().await, Seen::slug("story"), EDITOR).await.map(drop)
}

#[tokio::test]
async fn an_approval_delivers_at_once_and_is_logged_with_who_and_why() {
    let desk = waiting_for_approval().await;
    desk.run(&["approve", "story", "--as", "chief", "--reason", "reads well"]).await.exits(0);
    let shown = desk.show("story").await;
    assert_eq!(shown.standing.state, State::Published);
    let act = shown.history.iter().find(|event| event.what == "approve").unwrap();
    assert_eq!((act.actor.as_str(), act.reason.as_deref()), ("chief", Some("reads well")));
}

#[tokio::test]
async fn what_a_draft_says_about_its_own_approval_counts_for_nothing() {
    let desk = Desk::with("approval.required = true").await;
    desk.submit("story", &article("story").replacen("---\n", "---\napproved: true\npublished: true\n", 1)).await;
    desk.nightly().await;
    assert_waits_for_a_person(&desk).await;
}

#[tokio::test]
async fn one_changed_byte_voids_an_approval() {
    let desk = waiting_for_approval().await;
    let read = desk.standing("story").await.revision.to_string();
    approve(&desk).await.unwrap();
    desk.submit("story", &article("story").replace("door.", "door!")).await;
    desk.nightly().await;
    assert_waits_for_a_person(&desk).await;
    desk.run(&["approve", "story", "--revision", &read]).await.exits(1).says("has changed");
    assert_waits_for_a_person(&desk).await;
}

#[tokio::test]
async fn a_changed_destination_voids_an_approval_even_in_the_queue() {
    let desk = waiting_for_approval().await;
    let shown = desk.site().await.settings.where_articles_go();
    approve(&desk).await.unwrap();
    desk.run(&["advance", "--to", "ready"]).await.exits(0);
    desk.configure("site.base_url = 'https://elsewhere.example'");
    desk.nightly().await;
    assert_waits_for_a_person(&desk).await;
    let stale =
        review::approve(&desk.site().await, Seen { destination: Some(&shown), ..Seen::slug("story") }, EDITOR).await;
    assert!(stale.unwrap_err().to_string().contains("the destination has changed"));
}

#[tokio::test]
async fn an_approval_cannot_be_replayed() {
    let desk = waiting_for_approval().await;
    approve(&desk).await.unwrap();
    assert!(approve(&desk).await.unwrap_err().to_string().contains("approved already"));
    desk.run(&["reject", "story", "--reason", "on second thought"]).await.exits(0);
    desk.run(&["retry", "story"]).await.exits(0);
    desk.nightly().await;
    assert_waits_for_a_person(&desk).await;

    desk.run(&["approve", "story"]).await.exits(0);
    desk.run(&["approve", "story"]).await.exits(1);
}

#[tokio::test]
async fn an_approval_outlasts_a_second_verdict() {
    let desk = waiting_for_approval().await;
    approve(&desk).await.unwrap();
    desk.run(&["advance", "--to", "ready"]).await.exits(0);
    desk.days_pass(9);
    desk.nightly().await;
    let shown = desk.show("story").await;
    assert_eq!(shown.standing.state, State::Published);
    assert_eq!(shown.history.iter().filter(|event| event.what == "draft").count(), 2);
}

#[tokio::test]
async fn an_approval_replaces_no_failed_check_and_no_slot() {
    let desk = Desk::with("approval.required = true\nquota.weekly_limit = 0").await;
    desk.submit("story", &article_saying("story", "Exports rose 14% last spring.")).await;
    desk.run(&["approve", "story"]).await.exits(1).says("quarantined");
    desk.run(&["approve", "story"]).await.exits(1).says("replaces no check");
    desk.submit("story", &article("story")).await;
    desk.run(&["approve", "story"]).await.exits(0);
    assert_eq!(desk.state("story").await, State::Ready);
}

#[tokio::test]
async fn a_request_that_nobody_answers_is_denied_in_time() {
    let desk = waiting_for_approval().await;
    desk.days_pass(6);
    desk.nightly().await;
    assert_waits_for_a_person(&desk).await;
    desk.days_pass(1);
    desk.nightly().await;
    assert!(desk.standing("story").await.reason.unwrap().contains("nobody approved it within 7 days"));

    desk.configure("approval.expire_days = 0");
    desk.submit("next", &article("next")).await;
    desk.nightly().await;
    assert_eq!(desk.state("next").await, State::Quarantined);
}

#[tokio::test]
async fn a_draft_marked_for_review_waits_where_nothing_else_does() {
    let desk = Desk::open().await;
    let evidence = Evidence::Model("big-model".into());
    let submission =
        Submission { review_reason: Some("its run was cut off"), ..Submission::new("run", Some("daily"), &evidence) };
    desk.submit_as(submission, &[("story", &article("story"))]).await;
    desk.nightly().await;
    assert_waits_for_a_person(&desk).await;
    assert!(desk.show("story").await.why.contains("its run was cut off"));
}

#[tokio::test]
async fn a_task_cannot_undo_a_rejection_by_submitting_again() {
    let desk = Desk::open().await;
    desk.submit_for_task("story", &article("story")).await;
    desk.run(&["reject", "story"]).await.exits(2);
    desk.run(&["reject", "story", "--reason", "not our subject"]).await.exits(0);
    assert!(desk.read("quarantine/story.report.txt").contains("not our subject"));
    for ending in ["door!", "door!!"] {
        desk.submit_for_task("story", &article("story").replace("door.", ending)).await;
        desk.nightly().await;
        assert_waits_for_a_person(&desk).await;
    }
}

#[tokio::test]
async fn a_waiver_covers_one_finding_while_its_sentence_is_unchanged() {
    let desk = Desk::open().await;
    let text = article_saying("story", "We counted 412 gulls on the pier.\n\nWe also counted 37 terns by the light.");
    desk.submit("story", &text).await;
    desk.nightly().await;
    desk.run(&["waive", "story", "999", "--reason", "no such"]).await.exits(2);
    desk.run(&["waive", "story", "412", "--reason", "our own count"]).await.exits(0).says("1 finding left");
    desk.run(&["retry", "story"]).await.exits(0);
    desk.run(&["advance", "story"]).await.exits(1);

    let shown = desk.show("story").await;
    let blocking: Vec<_> =
        shown.checks.iter().flat_map(|check| &check.outcome.findings).filter(|finding| finding.blocks()).collect();
    assert_eq!(blocking.iter().map(|finding| finding.text.as_str()).collect::<Vec<_>>(), ["37"]);
    desk.run(&["waive", "story", blocking[0].id.as_ref().unwrap(), "--reason", "ours too"])
        .await
        .exits(0)
        .says("retry story");
    desk.run(&["retry", "story"]).await.exits(0);
    desk.run(&["advance", "story"]).await.exits(0);

    desk.submit("story", &format!("{text}\nThe tide was out.\n")).await;
    desk.run(&["advance", "story"]).await.exits(0);
    desk.submit("story", &text.replace("gulls", "herons")).await;
    desk.run(&["advance", "story"]).await.exits(1);
}

#[tokio::test]
async fn a_rejection_outlasts_a_run_that_crashed_in_between() {
    let desk = Desk::open().await;
    desk.submit_for_task("story", &article("story")).await;
    review::reject(&desk.site().await, Seen::slug("story"), EDITOR).await.unwrap();
    let evidence = Evidence::Model("big-model".into());
    let crashed =
        Submission { review_reason: Some("its run crashed"), ..Submission::new("run", Some("daily"), &evidence) };
    desk.submit_as(crashed, &[("story", &article("story").replace("door.", "door!"))]).await;
    desk.submit_for_task("story", &article("story")).await;
    desk.nightly().await;
    assert_waits_for_a_person(&desk).await;
}
