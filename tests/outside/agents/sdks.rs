//! The official `openai` and `anthropic` packages, through `copydesk run`.

use copydesk::domain::lifecycle::State;
use serde_json::json;
use tokio::process::Command;

use super::provider::Reply;
use super::sample::{TITLE, article, body};
use super::studio::{KEY, MODEL, Studio};
use super::wire::Answer;
use super::{installed, run_sdk_agent};
use crate::harness::Ran;

async fn writes_an_article_that_goes_live(api: &str) {
    let answers = [
        ("text", Answer::text(MODEL, &article())),
        ("tool", Answer::tool_call(MODEL, json!({ "content": article() }))),
    ];
    for (channel, answer) in answers {
        for delivery in ["whole", "stream"] {
            let studio = Studio::open("", [Reply::Answer(answer.clone())]).await;
            let report = run_sdk_agent(&studio, api, delivery, channel).await;
            assert_eq!((&report["outcome"], &report["tokens"]), (&json!("ok"), &json!(30)));
            studio.desk.nightly().await;
            assert!(studio.desk.read("content/biblioteca.md").contains(&body()));
        }
    }
}

#[tokio::test]
async fn openai_chat_works_unchanged() {
    writes_an_article_that_goes_live("chat").await;
}

#[tokio::test]
async fn openai_responses_works_unchanged() {
    writes_an_article_that_goes_live("responses").await;
}

#[tokio::test]
async fn anthropic_messages_works_unchanged() {
    writes_an_article_that_goes_live("messages").await;
}

#[tokio::test]
async fn an_agent_with_its_own_scheduler_needs_only_a_base_url_and_a_key() {
    let studio = Studio::open("", [Reply::text(MODEL, &article())]).await;
    let served = studio.serve().await;
    let inbox = studio.desk.path("inbox/daily");
    std::fs::create_dir_all(&inbox).unwrap();
    let mut agent = Command::new(installed("python"));
    agent.args(["-c", include_str!("sdk_agent.py"), "messages", "stream", "text"]).env_clear();
    agent.env("ANTHROPIC_BASE_URL", &served.url).env("ANTHROPIC_API_KEY", &served.token);
    Ran::of(agent.env("COPYDESK_DRAFTS", inbox)).await.exits(0);
    served.stop().await;

    let seen = &studio.provider.seen()[0];
    assert_eq!((seen.uri.path(), seen.headers["x-api-key"].to_str().unwrap()), ("/v1/messages", KEY));
    studio.desk.nightly().await;
    assert_eq!(studio.desk.state("biblioteca").await, State::Published);
}

#[tokio::test]
async fn a_stream_that_stalls_is_broken_off_at_the_time_limit_and_keeps_its_booking() {
    let stalling = Reply::Halting(Answer::text(MODEL, &article()), Default::default());
    let studio = Studio::open("tasks.daily.time_limit = '30s'", [stalling]).await;
    let report = run_sdk_agent(&studio, "messages", "stream", "text").await;
    assert_eq!(report["outcome"], "timed_out");
    assert!(report["tokens"].as_u64().unwrap() > 4096);
}

#[tokio::test]
async fn both_sdks_show_why_a_cap_refused_them() {
    let studio = Studio::open("tasks.daily.per_run.calls = 0", [Reply::text(MODEL, "hola")]).await;
    for api in ["chat", "messages"] {
        let agent = [&installed("python"), "-c", include_str!("sdk_agent.py"), api, "whole", "text"];
        let (report, ran) = studio.run(&agent).await;
        assert_eq!(report["outcome"], "over_budget");
        ran.says("402").says("copydesk: 0 of 0 calls are used");
    }
}

#[tokio::test]
async fn the_example_agent_writes_an_article_from_notes() {
    let arguments = json!({ "slug": "biblioteca", "title": TITLE, "language": "es", "body": body() });
    let script = [Reply::Answer(Answer::tool_call(MODEL, arguments)), Reply::text(MODEL, "Done.")];
    let studio = Studio::open("tasks.daily.read = ['facts']", script).await;
    let notes = studio.desk.write("facts/library.md", "The library will open on Sundays.");
    let example = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/agent.py");
    let (report, ran) = studio.run(&[&installed("python"), example, "--model", MODEL, notes.to_str().unwrap()]).await;
    assert_eq!(report["outcome"], "ok", "{ran:?}");
    assert!(studio.provider.seen()[0].body.to_string().contains("open on Sundays"));
    studio.desk.nightly().await;
    assert_eq!(studio.desk.state("biblioteca").await, State::Published);
}
