//! With a deploy command, `live` means that an anonymous reader finds the text.

use axum::http::StatusCode;
use copydesk::domain::lifecycle::State;
use copydesk::view::article::Presence;
use serde_json::{Value, json};

use crate::harness::web::{Quirks, Web};
use crate::harness::{Desk, article, article_saying};

async fn hosted() -> (Desk, Web) {
    let desk = Desk::open().await;
    let web = Web::hosting(&desk).await;
    (desk, web)
}

#[tokio::test]
async fn the_deploy_command_gets_its_changes_on_standard_input_and_runs_only_for_changes() {
    let (desk, web) = hosted().await;
    desk.nightly().await;
    assert!(!desk.path("deploys.log").exists());
    desk.publish("story").await;
    assert!(desk.read("www/sitemap.xml").contains("/story/"));
    desk.nightly().await;
    desk.run(&["retract", "story", "--reason", "wrong"]).await.exits(0);

    let page = json!([{ "slug": "story", "file": "content/story.md", "url": format!("{}/story/", web.url) }]);
    let told: Vec<Value> = desk.read("deploys.log").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let changes = |published, removed| json!({ "published": published, "removed": removed });
    assert_eq!(told, [changes(&page, &json!([])), changes(&json!([]), &json!([])), changes(&json!([]), &page)]);
    assert!(desk.files("www").is_empty());
}

#[tokio::test]
async fn a_failed_deploy_publishes_nothing_and_is_retried_even_under_a_freeze() {
    let (desk, web) = hosted().await;
    desk.configure(&Web::destination("echo the host is down >&2; exit 7"));
    desk.submit("story", &article("story")).await;
    desk.run(&["nightly"]).await.exits(4).says("the host is down");
    assert!(desk.standing("story").await.in_delivery && desk.files("public").is_empty());
    desk.run(&["status"]).await.exits(1).says("the delivery of `story` at `folder` is not confirmed");

    desk.run(&["freeze"]).await.exits(0);
    desk.configure(&Web::working_destination());
    desk.nightly().await;
    assert!(web.shows("story") && desk.state("story").await == State::Published && desk.faults().await.is_empty());
}

#[tokio::test]
async fn a_deploy_that_hangs_is_stopped() {
    let desk = Desk::with(&format!("{}deploy_timeout = '100ms'", Web::destination("sleep 600 & wait"))).await;
    desk.submit("story", &article("story")).await;
    desk.run(&["nightly"]).await.exits(4).says("was stopped after 100ms");
}

#[tokio::test]
async fn a_command_in_one_string_is_a_settings_error() {
    let desk = Desk::with("[[destinations]]\nkind = 'folder'\ndeploy = 'hugo && rsync'").await;
    desk.run(&["nightly"]).await.exits(2).says("a list of its words");
}

#[tokio::test]
async fn an_article_is_not_published_until_the_site_shows_it_to_search_engines() {
    let (desk, web) = hosted().await;
    desk.submit("story", &article("story")).await;
    for (quirks, why) in [
        (Quirks { building_for: 1, ..Quirks::default() }, "is not found"),
        (Quirks { building_for: 1, never_404: true, ..Quirks::default() }, "does not show the article's text"),
        (Quirks { head: "<meta name=ROBOTS content='nofollow, NoIndex'>", ..Quirks::default() }, "noindex"),
        (Quirks { robots_header: "googlebot: noindex", ..Quirks::default() }, "noindex"),
        (Quirks { failing_with: Some(StatusCode::UNAUTHORIZED), ..Quirks::default() }, "401"),
    ] {
        *web.quirks.lock().unwrap() = quirks;
        desk.run(&["nightly"]).await.exits(3).says(why);
        assert_eq!(desk.state("story").await, State::Ready);
        assert!(desk.files("public").is_empty());
    }
    *web.quirks.lock().unwrap() = Quirks::default();
    desk.run(&["nightly"]).await.exits(0).says("1 published");
}

#[tokio::test]
async fn a_slow_build_is_waited_for() {
    let (desk, web) = hosted().await;
    desk.configure(&Web::working_destination().replace("'0s'", "'1m'"));
    web.quirks.lock().unwrap().building_for = 2;
    desk.publish("story").await;
}

#[tokio::test]
async fn a_correction_or_a_retraction_that_the_site_has_not_taken_is_not_confirmed() {
    let (desk, web) = hosted().await;
    let long = "The harbour office keeps its notes in a green binder by the door, where the pilots can reach it on their way out.";
    desk.submit("story", &article_saying("story", long)).await;
    desk.nightly().await;

    desk.configure(&Web::destination("true"));
    desk.submit("story", &article_saying("story", &long.replace("green", "blue"))).await;
    desk.run(&["nightly"]).await.exits(3).says("from before the correction");
    assert_eq!(desk.show("story").await.live_revision, Some(1));

    desk.run(&["retract", "story", "--reason", "wrong"]).await.exits(3).says("still shows the article");
    assert_eq!(desk.show("story").await.destinations[0].state, Presence::Removing);
    assert!(desk.faults().await.contains(&"stuck"));

    web.quirks.lock().unwrap().never_404 = true;
    desk.configure(&Web::working_destination());
    desk.nightly().await;
    assert_eq!(desk.show("story").await.destinations[0].state, Presence::Gone);
}

#[tokio::test]
async fn reconcile_asks_the_site_and_an_outage_is_not_drift() {
    let (desk, web) = hosted().await;
    desk.publish("story").await;
    web.quirks.lock().unwrap().failing_with = Some(StatusCode::BAD_GATEWAY);
    desk.run(&["reconcile"]).await.exits(3).says("0 drifted");

    *web.quirks.lock().unwrap() = Quirks { head: "<meta name=robots content=none>", ..Quirks::default() };
    desk.run(&["reconcile"]).await.exits(1).says("is marked noindex");
    desk.run(&["reconcile", "--accept", "story"]).await.exits(0);

    std::fs::remove_file(desk.path("www/story.md")).unwrap();
    desk.run(&["nightly"]).await.exits(0).says("is not found");
    assert!(!web.shows("story") && desk.state("story").await == State::Published);
}

#[tokio::test]
async fn no_deploy_runs_while_it_would_take_a_live_page_down() {
    let (desk, web) = hosted().await;
    desk.publish("old").await;
    std::fs::remove_file(desk.path("content/old.md")).unwrap();
    desk.submit("new", &article("new")).await;
    desk.run(&["nightly"]).await.exits(1).says("a deploy would take its page down");
    assert!(web.shows("old") && !web.shows("new"));

    desk.run(&["reconcile", "--accept", "old"]).await;
    desk.nightly().await;
    assert!(web.shows("new"));
}

#[tokio::test]
async fn a_403_confirms_a_removal_and_nothing_else() {
    let (desk, web) = hosted().await;
    desk.publish("story").await;
    web.quirks.lock().unwrap().failing_with = Some(StatusCode::FORBIDDEN);
    desk.run(&["reconcile"]).await.exits(3).says("403");
    desk.run(&["retract", "story", "--reason", "wrong"]).await.exits(0);
    desk.run(&["reconcile"]).await.exits(0);
    desk.submit("other", &article("other")).await;
    desk.run(&["advance"]).await.exits(3).says("403");
}
