//! What a token does not name is denied.

use copydesk::domain::lifecycle::State;
use serde_json::{Value, json};
use wiremock::MockServer;

use super::client::{Client, token};
use crate::harness::{Desk, article};

#[tokio::test]
async fn a_new_token_gets_the_least_that_is_useful_and_the_output_says_what() {
    let desk = Desk::open().await;
    let create =
        async |flags: &str| desk.run(&Vec::from_iter(["token", "create"].into_iter().chain(flags.split(' ')))).await;
    create("--task daily").await.exits(0).says("grants: call, quota; destinations: none");
    create("--person editor").await.exits(0).says("grants: review, edit, retract, freeze; destinations: folder");
    create("--task daily --grant submit").await.exits(0).says("add `--destination folder`");
    create("--task daily --grant review").await.exits(2).says("cannot be granted to an agent");
    create("--person editor --grant submit").await.exits(2).says("cannot be granted to a person");
    create("--task daily --grant publish").await.exits(2).says("the rights are: call, quota");
    create("--task daily --destination devto").await.exits(2).says("no destination of this site");
}

#[tokio::test]
async fn each_tool_and_the_gateway_ask_for_their_own_right() {
    let desk = Desk::open().await;
    let mut agent = Client::of(&desk, "--grant call").await;
    let tools = "quota read_source read_facts check_draft submit_draft article_status".split(' ');
    for (tool, right) in tools.zip("quota sources facts check submit status".split(' ')) {
        assert_eq!(agent.call(tool, json!({})).await.unwrap_err()["missing"]["rights"], json!([right]));
    }
    agent.token = token(&desk, "--grant status").await;
    let answer = agent.post("/v1/chat/completions", &json!({ "model": "big-model" })).send().await.unwrap();
    assert_eq!(answer.status(), 403);
    assert_eq!(answer.json::<Value>().await.unwrap()["error"]["missing"]["rights"], json!(["call"]));
}

#[tokio::test]
async fn a_caller_without_the_grant_is_denied_before_any_person_is_asked_and_a_reviewers_reason_reaches_the_agent() {
    let phone = MockServer::start().await;
    let desk = Desk::with(&format!(
        "approval.required = true\ntasks.daily.models = 'any'\nnotify.webhook = '{}'",
        phone.uri()
    ))
    .await;
    let mut agent = Client::of(&desk, "--grant status").await;
    let denial = agent.submit("tides", &article("tides")).await.unwrap_err();
    assert_eq!(denial["missing"], json!({ "rights": ["submit"], "destinations": ["folder"] }));
    desk.run(&["advance"]).await.exits(0);
    assert!(desk.run(&["list", "--format", "json"]).await.json().is_empty());
    assert!(phone.received_requests().await.unwrap().is_empty());

    let repair = denial["repair"].as_str().unwrap().split('`').nth(1).unwrap();
    agent.token = desk.run(&Vec::from_iter(repair.split(' ').skip(1))).await.exits(0).stdout.trim().to_owned();
    agent.submit("tides", &article("tides")).await.unwrap();
    desk.run(&["advance"]).await;
    assert_eq!(desk.state("tides").await, State::Verified);
    desk.run(&["reject", "tides", "--reason", "Say whose binder it is"]).await.exits(0);
    assert_eq!(agent.status("tides").await.unwrap()["why"], "rejected: Say whose binder it is");
}

#[tokio::test]
async fn serve_follows_its_settings_and_answers_nothing_while_they_are_broken() {
    let desk = Desk::open().await;
    let agent = Client::of(&desk, "--grant call,quota,submit --destination folder").await;
    let call =
        async || agent.post("/v1/chat/completions", &json!({ "model": "big-model" })).send().await.unwrap().status();
    assert_eq!(call().await, 404);
    desk.configure("quota.weekly_limit = 0\ndestinations = [{ kind = 'folder' }, { kind = 'devto', api_url = 'http://127.0.0.1:1' }]");
    assert_eq!(call().await, 402);
    assert_eq!(agent.submit("a", &article("a")).await.unwrap_err()["missing"]["destinations"], json!(["devto"]));
    desk.write("copydesk.toml", "[quota");
    assert_eq!(call().await, 503);
}
