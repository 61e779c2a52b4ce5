//! Untrusted input, private data and unreviewed change: any two, or a written reason.

use serde_json::{Value, json};

use super::client::{Client, token};
use crate::agents::provider::Reply;
use crate::agents::studio::{MODEL, Studio};
use crate::harness::Desk;

async fn status(desk: &Desk) -> Value {
    desk.run(&["status", "--format", "json"]).await.json().remove(0)
}

#[tokio::test]
async fn status_shows_each_power_and_only_a_task_with_all_three_is_stopped() {
    for (task, powers) in [
        ("", [true, false, true]),
        ("network = true", [true, false, true]),
        ("read = ['/usr/share']", [false, true, true]),
        ("env = ['TOPIC']", [false, true, true]),
        ("env = ['TOPIC']\nnothing_private = true\nnetwork = true", [true, false, true]),
        ("grants = ['call']\n[approval]\nrequired = true", [false, false, false]),
        ("grants = ['facts']\n[approval]\nrequired = true", [false, true, false]),
        // No approval stands between an agent and the address that it asks for.
        ("grants = ['facts', 'check']\n[approval]\nrequired = true", [true; 3]),
        ("grants = ['facts', 'sources']", [true; 3]),
        ("env = ['TOPIC']\nnetwork = true", [true; 3]),
        ("sandbox = false", [true; 3]),
        ("sandbox = false\naccept_risk = ' '", [true; 3]),
    ] {
        let desk = Desk::with(&format!("[tasks.daily]\n{task}")).await;
        let status = status(&desk).await;
        let has = |power: &str| status["tasks"][0]["rule_of_two"][power] != json!([]);
        assert_eq!(["untrusted_input", "private_data", "unreviewed_change"].map(has), powers, "{task}");
        let ran = desk.run(&["run", "daily", "--", "echo", "started"]).await.exits(1);
        let is_stopped = [
            !ran.stdout.contains("started"),
            ran.stderr.contains("accept_risk"),
            desk.faults().await.contains(&"sandbox"),
        ];
        assert_eq!(is_stopped, [powers == [true; 3]; 3], "{task}: {ran:?}");
    }
}

#[tokio::test]
async fn a_written_reason_lets_it_run_and_shows_with_the_operators_choices() {
    let settings = "tasks.daily = { sandbox = false, accept_risk = 'a machine of its own' }\n\
                    tasks.web = { models = 'any', network = true }";
    let desk = Desk::with(settings).await;
    desk.run(&["run", "daily", "--", "echo", "started"]).await.says("started");
    let said = desk.run(&["status"]).await.says("all three are accepted: a machine of its own");
    said.says("`daily` has sandbox = false").says("`web` has network = true").says("reaches private data: no");
    let tasks = &status(&desk).await["tasks"];
    assert_eq!(json!([tasks[0]["sandbox"], tasks[1]["sandbox"], tasks[1]["network"]]), json!([false, true, true]));
    assert!(!desk.faults().await.contains(&"sandbox"));
}

#[tokio::test]
async fn the_gateway_and_mcp_stop_a_token_with_all_three_once_its_reason_is_gone() {
    let desk = Desk::open().await;
    desk.run(&["token", "create", "--task", "daily", "--grant", "facts,sources"]).await.exits(1).says("rule of two");
    desk.configure("tasks.daily.accept_risk = 'the facts are public'");
    let agent = Client::of(&desk, "--grant call,quota,facts,sources").await;
    agent.call("quota", json!({})).await.unwrap();

    desk.configure("tasks.daily.accept_risk = ''");
    assert_eq!(agent.call("quota", json!({})).await.unwrap_err()["code"], "rule_of_two");
    let answer = agent.post("/v1/chat/completions", &json!({})).send().await.unwrap();
    assert_eq!(answer.json::<Value>().await.unwrap()["error"]["code"], "rule_of_two");
    assert!(desk.faults().await.contains(&"sandbox"));
    desk.run(&["token", "revoke", "1"]).await.exits(0);
    assert!(!desk.faults().await.contains(&"sandbox"));
}

#[tokio::test]
async fn an_agent_with_private_data_cannot_have_the_provider_read_the_web_for_it() {
    let studio = Studio::open("", [Reply::text(MODEL, "hola")]).await;
    let (served, with_facts) = (studio.serve().await, token(&studio.desk, "--grant call,facts").await);
    let client = copydesk::http::client_builder().no_proxy().build().unwrap();
    for (mut call, browses) in [
        (json!({ "tools": [{ "type": "function", "function": { "name": "web_search" } }], "plugins": [] }), false),
        (json!({ "tools": [{ "type": "web_fetch_20250910" }] }), true),
        (json!({ "tools": [{ "urlContext": {} }] }), true),
        (json!({ "tools": { "type": "mcp" } }), true),
        (json!({ "web_search_options": {} }), true),
        (json!({ "model": "big-model:online" }), true),
    ] {
        call.as_object_mut().unwrap().entry("model").or_insert(MODEL.into());
        for (token, is_denied) in [(&with_facts, browses), (&served.token, false)] {
            let post = client.post(format!("{}/v1/chat/completions", served.url)).bearer_auth(token).json(&call);
            assert_eq!(post.send().await.unwrap().status(), if is_denied { 403 } else { 200 }, "{call}");
        }
    }
}
