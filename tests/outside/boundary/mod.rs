//! The official Python MCP client, over both transports.

use std::path::Path;

use copydesk::domain::lifecycle::State;
use serde_json::{Value, json};
use tokio::process::Command;

use crate::agents::installed;
use crate::agents::studio::listening;
use crate::harness::{BINARY, Desk, Ran};

const AGENT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/outside/boundary/mcp_agent.py");

/// Each transport, in the current protocol and in the one that shakes hands.
const WAYS: [[&str; 2]; 4] = [["stdio", "auto"], ["stdio", "legacy"], ["http", "auto"], ["http", "legacy"]];

async fn site() -> (Desk, String) {
    let desk = Desk::with("tasks.daily.models = 'any'").await;
    let source = desk.source("ships", "The harbour served 412 ships.").await;
    (desk, source)
}

async fn assert_wrote_an_article(desk: &Desk, seen: &Value) {
    let tools = ["quota", "read_source", "read_facts", "check_draft", "submit_draft", "article_status"];
    assert_eq!(seen["tools"], json!(tools), "{seen}");
    assert_eq!(json!([seen["refused"]["is_error"], seen["checked"]["verdict"]]), json!([true, "pass"]));
    assert_eq!(json!([seen["submitted"]["is_new"], seen["again"]["is_new"]]), json!([true, false]));
    assert_eq!(json!([seen["facts"]["is_error"], seen["facts"]["missing"]["rights"]]), json!([true, ["facts"]]));
    desk.nightly().await;
    assert_eq!(desk.state("ships").await, State::Published);
}

#[tokio::test]
async fn with_a_standing_token_it_repairs_and_submits_a_draft_until_the_token_is_revoked() {
    for way in WAYS {
        let (desk, source) = site().await;
        let create = "token create --task daily --grant sources,check,submit --destination folder";
        let token = desk.run(&Vec::from_iter(create.split(' '))).await.exits(0).stdout;
        let (_server, url) = listening(desk.command(&["serve", "--listen", "0"])).await;
        let mut agent = Command::new(installed("python"));
        agent.arg(AGENT).args(way).arg(&source).env_clear().env("PATH", Path::new(BINARY).parent().unwrap());
        agent.current_dir("/").env("COPYDESK_MCP", format!("{url}/mcp")).env("COPYDESK_TOKEN", token.trim());
        assert_wrote_an_article(&desk, &Ran::of(&mut agent).await.exits(0).json()[0]).await;

        desk.run(&["token", "revoke", "1"]).await.exits(0);
        let denied = &Ran::of(&mut agent).await.exits(0).json()[0]["denied"];
        assert!(if way[0] == "http" { denied["status"] == 401 } else { denied["code"] == "invalid_token" }, "{denied}");
    }
}

#[tokio::test]
async fn inside_the_sandbox_it_does_the_same_with_no_settings_of_its_own() {
    for [transport, mode] in WAYS {
        let (desk, source) = site().await;
        let ran =
            desk.run(&["run", "daily", "--", &installed("python"), AGENT, transport, mode, &source]).await.exits(0);
        assert_wrote_an_article(&desk, &serde_json::from_str(ran.stdout.lines().next().unwrap()).unwrap()).await;
    }
}
