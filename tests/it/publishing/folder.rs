//! The folder destination, drift in it, `import`, announcements and the dry run.

use std::fs;

use copydesk::domain::lifecycle::State;
use serde_json::{Value, json};

use crate::harness::{Desk, PNG, article, article_saying};

#[tokio::test]
async fn a_file_that_copydesk_did_not_write_is_never_touched() {
    let desk = Desk::open().await;
    desk.write("content/about.md", "The owner's own page.");
    desk.write("content/logo.svg", "<svg/>");
    let before = desk.files("content");
    desk.submit("about", &article("about")).await;
    desk.publish("story").await;
    assert!(desk.standing("about").await.reason.unwrap().contains("copydesk did not write it"));
    desk.run(&["retract", "story", "--reason", "wrong"]).await.exits(0);
    desk.run(&["reconcile"]).await.exits(0).says("1 page there that copydesk did not write");
    assert!(desk.files("content") == before);
}

#[tokio::test]
async fn a_page_edited_by_hand_is_drift_and_is_not_overwritten_until_a_person_accepts() {
    let desk = Desk::open().await;
    desk.publish("story").await;
    let edited = desk.read("content/story.md") + "\nA line by the owner.\n";
    desk.write("content/story.md", &edited);
    desk.submit("story", &article_saying("story", "The binder is blue.")).await;
    desk.run(&["nightly"]).await.exits(0).says("content/story.md was changed outside copydesk");
    assert_eq!((desk.read("content/story.md"), desk.faults().await), (edited, vec!["drift"]));
    desk.run(&["status"]).await.exits(1).says("copydesk reconcile --accept story");

    desk.run(&["reconcile", "--accept", "other"]).await.exits(2);
    desk.run(&["reconcile", "--accept", "story"]).await.exits(0);
    desk.nightly().await;
    assert!(desk.read("content/story.md").contains("blue"));

    desk.write("content/story.md", "changed again");
    desk.run(&["reconcile"]).await.exits(1);
}

#[tokio::test]
async fn a_deleted_page_is_reported_and_not_written_again() {
    let desk = Desk::open().await;
    desk.publish("kept").await;
    desk.publish("story").await;
    let page = desk.read("content/story.md");
    fs::remove_file(desk.path("content/story.md")).unwrap();
    assert_eq!(desk.nightly().await.reconciled.drift[0].drift.as_deref(), Some("content/story.md is gone"));
    assert!(!desk.path("content/story.md").exists() && desk.read("public/sitemap.xml").contains("/story/"));

    desk.write("content/story.md", page);
    assert!(desk.nightly().await.reconciled.drift.is_empty());

    fs::remove_file(desk.path("content/story.md")).unwrap();
    desk.nightly().await;
    desk.run(&["reconcile", "--accept"]).await.exits(0);
    assert!(!desk.read("public/sitemap.xml").contains("/story/") && desk.faults().await.is_empty());
}

#[tokio::test]
async fn a_retracted_page_that_comes_back_is_drift() {
    let desk = Desk::open().await;
    desk.publish("story").await;
    let page = desk.read("content/story.md");
    desk.run(&["retract", "story", "--reason", "wrong"]).await.exits(0);
    desk.write("content/story.md", page);
    desk.run(&["reconcile"]).await.exits(1).says("is up, though copydesk has it as down");
    desk.run(&["reconcile", "--accept", "story"]).await.exits(0);
    desk.run(&["reconcile"]).await.exits(0);
    assert!(desk.files("public").is_empty());
}

