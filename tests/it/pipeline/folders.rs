//! The inbox, the quarantine folder, and what must stay out of them.

use std::os::unix::fs::symlink;

use copydesk::domain::lifecycle::State;
use serde_json::json;

use crate::harness::{Desk, PNG, Ran, article, article_saying, command_in};

#[tokio::test]
async fn an_inbox_draft_with_no_record_is_held_with_the_command_that_supplies_one() {
    let desk = Desk::open().await;
    let text = article_saying(
        "story",
        "The harbour office keeps its notes in a green binder by the door.\n\n![The binder](binder.png)",
    );
    desk.write("inbox/daily/story/index.md", &text);
    desk.write("inbox/daily/story/binder.png", PNG);
    desk.run(&["nightly"]).await.exits(0).says("copydesk submit .copydesk/received/daily/story/index.md --task daily");
    assert!(desk.files("inbox").is_empty());
    assert_eq!(desk.state("story").await, State::Draft);

    let response = json!({ "model": "big-model", "object": "chat.completion", "choices": [{ "message": { "role": "assistant", "content": text } }] });
    desk.write("response.json", response.to_string());
    let supply =
        ["submit", ".copydesk/received/daily/story/index.md", "--task", "daily", "--response", "response.json"];
    desk.run(&supply).await.exits(0).says("unchanged");
    desk.nightly().await;
    assert_eq!(desk.state("story").await, State::Published);
    assert_eq!(desk.files("content").values().filter(|bytes| *bytes == PNG).count(), 1);
    desk.run(&["show", "story"]).await.exits(0).says("big-model");
}

#[tokio::test]
async fn bad_files_in_the_inbox_are_named_and_kept_and_stop_nothing() {
    let desk = Desk::with("tasks.daily.models = 'any'").await;
    desk.write("inbox/daily/sound.md", article("sound"));
    desk.write("inbox/daily/colon.md", "---\ntitle: Colas: guía breve\n---\n\nTexto.\n");
    desk.write("inbox/daily/huge.md", article_saying("huge", &"word ".repeat(1 << 20)));
    desk.write("inbox/unknown/lost.md", article("lost"));
    desk.write("inbox/loose.md", article("loose"));
    let private = desk.write("private/diary.md", article("diary"));
    symlink(&private, desk.path("inbox/daily/link.md")).unwrap();
    symlink(desk.path("private"), desk.path("inbox/daily/folder")).unwrap();

    let ran = desk
        .run(&["nightly"])
        .await
        .exits(0)
        .says("inbox/daily/colon.md:2")
        .says("\"Colas: guía breve\"")
        .says("huge.md");
    ran.says("link.md").says("[tasks.unknown]").says("loose.md");
    assert_eq!(desk.run(&["list", "--format", "json"]).await.json().len(), 1);
    assert_eq!(desk.state("sound").await, State::Published);
    assert_eq!(
        Vec::from_iter(desk.files("inbox").into_keys()),
        ["daily/colon.md", "daily/huge.md", "loose.md", "unknown/lost.md"]
    );
    assert!(private.exists());
    desk.run(&["status"]).await.exits(1).says("colon.md").says("drafts are not being read: inbox/unknown");
}

#[tokio::test]
async fn a_quarantined_article_is_noindex_beside_a_report_and_no_output_repeats_its_secret() {
    let desk = Desk::open().await;
    let key = ["sk-proj-", "Zx81QmT4vLw09RkPbN2cYh7Ue5AsDf3GjK6oIi"].concat();
    let source = desk.source("docs", "How to call the service.").await;
    desk.submit("story", &format!("---\ntitle: Using {key}\n---\n\nCall [it]({source}) with {key} today.\n")).await;
    let mut outputs = vec![desk.run(&["nightly"]).await.exits(0).stdout];
    assert!(
        desk.sources().await.received_requests().await.unwrap().is_empty(),
        "nothing is fetched for a draft with a secret"
    );

    let (copy, report) = (desk.read("quarantine/story.md"), desk.read("quarantine/story.report.txt"));
    assert!(
        copy.contains("noindex") && report.contains("secrets") && report.contains("copydesk retry story"),
        "{copy}\n{report}"
    );
    outputs.extend([copy, report]);
    for command in [
        &["show", "story"][..],
        &["show", "story", "--text"],
        &["show", "story", "--format", "json"],
        &["list", "--format", "json"],
    ] {
        outputs.push(desk.run(command).await.exits(0).stdout);
    }
    assert!(outputs.iter().all(|output| !output.contains(&key[12..30])), "{outputs:#?}");
}

#[tokio::test]
async fn a_quarantined_copy_that_a_person_has_edited_is_not_removed_or_overwritten() {
    let desk = Desk::open().await;
    desk.submit("story", &article_saying("story", "Exports rose 14% last spring.")).await;
    desk.nightly().await;
    desk.write("quarantine/story.md", "half an hour of edits");
    desk.run(&["retry", "story"]).await.exits(0);
    desk.nightly().await;
    assert_eq!(desk.read("quarantine/story.md"), "half an hour of edits");
    assert!(desk.read("quarantine/story.1.md").contains("14%"));
}

#[tokio::test]
async fn no_date_or_image_of_one_draft_stops_the_others() {
    let desk =
        Desk::with("site.timezone = 'America/New_York'\ntasks.daily.models = 'any'\nquota.weekly_limit = 0").await;
    for (slug, date) in
        [("last", "9999-12-31 23:59"), ("beyond", "1 Jan 12000 00:00:00 +0000"), ("far", "9998-12-31 23:59")]
    {
        desk.write(
            &format!("inbox/daily/{slug}.md"),
            article(slug).replacen("---\n", &format!("---\ndate: {date}\n"), 1),
        );
    }
    for image in ["a.png", "a.png/b.png"] {
        desk.write(&format!("inbox/daily/story/{image}"), PNG);
        desk.write("inbox/daily/story/index.md", article_saying("story", &format!("![A binder]({image})")));
        assert_eq!(desk.nightly().await.intake.turned_away.len(), 2);
        std::fs::remove_dir_all(desk.path("inbox/daily/story")).unwrap();
    }
    assert_eq!((desk.state("far").await, desk.state("story").await), (State::Verified, State::Ready));
}

#[tokio::test]
async fn an_agent_cannot_be_given_a_way_to_write_the_facts() {
    for facts in ["inbox", "inbox/daily/notes", "."] {
        Desk::with(&format!("site.facts = {facts:?}"))
            .await
            .run(&["nightly"])
            .await
            .exits(2)
            .says("write its own evidence");
    }
}

#[tokio::test]
async fn git_never_takes_the_private_folder_however_the_site_was_set_up() {
    let desk = Desk::open().await;
    desk.write("inbox/daily/story.md", article("story"));
    desk.nightly().await;
    let added =
        Ran::of(&mut command_in(desk.root(), "sh", &["-c", "git init --quiet && git add --all --dry-run"])).await;
    assert_eq!(added.exits(0).stdout, "add 'copydesk.toml'\n");
}
