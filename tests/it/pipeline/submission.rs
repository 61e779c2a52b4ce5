//! Revisions and corrections.

use copydesk::domain::lifecycle::State;
use copydesk::domain::stop::Stop;
use copydesk::pipeline::authorship::Evidence;
use copydesk::pipeline::submit::{Answer, Submission};
use serde_json::json;

use crate::harness::web::Web;
use crate::harness::{Desk, article, article_saying};

#[track_caller]
fn revision(answer: Answer) -> i64 {
    let Answer::Stored(stored) = answer else { panic!("{answer:?}") };
    stored.revision
}

#[track_caller]
fn assert_refused(answer: Answer, because: &str) {
    assert!(matches!(&answer, Answer::Refused(stop) if stop.to_string().contains(because)), "{answer:?}");
}

#[tokio::test]
async fn the_same_bytes_make_no_new_revision() {
    let desk = Desk::open().await;
    let first = revision(desk.submit("story", &article("story")).await);
    assert_eq!(revision(desk.submit("story", &article("story").replace('\n', "\r\n")).await), first);
    desk.nightly().await;
    assert_eq!(revision(desk.submit("story", &article("story")).await), first);
}

#[tokio::test]
async fn a_correction_is_checked_while_the_old_text_stays_live() {
    let desk = Desk::open().await;
    desk.publish("story").await;
    let page = desk.read("content/story.md");
    desk.submit("story", &article_saying("story", "The binder holds 412 notes.")).await;
    desk.nightly().await;
    let listed = desk.run(&["list", "--format", "json"]).await.exits(0).json();
    let listed: Vec<_> = listed.iter().map(|line| json!([line["slug"], line["state"], line["revision"]])).collect();
    assert_eq!(listed, [json!(["story", "quarantined", 2]), json!(["story", "published", 1])]);
    assert_eq!(desk.read("content/story.md"), page);

    desk.submit("story", &article_saying("story", "The binder is blue.")).await;
    desk.nightly().await;
    assert!(desk.read("content/story.md").contains("blue") && desk.files("quarantine").is_empty());
    assert_eq!(desk.run(&["list", "--format", "json"]).await.json().len(), 1);
    assert_eq!(desk.slugs(State::Replaced).await.len(), 2);
}

#[tokio::test]
async fn a_text_that_is_changed_and_changed_back_goes_through_like_any_other() {
    let desk = Desk::open().await;
    for (text, word) in
        [(article("story"), "green"), (article_saying("story", "It is blue."), "blue"), (article("story"), "green")]
    {
        desk.submit("story", &text).await;
        desk.nightly().await;
        assert!(desk.read("content/story.md").contains(word));
    }
    assert_eq!(desk.standing("story").await.revision, 3);
}

#[tokio::test]
async fn a_second_title_with_the_same_slug_is_refused_and_the_live_page_unchanged() {
    let desk = Desk::open().await;
    desk.publish("tips").await;
    let pages = desk.files("content");
    let other = "---\ntitle: Tips!\n---\n\nSomething else entirely.\n";
    assert_refused(desk.submit("Tips!", other).await, "the slug `tips` belongs to");
    desk.nightly().await;
    assert!(desk.files("content") == pages);

    desk.write("one/twin.md", article("first"));
    desk.write("two/twin.md", article("second"));
    desk.run(&["submit", "one", "two", "--human"]).await.exits(1).says("has the slug `twin` too");
    assert_eq!(desk.standing("twin").await.title, "Notes on first");

    desk.run(&["submit", "drafts/Tips!.md", "--human", "--correction"]).await.exits(0);
    desk.nightly().await;
    assert!(desk.read("content/tips.md").contains("Something else"));
}

#[tokio::test]
async fn a_slug_never_leaves_the_folder() {
    let desk = Desk::open().await;
    desk.write("escape.md", article("escape").replacen("---\n", "---\nslug: ../x\n", 1));
    desk.run(&["submit", "escape.md", "--human"]).await;
    desk.nightly().await;
    assert!(!desk.path("x.md").exists());
    assert!(desk.files("content").keys().all(|name| name == "x.md"));
}

#[tokio::test]
async fn a_task_needs_a_grant_to_correct_and_cannot_replace_another_writers_draft() {
    let desk = Desk::open().await;
    desk.publish("story").await;
    let correction = article_saying("story", "The binder is blue.").replacen("---\n", "---\ncorrection: true\n", 1);
    assert_refused(desk.submit_for_task("story", &correction).await, "`corrections = true` under [tasks.daily]");
    desk.configure("tasks.daily.corrections = true");
    desk.submit_for_task("story", &correction.replace("Notes on", "More notes on")).await;
    desk.nightly().await;
    assert!(desk.read("content/story.md").contains("More notes"));

    desk.submit("mine", &article("mine")).await;
    assert_refused(desk.submit_for_task("mine", &article_saying("mine", "Not any more.")).await, "did not write");
}

#[tokio::test]
async fn a_task_may_change_the_headline_of_a_quarantined_draft_but_not_of_a_waiting_one() {
    let desk = Desk::with("quota.weekly_limit = 0").await;
    desk.submit_for_task("story", "# The 12 binders\n\nThe office keeps binders.\n").await;
    desk.nightly().await;
    assert_eq!(desk.state("story").await, State::Quarantined);
    desk.submit_for_task("story", "# The binders\n\nThe office keeps binders.\n").await;
    desk.nightly().await;
    assert_eq!(desk.state("story").await, State::Ready);
    assert_refused(desk.submit_for_task("story", "# Another night\n\nAnother article.\n").await, "belongs to");
}

