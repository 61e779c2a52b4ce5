//! What the desk shows, and what its forms do.

use copydesk::domain::lifecycle::State;
use copydesk::pipeline::runs::{self, Outcome};
use reqwest::StatusCode;

use crate::harness::browser::Browser;
use crate::harness::{Desk, PNG, article, article_saying};

const DONE: StatusCode = StatusCode::SEE_OTHER;

async fn awaiting_approval() -> (Desk, Browser) {
    let desk = Desk::with("approval.required = true").await;
    desk.submit_for_task("story", &article("story")).await;
    desk.nightly().await;
    let browser = Browser::at(&desk).await;
    (desk, browser)
}

#[tokio::test]
async fn the_front_page_charts_the_weeks_and_lists_what_needs_a_person_oldest_first() {
    let desk = Desk::open().await;
    desk.at("2026-12-14T02:30:00Z");
    desk.submit_many("old", 3).await;
    desk.submit("forgotten", &article_saying("forgotten", "Exports rose 14% last spring.")).await;
    desk.nightly().await;
    desk.days_pass(15);
    desk.publish("recent").await;
    desk.configure("approval.required = true");
    for (slug, text) in [
        ("waiting", article("waiting")),
        ("wrong", article_saying("wrong", "Exports rose 14% last spring.")),
        ("late", article("late")),
    ] {
        desk.submit(slug, &text).await;
        desk.nightly().await;
        desk.days_pass(1);
    }
    runs::decline(&desk.site().await, "daily", Outcome::Degraded, "a fallback answered").await.unwrap();

    let browser = Browser::at(&desk).await;
    let front = browser.get("/").await.is(StatusCode::OK);
    assert_eq!(front.texts(".rows strong"), ["Notes on waiting", "Notes on wrong", "Notes on late"]);
    assert_eq!(front.texts(".chart .count")[6..], ["0", "3", "0", "1"]);
    assert_eq!((front.texts(".alarm"), front.texts(".health h1")), (vec!["1".into()], vec!["All is well".into()]));

    desk.days_pass(2);
    desk.write("copydesk.toml", desk.read("copydesk.toml").replace("[site]", "[site]\nlanguage = 'es'"));
    assert_eq!(
        browser.get("/").await.texts(".health h1, .health summary"),
        ["Algo va mal", "La tanda nocturna no se ha completado"]
    );
}

#[tokio::test]
async fn the_list_pages_through_every_article() {
    let desk = Desk::open().await;
    desk.submit_many("story", 45).await;
    desk.nightly().await;
    let browser = Browser::at(&desk).await;
    let first = browser.get("/articles").await;
    let second = browser.get(&first.attributes("a.button", "href")[0]).await;
    assert_eq!(
        (first.texts(".rows a").len(), second.texts(".rows a").len(), second.texts("a.button").len()),
        (40, 5, 0)
    );
    assert_eq!(browser.get("/articles?state=published").await.texts(".rows a").len(), 5);
}

#[tokio::test]
async fn an_article_shows_each_figure_with_its_source_sentence_and_what_would_go_out() {
    let desk = Desk::with("approval.required = true").await;
    let source = desk.source("ferries", "The ferry carried 48,300 passengers over the summer.").await;
    desk.write("drafts/ferry.png", PNG);
    desk.submit_for_task(
        "story",
        &article_saying(
            "story",
            &format!("It [carried **48,300** passengers]({source}) over the summer.\n\n![A ferry](ferry.png)"),
        ),
    )
    .await;
    desk.nightly().await;

    let browser = Browser::at(&desk).await;
    let page = browser.get("/articles/story").await.is(StatusCode::OK);
    assert_eq!(page.texts("article button.figure"), ["48,300"]);
    let popover = &page.attributes("article button.figure", "popovertarget")[0];
    assert!(
        page.texts(&format!("#{popover} blockquote"))[0]
            .contains("The ferry carried 48,300 passengers over the summer.")
    );
    assert_eq!(page.attributes(&format!("#{popover} a"), "href"), [source]);
    assert!(page.texts(".split")[0].contains("big-model"));
    browser.get(&page.attributes("article img", "src")[0]).await.is(StatusCode::OK);

    assert_eq!(page.texts("details summary"), ["https://example.org/story/"]);
    browser.submit("/articles/story", "/articles/story/approve", &[]).await.is(DONE);
    let undated = |text: &str| text.lines().filter(|line| !line.starts_with("date:")).collect::<Vec<_>>().join("\n");
    assert_eq!(undated(&page.texts("details pre")[0]), undated(&desk.read("content/story.md")));
}

