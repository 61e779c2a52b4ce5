//! A page that readers know keeps its address, and shares it with no other.

use std::fs;

use copydesk::domain::lifecycle::State;
use copydesk::pipeline::edit::edit;
use copydesk::pipeline::review::Seen;

use crate::harness::{Desk, EDITOR, PNG, article, article_saying};

async fn hugo(more: &str) -> Desk {
    Desk::with(&format!("site = {{ generator = 'hugo', content = 'content/posts' }}\n{more}")).await
}

#[tokio::test]
async fn an_article_may_not_take_the_address_of_a_page_outside_the_content_folder() {
    let desk = hugo("sitemap.extra_urls = ['/shop/']").await;
    desk.configure("site.url_pattern = '/:slugorfilename/'");
    desk.write("content/about.md", "# About");
    desk.write("content/docs/_index.md", "# Docs");
    desk.write("content/legal/terms.md", "---\ntitle: Terms\nurl: /rules/\n---\nText.");
    for slug in ["about", "docs", "rules", "shop", "terms"] {
        desk.submit(slug, &article(slug)).await;
    }
    desk.nightly().await;
    assert_eq!(desk.slugs(State::Published).await, ["terms"]);
    assert!(
        desk.standing("rules").await.reason.unwrap().contains("content/legal/terms.md would have the same address")
    );
}

#[tokio::test]
async fn a_correction_keeps_the_address_of_a_page_whose_file_is_gone() {
    let desk = hugo("").await;
    let file = desk.write("content/posts/old.md", "---\ntitle: Notes on old\nurl: /archive/story/\n---\nText.");
    desk.run(&["import", "content"]).await.exits(0);
    fs::remove_file(file).unwrap();
    desk.submit("old", &article_saying("old", "The binder is blue.")).await;
    desk.nightly().await;
    let page = desk.read("content/posts/old.md");
    assert!(page.contains("url: \"/archive/story/\"") && !page.contains("1970"), "{page}");
}

#[tokio::test]
async fn import_does_not_follow_a_file_to_another_address() {
    let desk = hugo("").await;
    let file = desk.write("content/posts/one/story.md", article("story"));
    desk.run(&["import", "content"]).await.exits(0);
    fs::rename(file.parent().unwrap(), desk.path("content/posts/two")).unwrap();
    desk.run(&["import", "content"]).await.exits(1).says("would move from /posts/one/story/");
    desk.run(&["reconcile"]).await.exits(1);
}

#[tokio::test]
async fn import_finds_mdx_pages() {
    let desk = hugo("").await;
    desk.write("content/posts/chart.mdx", article("chart"));
    desk.run(&["import", "content"]).await.exits(0).says("/posts/chart/");
}

#[tokio::test]
async fn an_imported_page_with_an_image_can_be_edited() {
    let desk = hugo("").await;
    desk.write("content/posts/tides/index.md", article_saying("tides", "![A chart](chart.png) The tide is lwo."));
    desk.write("content/posts/tides/chart.png", PNG);
    desk.run(&["import", "content"]).await.exits(0);
    let mended = article_saying("tides", "![A chart](chart.png) The tide is low.");
    edit(&desk.site().await, Seen { slug: "tides", revision: None, destination: None }, &mended, EDITOR).await.unwrap();
    desk.nightly().await;
    assert!(desk.read("content/posts/tides/index.md").contains("The tide is low."));
}
