//! Workers and their server are killed at random, while sources and destinations fail.
//!
//! The seed fixes the faults and their order; the scheduler still decides where each kill lands.

use std::collections::{BTreeMap, BTreeSet};
use std::process::Stdio;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use axum::http::{Method, StatusCode};
use copydesk::domain::lifecycle::State;
use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};
use rustix::process::{Pid, Signal, kill_process};
use tokio::process::Child;
use wiremock::matchers::any;
use wiremock::{Mock, Request, ResponseTemplate};

use crate::harness::platform::{Fault, Platform};
use crate::harness::postgres::Postgres;
use crate::harness::{Desk, article_saying, numbered, page};

const WORKERS: usize = 3;
const LULL: Duration = Duration::from_secs(8);
const ENDING: &str = "That is all from the harbour.";

fn seeded(stream: u8) -> TestRng {
    TestRng::from_seed(RngAlgorithm::ChaCha, &[stream; 32])
}

struct Storm {
    desk: Desk,
    platform: Platform,
    random: TestRng,
    /// Each draft that was handed in, and whether it is sound.
    drafts: BTreeMap<String, bool>,
    limit: usize,
}

impl Storm {
    /// Writes a draft into the inbox as a careful agent does: whole, then under its name.
    async fn hand_in(&mut self) {
        let (slug, is_sound) = (numbered("story", self.drafts.len()), self.random.random_bool(0.8));
        let link = format!("[rose {}%]({}/{slug})", if is_sound { 14 } else { 41 }, self.desk.sources().await.uri());
        let body = format!("Exports {link} over the spring.\n\n{}{ENDING}", "The tide came and went.\n\n".repeat(400));
        let hidden = self.desk.write("inbox/daily/.writing", article_saying(&slug, &body));
        std::fs::rename(hidden, self.desk.path(&format!("inbox/daily/{slug}.md"))).unwrap();
        self.drafts.insert(slug, is_sound);
    }

    fn start_worker(&mut self) -> Child {
        let slug = numbered("story", self.random.random_range(0..=self.drafts.len()));
        let arguments = match self.random.random_range(0..20) {
            0 => vec!["retract", &slug, "--reason", "chaos"],
            1..10 => vec!["nightly"],
            _ => vec!["advance"],
        };
        self.desk.command(&arguments).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
    }

    fn trouble_the_platform(&mut self) {
        let faults = [
            Fault::Refuse(StatusCode::BAD_GATEWAY),
            Fault::StoreThen(StatusCode::GATEWAY_TIMEOUT),
            Fault::StoreThenHang,
        ];
        let method = [Method::POST, Method::PUT, Method::GET][self.random.random_range(0..3)].clone();
        if self.platform.lock().faults.len() < 3 {
            self.platform.fail(method, faults[self.random.random_range(0..3)]);
        }
    }

    fn public_entries(&self) -> usize {
        std::fs::read_dir(self.desk.path("content")).map_or(0, Iterator::count) + self.platform.published().len()
    }

    /// Lets the workers live until one touches a destination, so that kills land inside deliveries on any machine.
    async fn await_a_delivery(&self, workers: &mut [Child]) -> bool {
        let (before, start) = (self.public_entries(), Instant::now());
        while self.public_entries() == before {
            if start.elapsed() > LULL || workers.iter_mut().all(|worker| worker.try_wait().unwrap().is_some()) {
                return false;
            }
            tokio::time::sleep(Duration::from_millis(2)).await;
        }
        true
    }

    /// What must hold at every instant, whatever the database has had time to record.
    fn assert_the_public_side_is_sound(&self) {
        let pages = std::fs::read_dir(self.desk.path("content")).into_iter().flatten().flatten();
        let pages: Vec<_> = pages.filter(|entry| !entry.file_name().to_string_lossy().starts_with('.')).collect();
        assert!(pages.len() <= self.limit);
        // A page may be retracted between the listing and the reading.
        let texts = pages.iter().filter_map(|entry| std::fs::read_to_string(entry.path()).ok());
        let posts = self.platform.published();
        for text in texts.chain(posts.iter().map(|post| post["body_markdown"].as_str().unwrap().to_owned())) {
            assert!(
                text.contains("rose 14%") && text.trim_end().ends_with(ENDING),
                "unchecked or half-written: {text:.200}"
            );
        }
        assert_eq!(
            posts.iter().map(|post| post["title"].to_string()).collect::<BTreeSet<_>>().len(),
            posts.len(),
            "a duplicate post"
        );
        let sitemap = std::fs::read_to_string(self.desk.path("public/sitemap.xml"));
        assert!(sitemap.ok().is_none_or(|sitemap| sitemap.ends_with("</urlset>\n")));
    }
}