#[tokio::test]
async fn an_approval_is_for_the_revision_and_destination_that_were_shown_once() {
    let (desk, browser) = awaiting_approval().await;
    let action = "/articles/story/approve";
    let first = browser.get("/articles/story").await.form(action, &[]);
    desk.submit_for_task("story", &article("story").replace("door.", "door!")).await;
    desk.nightly().await;
    assert!(browser.post(action, &first).await.is(StatusCode::CONFLICT).html.contains("has changed"));

    let second = browser.get("/articles/story").await.form(action, &[]);
    browser.post(action, &second[..1]).await.is(StatusCode::BAD_REQUEST);
    desk.configure("site.base_url = 'https://elsewhere.example'");
    assert!(browser.post(action, &second).await.is(StatusCode::CONFLICT).html.contains("destination has changed"));
    assert!(desk.files("content").is_empty());

    let third = browser.get("/articles/story").await.form(action, &[]);
    browser.post(action, &third).await.is(DONE);
    assert_eq!(desk.state("story").await, State::Published);
    browser.post(action, &third).await.is(StatusCode::CONFLICT);
}

#[tokio::test]
async fn the_desk_publishes_by_the_limit_as_it_is_now() {
    let (desk, browser) = awaiting_approval().await;
    desk.configure("quota.weekly_limit = 0");
    browser.submit("/articles/story", "/articles/story/approve", &[]).await.is(DONE);
    assert_eq!(desk.state("story").await, State::Ready);
}

#[tokio::test]
async fn reject_retry_retract_freeze_and_thaw_are_logged_under_the_persons_name() {
    let (desk, browser) = awaiting_approval().await;
    let act =
        async |act: &str, typed| browser.submit("/articles/story", &format!("/articles/story/{act}"), typed).await;
    act("reject", &[("reason", " ")]).await.is(StatusCode::BAD_REQUEST);
    for (name, typed, state) in [
        ("reject", &[("reason", "too dull")][..], State::Quarantined),
        ("retry", &[], State::Verified),
        ("approve", &[], State::Published),
        ("retract", &[("reason", "a complaint")], State::Retracted),
    ] {
        act(name, typed).await.is(DONE);
        assert_eq!(desk.state("story").await, state);
    }
    assert!(desk.files("content").is_empty() && browser.get("/articles/story").await.texts(".bar *").is_empty());
    let history = desk.show("story").await.history;
    let by_editor: Vec<_> =
        history.iter().filter(|event| event.actor == "editor").map(|event| event.what.as_str()).collect();
    assert_eq!(by_editor, ["quarantined", "draft", "approve", "retracted"]);

    browser.submit("/", "/site/freeze", &[("reason", "holidays")]).await.is(DONE);
    desk.run(&["gate"]).await.exits(1).says("editor froze the site: holidays");
    browser.submit("/", "/site/thaw", &[]).await.is(DONE);
    desk.run(&["gate"]).await.exits(0);
}

#[tokio::test]
async fn several_findings_are_waived_at_once() {
    let desk = Desk::open().await;
    desk.submit(
        "story",
        &article_saying("story", "We counted 412 gulls.\n\nWe counted 37 terns.\n\nWe counted 85 crows."),
    )
    .await;
    desk.nightly().await;
    let browser = Browser::at(&desk).await;
    let waive = async |count: usize| {
        let page = browser.get("/articles/story").await;
        let ids = page.attributes("input[name=finding]", "value");
        let typed: Vec<_> =
            ids[..count].iter().map(|id| ("finding", id.as_str())).chain([("reason", "our own count")]).collect();
        browser.post("/articles/story/waive", &page.form("/articles/story/waive", &typed)).await
    };
    waive(0).await.is(StatusCode::BAD_REQUEST);
    waive(2).await.is(DONE);
    assert_eq!(browser.get("/articles/story").await.texts("article .figure.bad"), ["85"]);
    waive(1).await.is(DONE);
    assert_eq!(desk.state("story").await, State::Published);
}

