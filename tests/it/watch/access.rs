//! Who may use the desk.

use copydesk::domain::grant::Right;
use copydesk::pipeline::tokens::{self, Kind, Terms};
use reqwest::StatusCode;

use crate::harness::browser::{Browser, Fields};
use crate::harness::platform::Platform;
use crate::harness::{Desk, article, article_saying};

/// A site where every form would do something, and each of those forms, filled in.
async fn every_form() -> (Desk, Browser, Vec<(String, Fields)>) {
    let desk = Desk::open().await;
    desk.publish("live").await;
    desk.configure("approval.required = true");
    desk.submit("waiting", &article("waiting")).await;
    desk.submit("wrong", &article_saying("wrong", "We counted 412 gulls.")).await;
    desk.nightly().await;
    let browser = Browser::at(&desk).await;
    let typed = [("reason", "because"), ("finding", "412"), ("text", "# Notes on live\n\nOther words.\n")];
    let mut forms = Vec::new();
    for (page, act) in [
        ("waiting", "approve"),
        ("waiting", "reject"),
        ("wrong", "waive"),
        ("wrong", "retry"),
        ("live", "retract"),
        ("live/edit", ""),
    ] {
        let (page, action) =
            (format!("/articles/{page}"), format!("/articles/{page}/{act}").trim_end_matches('/').to_owned());
        forms.push((action.clone(), browser.get(&page).await.form(&action, &typed)));
    }
    forms.push(("/site/freeze".into(), browser.get("/").await.form("/site/freeze", &[])));
    (desk, browser, forms)
}

async fn record(desk: &Desk) -> String {
    let all = "SELECT concat_ws(' ', (SELECT count(*) FROM transitions), (SELECT count(*) FROM acts WHERE kind NOT LIKE 'token%'),
                                     (SELECT count(*) FROM approvals), (SELECT count(*) FROM waivers))";
    sqlx::query_scalar(all).fetch_one(&mut desk.sql().await).await.unwrap()
}

#[tokio::test]
async fn signed_out_agent_and_revoked_tokens_see_nothing_and_change_nothing() {
    let (desk, mut browser, forms) = every_form().await;
    let (site, before) = (desk.site().await, record(&desk).await);
    let grants = Right::OF_PEOPLE.iter().map(ToString::to_string).collect();
    let terms = Terms { grants, destinations: vec!["folder".into()], ..Terms::new(Kind::Agent, "daily") };
    let agent = tokens::create(&site, &terms, "operator").await.unwrap().secret;
    let revoked = browser.cookie.clone();
    tokens::revoke(&site, 1, "operator").await.unwrap();

    browser.sign_in(&agent).await.is(StatusCode::UNAUTHORIZED);
    for cookie in [String::new(), format!("copydesk={agent}"), revoked] {
        browser.cookie = cookie;
        for page in ["/", "/articles", "/articles/waiting", "/articles/waiting/edit", "/articles/waiting/images/2/0"] {
            assert!(browser.get(page).await.is(StatusCode::SEE_OTHER).html.is_empty());
        }
        for (action, fields) in &forms {
            browser.post(action, fields).await.is(StatusCode::UNAUTHORIZED);
            browser
                .post_with(action, fields, ("authorization", &format!("Bearer {agent}")))
                .await
                .is(StatusCode::UNAUTHORIZED);
        }
    }
    assert_eq!(record(&desk).await, before);
}

#[tokio::test]
async fn a_form_from_another_site_changes_nothing() {
    let (desk, browser, forms) = every_form().await;
    let before = record(&desk).await;
    for (action, fields) in &forms {
        for header in [
            ("origin", "https://elsewhere.example"),
            ("origin", "null"),
            ("sec-fetch-site", "cross-site"),
            ("sec-fetch-site", "same-site"),
        ] {
            browser.post_with(action, fields, header).await.is(StatusCode::FORBIDDEN);
        }
        let guessed: Fields = [("key".into(), "guess".into())].into_iter().chain(fields[1..].iter().cloned()).collect();
        for forged in [&fields[1..], &guessed] {
            browser.post_with(action, forged, ("x-old-browser", "yes")).await.is(StatusCode::FORBIDDEN);
        }
        browser
            .get(&format!("{action}?{}", form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish()))
            .await;
    }
    assert_eq!(record(&desk).await, before);

    browser.post(&forms[0].0, &forms[0].1).await.is(StatusCode::SEE_OTHER);
    assert_ne!(record(&desk).await, before);
}

#[tokio::test]
async fn a_person_may_do_only_what_the_token_grants_and_only_at_its_destinations() {
    let (desk, mut browser, forms) = every_form().await;
    let before = record(&desk).await;
    desk.configure(&format!("[[destinations]]\nkind = 'folder'\n{}", Platform::start().await.destination()));
    assert!(
        browser.post(&forms[0].0, &forms[0].1).await.is(StatusCode::FORBIDDEN).html.contains("--destination devto")
    );

    browser.sign_in(&desk.person_token(&[]).await.secret).await;
    let key = browser.get("/").await.form("/sign-out", &[]);
    for (action, fields) in &forms {
        assert!(
            browser
                .post(action, &[&key, &fields[1..]].concat())
                .await
                .is(StatusCode::FORBIDDEN)
                .html
                .contains("--grant")
        );
    }
    assert!(browser.get("/articles/waiting").await.is(StatusCode::OK).texts(".bar *").is_empty());
    assert_eq!(record(&desk).await, before);
}

#[tokio::test]
async fn signing_in_leads_back_to_the_article_and_nowhere_else() {
    let desk = Desk::open().await;
    let (browser, token) = (Browser::signed_out(&desk).await, desk.person_token(&[]).await.secret);
    let sign_in = browser.get("/articles/story").await.headers["location"].to_str().unwrap().to_owned();
    let signed_in = browser.submit(&sign_in, "/sign-in", &[("token", &format!(" {token}\n"))]).await;
    assert_eq!(signed_in.headers["location"], "/articles/story");
    assert!(signed_in.headers["set-cookie"].to_str().unwrap().contains("; HttpOnly; SameSite=Lax"));
    for next in ["//elsewhere.example", "https://elsewhere.example", "/articles/\\x"] {
        assert_eq!(
            browser.post("/sign-in", &[("token".into(), token.clone()), ("next".into(), next.into())]).await.headers["location"],
            "/"
        );
    }
}
