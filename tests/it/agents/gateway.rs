//! The gateway, as an agent with its own scheduler meets it.

use std::sync::Arc;

use chrono::DateTime;
use copydesk::domain::authorship::response::Format;
use copydesk::domain::lifecycle::State;
use copydesk::pipeline::runs::{self, Outcome};
use copydesk::pipeline::spend;
use serde_json::json;
use tokio::sync::Notify;

use super::provider::Reply;
use super::studio::{KEY, MODEL, Studio, listening};
use super::{CHAT, client};
use crate::authorship::FORMATS;
use crate::authorship::sample::article;
use crate::authorship::wire::Answer;
use crate::harness::{eventually, postgres};

async fn outcomes(studio: &Studio) -> Vec<(Outcome, i64)> {
    let counts = runs::outcomes_since(&studio.desk.site().await, DateTime::UNIX_EPOCH).await.unwrap();
    counts.into_iter().map(|count| (count.outcome, count.runs)).collect()
}

#[tokio::test]
async fn every_format_passes_unchanged_and_the_provider_sees_only_its_own_key() {
    let answer = Answer::tool_call(MODEL, json!({ "content": article() }));
    let studio = Studio::open("", [Reply::Answer(answer.clone())]).await;
    let served = studio.serve().await;
    for format in FORMATS {
        assert_eq!(served.ask(format, false).await.text().await.unwrap(), answer.body(format).to_string());
        // The client did not ask for the chunk of usage, which the gateway needs.
        let expected = Answer { usage: answer.usage.filter(|_| format != Format::Chat), ..answer.clone() };
        assert_eq!(served.ask(format, true).await.text().await.unwrap(), expected.events(format).concat());
    }
    let headers = ["authorization", "authorization", "x-api-key", "x-goog-api-key"];
    for (seen, header) in studio.provider.seen().iter().step_by(2).zip(headers) {
        assert!(seen.headers[header].to_str().unwrap().ends_with(KEY), "{seen:?}");
        assert!(!format!("{seen:?}").contains(&served.token));
    }
    assert_eq!(studio.provider.seen()[7].uri, "/v1beta/models/big-model:streamGenerateContent?alt=sse");
    served.stop().await;
    let spent = spend::since(&studio.desk.site().await, DateTime::UNIX_EPOCH).await.unwrap();
    assert_eq!((spent.calls, spent.tokens, spent.unpriced_calls), (8, 240, 8));
}

#[tokio::test]
async fn a_stream_is_passed_on_before_it_ends() {
    let go_on = Arc::new(Notify::new());
    let studio = Studio::open("", [Reply::Halting(Answer::text(MODEL, &article()), go_on.clone())]).await;
    let served = studio.serve().await;
    let mut response = served.ask(Format::Chat, true).await;
    assert!(response.chunk().await.unwrap().unwrap().starts_with(b"data: "));
    go_on.notify_one();
    assert!(response.text().await.unwrap().ends_with("data: [DONE]\n\n"));
}

#[tokio::test]
async fn inbox_drafts_are_attributed_to_what_the_gateway_saw() {
    for (model, state, noted) in
        [(MODEL, State::Published, vec![]), ("cheap-model", State::Quarantined, vec![(Outcome::Degraded, 1)])]
    {
        let studio = Studio::open("", [Reply::text(model, &article())]).await;
        let served = studio.serve().await;
        served.ask(Format::Messages, true).await.text().await.unwrap();
        served.stop().await;
        studio.desk.write("inbox/daily/biblioteca.md", article());
        studio.desk.nightly().await;
        assert_eq!((studio.desk.state("biblioteca").await, outcomes(&studio).await), (state, noted));
    }
}

#[tokio::test]
async fn unknown_paths_and_fields_that_choose_a_fallback_never_reach_the_provider() {
    let studio = Studio::open("tasks.daily.providers = ['openai']", [Reply::text(MODEL, "hola")]).await;
    let served = studio.serve().await;
    for (path, body, status) in [
        ("/v1/batches", json!({}), 404),
        ("/openai/v1/responses/compact", json!({}), 404),
        ("/anthropic/v1/messages", json!({ "model": MODEL }), 404),
        (CHAT, json!({ "model": MODEL, "models": ["cheap-model"] }), 400),
        (CHAT, json!({ "model": MODEL, "fallbacks": ["cheap-model"] }), 400),
        (CHAT, json!({ "model": "m".repeat(300) }), 400),
        (CHAT, json!("not an object"), 400),
    ] {
        assert_eq!(served.post(path, &body).await.status(), status, "{path} {body}");
    }
    let upgrade = client().get(format!("{}/v1/responses", served.url)).header("upgrade", "websocket");
    assert_eq!(upgrade.bearer_auth(&served.token).send().await.unwrap().status(), 404);
    assert!(studio.provider.seen().is_empty());
}

