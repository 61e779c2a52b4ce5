//! What a person's acts answer, and when they are refused.

use std::fmt::Debug;

use copydesk::domain::lifecycle::State;
use copydesk::pipeline::delivery::reconcile::reconcile;
use copydesk::pipeline::gate::gate;
use copydesk::pipeline::review::{self, Person, Seen};
use copydesk::store::history::{self, Act};

use crate::harness::web::Web;
use crate::harness::{Desk, EDITOR, article, article_saying};

const STORY: Seen<'static> = Seen { slug: "story", revision: None, destination: None };

#[track_caller]
fn assert_refused(answer: anyhow::Result<impl Debug>, because: &str) {
    let refusal = answer.unwrap_err().to_string();
    assert!(refusal.contains(because), "{refusal}");
}

#[tokio::test]
async fn freeze_and_thaw_say_whether_they_changed_anything() {
    let desk = Desk::open().await;
    let site = &desk.site().await;
    for expected in [true, false] {
        assert_eq!(review::freeze(site, EDITOR).await.unwrap(), expected);
        assert!(!gate(site).await.unwrap().open);
    }
    for expected in [true, false] {
        assert_eq!(review::thaw(site, EDITOR).await.unwrap(), expected);
        assert!(gate(site).await.unwrap().open);
    }
}

#[tokio::test]
async fn only_a_clean_reconcile_ends_a_restores_freeze_and_it_never_ends_a_persons() {
    let desk = Desk::open().await;
    desk.publish("story").await;
    let (site, page) = (&desk.site().await, desk.read("content/story.md"));
    let restore = async || {
        let act = Act { kind: "restore", slug: None, detail: None, actor: "operator", reason: None };
        history::log(&mut desk.sql().await, act, site.clock.now()).await.unwrap();
    };
    let shut_after_reconciling = async || {
        reconcile(site, &()).await.unwrap();
        gate(site).await.unwrap().reason
    };

    restore().await;
    desk.write("content/story.md", "changed since the backup");
    assert_eq!(shut_after_reconciling().await.unwrap(), "the site was restored from a backup");
    desk.write("content/story.md", page);
    assert_eq!(shut_after_reconciling().await, None);

    restore().await;
    review::freeze(site, Person { reason: None, ..EDITOR }).await.unwrap();
    assert_refused(review::thaw(site, EDITOR).await, "restored from a backup");
    for _ in 0..2 {
        assert!(shut_after_reconciling().await.unwrap().starts_with("editor froze the site"));
    }
}

#[tokio::test]
async fn an_act_that_does_not_fit_the_articles_state_says_so() {
    let desk = Desk::open().await;
    let site = &desk.site().await;
    desk.submit("story", &article("story")).await;
    assert_refused(review::retry(site, STORY, EDITOR).await, "is draft, not quarantined");
    assert_refused(review::retract(site, "story", EDITOR).await, "is draft, not published");
    assert_refused(review::reject(site, STORY, Person { reason: Some("  "), ..EDITOR }).await, "needs a reason");

    review::reject(site, Seen { revision: Some(1), ..STORY }, EDITOR).await.unwrap();
    assert_refused(review::reject(site, STORY, EDITOR).await, "quarantined already");

    review::retry(site, STORY, EDITOR).await.unwrap();
    desk.nightly().await;
    assert_refused(review::reject(site, STORY, EDITOR).await, "is published, and has no revision in flight");
}

#[tokio::test]
async fn nothing_is_left_to_approve_once_the_delivery_has_begun() {
    let desk = Desk::with(&Web::destination("exit 1")).await;
    desk.submit("story", &article("story")).await;
    desk.troubled_nightly().await;
    assert_refused(review::approve(&desk.site().await, STORY, EDITOR).await, "approved already");
}

#[tokio::test]
async fn a_retraction_leaves_a_quarantined_correction_its_own_reason() {
    let desk = Desk::open().await;
    desk.publish("story").await;
    desk.submit("story", &article_saying("story", "The binder holds 412 notes.")).await;
    desk.nightly().await;
    for _ in 0..2 {
        let retracted = review::retract(&desk.site().await, "story", EDITOR).await.unwrap();
        assert_eq!((retracted.revision, retracted.state), (1, State::Retracted));
        assert_eq!(retracted.reason.as_deref(), EDITOR.reason);
    }
    assert!(desk.standing("story").await.reason.unwrap().starts_with("figures: "));
}

#[tokio::test]
async fn a_figure_names_its_finding_only_while_it_stands_in_one_sentence() {
    let desk = Desk::open().await;
    let body = "We saw 412 gulls at dawn.\n\nWe saw 412 terns at dusk.\n\nOf 37 boats that left, 37 came back.";
    desk.submit("story", &article_saying("story", body)).await;
    desk.nightly().await;
    let site = &desk.site().await;
    assert_refused(review::waive(site, STORY, &[], EDITOR).await, "no finding was chosen");
    assert_refused(review::waive(site, STORY, &["412".into()], EDITOR).await, "stands in several sentences");
    assert_eq!(review::waive(site, STORY, &["37".into()], EDITOR).await.unwrap().remaining, 2);
}

#[tokio::test]
async fn a_quarantine_report_offers_a_waiver_only_where_one_would_help() {
    let desk = Desk::open().await;
    let site = &desk.site().await;
    desk.submit("story", &article_saying("story", "We saw 412 gulls.\n\n<script>go()</script>")).await;
    desk.nightly().await;
    assert!(desk.read("quarantine/story.report.txt").contains("copydesk waive story"));

    review::waive(site, STORY, &["412".into()], EDITOR).await.unwrap();
    review::retry(site, STORY, EDITOR).await.unwrap();
    assert!(desk.files("quarantine").is_empty());
    desk.nightly().await;
    assert!(!desk.read("quarantine/story.report.txt").contains("copydesk waive story"));
}
