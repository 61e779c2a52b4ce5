//! Revisions, corrections, the inbox and the quarantine folder.

use std::os::unix::fs::symlink;

use copydesk::domain::lifecycle::State;
use copydesk::domain::stop::Stop;
use copydesk::pipeline::authorship::Evidence;
use copydesk::pipeline::submit::{Answer, Submission};
use serde_json::json;

use crate::harness::web::Web;
use crate::harness::{Desk, PNG, Ran, article, article_saying, command_in};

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
