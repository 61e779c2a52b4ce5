use std::net::TcpListener;
use std::os::unix::fs::symlink;
use std::process::Command;
use std::sync::Arc;
use std::time::{Duration, Instant};

use copydesk::clock::Clock;
use copydesk::config::Settings;
use copydesk::domain::article::Article;
use copydesk::domain::check;
use copydesk::domain::finding::Check;
use copydesk::domain::source::Fetched;
use copydesk::fetch::MAX_SOURCE_BYTES;
use copydesk::pipeline::examine::{self, Examined, Examiner};
use wiremock::matchers::{any, header};
use wiremock::{Mock, MockServer, ResponseTemplate};

use super::{Folder, LOOPBACK, Run, article, gist, page, requests, serve};

const STATED: &str = "The port handled 412 ships.";
const UNSUPPORTED: &str = "fail links:not-evidence figures:absent";

fn citing(url: &str) -> String {
    article(&format!("The port handled [412 ships]({url})."))
}

fn gist_citing(url: &str) -> String {
    gist(&Folder::with_settings(LOOPBACK).report(citing(url)))
}

fn assert_held(gist: &str) {
    assert!(gist.starts_with("hold links:unavailable figures:"), "{gist}");
}

fn redirect(to: &str) -> ResponseTemplate {
    ResponseTemplate::new(302).insert_header("location", to)
}

fn settings(text: &str) -> Settings {
    Settings::parse(text, "".as_ref()).unwrap()
}

fn examiner() -> Examiner {
    Examiner::new(&settings(LOOPBACK), Clock::system()).unwrap()
}

async fn examine(examiner: &Examiner, text: &str) -> Examined {
    let (examiner, article) = (examiner.clone(), Article::parse(text, "a").unwrap());
    let examined = async move { examiner.examine_one(article.into(), Default::default(), &[Check::Links]).await };
    tokio::spawn(examined).await.unwrap()
}

fn links_to(server: &MockServer, count: usize) -> String {
    article(&(0..count).map(|index| format!("[A page]({}/p{index})\n\n", server.uri())).collect::<String>())
}

#[tokio::test]
async fn a_rate_limit_that_lifts_is_waited_out() {
    let server = MockServer::start().await;
    let limited = ResponseTemplate::new(429).insert_header("retry-after", "1");
    Mock::given(any()).respond_with(limited).up_to_n_times(1).mount(&server).await;
    let url = serve(&server, "/port", page(STATED)).await;
    let started = Instant::now();
    assert_eq!(gist_citing(&url), "pass");
    assert!(started.elapsed() >= Duration::from_secs(1));
}

#[tokio::test]
async fn a_source_that_will_not_answer_holds_and_accuses_nobody() {
    let wall = "<title>Just a moment...</title><p>Enable JavaScript and cookies to continue</p>";
    let cases = [
        (ResponseTemplate::new(429).insert_header("retry-after", "0"), 3),
        (ResponseTemplate::new(429).insert_header("retry-after", "Thu, 01 Jan 2015 00:00:00 GMT"), 3),
        (ResponseTemplate::new(429).insert_header("retry-after", "3600"), 1),
        (ResponseTemplate::new(403), 1),
        (ResponseTemplate::new(503), 2),
        (ResponseTemplate::new(200).set_body_raw(wall, "text/html"), 1),
        (ResponseTemplate::new(200).set_body_raw("%PDF-1.4 cut short", "application/pdf"), 1),
        (redirect("/port"), 11),
    ];
    for (response, tries) in cases {
        let server = MockServer::start().await;
        assert_held(&gist_citing(&serve(&server, "/port", response).await));
        assert_eq!(requests(&server).await, tries);
    }
}

#[test]
fn an_outage_holds_only_an_article_whose_figure_needed_the_source() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/port", listener.local_addr().unwrap());
    std::thread::spawn(move || listener.incoming().for_each(drop));
    let folder = Folder::with_settings(LOOPBACK);
    assert_held(&gist(&folder.report(citing(&url))));
    assert_eq!(folder.check(&["draft.md"]).code, 3);
    assert_eq!(gist(&folder.report(article(&format!("See [the port]({url}).")))), "pass links:unavailable");
}

#[tokio::test]
async fn a_slow_host_is_asked_six_at_a_time_and_then_given_up_on() {
    let server = MockServer::builder().start().await;
    Mock::given(any()).respond_with(page(STATED).set_delay(Duration::from_secs(60))).mount(&server).await;
    let examiner = Examiner::new(&settings(&format!("{LOOPBACK}timeout = '400ms'")), Clock::system()).unwrap();
    let examined = examine(&examiner, &links_to(&server, 100)).await;
    assert!(examined.cited.iter().all(|cited| matches!(cited.source.fetched(), Fetched::Unavailable { .. })));
    assert!((1..=18).contains(&requests(&server).await));
}

