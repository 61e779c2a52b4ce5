//! What follows from a publication: further destinations, and the announcement.

use axum::http::{Method, StatusCode};
use copydesk::domain::lifecycle::State;
use copydesk::pipeline::delivery::{deliver, preview};
use copydesk::pipeline::review;

use crate::harness::platform::{Fault, Platform};
use crate::harness::web::Web;
use crate::harness::{Desk, EDITOR, article, article_saying, eventually};

fn folder_then(platform: &Platform) -> String {
    format!("[[destinations]]\nkind = 'folder'\n{}", platform.destination())
}

#[tokio::test]
async fn a_correction_is_not_posted_where_the_article_never_was_or_is_no_more() {
    let (desk, platform) = (Desk::open().await, Platform::start().await);
    desk.publish("earlier").await;
    desk.configure(&folder_then(&platform));
    desk.publish("unlisted").await;
    platform.lock().posts[0]["published"] = false.into();
    desk.nightly().await;
    desk.run(&["reconcile", "--accept", "unlisted"]).await.exits(0);

    for slug in ["earlier", "unlisted"] {
        desk.submit(slug, &article_saying(slug, "The binder is blue.")).await;
    }
    desk.nightly().await;
    assert!(desk.read("content/earlier.md").contains("blue") && desk.read("content/unlisted.md").contains("blue"));
    assert!(platform.published().is_empty());
}

#[tokio::test]
async fn a_further_destination_that_lacks_its_key_is_tried_again_and_not_given_up() {
    let platform = Platform::start().await;
    let desk = Desk::with(&folder_then(&platform).replace("CARGO_PKG_NAME", "COPYDESK_UNSET_KEY")).await;
    desk.submit("story", &article("story")).await;
    desk.troubled_nightly().await;
    desk.configure(&folder_then(&platform));
    desk.nightly().await;
    assert_eq!(platform.published().len(), 1);
}

#[tokio::test]
async fn a_correction_waits_for_a_page_edited_by_hand_at_a_further_destination() {
    let platform = Platform::start().await;
    let desk = Desk::with(&format!("{}[[destinations]]\nkind = 'folder'\n", platform.destination())).await;
    desk.publish("story").await;
    desk.write("content/story.md", "changed by hand");
    desk.submit("story", &article_saying("story", "The binder is blue.")).await;
    desk.troubled_nightly().await;
    assert_eq!(desk.read("content/story.md"), "changed by hand");

    desk.run(&["reconcile", "--accept", "story"]).await.exits(0);
    desk.nightly().await;
    assert!(desk.read("content/story.md").contains("blue"));
}

#[tokio::test]
async fn a_declined_correction_is_drift_only_where_the_old_text_is_up() {
    let platform = Platform::start().await;
    let desk = Desk::with(&folder_then(&platform)).await;
    platform.fail(Method::PUT, Fault::Refuse(StatusCode::BAD_GATEWAY));
    desk.submit("story", &article("story")).await;
    desk.troubled_nightly().await;
    desk.submit("story", &article_saying("story", "The binder is blue, and says {{ so }}.")).await;
    desk.nightly().await;
    assert!(platform.published().is_empty() && desk.faults().await.is_empty());
}

#[tokio::test]
async fn the_platform_is_told_whether_a_model_had_a_hand_in_the_text() {
    let platform = Platform::start().await;
    let desk = Desk::with(&platform.destination()).await;
    desk.submit_for_task("shared", &article("shared")).await;
    desk.submit("own", &article("own")).await;
    desk.nightly().await;
    for slug in ["shared", "own"] {
        desk.submit(slug, &format!("{}\nThe clerk dusts it on Fridays, before the ferry.\n", article(slug))).await;
    }
    desk.nightly().await;
    let disclosed = Vec::from_iter(platform.published().iter().map(|post| post["ai_disclosure_level"].clone()));
    assert_eq!(disclosed, ["some_ai", "not_disclosed"]);
}

#[tokio::test]
async fn a_preview_shows_each_destination_and_points_the_further_ones_at_the_first() {
    let platform = Platform::start().await;
    let desk = Desk::with(&folder_then(&platform)).await;
    desk.submit("story", &article("story")).await;
    let previews = preview(&desk.site().await, &desk.standing("story").await).await.unwrap();
    let [folder, devto] = &previews[..] else { panic!("{previews:?}") };
    assert_eq!(folder.address, "https://example.org/story/");
    assert!(devto.text.contains(&folder.address) && platform.lock().posts.is_empty(), "{}", devto.text);
}

#[tokio::test]
async fn a_freeze_delays_announcements_and_a_retraction_meanwhile_cancels_one() {
    let desk = Desk::with("announce.command = ['sh', '-c', 'cat >> announced']").await;
    Web::hosting(&desk).await;
    desk.configure(&Web::destination("exit 1"));
    desk.submit_many("story", 2).await;
    desk.troubled_nightly().await;
    review::freeze(&desk.site().await, EDITOR).await.unwrap();
    desk.configure(&Web::working_destination());
    desk.nightly().await;
    assert!(desk.slugs(State::Published).await.len() == 2 && !desk.path("announced").exists());

    review::retract(&desk.site().await, "story-aaa", EDITOR).await.unwrap();
    review::thaw(&desk.site().await, EDITOR).await.unwrap();
    desk.nightly().await;
    let announced: serde_json::Value = serde_json::from_str(&desk.read("announced")).unwrap();
    assert_eq!(announced["slug"], "story-aab");
}

#[tokio::test]
async fn an_announcement_that_is_still_running_is_not_taken_for_an_interrupted_one() {
    let desk =
        Desk::with("announce.command = ['sh', '-c', 'touch begun; until [ -e seen ]; do sleep 0.01; done']").await;
    let site = desk.site().await;
    let meanwhile = async {
        eventually("the announcement begins", async || desk.path("begun").exists()).await;
        let delivered = deliver(&site, &()).await;
        desk.write("seen", "");
        delivered.unwrap().troubles
    };
    let ((), troubles) = tokio::join!(desk.publish("story"), meanwhile);
    assert!(troubles.is_empty(), "{troubles:?}");
}

#[tokio::test]
async fn accepting_drift_at_one_destination_gives_up_what_is_stuck_at_another() {
    let platform = Platform::start().await;
    let desk = Desk::with(&folder_then(&platform)).await;
    desk.submit("story", &article("story")).await;
    for edit in [None, Some("changed by hand")] {
        if let Some(text) = edit {
            desk.write("content/story.md", text);
        }
        platform.fail(Method::PUT, Fault::Refuse(StatusCode::BAD_GATEWAY));
        desk.troubled_nightly().await;
    }
    desk.run(&["reconcile", "--accept", "story"]).await.exits(0);
    desk.nightly().await;
    assert!(platform.published().is_empty());
}