#[tokio::test]
async fn a_resubmission_waits_while_a_delivery_is_under_way() {
    let desk = Desk::with(&Web::destination("exit 1")).await;
    desk.submit("story", &article("story")).await;
    desk.troubled_nightly().await;
    let answer = desk.submit("story", &article_saying("story", "The binder is blue.")).await;
    assert!(matches!(answer, Answer::Refused(Stop::Unsure(_))), "{answer:?}");
    desk.run(&["reject", "story", "--reason", "too late"]).await.exits(1).says("copydesk retract");
}

#[tokio::test]
async fn a_retracted_page_stays_down_whatever_was_waiting_or_is_submitted() {
    let desk = Desk::with("tasks.daily.corrections = true").await;
    desk.publish("story").await;
    desk.submit_for_task("story", &article_saying("story", "The binder is blue.")).await;
    desk.run(&["retract", "story"]).await.exits(2);
    desk.run(&["retract", "story", "--reason", "a complaint"]).await.exits(0);
    assert_eq!((desk.slugs(State::Retracted).await.len(), desk.state("story").await), (1, State::Quarantined));

    assert_refused(
        desk.submit_for_task("story", &article_saying("story", "The binder is red.")).await,
        "was retracted",
    );
    assert_refused(desk.submit("story", &article("story")).await, "was retracted");
    desk.run(&["retry", "story"]).await.exits(1);
    desk.nightly().await;
    assert!(desk.files("content").is_empty() && desk.files("public").is_empty());
    assert!(desk.read(".copydesk/retracted/content/story.md").contains("green binder"), "nothing is deleted");
}

#[tokio::test]
async fn new_articles_beyond_the_granted_room_are_set_aside() {
    let desk = Desk::open().await;
    let evidence = Evidence::Model("big-model".into());
    let submission = Submission { room: Some(1), ..Submission::new("run", Some("daily"), &evidence) };
    desk.submit_as(submission, &[("first", &article("first")), ("second", &article("second"))]).await;
    desk.nightly().await;
    assert_eq!((desk.state("first").await, desk.state("second").await), (State::Published, State::Quarantined));
}

#[tokio::test]
async fn a_correction_or_a_rewrite_takes_none_of_the_room_and_a_repair_does() {
    let desk = Desk::with("tasks.daily.corrections = true").await;
    desk.submit_for_task("failed", &article_saying("failed", "Exports rose 14% last spring.")).await;
    desk.publish("live").await;
    desk.submit_for_task("waiting", &article("waiting")).await;
    let evidence = Evidence::Model("big-model".into());
    for (slug, expected) in [("live", State::Draft), ("waiting", State::Draft), ("failed", State::Quarantined)] {
        let submission = Submission { room: Some(0), ..Submission::new("run", Some("daily"), &evidence) };
        let answers = desk.submit_as(submission, &[(slug, &article_saying(slug, "The binder is blue."))]).await;
        assert!(matches!(&answers[0], Answer::Stored(stored) if stored.state == expected), "{answers:?}");
        assert_eq!(desk.state(slug).await, expected);
    }
}

#[tokio::test]
async fn only_a_true_correction_key_lets_a_draft_change_the_title() {
    let desk = Desk::open().await;
    desk.submit("story", &article("story")).await;
    for (title, value, is_taken) in [("Ferries", "false", false), ("Trams", "true", true), ("Buses", "'true'", true)] {
        desk.submit("story", &format!("---\ntitle: {title}\ncorrection: {value}\n---\n\nThey run late.\n")).await;
        assert_eq!(desk.standing("story").await.title == title, is_taken, "{value}");
    }
}

#[tokio::test]
async fn wrong_usage_exits_2_and_says_what_is_missing() {
    let desk = Desk::open().await;
    desk.write("story.md", article("story"));
    desk.write("empty.json", "{}");
    desk.run(&["submit", "story.md"]).await.exits(2).says("--task");
    desk.run(&["submit", "story.md", "--task", "weekly"]).await.exits(2).says("`daily`");
    desk.run(&["submit", "story.md", "--task", "daily", "--human"]).await.exits(2);
    desk.run(&["submit", "story.md", "--task", "daily", "--response", "empty.json"]).await.exits(2).says("empty.json");
    desk.run(&["submit", "absent.md", "--human"]).await.exits(2).says("absent.md");
    desk.run(&["advance", "--to", "retracted"]).await.exits(2);
    for command in ["show", "advance", "approve", "retry", "reject", "no-such-command"] {
        assert_eq!(desk.run(&[command, "absent", "--format", "json"]).await.exits(2).json()[0]["error"], "usage");
    }
}

#[tokio::test]
async fn the_drafts_of_a_task_that_was_renamed_can_be_handed_in_again() {
    let desk = Desk::open().await;
    desk.submit_for_task("story", &article("story")).await;
    desk.write("copydesk.toml", desk.read("copydesk.toml").replace("tasks.daily", "tasks.diario"));
    desk.run(&["submit", "drafts/story.md", "--task", "diario", "--model", "big-model"])
        .await
        .exits(0)
        .says("revision 2");
    desk.run(&["advance"]).await.exits(0).says("published story");
}
