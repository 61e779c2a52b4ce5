//! The MCP tools, in `serve` and in a run.

use std::process::Stdio;

use copydesk::domain::lifecycle::State;
use copydesk::pipeline::authorship::Evidence;
use copydesk::pipeline::submit::Submission;
use serde_json::{Value, json};
use tokio::io::AsyncWriteExt;

use super::client::{Client, WRITER, request, token};
use crate::agents::studio::{first_line, listening};
use crate::harness::{self, Desk, Ran, article, article_saying, numbered};

const ANY_MODEL: &str = "tasks.daily.models = 'any'";

#[tokio::test]
async fn a_draft_is_refused_repaired_submitted_once_and_published() {
    let desk = Desk::with(ANY_MODEL).await;
    let (agent, url) = (Client::of(&desk, WRITER).await, desk.source("ships", "The harbour served 412 ships.").await);
    let saying = |ships| article_saying("ships", &format!("The harbour [served {ships} ships]({url})."));
    assert_eq!(agent.call("quota", json!({})).await.unwrap()["room"], 5);
    for tool in ["check_draft", "submit_draft"] {
        let refusal = agent.call(tool, json!({ "slug": "ships", "text": saying(975) })).await.unwrap_err();
        assert_eq!((&refusal["code"], &refusal["findings"][0]["text"]), (&json!("failed_checks"), &json!("975")));
    }
    assert_eq!(agent.status("ships").await.unwrap_err()["code"], "unknown_article");

    let text = saying(412);
    let (first, second) = tokio::join!(agent.submit("ships", &text), agent.submit("ships", &text));
    let (first, second) = (first.unwrap(), second.unwrap());
    assert!(first["revision"] == second["revision"] && first["is_new"] != second["is_new"]);
    assert_eq!(desk.state("ships").await, State::Draft);
    desk.nightly().await;
    assert_eq!(agent.status("ships").await.unwrap()["urls"], json!(["https://example.org/ships/"]));
    assert_eq!(agent.submit("ships", &article("ships")).await.unwrap_err()["code"], "refused");
}

#[tokio::test]
async fn a_long_source_is_fetched_once_and_read_in_parts_within_the_host_list() {
    let desk = Desk::open().await;
    let text = "La niña contó las gaviotas del muelle. ".repeat(1500);
    let (agent, url) = (Client::of(&desk, WRITER).await, desk.source("long", &text).await);
    let (mut read, mut offset) = (String::new(), json!(0));
    while !offset.is_null() {
        let part = agent.call("read_source", json!({ "url": url, "offset": offset })).await.unwrap();
        assert!(part["text"].as_str().unwrap().len() <= 20_000);
        read += part["text"].as_str().unwrap();
        offset = part["next_offset"].clone();
    }
    assert!(read.contains(text.trim()));
    assert_eq!(agent.call("read_source", json!({ "url": url, "offset": u64::MAX })).await.unwrap()["text"], "");

    desk.configure("sources.allow_hosts = []");
    assert!(agent.call("read_source", json!({ "url": url })).await.is_err());
    assert_eq!(desk.sources().await.received_requests().await.unwrap().len(), 1);
    let file = format!("file://{}", desk.path("copydesk.toml").display());
    assert_eq!(agent.call("read_source", json!({ "url": file })).await.unwrap_err()["code"], "bad_arguments");
}

#[tokio::test]
async fn the_facts_are_listed_and_read_and_nothing_beside_them() {
    let desk = Desk::open().await;
    desk.write("facts/port/ships.md", "The harbour served 412 ships.");
    desk.write("facts/.env", "hidden");
    std::os::unix::fs::symlink(desk.path("copydesk.toml"), desk.path("facts/link.md")).unwrap();
    let agent = Client::of(&desk, "--grant facts").await;
    assert_eq!(agent.call("read_facts", json!({})).await.unwrap()["text"], "facts/port/ships.md\n");
    let read = async |path: &str| agent.call("read_facts", json!({ "path": path })).await;
    assert!(read("facts/port/ships.md").await.unwrap()["text"].as_str().unwrap().contains("412 ships"));
    for path in ["facts/../copydesk.toml", "facts/link.md", ".env", desk.path("copydesk.toml").to_str().unwrap(), "a\0"]
    {
        assert_eq!(read(path).await.unwrap_err()["code"], "unreadable", "{path}");
    }
}