#[tokio::test]
async fn import_adopts_an_archive_unjudged_and_unchanged() {
    let desk = Desk::open().await;
    desk.write(
        "content/old.md",
        "---\ntitle: The 12 piers\ndate: 2019-05-04T10:00:00Z\n---\r\n\r\nExports rose 14%.\r\n",
    );
    desk.write("content/2020/old.md", "---\ntitle: Another\nslug: old\ndate: 2020-05-04T10:00:00Z\n---\n\nText.\n");
    desk.write("content/pier.md", "---\ntitle: The pier\ndate: 2018-05-04T10:00:00Z\n---\n\nText.\n");
    desk.write("content/unfinished.md", "---\ntitle: Later\ndraft: true\n---\n\nText.\n");
    desk.write("elsewhere.md", article("elsewhere"));
    let before = desk.files("content");

    let results = |ran: crate::harness::Ran| ran.json().iter().map(|line| line["result"].clone()).collect::<Vec<_>>();
    let import = ["import", "content", "--format", "json"];
    assert_eq!(results(desk.run(&import).await.exits(0)), ["adopted", "adopted", "adopted", "skipped"]);
    assert_eq!(results(desk.run(&import).await.exits(0)), ["known", "known", "known", "skipped"]);
    desk.run(&["import", "elsewhere.md"]).await.exits(1).says("copydesk submit");
    assert!(desk.nightly().await.reconciled.drift.is_empty());

    assert!(desk.files("content") == before);
    assert_eq!(desk.slugs(State::Published).await.len(), 3);
    assert!(
        desk.read("public/sitemap.xml")
            .contains("<loc>https://example.org/pier/</loc><lastmod>2018-05-04T10:00:00Z</lastmod>")
    );
    desk.run(&["check", "content/old.md"]).await.exits(1).says("14%");
}

#[tokio::test]
async fn an_imported_page_can_be_corrected_and_retracted() {
    let desk = Desk::open().await;
    desk.write("content/story.md", article("story").replacen("---\n", "---\ndate: 2019-05-04\n", 1));
    desk.run(&["import", "content"]).await.exits(0);
    desk.submit("story", &article_saying("story", "The binder is blue.")).await;
    desk.nightly().await;
    let page = desk.read("content/story.md");
    assert!(page.contains("blue") && page.contains("2019-05-04"), "{page}");
    desk.run(&["retract", "story", "--reason", "wrong"]).await.exits(0);
    assert!(desk.files("content").is_empty());
}

#[tokio::test]
async fn an_imported_page_with_no_date_says_when_it_was_corrected() {
    let desk = Desk::with("site.updated_key = 'revised'").await;
    desk.write("content/story.md", article("story"));
    desk.run(&["import", "content"]).await.exits(0);
    desk.submit("story", &article_saying("story", "The binder is blue.")).await;
    desk.nightly().await;
    assert!(desk.read("content/story.md").contains("\nrevised: "));
}

#[tokio::test]
async fn an_announcement_gets_checked_text_on_standard_input_once() {
    let desk = Desk::with("announce.command = ['sh', '-c', 'cat >> announced']").await;
    let text = "---\ntitle: $(touch owned) `touch owned`\nsocial: Read on; touch owned\n---\n\nThe binder is green.\n";
    desk.submit("story", text).await;
    desk.submit("boastful", &text.replace("Read on", "Now 90% better")).await;
    desk.nightly().await;
    desk.submit("story", &text.replace("green", "blue")).await;
    desk.nightly().await;

    let announced: Value = serde_json::from_str(&desk.read("announced")).unwrap();
    let expected = json!({
        "slug": "story",
        "url": "https://example.org/story/",
        "title": "$(touch owned) `touch owned`",
        "description": null,
        "social": "Read on; touch owned",
    });
    assert_eq!(announced, expected);
    assert!(!desk.path("owned").exists());
}

#[tokio::test]
async fn an_announcement_that_fails_or_is_cut_off_is_not_repeated() {
    for ending in ["exit 1", "kill -9 $PPID"] {
        let desk = Desk::with(&format!("announce.command = ['sh', '-c', 'echo once >> announced; {ending}']")).await;
        desk.submit("story", &article("story")).await;
        assert_ne!(desk.run(&["nightly"]).await.code, Some(0));
        desk.run(&["nightly"]).await.exits(0);
        assert_eq!((desk.read("announced").as_str(), desk.state("story").await), ("once\n", State::Published));
    }
}