#[tokio::test]
async fn an_edit_is_a_new_revision_credited_to_its_person_and_checked_again() {
    let (desk, browser) = awaiting_approval().await;
    let path = "/articles/story/edit";
    let editor = browser.get(path).await;
    let text = editor.texts("textarea").remove(0);
    assert_eq!(text, article("story"));
    let save = async |text: &str| browser.submit(path, path, &[("text", &text.replace('\n', "\r\n"))]).await;

    assert!(save(&text).await.is(StatusCode::BAD_REQUEST).html.contains("Nothing was changed"));
    let broken = text.replace("Notes on", "Notes: on");
    assert_eq!(save(&broken).await.is(StatusCode::BAD_REQUEST).texts("textarea"), [broken], "no typing is lost");
    save(&text.replacen("---\n", "---\nslug: other\n", 1)).await.is(StatusCode::BAD_REQUEST);

    save(&format!("{text}\nIt holds 412 pages in all, by our count.\n")).await.is(DONE);
    assert_eq!(desk.state("story").await, State::Quarantined);
    browser
        .post(path, &editor.form(path, &[("text", &article_saying("story", "Typed on a stale page."))]))
        .await
        .is(StatusCode::CONFLICT);

    save(&format!("{text}\nIt holds many pages in all, by our count.\n")).await.is(DONE);
    let shown = desk.show("story").await;
    assert_eq!((shown.standing.state, shown.standing.revision), (State::Verified, 3));
    assert_eq!(Vec::from_iter(shown.authors.iter().map(|share| share.author.as_str())), ["big-model", "editor"]);
    assert_eq!(browser.get("/articles/story").await.texts(".diff mark"), ["412", "many"]);
}

#[tokio::test]
async fn drift_can_be_accepted_with_no_terminal() {
    let desk = Desk::open().await;
    desk.publish("story").await;
    desk.write("content/story.md", "edited by hand");
    desk.nightly().await;
    let browser = Browser::at(&desk).await;
    let page = browser.get("/").await.attributes(".health a", "href").remove(0);
    browser.submit(&page, "/articles/story/accept", &[]).await.is(DONE);
    assert!(desk.faults().await.is_empty());
}

#[tokio::test]
async fn text_from_articles_and_sources_stays_text_on_every_page() {
    const HTML: &str = "</title></textarea><script>alert('x')</script><img src=x onerror=alert()>";
    let desk = Desk::with("approval.required = true").await;
    let source = desk.source("ferries", &format!("It carried 48,300 passengers {}.", htmlize::escape_text(HTML))).await;
    let key = ["sk-proj-", "Zx81QmT4vLw09RkPbN2cYh7Ue5AsDf3GjK6oIi"].concat();
    let body = format!(
        "It [carried 48,300 passengers]({source}), [says](javascript:alert()) {HTML}\n\n# Head {{#reject .sheet}}\n\n![x\" onload=\"alert()](x.png)"
    );
    desk.submit("leak", &article_saying("leak", &format!("The key is {key}."))).await;
    for ending in ["", " Again."] {
        desk.submit(
            "story",
            &format!("---\ntitle: {HTML:?}\ndescription: {HTML:?}\nsocial: {HTML:?}\n---\n\n{body}{ending}\n"),
        )
        .await;
        desk.nightly().await;
    }
    let browser = Browser::at(&desk).await;
    browser.submit("/", "/site/freeze", &[("reason", HTML)]).await.is(DONE);

    for path in [
        "/",
        "/articles",
        "/articles/story",
        "/articles/story?revision=2",
        "/articles/story/edit",
        "/articles/%3Cscript%3E",
    ] {
        let page = browser.get(path).await;
        assert_eq!(page.texts("script, [onerror], [onload], [href^=javascript], img, article [id]"), [""; 0], "{path}");
        assert!(page.texts("main")[0].contains("<script>"), "{path}");
        assert!(page.headers["content-security-policy"].to_str().unwrap().starts_with("default-src 'none'"));
    }
    for path in ["/articles/leak", "/articles/leak/edit"] {
        assert!(!browser.get(path).await.is(StatusCode::OK).html.contains(&key[12..30]));
    }
}