#[tokio::test]
async fn a_key_that_the_provider_quotes_does_not_reach_the_agent() {
    let complaint = json!({ "error": { "message": format!("{KEY} is wrong") } }).to_string();
    let script = [
        Reply::Raw(401, "application/json", format!("Incorrect key: {}***", &KEY[..20])),
        Reply::Raw(429, "application/json", complaint.clone()),
        Reply::Raw(200, "application/json", complaint.clone()),
        Reply::Raw(200, "text/event-stream", format!("data: {complaint}\n\n")),
        Reply::Raw(307, "text/plain", complaint),
    ];
    let studio = Studio::open("", script).await;
    let served = studio.serve().await;
    for status in [401, 429, 200, 200, 502] {
        let response = served.ask(Format::Chat, false).await;
        assert_eq!(response.status(), status);
        let all = format!("{:?}", response.headers().clone()) + &response.text().await.unwrap();
        assert!(!all.contains(&KEY[..20]), "{all}");
    }
}

#[tokio::test]
async fn a_shut_gate_refuses_calls_at_once_and_counts_as_one_refusal() {
    let studio = Studio::open("quota.weekly_limit = 1", [Reply::text(MODEL, "hola")]).await;
    let served = studio.serve().await;
    let gate = async || client().get(format!("{}/gate", served.url)).bearer_auth(&served.token).send().await.unwrap();
    let status = async || served.ask(Format::Chat, false).await.status().as_u16();
    assert_eq!((gate().await.status().as_u16(), status().await), (200, 200));

    studio.desk.run(&["freeze", "--reason", "holidays"]).await.exits(0);
    assert_eq!((gate().await.status().as_u16(), status().await), (402, 402));
    studio.desk.run(&["thaw"]).await.exits(0);
    assert_eq!(status().await, 200);
    studio.desk.publish("harbour").await;
    assert_eq!(status().await, 402);
    assert_eq!((studio.provider.seen().len(), outcomes(&studio).await), (2, vec![(Outcome::Refused, 1)]));
}

#[tokio::test]
async fn a_client_that_hangs_up_leaves_its_reservation_and_what_it_was_sent() {
    let script = [Reply::Halting(Answer::text("cheap-model", &article()), Arc::default())];
    let studio = Studio::open("", script).await;
    let served = studio.serve().await;
    served.post(CHAT, &json!({ "model": MODEL, "stream": true, "max_tokens": 5000 })).await.chunk().await.unwrap();
    eventually("the fallback is on record", async || outcomes(&studio).await == [(Outcome::Degraded, 1)]).await;
    assert!(spend::since(&studio.desk.site().await, DateTime::UNIX_EPOCH).await.unwrap().tokens > 5000);
}

#[tokio::test]
async fn it_listens_on_a_unix_socket_even_after_a_crash() {
    let studio = Studio::open("", [Reply::text(MODEL, "hola")]).await;
    let token = studio.serve().await.token;
    let socket = studio.desk.path("gateway.sock");
    for _ in 0..2 {
        let (mut server, _) = listening(studio.command(&["serve", "--listen", "unix:gateway.sock"])).await;
        let client = copydesk::http::client_builder().unix_socket(socket.as_path()).build().unwrap();
        let request = client.post(format!("http://localhost{CHAT}")).bearer_auth(&token);
        assert_eq!(request.json(&json!({ "model": MODEL })).send().await.unwrap().status(), 200);
        server.kill().await.unwrap();
    }
}

#[tokio::test]
async fn it_outlives_its_database_connections_and_makes_no_call_that_it_cannot_book() {
    let mut studio = Studio::open("", [Reply::text(MODEL, "hola")]).await;
    studio.desk.database_url = postgres::shared().new_database().await;
    let served = studio.serve().await;
    assert_eq!(served.ask(Format::Chat, false).await.status(), 200);

    let mut conn = studio.desk.sql().await;
    let disconnect = "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity
                      WHERE datname = current_database() AND usename = current_user AND pid <> pg_backend_pid()";
    sqlx::raw_sql(disconnect).execute(&mut conn).await.unwrap();
    assert_eq!(served.ask(Format::Chat, false).await.status(), 200);

    sqlx::raw_sql("DROP FUNCTION reserve_call").execute(&mut conn).await.unwrap();
    assert_eq!((served.ask(Format::Chat, false).await.status().as_u16(), studio.provider.seen().len()), (503, 2));
}
