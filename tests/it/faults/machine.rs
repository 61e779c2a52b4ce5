//! A full disk, a read-only folder and a clock that jumps: a clear error, and nothing lost.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use copydesk::domain::lifecycle::State;
use copydesk::pipeline::nightly::nightly;

use crate::harness::account::Ordinary;
use crate::harness::{BINARY, Desk, Ran, article, article_saying, command_in};

#[tokio::test]
async fn a_full_disk_leaves_the_live_page_whole_and_the_correction_waiting() {
    let desk = Desk::open().await;
    desk.publish("story").await;
    let before = desk.files("content");
    desk.submit("story", &article_saying("story", &"The binder is blue. ".repeat(5000))).await;

    // In a mount namespace of its own, `content` is a real file system with room for the old page and no more.
    let script = r#"cp -a content kept && mount -t tmpfs -o size=16k none content && cp -a kept/. content
                    "$0" nightly; code=$?; cp -a content after; exit $code"#;
    let mut full = command_in(desk.root(), "unshare", &["--map-root-user", "--mount", "sh", "-c", script, BINARY]);
    Ran::of(full.env("COPYDESK_DATABASE_URL", &desk.database_url))
        .await
        .exits(4)
        .says("content/story.md: No space left on device");
    assert!(desk.files("after") == before);
    assert_eq!(desk.show("story").await.live_revision, Some(1));

    desk.nightly().await;
    assert!(desk.read("content/story.md").contains("blue"));
}

#[tokio::test]
async fn a_read_only_folder_is_named_and_the_next_batch_catches_up() {
    for folder in ["content", "quarantine", "public", "inbox/daily"] {
        let desk = Desk::with("tasks.daily.models = 'any'").await;
        desk.write("inbox/daily/sound.md", article("sound"));
        desk.write("inbox/daily/wrong.md", article_saying("wrong", "Exports rose 14% last spring."));
        fs::create_dir_all(desk.path(folder)).unwrap();
        let user = Ordinary::owning(desk.root());
        let night = async || {
            Ran::of(user.copydesk(desk.root(), &["nightly"]).env("COPYDESK_DATABASE_URL", &desk.database_url)).await
        };

        fs::set_permissions(desk.path(folder), Permissions::from_mode(0o555)).unwrap();
        night()
            .await
            .exits(if folder == "inbox/daily" { 0 } else { 4 })
            .says(&format!("{folder}/"))
            .says("Permission denied");
        fs::set_permissions(desk.path(folder), Permissions::from_mode(0o755)).unwrap();
        night().await.exits(0);
        let counts = ["content", "quarantine", "public", "inbox"].map(|folder| desk.files(folder).len());
        assert_eq!((counts, desk.state("sound").await), ([1, 2, 1, 0], State::Published), "{folder}");
    }
}

#[tokio::test]
async fn a_clock_that_jumps_back_changes_nothing_and_opens_no_slot() {
    let desk = Desk::with("quota.weekly_limit = 1").await;
    desk.at("2026-12-28T00:01:00+01:00");
    desk.submit_many("story", 2).await;
    desk.nightly().await;

    desk.at("1970-01-01T00:00:00Z");
    let error = nightly(&desk.site().await, &(), async { Ok(()) }).await.err().unwrap().to_string();
    assert!(error.contains("the clock reads 1970-01-01") && error.contains("2026-12-28"), "{error}");
    // Within the tolerance between hosts, but in the week before.
    desk.at("2026-12-27T23:58:00+01:00");
    desk.nightly().await;
    assert_eq!(desk.slugs(State::Published).await, ["story-aaa"]);
}

#[tokio::test]
async fn a_site_that_has_seen_the_future_goes_on_once_a_person_trusts_the_clock() {
    let desk = Desk::open().await;
    desk.days_pass(400);
    desk.publish("early").await;
    desk.write("story.md", article("story"));
    desk.run(&["submit", "story.md", "--human"]).await.exits(4).says("copydesk db trust-clock");
    desk.run(&["db", "trust-clock"]).await.exits(0);
    desk.run(&["submit", "story.md", "--human"]).await.exits(0);
    desk.run(&["nightly"]).await.exits(0).says("1 published");
}

#[tokio::test]
async fn a_clock_that_is_ahead_of_the_database_servers_publishes_nothing() {
    let desk = Desk::open().await;
    desk.submit("story", &article("story")).await;
    // Found first on the search path, this stands in for a server whose clock is a week behind ours.
    let behind =
        "CREATE FUNCTION clock_timestamp() RETURNS timestamptz RETURN pg_catalog.clock_timestamp() - interval '7 days'";
    sqlx::raw_sql(behind).execute(&mut desk.sql().await).await.unwrap();
    let url = format!("{}%2Cpg_catalog", desk.database_url);
    let waiting = desk.write("inbox/daily/other.md", article("other"));
    for command in ["advance", "nightly"] {
        let ran = Ran::of(desk.command(&[command]).env("COPYDESK_DATABASE_URL", &url)).await;
        ran.exits(4).says("the database server's");
    }
    assert_eq!((desk.state("story").await, waiting.exists()), (State::Draft, true));
}