async fn weather(worker_kills: usize, server_kills: usize) {
    let (server, platform) = (Postgres::start().await, Platform::start().await);
    // Low enough to be reached while workers are still dying.
    let limit = worker_kills / 8;
    let settings =
        format!("quota.weekly_limit = {limit}\ntasks.daily.models = 'any'\n[[destinations]]\nkind = 'folder'\n");
    let mut desk = Desk::with(&(settings + &platform.destination())).await;
    desk.database_url = server.new_schema().await;
    let luck = Mutex::new(seeded(1));
    let flaky = move |_: &Request| match luck.lock().unwrap().random_range(0..5) {
        0 => ResponseTemplate::new(403),
        _ => page("Exports rose 14% over the spring."),
    };
    Mock::given(any()).respond_with(flaky).mount(desk.sources().await).await;

    let mut storm = Storm { desk, platform, random: seeded(2), drafts: BTreeMap::new(), limit };
    let mut workers: Vec<_> = (0..WORKERS).map(|_| storm.start_worker()).collect();
    let (mut kills, mut lulls, mut mid_delivery) = (0, 0, 0);
    while kills < worker_kills {
        if kills / 12 > lulls {
            lulls += 1;
            if storm.await_a_delivery(&mut workers).await {
                mid_delivery += 1;
                workers.iter_mut().for_each(|worker| drop(worker.start_kill()));
            }
        }
        tokio::time::sleep(Duration::from_millis(storm.random.random_range(0..120))).await;
        let victim = storm.random.random_range(0..WORKERS);
        if workers[victim].try_wait().unwrap().is_none() {
            workers[victim].kill().await.unwrap();
            kills += 1;
            if kills % 4 == 0 {
                storm.hand_in().await;
                storm.trouble_the_platform();
            }
            if kills % (worker_kills / server_kills) == 0 {
                let pid =
                    std::fs::read_to_string(server.folder.join(".copydesk/postgres/data/postmaster.pid")).unwrap();
                kill_process(Pid::from_raw(pid.lines().next().unwrap().parse().unwrap()).unwrap(), Signal::KILL)
                    .unwrap();
                server.cluster.start().await.unwrap();
            }
        }
        workers[victim] = storm.start_worker();
        storm.assert_the_public_side_is_sound();
    }
    for mut worker in workers {
        worker.kill().await.unwrap();
    }
    let during = storm.desk.files("content").len();
    assert!(mid_delivery > 0, "no worker lived long enough to deliver");

    storm.platform.lock().faults.clear();
    storm.desk.sources().await.reset().await;
    Mock::given(any()).respond_with(page("Exports rose 14% over the spring.")).mount(storm.desk.sources().await).await;
    storm.desk.run(&["nightly"]).await.exits(0);
    storm.desk.run(&["reconcile"]).await.exits(0);
    storm.assert_the_public_side_is_sound();

    let Storm { desk, platform, drafts, .. } = storm;
    let [published, retracted, ready, quarantined] = [
        desk.slugs(State::Published).await,
        desk.slugs(State::Retracted).await,
        desk.slugs(State::Ready).await,
        desk.slugs(State::Quarantined).await,
    ];
    println!(
        "{kills} kills, and {mid_delivery} of all workers in a delivery; {} drafts; {during} live before the calm; {} published, {} retracted",
        drafts.len(),
        published.len(),
        retracted.len()
    );
    let named = |sound: bool| {
        BTreeSet::from_iter(drafts.iter().filter(|(_, is_sound)| **is_sound == sound).map(|(slug, _)| slug))
    };
    assert_eq!(
        BTreeSet::from_iter([&published, &retracted, &ready].into_iter().flatten()),
        named(true),
        "a draft was lost"
    );
    assert_eq!(BTreeSet::from_iter(&quarantined), named(false));
    assert_eq!(published.len() + retracted.len(), limit);
    assert_eq!(
        BTreeSet::from_iter(desk.files("content").into_keys()),
        published.iter().map(|slug| format!("{slug}.md")).collect()
    );
    assert_eq!(platform.published().len(), published.len());
    assert_eq!((desk.files("quarantine").len(), desk.files("inbox").len()), (2 * quarantined.len(), 0));
}

#[tokio::test]
async fn a_short_storm_breaks_nothing() {
    weather(80, 2).await;
}

#[tokio::test]
#[ignore = "takes minutes; `make chaos` runs it"]
async fn a_thousand_kills_of_workers_and_twenty_of_the_server_break_nothing() {
    weather(1000, 20).await;
}
