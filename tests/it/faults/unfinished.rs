//! Work that is left undone is never reported as done.

use copydesk::domain::lifecycle::State;

use crate::harness::platform::Platform;
use crate::harness::{Desk, article, article_saying};

#[tokio::test]
async fn a_page_at_a_destination_that_left_the_settings_is_not_called_retracted() {
    let (desk, platform) = (Desk::open().await, Platform::start().await);
    desk.publish("story").await;
    let settings = desk.read("copydesk.toml");
    desk.configure(&platform.destination());
    desk.run(&["retract", "story", "--reason", "wrong"]).await.exits(3).says("no longer name that destination");
    assert!(desk.faults().await.contains(&"stuck"));

    desk.write("copydesk.toml", settings);
    desk.run(&["advance"]).await.exits(0);
    assert!(desk.files("content").is_empty());
}

#[tokio::test]
async fn a_draft_that_another_worker_is_checking_counts_as_waiting() {
    let desk = Desk::open().await;
    desk.submit("story", &article("story")).await;
    let mut worker = desk.sql().await;
    let claim = "SELECT pg_advisory_lock(7104);
                 INSERT INTO leases SELECT 'revision:' || id, 7104, 'a worker', now() + '1 hour' FROM revisions";
    sqlx::raw_sql(claim).execute(&mut worker).await.unwrap();
    desk.run(&["advance", "story"]).await.exits(3);
    assert_eq!(desk.state("story").await, State::Draft);
}

#[tokio::test]
async fn an_interrupted_announcement_is_reported_once_and_not_repeated() {
    let desk = Desk::with(r#"announce.command = ["sh", "-c", "echo >> posts; kill -9 $(cat batch)"]"#).await;
    desk.submit("story", &article("story")).await;
    let mut batch = desk.command(&["advance"]).spawn().unwrap();
    desk.write("batch", batch.id().unwrap().to_string());
    assert_eq!(batch.wait().await.unwrap().code(), None);

    desk.days_pass(1);
    let troubles = desk.troubled_nightly().await.progress.troubles;
    assert!(matches!(&troubles[..], [only] if only.to_string().contains("`story` was interrupted")), "{troubles:?}");
    desk.nightly().await;
    assert_eq!(desk.read("posts"), "\n");
}

#[tokio::test]
async fn status_finds_a_stuck_delivery_behind_many_that_are_under_way() {
    let desk = Desk::with("quota.weekly_limit = 10").await;
    desk.submit_many("story", 8).await;
    desk.run(&["advance", "--to", "ready"]).await.exits(0);
    let begin = "INSERT INTO check_results (revision_id, step, check_name, verdict, examined, findings, checked_at)
                 SELECT revision_id, step, 'quota', 'pass', 1, '[]', now() FROM standings;
                 INSERT INTO deliveries (revision_id, destination, purpose, takes_slot, begun_at)
                 SELECT id, 'folder', 'publish', true, now() FROM revisions";
    sqlx::raw_sql(begin).execute(&mut desk.sql().await).await.unwrap();
    assert!(!desk.faults().await.contains(&"stuck"));
    let fail = "UPDATE deliveries SET trouble = 'it failed' WHERE id = (SELECT max(id) FROM deliveries)";
    sqlx::raw_sql(fail).execute(&mut desk.sql().await).await.unwrap();
    assert!(desk.faults().await.contains(&"stuck"));
}

#[tokio::test]
async fn a_correction_is_never_too_old_to_go_out() {
    let desk = Desk::with("quota.max_wait_days = 2").await;
    desk.publish("story").await;
    desk.submit("story", &article_saying("story", "The binder is blue.")).await;
    desk.days_pass(3);
    desk.nightly().await;
    assert!(desk.read("content/story.md").contains("The binder is blue."));
}

#[tokio::test]
async fn nothing_goes_up_at_a_place_that_the_database_did_not_take() {
    let desk = Desk::open().await;
    desk.submit("story", &article("story")).await;
    // As when another process has stored another place for the slug first.
    let refuse = "CREATE FUNCTION skip() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';
                  CREATE TRIGGER skip BEFORE INSERT ON pages FOR EACH ROW EXECUTE FUNCTION skip()";
    sqlx::raw_sql(refuse).execute(&mut desk.sql().await).await.unwrap();
    desk.run(&["advance"]).await.exits(3).says("another process has placed it");
    assert!(desk.files("content").is_empty());
}