#[tokio::test]
async fn a_dry_run_says_what_the_night_then_does_and_changes_nothing() {
    let desk = Desk::with("quota.weekly_limit = 2\ntasks.daily.models = 'any'").await;
    desk.submit("stored", &article("stored")).await;
    desk.write("inbox/daily/first.md", article("first"));
    desk.write("inbox/daily/second.md", article("second"));
    desk.write("inbox/daily/wrong.md", article_saying("wrong", "Exports rose 14% last spring."));
    desk.write("inbox/daily/x.md", "---\ntitle: a: b\n---\n");
    let before = (desk.files(""), desk.run(&["list", "--format", "json"]).await.stdout);

    let said = desk.run(&["nightly", "--dry-run", "--format", "json"]).await.exits(0).json();
    let said: Vec<_> = said
        .iter()
        .map(|line| format!("{} {}", line["would"].as_str().unwrap(), line["slug"].as_str().unwrap_or("x")))
        .collect();
    assert_eq!(said, ["turn away x", "hold second", "quarantine wrong", "publish stored", "publish first"]);
    assert!((desk.files(""), desk.run(&["list", "--format", "json"]).await.stdout) == before);

    desk.nightly().await;
    assert_eq!(desk.slugs(State::Published).await, ["stored", "first"]);
    assert_eq!((desk.state("second").await, desk.state("wrong").await), (State::Ready, State::Quarantined));
}

#[tokio::test]
async fn a_new_article_never_takes_the_address_of_a_live_page() {
    let desk = Desk::with("site = { generator = 'hugo', content = 'content' }").await;
    desk.write("content/older.md", article("older").replacen("---\n", "---\nurl: /rivers/\n", 1));
    desk.run(&["import", "content"]).await.exits(0).says("`older`, at https://example.org/rivers/");
    desk.write("content/lakes/index.md", article("lakes"));
    for slug in ["rivers", "lakes"] {
        desk.submit(slug, &article(slug)).await;
    }
    desk.nightly().await;
    assert!(desk.standing("rivers").await.reason.unwrap().contains("its address, /rivers/, belongs to `older`"));
    assert!(desk.standing("lakes").await.reason.unwrap().contains("would have the same address"));
}

#[tokio::test]
async fn a_bundles_resources_are_no_pages_and_go_with_it() {
    let desk = Desk::with("site = { generator = 'hugo', content = 'content' }").await;
    desk.write("content/trip/index.md", article("trip"));
    desk.write("content/trip/part.md", article("part"));
    desk.write("content/trip/map.png", PNG);
    desk.run(&["import", "content"]).await.exits(0).says("a resource of the bundle");
    assert!(desk.nightly().await.reconciled.drift.is_empty());
    desk.run(&["retract", "trip", "--reason", "wrong"]).await.exits(0);
    assert_eq!((desk.files("content").len(), desk.files(".copydesk/retracted").len()), (0, 3));
}

#[tokio::test]
async fn import_follows_a_page_whose_file_was_moved() {
    let desk = Desk::open().await;
    desk.publish("story").await;
    fs::rename(desk.path("content"), desk.path("articles")).unwrap();
    desk.configure("site.content = 'articles'");
    desk.run(&["reconcile"]).await.exits(1);
    desk.run(&["show", "story"]).await.says("it was published, but content/story.md is gone");
    desk.run(&["import", "articles"]).await.exits(0);
    assert_eq!((desk.slugs(State::Published).await, desk.faults().await), (vec!["story".into()], vec![]));
    desk.run(&["retract", "story", "--reason", "wrong"]).await.exits(0);
    assert!(desk.files("articles").is_empty());
}

#[tokio::test]
async fn a_page_goes_up_only_with_its_images_whatever_their_names() {
    let desk = Desk::open().await;
    let name = format!("{}.png", "x".repeat(251));
    desk.write(&format!("drafts/{name}"), PNG);
    desk.submit("story", &article_saying("story", &format!("![A binder]({name})"))).await;
    // A folder stands where the image is written before it gets its name.
    let staged = desk.path(&format!("content/story/.{:.24}.part", copydesk::domain::delivery::digest(&name)));
    fs::create_dir_all(&staged).unwrap();
    desk.run(&["advance"]).await.exits(4);
    assert!(desk.files("content").is_empty());
    fs::remove_dir(staged).unwrap();
    desk.nightly().await;
    assert_eq!(desk.files("content").len(), 2);
    desk.run(&["retract", "story", "--reason", "wrong"]).await.exits(0);
}