#[tokio::test]
async fn a_source_over_the_limit_holds_even_if_it_arrives_compressed() {
    let (server, folder) = (MockServer::start().await, Folder::with_settings(LOOPBACK));
    let gzipped = |text: &str| {
        let bytes = Command::new("gzip").arg("-c").arg(folder.write("page.txt", text)).output().unwrap().stdout;
        ResponseTemplate::new(200).set_body_raw(bytes, "text/plain").insert_header("content-encoding", "gzip")
    };
    assert_eq!(gist_citing(&serve(&server, "/small", gzipped(STATED)).await), "pass");
    let huge = format!("{STATED}{}", " ".repeat(MAX_SOURCE_BYTES));
    for (route, response) in [("/packed", gzipped(&huge)), ("/plain", page(&huge))] {
        let report = folder.report(citing(&serve(&server, route, response).await));
        assert_held(&gist(&report));
        assert!(report["findings"][0]["message"].as_str().unwrap().contains("20 MB"));
    }
}

#[tokio::test]
async fn pages_that_are_not_evidence_support_nothing_and_are_only_notes() {
    let server = MockServer::start().await;
    serve(&server, "/", page(STATED)).await;
    let search = serve(&server, "/search", page(STATED)).await + "?q=412";
    let urls = [
        serve(&server, "/gone", ResponseTemplate::new(410)).await,
        format!("{}/never-there", server.uri()),
        serve(&server, "/old/report", redirect("/")).await,
        serve(&server, "/to-search", redirect(&search)).await,
        serve(&server, "/to-mail", redirect("mailto:port@example.org")).await,
        search,
    ];
    for url in urls {
        assert_eq!(gist_citing(&url), UNSUPPORTED, "{url}");
    }
    assert_eq!(gist_citing(&server.uri()), "pass");
}

#[tokio::test]
async fn a_number_that_the_query_put_on_the_page_supports_nothing() {
    let server = MockServer::start().await;
    let url = serve(&server, "/greet", page(STATED)).await;
    assert_eq!(gist_citing(&format!("{url}?name=412+ships")), "fail figures:absent");
    assert_eq!(gist_citing(&format!("{url}?id=77")), "pass");
}

#[tokio::test]
async fn the_sites_own_pages_are_not_fetched() {
    let server = MockServer::start().await;
    let url = serve(&server, "/older-post/", page(STATED)).await;
    let folder = Folder::with_settings(&format!("{LOOPBACK}[site]\nbase_url = '{}'", server.uri()));
    assert_eq!(gist(&folder.report(citing(&url))), UNSUPPORTED);
    assert_eq!(requests(&server).await, 0);
}

#[tokio::test]
async fn a_private_address_is_not_asked_by_number_or_by_name() {
    let server = MockServer::start().await;
    let url = serve(&server, "/port", page(STATED)).await;
    let by_name = url.replace("127.0.0.1", "localhost");
    for url in [&url, &by_name] {
        let report = Folder::empty().report(citing(url));
        assert_eq!(gist(&report), UNSUPPORTED);
        assert!(report["findings"][0]["message"].as_str().unwrap().contains("allow_hosts"));
    }
    assert_eq!(requests(&server).await, 0);

    let hop = serve(&server, "/hop", redirect(&url)).await.replace("127.0.0.1", "localhost");
    let only_the_name = Folder::with_settings("[sources]\nallow_hosts = ['localhost']");
    assert_eq!(gist(&only_the_name.report(citing(&hop))), UNSUPPORTED);
    assert_eq!(gist(&only_the_name.report(citing(&by_name))), "pass");
}

#[tokio::test]
async fn a_banned_host_fails_links_at_any_hop_and_is_not_asked() {
    let server = MockServer::start().await;
    let banned = format!("http://localhost:{}/ad", server.address().port());
    let hop = serve(&server, "/hop", redirect(&banned)).await;
    let folder = Folder::with_settings(&format!("{LOOPBACK}ban_hosts = ['localhost']"));
    for body in [format!("[A]({banned})"), format!("![A]({banned})"), format!("[A]({hop})")] {
        assert_eq!(gist(&folder.report(article(&body))), "fail links:banned", "{body}");
    }
    assert_eq!(requests(&server).await, 1);
}

#[tokio::test]
async fn a_proxy_in_the_environment_is_not_used() {
    let (server, proxy) = (MockServer::start().await, MockServer::start().await);
    let folder = Folder::with_settings(LOOPBACK);
    let draft = folder.write("a.md", citing(&serve(&server, "/port", page(STATED)).await));
    let mut command = Command::new(env!("CARGO_BIN_EXE_copydesk"));
    command.current_dir(folder.path()).env_clear().env("http_proxy", proxy.uri()).arg("check").arg(draft);
    assert_eq!((Run::of(&mut command).code, requests(&proxy).await), (0, 0));
}

#[tokio::test]
async fn a_url_with_parentheses_is_fetched_whole_bare_or_linked() {
    let server = MockServer::start().await;
    let url = serve(&server, "/Port_(Spain)", page(STATED)).await;
    assert_eq!(gist_citing(&url), "pass");
    assert_eq!(gist(&Folder::with_settings(LOOPBACK).report(article(&format!("{STATED} (See {url}).")))), "pass");
}

