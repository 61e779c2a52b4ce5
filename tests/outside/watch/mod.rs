//! The desk in a real browser, and the digest on a real ntfy server.

use std::process::Stdio;

use copydesk::domain::grant::Right;
use copydesk::domain::lifecycle::State;
use serde_json::Value;
use tokio::process::Command;

use crate::agents::installed;
use crate::agents::studio::listening;
use crate::harness::{Desk, Ran, article_saying, eventually};

const REPORT: &str = "The estuary ferry carried 48,300 passengers between June and August, up 12% on the summer before. \
                      The crossing takes 25 minutes. The harbour board spent €1.4 million on the new pontoon.";

/// Three articles that wait for approval and one in quarantine, on a site with a few weeks behind it.
async fn newsroom() -> Desk {
    let desk = Desk::open().await;
    let source = desk.source("harbour-report", REPORT).await;
    desk.days_pass(-63);
    for (week, count) in [3, 5, 4, 5, 2, 5, 5, 0, 4].into_iter().enumerate() {
        desk.submit_many(&crate::harness::numbered("week", week), count).await;
        desk.nightly().await;
        desk.days_pass(7);
    }
    desk.configure("approval.required = true");
    for (slug, title, body) in [
        (
            "ferry-summer",
            "The ferry has its busiest summer",
            format!(
                "The estuary ferry [carried 48,300 passengers]({source}) between June and August, up 12% on the summer before.\n\n\
                 Queues formed on most weekend mornings, although the crossing takes only 25 minutes and the second boat ran all day.\n\n\
                 ## What comes next\n\nThe harbour board, which spent €1.4 million on the new pontoon, now wants a covered waiting room."
            ),
        ),
        (
            "pontoon",
            "A new pontoon for the north bank",
            format!("The harbour board [spent €1.4 million]({source}) on the new pontoon."),
        ),
        ("gulls", "How to look at a gull", "The gulls on the pier deserve a look.".into()),
        ("crossing", "The crossing gets shorter", format!("The crossing [takes 18 minutes]({source}).")),
    ] {
        desk.submit_for_task(slug, &format!("---\ntitle: {title}\n---\n\n{body}\n")).await;
    }
    desk.run(&["nightly"]).await.exits(0);
    desk
}

#[tokio::test]
async fn a_phone_signs_in_reads_the_evidence_approves_edits_rejects_and_freezes() {
    let desk = newsroom().await;
    let token = desk.person_token(&Right::OF_PEOPLE).await.secret;
    let (_server, url) = listening(desk.command(&["serve", "--listen", "0"])).await;
    let screenshots = concat!(env!("CARGO_TARGET_TMPDIR"), "/screenshots");
    Ran::of(Command::new(installed("python")).args(["-c", include_str!("phone.py"), &url, &token, screenshots]))
        .await
        .exits(0);

    assert_eq!(desk.state("ferry-summer").await, State::Published);
    let edited = desk.show("pontoon").await;
    assert!(edited.standing.state == State::Verified && edited.text.contains("It floats well."));
    assert_eq!(desk.standing("gulls").await.reason.as_deref(), Some("rejected: not our subject"));
    desk.run(&["gate"]).await.exits(1).says("editor froze the site");
}

#[tokio::test]
async fn a_real_ntfy_server_receives_the_digest() {
    let desk = Desk::with("site.language = 'es'").await;
    let address = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
    let mut ntfy = Command::new("ntfy");
    ntfy.args(["serve", "--listen-http", &address, "--config"]).arg(desk.write("ntfy.yml", "log-level: error\n"));
    let _ntfy =
        ntfy.stdout(Stdio::null()).kill_on_drop(true).spawn().expect("run these tests with `make test-outside`");
    eventually("ntfy listens", async || tokio::net::TcpStream::connect(&address).await.is_ok()).await;

    desk.configure(&format!("[notify]\nntfy = 'http://{address}/puerto'\ndesk_url = 'https://desk.example'"));
    desk.submit(
        "cuaderno",
        "---\ntitle: El cuaderno <b>añil</b>\n---\n\nLa oficina guarda sus notas en un cuaderno.\n",
    )
    .await;
    desk.submit("wrong", &article_saying("wrong", "Exports rose 14% last spring.")).await;
    desk.run(&["nightly"]).await.exits(0);

    let client = copydesk::http::client_builder().no_proxy().build().unwrap();
    let message: Value =
        client.get(format!("http://{address}/puerto/json?poll=1")).send().await.unwrap().json().await.unwrap();
    assert_eq!(
        (&message["title"], &message["click"]),
        (&"example.org: la tanda de la noche terminó".into(), &"https://desk.example/".into())
    );
    let text = message["message"].as_str().unwrap();
    assert!(
        text.contains("• El cuaderno <b>añil</b>") && text.contains("Sus fuentes no respaldan una cifra"),
        "{text}"
    );
    assert!(message["attachment"].is_null() && message["content_type"].is_null());
}
