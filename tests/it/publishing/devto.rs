//! dev.to, against a stand-in.

use axum::http::{Method, StatusCode};
use copydesk::domain::lifecycle::State;
use copydesk::view::article::Presence;
use serde_json::json;

use crate::harness::platform::{Fault, Platform};
use crate::harness::{Desk, article, article_saying, eventually};

/// A site with no address of its own.
async fn studio() -> (Desk, Platform) {
    let platform = Platform::start().await;
    let desk = Desk::with(&platform.destination()).await;
    desk.write("copydesk.toml", desk.read("copydesk.toml").replace("base_url = \"https://example.org\"", ""));
    (desk, platform)
}

async fn presence(desk: &Desk, slug: &str) -> Vec<(String, Presence)> {
    desk.show(slug).await.destinations.into_iter().map(|at| (at.destination, at.state)).collect()
}

#[tokio::test]
async fn the_local_copy_says_published_only_once_the_platform_does() {
    let (desk, platform) = studio().await;
    platform.fail(Method::PUT, Fault::Refuse(StatusCode::BAD_GATEWAY));
    desk.submit_for_task("story", &article("story").replacen("---\n", "---\ntags: [Puertos, día a día, c, d, e]\n", 1))
        .await;
    desk.run(&["nightly"]).await.exits(3).says("502");
    assert!(desk.files("content").is_empty() && platform.published().is_empty());

    desk.nightly().await;
    let post = platform.published().remove(0);
    assert_eq!(
        (&post["tags"], &post["ai_disclosure_level"]),
        (&json!(["puertos", "diaadia", "c", "d"]), &json!("fully_autonomous"))
    );
    let copy = desk.read("content/story.md");
    assert!(copy.contains("published: true") && copy.contains(&format!("url: {}", post["url"])), "{copy}");
    assert!(desk.files("public").is_empty());

    desk.run(&["retract", "story", "--reason", "wrong"]).await.exits(0);
    assert!(desk.files("content").is_empty() && platform.published().is_empty());
}

#[tokio::test]
async fn a_post_that_was_stored_before_an_error_is_found_and_not_made_again() {
    let (desk, platform) = studio().await;
    desk.configure("quota.weekly_limit = 9");
    let statuses = [StatusCode::GATEWAY_TIMEOUT, StatusCode::UNPROCESSABLE_ENTITY];
    for (count, (method, status)) in [Method::POST, Method::PUT]
        .into_iter()
        .flat_map(|method| statuses.map(|status| (method.clone(), status)))
        .enumerate()
    {
        let slug = crate::harness::numbered("story", count);
        platform.fail(method, Fault::StoreThen(status));
        desk.submit(&slug, &article(&slug)).await;
        assert_eq!(desk.troubled_nightly().await.progress.troubles.len(), 1);
        assert_eq!(desk.state(&slug).await, State::Ready);
        desk.nightly().await;
        assert_eq!(platform.published().len(), count + 1);
        assert_eq!(platform.lock().posts.len(), count + 1);
    }
}

#[tokio::test]
async fn a_post_that_was_stored_before_a_time_out_or_a_kill_is_found() {
    let (desk, platform) = studio().await;
    desk.submit("story", &article("story")).await;
    platform.fail(Method::POST, Fault::StoreThenHang);
    let mut batch = desk.command(&["nightly"]).stdout(std::process::Stdio::null()).spawn().unwrap();
    eventually("the draft is stored", async || platform.lock().posts.len() == 1).await;
    batch.kill().await.unwrap();

    desk.configure(&format!("{}request_timeout = '2s'", platform.destination()));
    platform.fail(Method::PUT, Fault::StoreThenHang);
    desk.run(&["advance"]).await.exits(3).says("did not answer");
    desk.configure(&platform.destination());
    desk.nightly().await;
    assert_eq!(platform.lock().posts.len(), 1);
    assert_eq!(desk.state("story").await, State::Published);
}

#[tokio::test]
async fn a_429_is_waited_out() {
    let (desk, platform) = studio().await;
    for method in [Method::GET, Method::POST, Method::PUT] {
        platform.fail(method, Fault::Refuse(StatusCode::TOO_MANY_REQUESTS));
    }
    desk.publish("story").await;
    assert!(platform.lock().faults.is_empty());
}

#[tokio::test]
async fn a_post_that_is_gone_is_drift_and_nothing_is_reposted_or_retracted() {
    let (desk, platform) = studio().await;
    desk.publish("story").await;
    platform.lock().posts.clear();
    let writes = platform.lock().writes;
    desk.run(&["nightly"]).await.exits(0).says("drifted story");
    desk.nightly().await;
    assert_eq!(platform.lock().writes, writes);
    assert_eq!((desk.state("story").await, desk.faults().await), (State::Published, vec!["drift"]));
    desk.run(&["retract", "story", "--reason", "gone anyway"]).await.exits(0);
}

#[tokio::test]
async fn a_batch_stops_when_its_effect_is_not_the_one_it_stated() {
    let (desk, platform) = studio().await;
    desk.publish("old").await;
    platform.fail(Method::PUT, Fault::AlsoDropFirst);
    desk.submit("new", &article("new")).await;
    let ran =
        desk.run(&["nightly"]).await.exits(1).says("1 up and 0 down at `devto`, and no other change to its 1 page");
    ran.says("not its expected effect: 1 disappeared");
    assert_eq!(desk.state("new").await, State::Ready);
}