#[tokio::test]
async fn a_page_that_names_its_encoding_only_in_a_meta_tag_reads_right() {
    let server = MockServer::start().await;
    let bytes = b"<meta charset=windows-1252><p>A berth costs \x80412 a night.".to_vec();
    let url = serve(&server, "/fees", ResponseTemplate::new(200).set_body_raw(bytes, "text/html")).await;
    let costing = |price: &str| {
        gist(&Folder::with_settings(LOOPBACK).report(article(&format!("A berth costs [{price}]({url}) a night."))))
    };
    assert_eq!(costing("€412"), "pass");
    assert!(costing("$412").starts_with("fail figures:"));
}

#[test]
fn a_file_of_facts_is_evidence_and_nothing_outside_that_folder_is() {
    let folder = Folder::empty();
    folder.write("facts/our port.txt", STATED);
    symlink(folder.write("notes.txt", STATED), folder.path().join("facts/link.txt")).unwrap();
    assert_eq!(gist(&folder.report(citing("../../facts/our%20port.txt"))), "pass");
    assert_eq!(gist(&folder.report(format!("---\ntitle: Port\nsources: facts/our port.txt\n---\n{STATED}"))), "pass");
    let absolute = format!("facts/{}/notes.txt", folder.path().display());
    for target in
        ["facts/../notes.txt", "facts/%2e%2e/notes.txt", "facts/link.txt", "facts/none.txt", "facts/", &absolute]
    {
        assert_eq!(gist(&folder.report(citing(target))), UNSUPPORTED, "{target}");
    }
}

#[tokio::test]
async fn an_article_over_the_limit_on_links_fails_and_nothing_is_fetched() {
    let server = MockServer::start().await;
    let folder = Folder::with_settings(LOOPBACK);
    assert_eq!(gist(&folder.report(links_to(&server, 201))), "fail links:too-many");
    assert_eq!(requests(&server).await, 0);
    assert_eq!(folder.report(links_to(&server, 200))["verdict"], "pass");
}

#[tokio::test]
async fn a_batch_fetches_each_url_once_even_when_its_text_has_left_memory() {
    let server = MockServer::start().await;
    let text = "A long report. ".repeat(60_000);
    Mock::given(any()).respond_with(ResponseTemplate::new(200).set_body_string(&text)).mount(&server).await;
    let examiner = examiner();
    let source = async |route: &str| {
        examine(&examiner, &citing(&format!("{}/{route}", server.uri()))).await.cited.remove(0).source
    };

    let held = source("held#top").await;
    let (first, dropped) = {
        let source = source("first").await;
        (source.fetched().clone(), Arc::downgrade(&source))
    };
    for index in 0..10 {
        source(&format!("p{index}")).await;
    }
    assert!(dropped.upgrade().is_none());
    assert!(source("first").await.fetched() == &first);
    assert!(Arc::ptr_eq(&source("held#end").await, &held));
    assert_eq!(requests(&server).await, 12);
}

#[tokio::test]
async fn an_unchanged_page_is_not_sent_again() {
    let server = MockServer::start().await;
    Mock::given(header("if-none-match", "\"v1\""))
        .respond_with(ResponseTemplate::new(304))
        .expect(1)
        .mount(&server)
        .await;
    let url = serve(&server, "/port", page(STATED).insert_header("etag", "\"v1\"")).await;
    let snapshot = async |examiner: Examiner| match examine(&examiner, &citing(&url)).await.cited[0].source.fetched() {
        Fetched::Page(snapshot) => snapshot.clone(),
        other => panic!("{other:?}"),
    };
    let earlier = snapshot(examiner()).await;
    let next_night = examiner();
    next_night.remember(&url, earlier.clone());
    let later = snapshot(next_night).await;
    assert!(later.content == earlier.content && later.fetched_at > earlier.fetched_at);
}

#[tokio::test]
async fn a_verdict_is_replayed_from_what_was_read() {
    let server = MockServer::start().await;
    let article =
        Article::parse(&citing(&serve(&server, "/port", page("The port handled 98 ships.")).await), "a").unwrap();
    let (examiner, today) = (examiner(), Default::default());
    let examined = examiner.examine_one(article.clone().into(), today, &Check::TEXT).await;
    assert_eq!(examined.outcomes[3].findings[0].line, Some(6));
    assert_eq!(check::judge(&article, &examined.cited, examiner.rules(), today, &Check::TEXT), examined.outcomes);
}

#[test]
fn the_digest_changes_with_the_rules_and_with_nothing_else() {
    let digest = |text: &str| examine::rules(&settings(text)).digest();
    for rule in [
        LOOPBACK,
        "figures.strict = true",
        "markup.embed_hosts = ['a.example']",
        "site.generator = 'hugo'",
        "site.base_url = 'https://a.example'",
    ] {
        assert_ne!(digest(rule), digest(""), "{rule}");
    }
    assert_eq!(digest("sources.timeout = '5s'\nquota.weekly_limit = 3"), digest(""));
}
