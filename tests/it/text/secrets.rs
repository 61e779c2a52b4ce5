use copydesk::domain::check::secrets::blank;
use wiremock::MockServer;

use super::{Folder, LOOPBACK, article, gist, page, requests, serve};

/// Made up, and joined to each prefix only here, so that no scanner takes this file for a leak.
const NOISE: &str = "q7Zr2Lm9Xv4Tb8Kd1Wn6Hs3Jf5Gy0Pc7Ue2Ra9Mo4Vi";

#[test]
fn each_kind_of_credential_is_blanked_byte_for_byte() {
    let shapes = [
        "sk-@",
        "sk-proj-@",
        "sk-ant-api03-@",
        "ghp_@",
        "ghp\\_@",
        "AKIA@",
        "AIza@",
        "xoxb-12-@",
        "hf_@",
        "Bearer @",
        "API_KEY=@",
        "\"client_secret\": \"@\"",
        "**Contraseña:** `@`",
        "/v1?api_key=@&x=1",
        "123456789:AA@",
        "eyJhbGc.eyJzdWI.@",
        "-----BEGIN RSA PRIVATE KEY-----\n@\n@\n-----END RSA PRIVATE KEY-----",
    ];
    let texts = shapes.map(|shape| shape.replace('@', NOISE));
    for text in texts.into_iter().chain([format!("postgres://app:{NOISE}@db.example/app")]) {
        let text = format!("Añade {text} aquí.");
        let blanked = blank(&text);
        assert!(!blanked.contains(&NOISE[..8]) && !blanked.contains(&NOISE[35..]), "{blanked}");
        assert_eq!((blanked.len(), blanked.lines().count()), (text.len(), text.lines().count()));
        assert!(blanked.ends_with(" aquí.") && blank(&blanked) == blanked, "{blanked}");
    }
}

#[test]
fn prose_about_credentials_is_left_alone() {
    let ordinary = [
        "Keep API keys in `.env`, and never commit the token: rotate it.",
        "OPENAI_API_KEY=sk-xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx or sk-ant-your-key-goes-right-in-here or sk-...",
        "token = os.environ.get(\"GITHUB_TOKEN\"); password: ${DATABASE_PASSWORD}",
        "const accessToken = getAccessTokenFromRequestHeaders(request)",
        "secret: my-app-production-credentials-v2",
        "https://news.example/sk-hynix-posts-record-profit-in-2026-idUSKBN1ZX0AB",
        "postgres://postgres:postgres@localhost:5432/app and redis://user:password123@host",
        "A file that opens with -----BEGIN PRIVATE KEY----- is one to guard.",
        "commit 9fceb02d0ae598e95dc970b74767f19372d61af8, Authorization: Bearer YOUR_ACCESS_TOKEN_12345",
        "Set npm_config_registry_and_other_settings_with_long_names, or call hf_hub_download_with_progress_reporting.",
    ];
    for text in ordinary {
        assert_eq!(blank(text), text);
    }
}

#[tokio::test]
async fn a_planted_key_blocks_the_draft_before_any_fetch_and_no_report_repeats_it() {
    let server = MockServer::start().await;
    let url = serve(&server, "/port", page("The port handled 412 ships.")).await;
    let folder = Folder::with_settings(LOOPBACK);
    let report = folder.report(article(&format!("[412 ships]({url}) with sk-{NOISE} <script>")));
    assert_eq!((gist(&report).as_str(), &report["findings"][0]["line"]), ("fail secrets:secret", &6.into()));
    assert_eq!(requests(&server).await, 0);

    folder.write("invalid.md", format!("---\ntitle: Key: sk-{NOISE}\n---\n"));
    folder.write("link.md", article(&format!("[It]({url}?key=sk-{NOISE}) <a onclick='sk-{NOISE}'>")));
    for args in [
        &["--format=text"][..],
        &["--format=json"],
        &["--format=github"],
        &["--skip=secrets", "--explain"],
        &["--skip=secrets", "--format=json"],
    ] {
        let run = folder.check(&[args, &["."]].concat());
        assert_eq!(run.code, 1);
        assert!(!(run.stdout + &run.stderr).contains(&NOISE[..10]), "{args:?}");
    }
    assert!(server.received_requests().await.unwrap().iter().all(|request| request.url.query().is_none()));
}

#[test]
fn a_key_that_only_the_page_would_show_is_found_and_not_drawn() {
    let folder = Folder::empty();
    folder.write("a.md", article(&format!("Use sk&#45;{NOISE} here.")));
    let run = folder.check(&["a.md"]);
    assert!(run.code == 1 && run.stdout.contains("line 6") && !run.stdout.contains(NOISE), "{}", run.stdout);
}