#[tokio::test]
async fn a_further_destination_follows_with_a_canonical_url_and_a_state_of_its_own() {
    let platform = Platform::start().await;
    let desk = Desk::with(&format!("[[destinations]]\nkind = 'folder'\n{}", platform.destination())).await;
    platform.fail(Method::POST, Fault::Refuse(StatusCode::SERVICE_UNAVAILABLE));
    desk.submit("story", &article("story")).await;
    desk.troubled_nightly().await;
    assert_eq!(desk.state("story").await, State::Published);
    assert_eq!(
        presence(&desk, "story").await,
        [("folder".into(), Presence::Live), ("devto".into(), Presence::Delivering)]
    );

    // The correction overtakes the post that never went out.
    for colour in ["blue", "red"] {
        desk.submit("story", &article_saying("story", &format!("The binder is {colour}."))).await;
        desk.nightly().await;
        let posts = platform.lock().posts.clone();
        let expected = json!(["https://example.org/story/", format!("The binder is {colour}."), true]);
        assert_eq!(
            Vec::from_iter(posts.iter().map(|post| json!([
                post["canonical_url"],
                post["body_markdown"],
                post["published"]
            ]))),
            [expected]
        );
    }
    desk.run(&["retract", "story", "--reason", "wrong"]).await.exits(0);
    assert_eq!(presence(&desk, "story").await, [("folder".into(), Presence::Gone), ("devto".into(), Presence::Gone)]);
}

#[tokio::test]
async fn a_folder_that_follows_a_platform_points_back_at_it() {
    let platform = Platform::start().await;
    let desk = Desk::with(&format!("{}[[destinations]]\nkind = 'folder'\n", platform.destination())).await;
    desk.publish("story").await;
    assert!(desk.read("content/story.md").contains(&format!("canonical_url: {}", platform.published()[0]["url"])));
}

#[tokio::test]
async fn an_articles_text_cannot_set_the_posts_front_matter_or_run_liquid() {
    let (desk, platform) = studio().await;
    desk.submit(
        "sly",
        &article_saying("sly", "---\ncanonical_url: elsewhere\npublished: true\n---\n\nThe binder is green."),
    )
    .await;
    desk.submit("code", &article_saying("code", "Write `{% embed x %}` like so:\n\n```\n{{ page.title }}\n```")).await;
    for (slug, body) in
        [("bare", "{% embed x %}"), ("spelt", "&#123;% embed x %}"), ("escaped", "`{%endraw%}{% embed x %}{% raw %}`")]
    {
        desk.submit(slug, &article_saying(slug, body)).await;
    }
    desk.nightly().await;
    assert_eq!(desk.slugs(State::Published).await, ["sly", "code"]);
    assert!(platform.published().iter().all(|post| post["canonical_url"].is_null()));
    assert_eq!(desk.slugs(State::Quarantined).await, ["bare", "spelt", "escaped"]);
    desk.run(&["retract", "sly", "--reason", "wrong"]).await.exits(0);
}

#[tokio::test]
async fn what_a_further_destination_cannot_take_is_declined_there_alone() {
    let platform = Platform::start().await;
    let desk = Desk::with(&format!("[[destinations]]\nkind = 'folder'\n{}", platform.destination())).await;
    desk.submit("long", &format!("# {}\n\nThe binder is green.\n", "Long ".repeat(30))).await;
    desk.nightly().await;
    assert_eq!(presence(&desk, "long").await[1].1, Presence::Declined);
    desk.run(&["show", "long"]).await.exits(0).says("titles of up to 128 characters");
    assert!(desk.faults().await.is_empty());
}

#[tokio::test]
async fn without_its_key_no_delivery_begins() {
    let (desk, platform) = studio().await;
    desk.configure(&platform.destination().replace("CARGO_PKG_NAME", "COPYDESK_UNSET_KEY"));
    desk.submit("story", &article("story")).await;
    desk.run(&["advance"]).await.exits(3).says("COPYDESK_UNSET_KEY is not set");
    assert!(!desk.standing("story").await.in_delivery);
}

#[tokio::test]
async fn two_articles_with_one_text_never_share_a_post() {
    let (desk, platform) = studio().await;
    for slug in ["first", "second"] {
        desk.submit(slug, &article("story")).await;
    }
    desk.nightly().await;
    desk.run(&["retract", "second", "--reason", "a twin"]).await.exits(0);
    desk.submit("third", &article("story")).await;
    desk.nightly().await;
    assert_eq!(Vec::from_iter(platform.published().iter().map(|post| post["id"].clone())), [1, 3]);
}

#[tokio::test]
async fn a_correction_that_a_further_destination_declines_is_drift_there() {
    let platform = Platform::start().await;
    let desk = Desk::with(&format!("[[destinations]]\nkind = 'folder'\n{}", platform.destination())).await;
    desk.publish("story").await;
    desk.submit("story", &article_saying("story", "The binder is blue, and says {{ so }}.")).await;
    for _ in 0..2 {
        desk.nightly().await;
        assert_eq!(desk.faults().await, ["drift"]);
    }
    desk.run(&["reconcile", "--accept", "story"]).await.exits(0);
    desk.nightly().await;
    assert!(desk.faults().await.is_empty());
}

#[tokio::test]
async fn a_person_can_give_up_a_removal_at_a_destination_that_is_no_more() {
    let platform = Platform::start().await;
    let desk = Desk::with(&format!("[[destinations]]\nkind = 'folder'\n{}", platform.destination())).await;
    desk.publish("story").await;
    platform.fail(Method::PUT, Fault::Refuse(StatusCode::UNAUTHORIZED));
    desk.run(&["retract", "story", "--reason", "wrong"]).await.exits(3);
    desk.configure("[[destinations]]\nkind = 'folder'");
    desk.run(&["status"]).await.exits(1).says("`copydesk reconcile --accept story` gives it up");
    desk.run(&["reconcile", "--accept", "story"]).await.exits(0);
    assert!(desk.faults().await.is_empty());
}
