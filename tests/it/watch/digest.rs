//! The digest, requests for approval, and the heartbeat.

use copydesk::pipeline::runs::{self, Outcome};
use serde_json::{Value, json};
use wiremock::matchers::any;
use wiremock::{Mock, MockServer, ResponseTemplate};

use crate::harness::web::Web;
use crate::harness::{Desk, article, article_saying};

async fn answering(server: &MockServer, status: u16, body: &str) {
    server.reset().await;
    Mock::given(any()).respond_with(ResponseTemplate::new(status).set_body_string(body)).mount(server).await;
}

async fn service() -> MockServer {
    let server = MockServer::start().await;
    answering(&server, 200, "OK").await;
    server
}

/// Each request's path and body.
async fn received(server: &MockServer) -> Vec<(String, Value)> {
    let requests = server.received_requests().await.unwrap();
    requests.iter().map(|request| (request.url.path().to_owned(), request.body_json().unwrap_or_default())).collect()
}

async fn with_webhook(settings: &str) -> (Desk, MockServer) {
    let (desk, hook) = (Desk::with(settings).await, service().await);
    desk.configure(&format!("[notify]\nwebhook = '{}/hook-secret'\ndesk_url = 'https://desk.example'", hook.uri()));
    (desk, hook)
}

#[tokio::test]
async fn the_digest_tells_of_the_night_with_its_zeros_and_then_starts_afresh() {
    let (desk, hook) = with_webhook("quota.weekly_limit = 1").await;
    let source = desk.source("exports", "Exports rose 14% over the spring.").await;
    desk.submit("sound", &article_saying("sound", &format!("Exports [rose 14%]({source}) over the spring."))).await;
    desk.submit("waiting", &article("waiting")).await;
    desk.submit("dull", &article("dull")).await;
    desk.run(&["reject", "dull", "--reason", "not our\nsubject"]).await.exits(0);
    for outcome in [Outcome::Refused, Outcome::Refused, Outcome::Degraded] {
        runs::decline(&desk.site().await, "daily", outcome, "").await.unwrap();
    }
    desk.run(&["nightly"]).await.exits(0);
    desk.configure("site.language = 'es-ES'");
    desk.run(&["nightly"]).await.exits(0);

    let texts: Vec<_> =
        received(&hook).await.iter().map(|(_, json)| json["text"].as_str().unwrap().to_owned()).collect();
    insta::assert_snapshot!(texts.join("\n\n"), @"
    example.org: the night's batch is done
    Published: 1
    • Notes on sound
    Quarantined: 1
    • Notes on dull — rejected: not our subject
    Waiting: 1 (for a person: 0)
    Files turned away: 0
    Gate refusals: 2
    Degraded runs: 1 · Failed runs: 0
    Spend: $0.00 (calls: 0, unpriced: 0)
    Examined: figures 1, links 1, pages 0, drills 9
    https://desk.example/

    example.org: la tanda de la noche terminó
    Publicados: 0
    En cuarentena: 0
    En espera: 1 (de una persona: 0)
    Archivos rechazados: 0
    Rechazos por cupo: 0
    Ejecuciones degradadas: 0 · Fallidas: 0
    Gasto: $0.00 (llamadas: 0, sin precio: 0)
    Examinado: cifras 0, enlaces 0, páginas 1, simulacros 9
    https://desk.example/
    ");
}

#[tokio::test]
async fn every_service_gets_titles_as_plain_text_and_within_its_limit() {
    let (desk, server) = with_webhook("quota.weekly_limit = 9").await;
    let url = server.uri();
    desk.configure(&format!(
        "[notify]\nntfy = '{url}/ntfy/topic'\nntfy_token = 'tk'\ntelegram = {{ token = '1:key', chat_id = -42, api_url = '{url}' }}"
    ));
    let title = format!("<b>Ñu</b> *_[a](b)_* <!channel> {}", "ñ".repeat(150));
    for index in 0..20 {
        let body =
            if index % 2 == 0 { "The binder is green.".into() } else { format!("{} 412 gulls.", "Ñ ".repeat(400)) };
        desk.submit(&crate::harness::numbered("story", index), &format!("---\ntitle: {title:?}\n---\n\n{body}\n"))
            .await;
    }
    desk.nightly().await;

    let [(ntfy_path, ntfy), (telegram_path, telegram), (_, webhook)] = &received(&server).await[..] else { panic!() };
    assert_eq!(
        (ntfy_path.as_str(), &ntfy["topic"], &ntfy["click"]),
        ("/ntfy/", &json!("topic"), &json!("https://desk.example/"))
    );
    assert_eq!(server.received_requests().await.unwrap()[0].headers["authorization"], "Bearer tk");
    assert_eq!((telegram_path.as_str(), &telegram["chat_id"]), ("/bot1:key/sendMessage", &json!(-42)));
    assert!(telegram["parse_mode"].is_null() && ntfy["markdown"].is_null());
    for text in [&ntfy["message"], &telegram["text"], &webhook["body"]].map(|text| text.as_str().unwrap()) {
        assert!(text.contains("<b>Ñu</b> *_[a](b)_* <!channel>") && text.len() < 4096, "{text}");
    }
    assert!(webhook["text"].as_str().unwrap().contains("&lt;!channel&gt;"));
}

#[tokio::test]
async fn a_request_for_approval_is_sent_at_once_and_once() {
    let (desk, hook) = with_webhook("approval.required = true").await;
    desk.submit("story", &article("story")).await;
    for _ in 0..2 {
        desk.run(&["advance"]).await.exits(3);
    }
    let [(_, request)] = &received(&hook).await[..] else { panic!() };
    assert_eq!(
        request["text"],
        "example.org: waiting for approval: 1\n• Notes on story\nhttps://desk.example/articles/story"
    );

    desk.submit_many("more", 6).await;
    desk.nightly().await;
    let titles: Vec<_> = received(&hook).await.iter().map(|(_, json)| json["title"].clone()).collect();
    assert_eq!(titles[1..], ["example.org: waiting for approval: 6", "example.org: the night's batch is done"]);
}

#[tokio::test]
async fn a_failed_send_blocks_nothing_and_is_shown_without_its_url_and_retried() {
    let (desk, hook) = with_webhook("").await;
    let monitor = service().await;
    desk.configure(&format!("notify.heartbeat = '{}/ping'", monitor.uri()));
    answering(&hook, 503, "").await;
    desk.publish("story").await;
    assert_eq!((received(&hook).await.len(), received(&monitor).await.len()), (3, 0));
    let status = desk.run(&["status"]).await.exits(1).says("a message to webhook could not be sent: it answered 503");
    assert!(!status.stdout.contains("hook-secret"));

    answering(&hook, 200, "").await;
    desk.nightly().await;
    assert!(received(&hook).await[0].1["body"].as_str().unwrap().contains("Notes on story"));
    assert_eq!((received(&hook).await.len(), received(&monitor).await.len(), desk.faults().await.len()), (2, 1, 0));
}

#[tokio::test]
async fn the_heartbeat_goes_out_only_on_real_success() {
    let (desk, hook) = with_webhook("").await;
    let monitor = service().await;
    desk.configure(&format!("notify.heartbeat = '{}/ping-secret'", monitor.uri()));
    desk.nightly().await;
    desk.run(&["nightly", "--dry-run"]).await.exits(0);
    assert_eq!(received(&monitor).await.len(), 1);

    answering(&monitor, 200, "OK (not found)").await;
    let ran = desk.run(&["nightly"]).await.exits(3).says("the heartbeat was not sent");
    assert!(!ran.stderr.contains("ping-secret") && desk.faults().await.contains(&"batch"));

    answering(&monitor, 200, "OK").await;
    desk.configure(&Web::destination("exit 1"));
    desk.submit("story", &article("story")).await;
    desk.troubled_nightly().await;
    assert!(received(&monitor).await.is_empty());
    let digest = received(&hook).await.pop().unwrap().1;
    assert!(digest["urgent"] == true && digest["body"].as_str().unwrap().contains("the deploy command failed"));
}