#[tokio::test]
async fn findings_do_not_carry_the_facts_to_a_token_that_may_not_read_them() {
    let desk = Desk::with(ANY_MODEL).await;
    desk.write("facts/pay.md", "The harbour pays 412 pilots.");
    let mut agent = Client::of(&desk, WRITER).await;
    let draft = json!({ "slug": "pay", "text": article_saying("pay", "The harbour [pays 975 pilots](facts/pay.md).") });
    assert_eq!(agent.call("check_draft", draft.clone()).await.unwrap_err()["missing"]["rights"], json!(["facts"]));
    let insisting = json!({ "slug": "pay", "text": draft["text"], "despite_findings": true });
    agent.call("submit_draft", insisting).await.unwrap();
    desk.nightly().await;

    let status = agent.status("pay").await.unwrap();
    assert_eq!((&status["state"], &status["findings"][0]["text"]), (&json!("quarantined"), &json!("975")));
    assert!([&status["why"], &status["findings"][0]["message"]].iter().all(|it| it.to_string().contains("withheld")));
    agent.token = token(&desk, "--grant status,facts").await;
    assert!(!agent.status("pay").await.unwrap().to_string().contains("withheld"));
}

#[tokio::test]
async fn an_agent_sees_its_own_tasks_articles_a_page_at_a_time_and_no_others() {
    let desk = Desk::with("tasks.other.models = 'any'").await;
    let slugs: Vec<_> = (0..25).map(|index| numbered("own", index)).collect();
    let text = article("tides");
    let own: Vec<_> = slugs.iter().map(|slug| (slug.as_str(), text.as_str())).collect();
    desk.submit_as(Submission::new("operator", Some("daily"), &Evidence::None), &own).await;
    desk.submit_as(Submission::new("operator", Some("other"), &Evidence::None), &[("theirs", &text)]).await;
    desk.submit("by-hand", &text).await;

    let agent = Client::of(&desk, "--grant status").await;
    let first = agent.call("article_status", json!({})).await.unwrap();
    let second = agent.call("article_status", json!({ "before": first["next_before"] })).await.unwrap();
    let listed = [&first, &second].into_iter().flat_map(|page| page["articles"].as_array().unwrap());
    assert!(listed.map(|it| it["slug"].as_str().unwrap()).eq(slugs.iter().rev()) && second["next_before"].is_null());
    for slug in ["theirs", "by-hand", "a\0"] {
        assert_eq!(agent.status(slug).await.unwrap_err()["code"], "unknown_article");
    }
}

#[tokio::test]
async fn a_web_page_a_stranger_and_bad_input_are_turned_away() {
    let desk = Desk::open().await;
    let mut agent = Client::of(&desk, WRITER).await;
    let quota = request("quota", &json!({}));
    assert_eq!(agent.post("/mcp", &quota).header("origin", "https://example.org").send().await.unwrap().status(), 403);
    for tool in ["approve", "waive", "publish", "retract"] {
        let answer = agent.post("/mcp", &request(tool, &json!({}))).send().await.unwrap().text().await.unwrap();
        assert!(answer.contains("there is no tool"), "{answer}");
    }
    assert_eq!(agent.call("submit_draft", json!({ "slug": 1 })).await.unwrap_err()["code"], "bad_arguments");
    assert_eq!(agent.submit("colas", "---\ntitle: Colas: guía\n---\nHola").await.unwrap_err()["line"], 2);
    assert_eq!(agent.submit("../../x", &article("x")).await.map(|stored| stored["slug"].clone()), Ok(json!("x")));

    desk.run(&["token", "revoke", "1"]).await.exits(0);
    let person = desk.run(&["token", "create", "--person", "editor"]).await.stdout.trim().to_owned();
    for token in [agent.token.clone(), person, "guess".into()] {
        agent.token = token;
        assert_eq!(agent.post("/mcp", &quota).send().await.unwrap().status(), 401);
    }
}

#[tokio::test]
async fn the_stdio_server_needs_a_token_and_neither_settings_nor_a_database() {
    let nowhere = harness::scratch_folder();
    let mut command = harness::copydesk(nowhere.path(), &["mcp"]);
    Ran::of(command.env_remove("COPYDESK_TOKEN")).await.exits(2).says("COPYDESK_TOKEN is not set");
    assert_eq!(Ran::of(command.env("COPYDESK_TOKEN", "a token")).await.exits(0).stdout, "");
}

