//! How a batch goes through its work, and what it tells of it.

use std::path::PathBuf;
use std::sync::Mutex;

use copydesk::domain::article::{Article, Draft};
use copydesk::domain::delivery::Effect;
use copydesk::domain::finding::Check;
use copydesk::domain::lifecycle::State;
use copydesk::pipeline::advance::{Scope, advance};
use copydesk::pipeline::authorship::Evidence;
use copydesk::pipeline::nightly::nightly;
use copydesk::pipeline::progress::Watcher;
use copydesk::pipeline::review;
use copydesk::pipeline::submit::{Offer, Submission, submit_files};

use crate::harness::{Desk, EDITOR, PNG, article, article_saying, numbered};

/// Keeps what a progress bar would show: each stage's total, and the steps towards it.
#[derive(Default)]
struct Onlooker {
    stages: Mutex<Vec<(&'static str, usize, Vec<usize>)>>,
    effects: Mutex<Vec<Effect>>,
}

impl Watcher for Onlooker {
    fn stage(&self, name: &'static str, total: usize) {
        self.stages.lock().unwrap().push((name, total, Vec::new()));
    }

    fn advanced(&self, count: usize) {
        self.stages.lock().unwrap().last_mut().unwrap().2.push(count);
    }

    fn expect(&self, effect: &Effect) {
        self.effects.lock().unwrap().push(effect.clone());
    }
}

impl Onlooker {
    fn saw(&self, stage: &str) -> (usize, Vec<usize>) {
        let stages = self.stages.lock().unwrap();
        stages.iter().find(|(name, ..)| *name == stage).map(|(_, total, steps)| (*total, steps.clone())).unwrap()
    }
}

/// Submits `count` drafts, and returns how many were in memory at a time.
async fn submit_in_chunks(desk: &Desk, count: usize, read: impl Fn(&str) -> Draft + Sync) -> Vec<usize> {
    let files: Vec<_> = (0..count).map(|index| PathBuf::from(numbered("story", index))).collect();
    let offer = |file: &PathBuf| Offer { file: file.display().to_string(), draft: Ok(read(file.to_str().unwrap())) };
    let (evidence, mut chunks) = (Evidence::Human("editor".into()), Vec::new());
    submit_files(&desk.site().await, Submission::new("editor", None, &evidence), &files, offer, |offers, _| {
        chunks.push(offers.len());
        Ok(())
    })
    .await
    .unwrap();
    chunks
}

#[tokio::test]
async fn a_batch_states_its_effect_and_each_stage_counts_up_to_its_total() {
    let desk = Desk::open().await;
    desk.submit_many("old", 2).await;
    desk.nightly().await;
    let (site, onlooker) = (desk.site().await, Onlooker::default());
    review::retract(&site, "old-aaa", EDITOR).await.unwrap();
    desk.submit_many("new", 3).await;
    nightly(&site, &onlooker, async { Ok(()) }).await.unwrap();

    let effect = Effect { destination: "folder".into(), entries_before: 2, to_put: 3, to_remove: 1 };
    assert_eq!(*onlooker.effects.lock().unwrap(), [effect]);
    for (stage, total) in [("checking", 3), ("reconciling", 1), ("delivering", 4), ("confirming", 4)] {
        assert_eq!(onlooker.saw(stage), (total, vec![total]), "{stage}");
    }
}

#[tokio::test]
async fn a_batch_reports_how_much_it_examined_and_whether_the_sitemap_changed() {
    let desk = Desk::open().await;
    let source = desk.source("exports", "Exports rose 14% over the spring.").await;
    for slug in ["first", "second"] {
        desk.submit(slug, &article_saying(slug, &format!("Exports [rose 14%]({source}) over the spring."))).await;
    }
    let progress = desk.nightly().await.progress;
    assert_eq!([Check::Figures, Check::Quota, Check::Live].map(|check| progress.examined[&check]), [2, 2, 2]);
    assert!(progress.sitemap.unwrap().changed);

    let quiet = desk.nightly().await;
    assert_eq!((quiet.reconciled.compared, quiet.reconciled.visited, quiet.reconciled.strangers), (2, 0, 0));
    assert!(quiet.progress.examined.is_empty() && !quiet.progress.sitemap.unwrap().changed);
}

#[tokio::test]
async fn what_happened_as_a_batch_ended_is_in_its_digest_and_not_in_the_next() {
    let desk = Desk::open().await;
    desk.configure(&format!("notify.webhook = '{}'", desk.source("hook", "OK").await));
    desk.at("2026-12-28T02:30:00Z");
    desk.publish("story").await;
    desk.days_pass(1);
    desk.nightly().await;
    let digests = desk.sources().await.received_requests().await.unwrap();
    let tells = digests.iter().map(|digest| String::from_utf8_lossy(&digest.body).contains("Notes on story"));
    assert_eq!(Vec::from_iter(tells), [true, false]);
}

#[tokio::test]
async fn a_queue_longer_than_a_chunk_is_worked_to_its_end() {
    let desk = Desk::open().await;
    let plain = |slug: &str| Draft { article: Article::parse(&article(slug), slug).unwrap(), images: Vec::new() };
    assert_eq!(submit_in_chunks(&desk, 1001, plain).await, [1000, 1]);
    desk.nightly().await;
    assert_eq!(desk.slugs(State::Ready).await.len(), 996);
    assert_eq!(desk.standing(&numbered("story", 1000)).await.hold.unwrap().check, Check::Quota);
}

#[tokio::test]
async fn heavy_drafts_are_held_in_memory_a_few_at_a_time() {
    let desk = Desk::open().await;
    desk.write("drafts/binder.png", [PNG, &vec![0; 1 << 20]].concat());
    let heavy = |slug: &str| {
        let path = desk.write(&format!("drafts/{slug}.md"), article_saying(slug, "![A binder](binder.png)"));
        copydesk::drafts::read(&path).unwrap()
    };
    assert_eq!(submit_in_chunks(&desk, 21, heavy).await, [20, 1]);
    let onlooker = Onlooker::default();
    advance(&desk.site().await, Scope { slugs: None, to: State::Verified }, &onlooker).await.unwrap();
    assert_eq!(onlooker.saw("checking"), (21, vec![15, 6]), "16 MB at most");
    assert_eq!(desk.slugs(State::Verified).await.len(), 21);
}

#[tokio::test]
async fn chunks_that_are_worked_on_side_by_side_share_a_source_and_all_go_out() {
    let desk = Desk::with("quota.weekly_limit = 17").await;
    let source = desk.source("port", "The port handled 412 ships.").await;
    desk.write("drafts/binder.png", [PNG, &vec![0; 1 << 20]].concat());
    let heavy = |slug: &str| {
        let body = format!("![A binder](binder.png) The port handled [412 ships]({source}).");
        copydesk::drafts::read(&desk.write(&format!("drafts/{slug}.md"), article_saying(slug, &body))).unwrap()
    };
    submit_in_chunks(&desk, 17, heavy).await;
    let onlooker = Onlooker::default();
    advance(&desk.site().await, Scope::EVERYTHING, &onlooker).await.unwrap();
    assert_eq!([onlooker.saw("checking"), onlooker.saw("delivering")], [(17, vec![15, 2]), (17, vec![15, 2])]);
    assert_eq!(desk.slugs(State::Published).await.len(), 17);
    assert_eq!(desk.sources().await.received_requests().await.unwrap().len(), 1);
}

#[tokio::test]
async fn advance_moves_only_the_articles_that_are_named_and_only_as_far_as_asked() {
    let desk = Desk::with("quota.weekly_limit = 3").await;
    desk.submit_many("story", 3).await;
    let (site, named) = (desk.site().await, ["story-aab".to_owned()]);
    for (to, others) in
        [(State::Verified, State::Draft), (State::Ready, State::Verified), (State::Published, State::Ready)]
    {
        advance(&site, Scope { slugs: Some(&named), to }, &()).await.unwrap();
        assert_eq!(desk.slugs(to).await, named);
        assert_eq!(desk.slugs(others).await, ["story-aaa", "story-aac"]);
        advance(&site, Scope { slugs: None, to }, &()).await.unwrap();
    }
    let progress = advance(&site, Scope { slugs: Some(&named), to: State::Published }, &()).await.unwrap();
    assert_eq!(Vec::from_iter(progress.revisions), [2], "it is reported on, though it had nowhere to go");
}

#[tokio::test]
async fn a_reloaded_site_works_by_the_settings_as_they_are_now() {
    let desk = Desk::open().await;
    let site = desk.site().await;
    desk.configure("site.timezone = 'Asia/Tokyo'\nquota.weekly_limit = 1\napproval.required = true");
    let site = site.reloaded().unwrap();
    assert_eq!((site.calendar.0.name(), site.quota.weekly_limit), ("Asia/Tokyo", 1));
    assert!(site.settings.approval.required);
}
