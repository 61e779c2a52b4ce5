//! The sitemap.

use std::os::unix::fs::MetadataExt;

use copydesk::domain::sitemap::{Entry, articles_in, write};
use url::Url;

use crate::harness::{Desk, article_saying, postgres};

#[tokio::test]
async fn the_sitemap_lists_what_is_live_with_the_time_of_its_last_change() {
    let desk =
        Desk::with("site.base_url = 'https://example.org/blog'\nsitemap.extra_urls = ['/', 'guía?a=1&b=2']").await;
    desk.at("2026-12-28T02:30:00Z");
    for slug in ["corrected", "plain", "retracted"] {
        desk.publish(slug).await;
    }
    desk.days_pass(1);
    desk.submit("corrected", &article_saying("corrected", "The binder is blue.")).await;
    desk.submit("wrong", &article_saying("wrong", "Exports rose 14% last spring.")).await;
    copydesk::pipeline::review::retract(&desk.site().await, "retracted", crate::harness::EDITOR).await.unwrap();
    desk.nightly().await;
    insta::assert_snapshot!(desk.read("public/sitemap.xml"), @r#"
    <?xml version="1.0" encoding="UTF-8"?>
    <?copydesk base="https://example.org/blog/"?>
    <urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
    <!-- extra --><url><loc>https://example.org/blog/</loc></url>
    <url><loc>https://example.org/blog/corrected/</loc><lastmod>2026-12-29T02:30:00Z</lastmod></url>
    <!-- extra --><url><loc>https://example.org/blog/gu%C3%ADa?a=1&amp;b=2</loc></url>
    <url><loc>https://example.org/blog/plain/</loc><lastmod>2026-12-28T02:30:00Z</lastmod></url>
    </urlset>
    "#);
}

#[tokio::test]
async fn two_quiet_nights_leave_the_very_same_file() {
    let desk = Desk::open().await;
    desk.publish("story").await;
    let file = || (desk.read("public/sitemap.xml"), desk.path("public/sitemap.xml").metadata().unwrap().ino());
    let before = file();
    for _ in 0..2 {
        desk.days_pass(1);
        desk.nightly().await;
        assert_eq!(file(), before);
    }
    std::fs::remove_dir_all(desk.path("public")).unwrap();
    assert_eq!(desk.run(&["sitemap", "--format", "json"]).await.exits(0).json()[0]["urls"], 1);
    assert_eq!(file().0, before.0);
}

#[tokio::test]
async fn a_sitemap_that_would_lose_an_article_that_nobody_retracted_is_not_written() {
    let mut desk = Desk::open().await;
    desk.publish("story").await;
    let before = desk.read("public/sitemap.xml");
    desk.database_url = postgres::new_schema().await;
    desk.configure("quota.weekly_limit = 1");
    desk.submit("next", &article_saying("next", "The binder is blue.")).await;
    for command in ["sitemap", "nightly"] {
        desk.run(&[command]).await.exits(1).says("nobody retracted, such as https://example.org/story/");
        assert_eq!(desk.read("public/sitemap.xml"), before);
    }
    desk.run(&["import", "content"]).await.exits(0);
    desk.run(&["sitemap"]).await.exits(0).says("1 URL");
    desk.run(&["nightly"]).await.exits(0).says("quota of 1 is taken");
    assert_eq!(desk.files("content").len(), 1, "the forgotten page has used this week's slot");
}

#[tokio::test]
async fn a_new_base_url_or_a_dropped_extra_loses_no_article() {
    let desk = Desk::with("sitemap.extra_urls = ['about/']").await;
    desk.publish("story").await;
    desk.configure("site.base_url = 'https://moved.example'\nsitemap.extra_urls = []");
    desk.run(&["sitemap"]).await.exits(0);
    assert!(desk.read("public/sitemap.xml").contains("<loc>https://moved.example/story/</loc>"));
    desk.configure("sitemap.extra_urls = ['https://example.org/about/']");
    desk.run(&["sitemap"]).await.exits(2).says("only pages of https://moved.example/");
}

#[tokio::test]
async fn somebody_elses_sitemap_is_left_alone() {
    let desk = Desk::open().await;
    desk.write("public/sitemap.xml", "<urlset/>");
    desk.submit("story", &article_saying("story", "The binder is green.")).await;
    desk.run(&["nightly"]).await.exits(1).says("copydesk did not write public/sitemap.xml").says("1 published");
    assert_eq!(desk.read("public/sitemap.xml"), "<urlset/>");
}

#[test]
fn past_50_000_urls_there_is_an_index() {
    let base = Url::parse("https://example.org/").unwrap();
    let entries = |count, padding: usize| {
        let entry =
            |index| Entry { url: format!("{base}{index}{}/", "x".repeat(padding)), modified: None, is_article: true };
        (0..count).map(entry).collect::<Vec<_>>()
    };
    let shape = |mut entries: Vec<Entry>| {
        let files = write(&base, "sitemap.xml", &mut entries);
        assert!(files.iter().all(|file| file.text.len() <= 50 << 20));
        files
            .iter()
            .map(|file| format!("{} {}", file.name, articles_in(&file.text, &base).unwrap().len()))
            .collect::<Vec<_>>()
    };
    assert_eq!(shape(entries(0, 0)), [""; 0]);
    assert_eq!(shape(entries(50_000, 0)), ["sitemap.xml 50000"]);
    assert_eq!(shape(entries(50_001, 0)), ["sitemap-1.xml 50000", "sitemap-2.xml 1", "sitemap.xml 0"]);
    assert_eq!(shape(entries(27_000, 2000)).len(), 3);

    let index = write(&base, "sitemap.xml", &mut entries(50_001, 0)).pop().unwrap().text;
    assert!(
        index.contains("<sitemapindex ")
            && index.contains("<sitemap><loc>https://example.org/sitemap-2.xml</loc></sitemap>")
    );
}