#[tokio::test]
async fn the_stdio_server_reaches_serve_through_a_unix_socket() {
    let (desk, nowhere) = (Desk::open().await, harness::scratch_folder());
    let (_server, address) =
        listening(desk.command(&["serve", "--listen", &format!("unix:{}", desk.path("door").display())])).await;
    let mut command = harness::copydesk(nowhere.path(), &["mcp", "--server", &address]);
    let mut relay = command
        .env("COPYDESK_TOKEN", token(&desk, "").await)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut call = request("quota", &json!({}));
    call["params"]["_meta"] = json!({ "io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {} });
    relay.stdin.as_mut().unwrap().write_all(format!("{call}\n").as_bytes()).await.unwrap();
    let answer: Value = serde_json::from_str(&first_line(&mut relay).await).unwrap();
    assert_eq!(answer["result"]["structuredContent"]["room"], 5, "{answer}");
}

/// Runs an agent that makes `calls` and then does as `ending` says. Gives the run's report and the tools' answers.
async fn run_calling(desk: &Desk, calls: &[Value], ending: &str) -> (Value, Vec<Value>) {
    let script = format!(
        r#"for call; do curl -s "$COPYDESK_MCP" -H "Authorization: Bearer $COPYDESK_TOKEN" -d "$call" \
            -H 'Content-Type: application/json' -H 'Accept: application/json, text/event-stream'; echo; done; {ending}"#
    );
    let mut command = desk.command(&["--format", "json", "run", "daily", "--", "sh", "-c", &script, "agent"]);
    let ran = Ran::of(command.args(calls.iter().map(Value::to_string))).await;
    let answers = ran.stderr.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    (ran.json().remove(0), answers.map(|answer| answer["result"]["structuredContent"].clone()).collect())
}

fn submitting(slug: &str) -> Value {
    request("submit_draft", &json!({ "slug": slug, "text": article(slug) }))
}

#[tokio::test]
async fn in_a_run_a_submission_counts_against_its_room_and_its_outcome() {
    let desk = Desk::with(&format!("{ANY_MODEL}\nquota.weekly_limit = 2")).await;
    let [a, b, c] = ["a", "b", "c"].map(submitting);
    let calls = [a.clone(), a, request("quota", &json!({})), b, c, request("article_status", &json!({ "slug": "a" }))];
    let also_as_a_file = format!("printf %s '{}' > $COPYDESK_DRAFTS/a.md", article("a"));
    let (report, answers) = run_calling(&desk, &calls, &also_as_a_file).await;
    let seen =
        [(0, "is_new"), (1, "is_new"), (2, "room"), (4, "code"), (5, "state")].map(|(at, key)| &answers[at][key]);
    assert_eq!(json!(seen), json!([true, false, 1, "refused", "received"]));
    assert_eq!(json!([report["outcome"], report["drafts"], report["turned_away"]]), json!(["ok", 2, []]));
    desk.nightly().await;
    assert_eq!(desk.slugs(State::Published).await, ["a", "b"]);
}

#[tokio::test]
async fn what_a_run_submitted_waits_for_a_person_if_it_is_then_cut_off() {
    let desk = Desk::with(ANY_MODEL).await;
    assert_eq!(run_calling(&desk, &[submitting("a")], "exit 9").await.0["outcome"], "crashed");
    desk.nightly().await;
    assert!(desk.show("a").await.why.contains("it waits for a person"));
}

#[tokio::test]
async fn a_runs_token_has_its_tasks_grants() {
    let desk = Desk::with(ANY_MODEL).await;
    let (_, answers) = run_calling(&desk, &[request("read_facts", &json!({}))], "").await;
    let repair = answers[0]["repair"].as_str().unwrap();
    assert!(repair.contains("\"facts\"]` under [tasks.daily]") && repair.contains("rule of two"), "{repair}");

    desk.configure("tasks.daily = { grants = ['facts', 'submit'], destinations = [] }");
    let (report, answers) = run_calling(&desk, &[request("read_facts", &json!({})), submitting("a")], "").await;
    assert_eq!(json!([answers[0]["text"], answers[1]["missing"]["destinations"]]), json!(["", ["folder"]]));
    assert_eq!(report["outcome"], "produced_nothing");
    desk.configure("tasks.daily.grants = ['review']");
    desk.run(&["run", "daily", "--", "true"]).await.exits(2).says("`review` cannot be granted to an agent");
}
