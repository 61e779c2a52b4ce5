//! What turns `status` red.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use copydesk::pipeline::authorship::Evidence;
use copydesk::pipeline::runs::{self, Outcome};
use copydesk::pipeline::submit::Submission;
use copydesk::view::status::status;

use crate::harness::account::Ordinary;
use crate::harness::web::Web;
use crate::harness::{Desk, Ran, article};

#[tokio::test]
async fn a_site_is_red_until_its_first_batch_and_green_after_it() {
    let desk = Desk::open().await;
    desk.run(&["status"]).await.exits(1).says("no batch has succeeded yet");
    desk.run(&["nightly"]).await.exits(0);
    desk.run(&["status"]).await.exits(0).says("green").says("0 failed");
    assert_eq!(desk.run(&["status", "--format", "json"]).await.json()[0]["healthy"], true);
}

#[tokio::test]
async fn seventeen_days_are_counted_from_the_last_real_success() {
    let desk = Desk::open().await;
    desk.at("2026-12-01T02:30:00Z");
    desk.nightly().await;
    desk.days_pass(1);
    assert!(desk.faults().await.is_empty());

    // These batches run, and fail.
    desk.write("public/sitemap.xml", "somebody else's");
    desk.submit("story", &article("story")).await;
    for _ in 0..2 {
        desk.days_pass(8);
        desk.troubled_nightly().await;
    }
    let faults = status(&desk.site().await).await.unwrap().health.faults;
    assert_eq!(faults[0].message, "no batch has succeeded for 17 days, since 2026-12-01 03:30");
}

#[tokio::test]
async fn a_delivery_that_was_interrupted_and_left_is_stuck() {
    let desk = Desk::with(&Web::destination("kill -9 $PPID")).await;
    desk.nightly().await;
    desk.submit("story", &article("story")).await;
    assert_eq!(desk.run(&["advance"]).await.code, None);
    assert!(desk.faults().await.is_empty());
    desk.days_pass(1);
    assert_eq!(desk.faults().await, ["stuck"]);
}

#[tokio::test]
async fn a_task_that_runs_and_produces_nothing_goes_quiet() {
    let desk = Desk::with("tasks.daily.expected_every = '2d'").await;
    desk.at("2026-12-01T02:30:00Z");
    runs::decline(&desk.site().await, "daily", Outcome::Ok, "").await.unwrap();
    for expected in [&[][..], &[], &["quiet"]] {
        desk.days_pass(1);
        runs::decline(&desk.site().await, "daily", Outcome::ProducedNothing, "").await.unwrap();
        desk.nightly().await;
        assert_eq!(desk.faults().await, expected);
    }
}

#[tokio::test]
async fn each_fault_of_the_set_up_is_named_with_its_repair() {
    for (settings, said) in [
        (
            "[[destinations]]\nkind = 'folder'\ndeploy = ['./absent.sh']",
            "the deploy command `./absent.sh` cannot be found",
        ),
        ("announce.command = ['no-such-program']", "the announce command"),
        ("[[destinations]]\nkind = 'devto'\nkey_env = 'COPYDESK_UNSET_KEY'", "COPYDESK_UNSET_KEY is not set"),
        ("notify.ntfy = { env = 'COPYDESK_UNSET_URL' }", "`ntfy` cannot be used: COPYDESK_UNSET_URL is not set"),
        ("notify.heartbeat = 'not a url'", "`heartbeat` cannot be used"),
    ] {
        let desk = Desk::open().await;
        desk.nightly().await;
        desk.configure(settings);
        desk.run(&["status"]).await.exits(1).says(said).says("help");
    }
}

#[tokio::test]
async fn permissions_that_are_too_open_or_too_tight_are_faults() {
    let desk = Desk::open().await;
    desk.publish("story").await;
    let user = Ordinary::owning(desk.root());
    for (path, mode, said) in [
        ("copydesk.toml", 0o666, "chmod o-w copydesk.toml"),
        (".copydesk", 0o755, "chmod o-rw .copydesk"),
        ("content", 0o555, "cannot write in"),
    ] {
        let before = desk.path(path).metadata().unwrap().permissions();
        fs::set_permissions(desk.path(path), Permissions::from_mode(mode)).unwrap();
        Ran::of(user.copydesk(desk.root(), &["status"]).env("COPYDESK_DATABASE_URL", &desk.database_url))
            .await
            .exits(1)
            .says(said);
        fs::set_permissions(desk.path(path), before).unwrap();
    }
}

#[tokio::test]
async fn a_model_check_that_is_switched_off_shows() {
    let desk = Desk::with("tasks.daily.models = 'any'").await;
    desk.nightly().await;
    desk.run(&["status"]).await.exits(0).says("the model check is off for the task `daily`");
}

#[tokio::test]
async fn a_fallbacks_drafts_are_no_success_for_their_task() {
    let desk = Desk::with("tasks.daily.expected_every = '1d'").await;
    desk.at("2026-12-01T02:30:00Z");
    for (model, slug, expected) in [("big-model", "sound", &[][..]), ("small-model", "degraded", &["quiet"])] {
        let evidence = Evidence::Model(model.into());
        desk.submit_as(Submission::new("agent", Some("daily"), &evidence), &[(slug, &article(slug))]).await;
        desk.nightly().await;
        assert_eq!(desk.faults().await, expected);
        desk.days_pass(2);
    }
}
